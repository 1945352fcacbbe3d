#pragma once

#include "kernels/heat/cell_system.hpp"
#include "kernels/heat/system.hpp"

// Cells or faces of one kind, on a back end, and the kernels that add them to the system.
namespace cleave::heat {

template <class X>
struct FieldView {
  double uniform = 0;  // if there are no values
  View<const double, X> values;
  int per_cell = 0;

  [[nodiscard]] CLEAVE_HD double at(std::int64_t cell, int q) const {
    return per_cell == 0 ? uniform : values[cell * per_cell + (per_cell == 1 ? 0 : q)];
  }
};

/// What every block reads.
template <class X>
struct SharedViews {
  View<const Vec3, X> points;
  View<const double, X> previous;  // empty if steady
  Scheme scheme;
};

template <bool kMatrix, int kNodes>
CLEAVE_HD auto wanted_part(const algebra::ElementSystem<kNodes>& system) {
  if constexpr (kMatrix) {
    return system;
  } else {
    std::array<double, kNodes> load{};
    CLEAVE_UNROLL
    for (int a = 0; a < kNodes; ++a) load[a] = system.load[a];
    return load;
  }
}

template <class X>
struct CellFields {
  FieldView<X> of[kFieldCount];
};

template <class X, class Shape, bool kMatrix>
struct CellShare {
  SharedViews<X> shared;
  View<const SiteId, X> nodes;
  CellFields<X> fields;

  CLEAVE_HD auto operator()(std::int64_t cell) const {
    PerNode<Shape::kCorners, Vec3> corners{};
    PerNode<Shape::kNodes> previous{};
    CLEAVE_UNROLL
    for (int a = 0; a < Shape::kNodes; ++a) {
      const SiteId site = nodes[cell * Shape::kNodes + a];
      if (a < Shape::kCorners) corners[a] = shared.points[site];
      if (!shared.previous.empty()) previous[a] = shared.previous[site];
    }
    const auto medium_at = [&](int q) {
      const auto at = [&](Field field) { return fields.of[field].at(cell, q); };
      return Medium{at(kConductivity), at(kCapacity), at(kSource), {at(kVelocityX), at(kVelocityY), at(kVelocityZ)}};
    };
    return wanted_part<kMatrix>(cell_system<kMatrix>(Shape(corners), medium_at, previous, shared.scheme));
  }
};

template <class X, int kNodes, bool kMatrix>
struct FaceShare {
  View<const algebra::ElementSystem<4>, X> shares;

  CLEAVE_HD auto operator()(std::int32_t face) const {
    algebra::ElementSystem<kNodes> system{};
    CLEAVE_UNROLL
    for (int a = 0; a < kNodes; ++a) {
      system.load[a] = shares[face].load[a];
      CLEAVE_UNROLL
      for (int b = 0; b < kNodes; ++b) system.matrix[a][b] = shares[face].matrix[a][b];
    }
    return wanted_part<kMatrix>(system);
  }
};

template <class X>
class CellBlock {
 public:
  CellBlock(X& exec, const Cells& cells) : exec_(&exec), count_(cells.count()), nodes_(exec, cells.nodes) {}
  CellBlock(const CellBlock&) = delete;
  CellBlock& operator=(const CellBlock&) = delete;
  virtual ~CellBlock() = default;

  void set_field(Field field, const std::vector<double>& values) {
    if (values.size() == 1) {
      fields_.of[field] = {values[0], {}, 0};
      return;
    }
    if (arrays_[field].data() == nullptr) arrays_[field] = {*exec_, values.size()};
    arrays_[field].upload(values);
    fields_.of[field] = {0, arrays_[field].read(), static_cast<int>(values.size() / count_)};
  }

  /// With no matrix, it adds only to the load.
  virtual void add(const SharedViews<X>& shared, algebra::SparseMatrix<X>* matrix, Array<double, X>& load) const = 0;
  [[nodiscard]] virtual int colors() const = 0;

 protected:
  template <class Shape, bool kMatrix>
  [[nodiscard]] CellShare<X, Shape, kMatrix> share(const SharedViews<X>& shared) const {
    return {shared, nodes_.read(), fields_};
  }

 private:
  X* exec_;
  ElementId count_;
  Array<SiteId, X> nodes_;
  std::array<Array<double, X>, kFieldCount> arrays_;
  CellFields<X> fields_{};
};

template <class X, class Shape>
class ShapedBlock final : public CellBlock<X> {
 public:
  ShapedBlock(const algebra::SparseMatrix<X>& matrix, const Cells& cells)
      : CellBlock<X>(matrix.exec(), cells), assembler_(matrix, cells.nodes) {}

  void add(const SharedViews<X>& shared, algebra::SparseMatrix<X>* matrix, Array<double, X>& load) const override {
    if (matrix != nullptr) {
      assembler_.add(this->template share<Shape, true>(shared), *matrix, load);
    } else {
      assembler_.add_load(this->template share<Shape, false>(shared), load);
    }
  }
  [[nodiscard]] int colors() const override { return assembler_.colors(); }

 private:
  algebra::Assembler<X, Shape::kNodes> assembler_;
};

template <class X, int kNodes>
class FaceBlock {
 public:
  FaceBlock(const algebra::SparseMatrix<X>& matrix, const FacesByCount& faces)
      : shares_(matrix.exec(), faces[kNodes - 2].nodes.size() / kNodes) {
    if (shares_.size() > 0) assembler_.emplace(matrix, faces[kNodes - 2].nodes);
  }

  void set_shares(const FacesByCount& faces) { shares_.upload(faces[kNodes - 2].shares); }

  void add(algebra::SparseMatrix<X>* matrix, Array<double, X>& load) const {
    if (!assembler_) return;
    if (matrix != nullptr) {
      assembler_->add(FaceShare<X, kNodes, true>{shares_.read()}, *matrix, load);
    } else {
      assembler_->add_load(FaceShare<X, kNodes, false>{shares_.read()}, load);
    }
  }

 private:
  Array<algebra::ElementSystem<4>, X> shares_;
  std::optional<algebra::Assembler<X, kNodes>> assembler_;
};

}  // namespace cleave::heat
