#pragma once

#include <vector>

#include "kernels/solids/step/views.hpp"
#include "topology/core/buckets.hpp"

namespace cleave::solids {

template <class X>
struct AddToNodes {
  StepView<X> s;
  View<const ElementId, X> elements;
  std::int32_t first;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const int nodes = element_nodes(s.mesh.order);
    const std::int32_t start = nodes * elements[first + item];
    for (std::int32_t incidence = start; incidence < start + nodes; ++incidence)
      s.nodes.force[s.mesh.element_to_nodes[incidence]] += s.elements.forces[incidence];
  }
};

/// The reference schedule sums the forces with a launch for each color, where the default has each site gather its own.
template <class X>
class ColoredSums {
 public:
  ColoredSums(X& exec, const std::vector<std::int32_t>& element_to_color, int colors) : exec_(exec) {
    auto by_color = sort_into_buckets<ElementId>(colors, [&](auto put) {
      for (ElementId element = 0; element < std::ssize(element_to_color); ++element)
        put(element_to_color[element], element);
    });
    first_ = std::move(by_color.first);
    elements_ = {exec, std::move(by_color.items)};
  }

  void add_forces(const StepView<X>& s) const {
    for (std::size_t color = 0; color + 1 < first_.size(); ++color)
      exec_.for_each("add_forces", first_[color + 1] - first_[color],
                     AddToNodes<X>{s, elements_.read(), first_[color]});
  }

 private:
  X& exec_;
  std::vector<std::int32_t> first_;
  Array<ElementId, X> elements_;
};

}  // namespace cleave::solids
