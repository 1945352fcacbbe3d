#pragma once

#include <span>

#include "kernels/dynamics/part.hpp"
#include "topology/core/buckets.hpp"

// What the ranks of a run send each other, and to whom. Ranks call these functions together.

namespace cleave::halo {

/// Where a value lies: at one node of one element.
struct alignas(8) Spot {
  ElementId element;
  std::uint8_t node;
  std::uint8_t side = 0, point = 0;  // the same place, for a value that belongs to a side
  std::uint8_t unused = 0;

  friend auto operator<=>(const Spot&, const Spot&) = default;
};

/// A bucket for each rank. Two ranks list what passes between them in the same order.
struct Route {
  Buckets<Spot> sent, received;
};

/// Finds the routes of a part, whose spots have the solver's elements.
class Router {
 public:
  Router(const Problem& problem, std::span<const ElementId> input_to_element);

  /// From their owners: each node of each element that lies at a ghost. Those of one site come together.
  [[nodiscard]] Route to_ghost_nodes() const;
  /// The cohesive points at ghosts, of the facets that also have one at a site of this rank.
  [[nodiscard]] Route to_ghost_points() const;
  /// The first point of each facet that may crack, if it is at a ghost.
  [[nodiscard]] Route to_ghost_facets() const;
  /// Any spots at ghosts. Repeats are dropped.
  [[nodiscard]] Route to(std::vector<Spot> spots) const;

 private:
  [[nodiscard]] Route ask_owners(const std::vector<Spot>& wanted) const;
  [[nodiscard]] Spot point_of(const Facet& facet, int point) const;
  [[nodiscard]] SiteId site_at(Spot spot) const;

  const Problem& problem_;
  const Part& part_;
  std::vector<ElementId> input_to_element_, element_to_input_;
};

}  // namespace cleave::halo
