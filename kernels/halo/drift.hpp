#pragma once

#include <algorithm>
#include <vector>

#include "kernels/dynamics/geometry.hpp"
#include "kernels/dynamics/part.hpp"
#include "topology/exec/array.hpp"
#include "topology/exec/launch.hpp"

// A part has the ghosts that were within reach of contact when it was dealt. This finds when that may no longer be
// enough, by the box around how far the nodes of free faces have moved since.

namespace cleave::halo {

/// That box is kept in whole numbers, of which this many make the leeway.
inline constexpr double kDriftUnits = 1024;

/// An item for each node of each element.
template <class Vector, class X>
struct NoteStart {
  View<NodeId, X> element_to_nodes;
  View<const Vector, X> displacement;
  View<Vector, X> start;

  CLEAVE_HD void operator()(std::int32_t item) const { start[item] = displacement[element_to_nodes[item]]; }
};

/// An item for each element that had a free side before anything cracked, and then for each cohesive element.
template <class Mesh, class Vector, class X>
struct MeasureDrift {
  Mesh mesh;
  int nodes_per_element;
  View<const Vector, X> displacement, start;
  View<const ElementId, X> exposed;
  std::int32_t exposed_count;
  View<std::int32_t, X> inserted;
  double scale;
  std::int32_t* bounds;  // along each axis, the highest, and then the lowest with its sign turned

  CLEAVE_HD void operator()(std::int32_t item) const {
    if (item < exposed_count) return add(exposed[item]);
    const Facet facet = mesh.facets[inserted[item - exposed_count]];
    add(facet.element[0]);
    add(facet.element[1]);
  }

 private:
  CLEAVE_HD void add(ElementId element) const {
    for (std::int32_t place = nodes_per_element * element; place < nodes_per_element * (element + 1); ++place) {
      const NodeId node = mesh.element_to_nodes[place];
      if (!mesh.own.has_node(node)) continue;
      const Vector moved = scale * (displacement[node] - start[place]);
      CLEAVE_UNROLL
      for (int k = 0; k < 2 * kComponentsOf<Vector>; ++k) {
        const double along = k % 2 == 0 ? moved[k / 2] : -moved[k / 2];
        // Not a number is left out: that run has gone unstable.
        if (along > atomic_peek(bounds[k]))
          atomic_raise(bounds[k], static_cast<std::int32_t>(std::ceil(smaller(along, 0x1p29))));
      }
    }
  }
};

template <class Vector, class X>
class DriftWatch {
 public:
  template <class Mesh>
  DriftWatch(X& exec, const Problem& problem, std::span<const ElementId> input_to_element, const Mesh& mesh,
             View<const Vector, X> displacement)
      : exec_(exec),
        part_(*problem.part),
        nodes_per_element_(nodes_per_element(problem)),
        start_(exec, nodes_per_element_ * input_to_element.size()),
        bounds_(exec, 2 * kComponentsOf<Vector>) {
    std::vector<ElementId> exposed;
    const auto is_free = [&](FacetId id) {
      return problem.facet_to_law[id] == (problem.facets.list[id].interior() ? kNotch : kUnbreakable);
    };
    for (ElementId element = 0; element < problem.element_count(); ++element) {
      if (std::ranges::any_of(facets_of(problem, element), is_free)) exposed.push_back(input_to_element[element]);
    }
    exposed_ = {exec, exposed};
    facet_count_ = problem.facets.count();
    exec.for_each("halo_drift", start_.size(),
                  NoteStart<Vector, X>{mesh.element_to_nodes, displacement, start_.view()});
  }

  /// Ranks ask together, and get one answer.
  template <class Mesh>
  bool has_outrun_ghosts(const Mesh& mesh, View<const Vector, X> displacement, const WorkList<X>& inserted) {
    std::vector<std::int32_t> bounds(bounds_.size(), -(1 << 29));
    bounds_.upload(bounds);
    exec_.for_each(
        "halo_drift", Extent{exposed_.size(), inserted.count, 1, facet_count_},
        MeasureDrift<Mesh, Vector, X>{mesh, nodes_per_element_, displacement, start_.read(), exposed_.read(),
                                      exposed_.size(), inserted.items, kDriftUnits / part_.leeway, bounds_.data()});
    bounds_.download(bounds);
    part_.ranks->raise_to_highest(bounds);
    bool has_outrun = false;
    for (std::size_t k = 0; k < bounds.size(); k += 2) has_outrun |= bounds[k] + bounds[k + 1] >= kDriftUnits;
    return has_outrun;
  }

 private:
  X& exec_;
  const Part& part_;
  int nodes_per_element_;
  FacetId facet_count_ = 0;
  Array<Vector, X> start_;  // for each node of each element
  Array<ElementId, X> exposed_;
  Array<std::int32_t, X> bounds_;
};

}  // namespace cleave::halo
