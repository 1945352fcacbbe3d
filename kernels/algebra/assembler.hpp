#pragma once

#include <array>

#include "kernels/algebra/sparse_matrix.hpp"

namespace cleave::algebra {

/// One element's share of a system. Unknown `k` of its node `a` is number `a * unknowns per node + k`.
template <int kSize>
struct ElementSystem {
  double matrix[kSize][kSize];  // by row, then column
  double load[kSize];
};

/// The assembler's tables, by place. Places are the elements in color order.
template <class X, int kNodes>
struct ColorTables {
  std::int32_t places;
  View<const std::int32_t, X> elements;
  View<const std::int32_t, X> nodes;
  View<std::int32_t, X> positions;  // of the first entry that couples each pair of nodes

  /// A CPU thread reads one place's items together; a warp reads the same item of many places.
  static CLEAVE_HD std::int64_t index(std::int64_t places, std::int64_t place, int items, int item) {
    return X::kOnHost ? place * items + item : item * places + place;
  }
  [[nodiscard]] CLEAVE_HD std::int32_t node(std::int32_t place, int a) const {
    return nodes[index(places, place, kNodes, a)];
  }
  [[nodiscard]] CLEAVE_HD std::int32_t& position(std::int32_t place, int a, int b) const {
    return positions[index(places, place, kNodes * kNodes, a * kNodes + b)];
  }
};

template <class X, int kNodes, int kUnknowns>
struct LocateEntries {
  ColorTables<X, kNodes> tables;
  MatrixView<X> matrix;

  CLEAVE_HD void operator()(std::int32_t place) const {
    for (int a = 0; a < kNodes; ++a) {
      for (int b = 0; b < kNodes; ++b) {
        tables.position(place, a, b) =
            matrix.position(tables.node(place, a) * kUnknowns, tables.node(place, b) * kUnknowns);
      }
    }
  }
};

/// Reads every target before it writes one, so that a GPU waits for memory once.
template <int kCount, class Target>
CLEAVE_HD void add_to_distinct(const double* terms, const Target& target) {
  double* targets[kCount];
  double sums[kCount];
  CLEAVE_UNROLL
  for (int k = 0; k < kCount; ++k) {
    targets[k] = &target(k);
    sums[k] = *targets[k] + terms[k];
  }
  CLEAVE_UNROLL
  for (int k = 0; k < kCount; ++k) *targets[k] = sums[k];
}

template <class X, int kNodes, int kUnknowns, class Element>
struct AddElement {
  static constexpr int kSize = kNodes * kUnknowns;

  ColorTables<X, kNodes> tables;
  std::int32_t first_place;
  Element element;
  MatrixView<X> matrix;
  View<double, X> load;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const std::int32_t place = first_place + item;
    add(place, element(tables.elements[place]));
  }

  CLEAVE_HD void add(std::int32_t place, const std::array<double, kSize>& share) const {
    add_load(place, share.data());
  }

  CLEAVE_HD void add(std::int32_t place, const ElementSystem<kSize>& share) const {
    CLEAVE_UNROLL
    for (int row = 0; row < kSize; ++row) {
      const int a = row / kUnknowns;
      std::int32_t offset = 0;  // a node's rows are alike, and follow each other
      if (row % kUnknowns > 0) {
        const std::int32_t top = tables.node(place, a) * kUnknowns;
        offset = matrix.first[top + row % kUnknowns] - matrix.first[top];
      }
      add_to_distinct<kSize>(share.matrix[row], [&](int column) -> double& {
        return matrix.values[tables.position(place, a, column / kUnknowns) + offset + column % kUnknowns];
      });
    }
    if (!load.empty()) add_load(place, share.load);
  }

  CLEAVE_HD void add_load(std::int32_t place, const double* share) const {
    add_to_distinct<kSize>(
        share, [&](int k) -> double& { return load[tables.node(place, k / kUnknowns) * kUnknowns + k % kUnknowns]; });
  }
};

/// Adds elements of one kind to a matrix: a launch for each color, through a table of where each entry goes, and so
/// with no atomics and no search. Every entry is summed in color order, which gives the same bits on each back end.
/// Held unknowns are assembled like the others: the solver leaves them out, and their rows give the reactions.
template <class X, int kNodes, int kUnknowns = 1>
class Assembler {
 public:
  /// `nodes` has kNodes for each element. The matrix's pattern must couple the nodes of each.
  Assembler(const SparseMatrix<X>& matrix, std::span<const std::int32_t> nodes) : exec_(&matrix.exec()) {
    const ElementNodes elements{kNodes, nodes};
    Buckets<std::int32_t> colors = elements_by_color(matrix.size() / kUnknowns, elements);
    const std::int32_t places = elements.count();
    std::vector<std::int32_t> place_to_nodes(nodes.size());
    for (std::int32_t place = 0; place < places; ++place) {
      for (int a = 0; a < kNodes; ++a)
        place_to_nodes[Tables::index(places, place, kNodes, a)] = elements[colors.items[place]][a];
    }
    first_of_color_ = std::move(colors.first);
    elements_ = {*exec_, std::move(colors.items)};
    nodes_ = {*exec_, std::move(place_to_nodes)};
    positions_ = {*exec_, nodes.size() * kNodes};
    exec_->for_each("locate_entries", places, LocateEntries<X, kNodes, kUnknowns>{tables(), matrix.view()});
  }

  [[nodiscard]] int colors() const { return static_cast<int>(first_of_color_.size()) - 1; }

  /// `element(e)` returns the ElementSystem<kNodes * kUnknowns> of element `e`, counted as in `nodes`.
  template <class Element>
  void add(const Element& element, SparseMatrix<X>& matrix, Array<double, X>& load) const {
    add_colors("assemble", element, matrix.view(), load.view());
  }

  /// The same, without the loads.
  template <class Element>
  void add(const Element& element, SparseMatrix<X>& matrix) const {
    add_colors("assemble", element, matrix.view(), {});
  }

  /// Here `element(e)` returns a std::array<double, kNodes * kUnknowns>.
  template <class Element>
  void add_load(const Element& element, Array<double, X>& load) const {
    add_colors("assemble_load", element, {}, load.view());
  }

 private:
  using Tables = ColorTables<X, kNodes>;

  [[nodiscard]] Tables tables() const { return {elements_.size(), elements_.read(), nodes_.read(), positions_.view()}; }

  template <class Element>
  void add_colors(const char* name, const Element& element, MatrixView<X> matrix, View<double, X> load) const {
    for (int color = 0; color < colors(); ++color) {
      const std::int32_t first = first_of_color_[color];
      exec_->for_each(name, first_of_color_[color + 1] - first,
                      AddElement<X, kNodes, kUnknowns, Element>{tables(), first, element, matrix, load});
    }
  }

  X* exec_;
  std::vector<std::int32_t> first_of_color_;
  Array<std::int32_t, X> elements_;
  Array<std::int32_t, X> nodes_;
  Array<std::int32_t, X> positions_;
};

}  // namespace cleave::algebra
