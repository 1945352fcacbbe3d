#include "meshes/child/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace cleave {
namespace {

/// Values cross as they lie in memory, so both ends must be of one version. The line break ends any greeting.
constexpr std::string_view kGreetingStart = "mesh reader of cleave ";
constexpr std::string_view kGreetingEnd = CLEAVE_READER_VERSION "\n";

/// Moves values in whichever direction it runs, so one function describes a message for both ends.
class MessageStream {
 public:
  MessageStream(int descriptor, bool sending) : descriptor_(descriptor), sending_(sending) {}

  template <class... Values>
  bool transfer(Values&... values) {
    (transfer_one(values), ...);
    return !broken_;
  }

 private:
  void transfer_bytes(void* data, std::size_t size) {
    auto* next = static_cast<char*>(data);
    while (size > 0 && !broken_) {
      const ssize_t moved = sending_ ? send(descriptor_, next, size, MSG_NOSIGNAL) : recv(descriptor_, next, size, 0);
      if (moved < 0 && errno == EINTR) continue;
      broken_ = moved <= 0;
      if (broken_) return;
      next += moved;
      size -= moved;
    }
  }

  template <class Value>
  void transfer_one(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      transfer_bytes(&value, sizeof value);
    } else {
      std::size_t count = value.size();
      transfer_one(count);
      if (broken_) return;
      value.resize(count);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        transfer_bytes(value.data(), count * sizeof(typename Value::value_type));
      } else {
        for (auto& item : value) transfer_one(item);
      }
    }
  }
  void transfer_one(CellArray& array) { transfer(array.name, array.values); }
  void transfer_one(ListedGroup& group) {
    transfer(group.name, group.number, group.nodes, group.cells, group.boundary_of_cells, group.undefined_members);
  }
  void transfer_one(ChildTask& task) {
    transfer(task.format, task.kind, task.file, task.copy, task.element_size, task.announced_cells, task.cpu_seconds,
             task.pattern);
  }
  void transfer_one(ChildReply& reply) {
    Listing& listing = reply.listing;
    transfer(reply.outcome, reply.message, listing.files, listing.nodes, listing.node_tags, listing.cells,
             listing.cell_nodes, listing.groups, listing.cell_arrays, listing.arrays_of_reals, listing.notes,
             listing.pattern, listing.node_is_free);
  }

  int descriptor_;
  bool sending_;
  bool broken_ = false;
};

}  // namespace

Channel::~Channel() { close(descriptor_); }

bool Channel::send_greeting() const {
  const std::string greeting = std::string(kGreetingStart).append(kGreetingEnd);
  return ::send(descriptor_, greeting.data(), greeting.size(), MSG_NOSIGNAL) == std::ssize(greeting);
}

bool Channel::receive_greeting(std::string& text) const {
  MessageStream stream(descriptor_, false);
  std::size_t line_start = 0;
  for (char next = 0; stream.transfer(next);) {
    text += next;
    if (next != '\n') continue;
    const std::size_t found = text.find(kGreetingStart, line_start);
    if (found != std::string::npos) return text.substr(found + kGreetingStart.size()) == kGreetingEnd;
    line_start = text.size();
  }
  return false;
}

bool Channel::send(ChildTask task) const { return MessageStream(descriptor_, true).transfer(task); }
bool Channel::send(ChildReply reply) const { return MessageStream(descriptor_, true).transfer(reply); }
bool Channel::receive(ChildTask& task) const { return MessageStream(descriptor_, false).transfer(task); }
bool Channel::receive(ChildReply& reply) const { return MessageStream(descriptor_, false).transfer(reply); }

}  // namespace cleave
