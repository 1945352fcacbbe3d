#pragma once

#include "kernels/contact/room.hpp"
#include "kernels/contact/views.hpp"

// The forces that contact keeps: each constraint's from one step to the next, and those of the cracks within a step.
// The former's links lie in the latter's memory while they fit, since the two are never needed at once.
namespace cleave::contact {

template <class X>
struct ClearCrackForces {
  View<RoughVec2, X> parts;

  CLEAVE_HD void operator()(std::int32_t part) const { parts[part] = {0, 0}; }
};

template <class X>
class ForceStore {
 public:
  ForceStore(X& exec, std::size_t cracked_nodes)
      : exec_(exec), crack_forces_(Array<dynamics::NodeCrackForces, X>::reserved_zeros(exec, cracked_nodes)) {}

  [[nodiscard]] View<dynamics::NodeCrackForces, X> crack_forces() const { return crack_forces_.view(); }
  [[nodiscard]] LastForcesView<X> view() const { return {first_links_.view(), links(), forces_.view()}; }

  /// Before the sites write theirs. The other nodes' must be zero.
  void clear_crack_forces() {
    if (own_links_.size() > 0) return;
    const std::size_t parts = (forces_.size() * sizeof(ForceLink) + sizeof(RoughVec2) - 1) / sizeof(RoughVec2);
    exec_.for_each("contact_clear", static_cast<std::int32_t>(parts),
                   ClearCrackForces<X>{crack_forces_.template lent<RoughVec2>()});
  }

  /// For steps with no pairs, which write no links, and whose cracks overwrite the old ones.
  void forget_last_forces() { exec_.clear(first_links_.data(), first_links_.size() * sizeof(std::int32_t)); }

  // These two keep what it holds.
  void make_room_for_faces(std::int64_t faces) { lengthen(exec_, faces, first_links_); }
  void make_room_for_constraints(std::int64_t constraints) {
    const std::size_t old_bytes = forces_.size() * sizeof(ForceLink);
    lengthen(exec_, constraints, forces_);
    if (own_links_.size() > 0) return lengthen(exec_, constraints, own_links_);
    if (constraints * sizeof(ForceLink) <= crack_forces_.size() * sizeof(dynamics::NodeCrackForces)) return;
    lengthen(exec_, constraints, own_links_);
    if (old_bytes == 0) return;
    exec_.copy(own_links_.data(), crack_forces_.data(), old_bytes);
    exec_.clear(crack_forces_.data(), old_bytes);
  }

  [[nodiscard]] ForceChains download(std::int32_t faces) const {
    ForceChains chains{std::vector<std::int32_t>(faces), std::vector<ForceLink>(forces_.size()), forces_.download()};
    first_links_.download(chains.first_links);
    if (!chains.links.empty())
      exec_.download(chains.links.data(), links().data, chains.links.size() * sizeof(ForceLink));
    return chains;
  }

  void upload(const ForceChains& chains) {
    if (chains.links.empty()) return;
    make_room_for_constraints(std::ssize(chains.links));
    first_links_.upload(chains.first_links);
    exec_.upload(links().data, chains.links.data(), chains.links.size() * sizeof(ForceLink));
    forces_.upload(chains.forces);
  }

 private:
  [[nodiscard]] View<ForceLink, X> links() const {
    return own_links_.size() > 0 ? own_links_.view() : crack_forces_.template lent<ForceLink>();
  }

  X& exec_;
  Array<dynamics::NodeCrackForces, X> crack_forces_;
  Array<std::int32_t, X> first_links_;
  Array<ForceLink, X> own_links_;
  Array<RoughVec2, X> forces_;
};

}  // namespace cleave::contact
