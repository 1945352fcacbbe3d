#pragma once

#include <string>
#include <string_view>

#include "meshes/child/child_task.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave {

// The child is started with kChildFlag, and with a socket as kChildDescriptor. It sends a greeting, receives a
// ChildTask, and sends a ChildReply.

inline constexpr std::string_view kChildFlag = "--serve-as-mesh-reader";
inline constexpr int kChildDescriptor = 3;

struct ChildReply {
  enum class Outcome : char { kListed, kBadInput, kFailed };

  Outcome outcome = Outcome::kFailed;
  std::string message;
  Listing listing;
};

/// Owns one end of the socket. Each transfer gives false if the other end has gone.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  [[nodiscard]] int descriptor() const { return descriptor_; }

  [[nodiscard]] bool send_greeting() const;
  [[nodiscard]] bool send(ChildTask task) const;
  [[nodiscard]] bool send(ChildReply reply) const;

  /// Also false for the greeting of another version. `text` takes all that came, such as the loader's complaints.
  [[nodiscard]] bool receive_greeting(std::string& text) const;
  [[nodiscard]] bool receive(ChildTask& task) const;
  [[nodiscard]] bool receive(ChildReply& reply) const;

 private:
  int descriptor_;
};

}  // namespace cleave
