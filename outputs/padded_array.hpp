#pragma once

#include <vtkDoubleArray.h>
#include <vtkGenericDataArray.h>
#include <vtkObjectFactory.h>

#include <cmath>
#include <cstddef>

#include "topology/core/errors.hpp"

namespace cleave {

/// Shows VTK tuples of doubles that are not its own, with zeros for the components they lack: a plane vector as three
/// components, a plane stress as six. Filling real arrays would take 120 bytes a node, more than the frame itself.
/// It is read-only. Its base class calls its members by these names.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class PaddedArray final : public vtkGenericDataArray<PaddedArray, double> {
  using Base = vtkGenericDataArray<PaddedArray, double>;

 public:
  static PaddedArray* New() { VTK_STANDARD_NEW_BODY(PaddedArray); }

  /// Tuples lie in records of one size, in each of which one or two follow each other.
  struct Storage {
    const void* first;
    std::size_t record_bytes;
    int components;
    bool has_pairs = false;
  };

  void view(const Storage& storage, vtkIdType tuples, int components) {
    storage_ = storage;
    SetNumberOfComponents(components);
    SetNumberOfTuples(tuples);
  }

  [[nodiscard]] double GetTypedComponent(vtkIdType tuple, int component) const {
    return component < storage_.components ? stored(tuple)[component] : 0.0;
  }
  [[nodiscard]] double GetValue(vtkIdType index) const {
    return GetTypedComponent(index / NumberOfComponents, static_cast<int>(index % NumberOfComponents));
  }
  void GetTypedTuple(vtkIdType tuple, double* components) const {
    for (int k = 0; k < NumberOfComponents; ++k) components[k] = GetTypedComponent(tuple, k);
  }

  static void SetValue(vtkIdType /*index*/, double /*value*/) { refuse_change(); }
  static void SetTypedTuple(vtkIdType /*tuple*/, const double* /*components*/) { refuse_change(); }
  static void SetTypedComponent(vtkIdType /*tuple*/, int /*component*/, double /*value*/) { refuse_change(); }
  [[nodiscard]] bool AllocateTuples(vtkIdType tuples) const { return tuples == 0 || storage_.first != nullptr; }
  [[nodiscard]] bool ReallocateTuples(vtkIdType tuples) const { return AllocateTuples(tuples); }

 protected:
  /// When VTK wants another array like this one, it means to write to it.
  [[nodiscard]] vtkObjectBase* NewInstanceInternal() const override { return vtkDoubleArray::New(); }

  /// The writer records the range of the values, or of the tuples' lengths. VTK's own search is slower, and starts a
  /// pool of threads.
  void ComputeRange(double* range, int component) override {
    const bool is_scalar = NumberOfComponents == 1;
    CLEAVE_EXPECT(is_scalar || component < 0);
    auto least = VTK_DOUBLE_MAX;
    auto most = VTK_DOUBLE_MIN;
    for (vtkIdType tuple = 0, count = GetNumberOfTuples(); tuple < count; ++tuple) {
      const double* const values = stored(tuple);
      double square = 0;
      for (int k = 0; k < storage_.components; ++k) square += values[k] * values[k];
      const double measure = is_scalar ? values[0] : square;
      if (measure < least) least = measure;
      if (measure > most) most = measure;
    }
    const bool has_squares = !is_scalar && least <= most;
    range[0] = has_squares ? std::sqrt(least) : least;
    range[1] = has_squares ? std::sqrt(most) : most;
  }

 private:
  static void refuse_change() { throw_broken_contract("no write to a PaddedArray", __FILE__, __LINE__); }

  [[nodiscard]] const double* stored(vtkIdType tuple) const {
    const vtkIdType record = storage_.has_pairs ? tuple / 2 : tuple;
    const auto* const first =
        reinterpret_cast<const double*>(static_cast<const std::byte*>(storage_.first) + record * storage_.record_bytes);
    return storage_.has_pairs ? first + tuple % 2 * storage_.components : first;
  }

  Storage storage_{};

  vtkAbstractTypeMacro(PaddedArray, Base)
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

}  // namespace cleave
