#pragma once

#include "kernels/structures/line_element.hpp"

namespace cleave::structures {

/// One line of a structure whose displacements are known. Along it, s runs from 0 at its start to 1 at its end.
class SolvedLine {
 public:
  SolvedLine(const Structure& structure, const std::vector<Six>& displacements, std::int32_t index);

  /// What its start, its end and its middle node put on it, in global axes.
  [[nodiscard]] const std::array<Six, 3>& node_forces() const { return node_forces_; }

  /// What the part beyond s puts on the part before it, in the member's axes: the axial force, with tension positive,
  /// the two shears, the torsion and the two moments.
  [[nodiscard]] Six forces_at(double s) const;
  /// For each of those, its value where it is largest in size.
  [[nodiscard]] Six peak_forces() const;

  /// In global axes. A beam's is exact between its nodes too.
  [[nodiscard]] Six displacement_at(double s) const;

 private:
  const Line& line_;
  const Section& section_;
  LineLoad load_;
  double length_;
  Axes axes_{};  // zero for a slack cable
  std::array<Six, 3> displacements_{};
  std::array<Six, 3> node_forces_{};
  double mean_tension_ = 0;  // of a two-node bar
};

}  // namespace cleave::structures
