#pragma once

#include <algorithm>
#include <memory>

#include "kernels/halo/channel.hpp"

namespace cleave::halo {

/// Keeps the ghosts of a rank's part as their owners have them. Every rank makes the same calls, in the same order.
template <class X>
class Halo {
  X& exec_;
  Ranks& ranks_;

 public:
  Halo(X& exec, const Problem& problem, std::span<const ElementId> input_to_element)
      : exec_(exec),
        ranks_(*problem.part->ranks),
        router(problem, input_to_element),
        nodes(exec, ranks_, 0),
        points(exec, ranks_, 1),
        movers(exec, ranks_, 2),
        to_facets(exec, ranks_, 3),
        from_facets(exec, ranks_, 4),
        has_free_obstacle_(std::ranges::any_of(problem.obstacles, [](const Obstacle& own) { return own.mass > 0; })) {
    nodes.follow(router.to_ghost_nodes());
    points.follow(router.to_ghost_points());
  }

  /// What all ranks know alike enters the ledger on just one.
  [[nodiscard]] bool keeps_books() const { return ranks_.own() == 0; }

  /// Sends what a step has left. `S` is its view, whose namespace has the couriers.
  template <class S>
  void send_step(const S& s) {
    nodes.send(motion_courier(s));
    if (!cracks_of(s).laws.empty()) points.send(failure_courier(s));
  }

  /// After this, a facet with a site of this rank has all its points as their owners do.
  template <class S>
  void share_points(const S& s) {
    receive();
    if (!cracks_of(s).laws.empty()) points.share(point_courier(s));
  }

  /// Waits for what the last step sent, which the next one does as late as it can.
  void receive() {
    nodes.receive();
    points.receive();
  }

  std::int32_t highest(std::int32_t value) {
    ranks_.raise_to_highest({&value, 1});
    return value;
  }

  /// Gives every rank's device the highest of a value that each has there, and returns it.
  std::int32_t raise_to_highest(std::int32_t* on_device) {
    std::int32_t value = 0;
    exec_.download(&value, on_device, sizeof value);
    value = highest(value);
    exec_.upload(on_device, &value, sizeof value);
    return value;
  }

  /// Makes each of a device's sums that of all the ranks.
  void add_up(SharedSum* on_device, int count) {
    std::vector<SharedSum> sums(count);
    exec_.download(sums.data(), on_device, count * sizeof(SharedSum));
    std::vector<PartialSum> parts(count);
    std::ranges::transform(sums, parts.begin(), &SharedSum::part);
    ranks_.add_up(parts);
    for (int k = 0; k < count; ++k) (sums[k] = {}).add(parts[k]);
    exec_.upload(on_device, sums.data(), count * sizeof(SharedSum));
  }

  /// `S` is the step's view. Only an obstacle with a mass needs its force in a step that is not measured.
  template <class S>
  void add_up_obstacle_forces(const S& s) {
    if (s.drives.obstacle_count > 0 && (s.clock.measuring || has_free_obstacle_))
      add_up(s.drives.obstacle_force.data, kComponentsOf<decltype(s.clock.gravity)> * s.drives.obstacle_count);
  }

  Router router;
  Channel<X> nodes, points;
  Channel<X> movers, to_facets, from_facets;  // contact gives these their routes

 private:
  bool has_free_obstacle_;
};

/// Null for a problem that is whole.
template <class X>
std::unique_ptr<Halo<X>> make_halo(X& exec, const Problem& problem, std::span<const ElementId> input_to_element) {
  return problem.part != nullptr ? std::make_unique<Halo<X>>(exec, problem, input_to_element) : nullptr;
}

}  // namespace cleave::halo
