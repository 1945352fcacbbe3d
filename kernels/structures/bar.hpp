#pragma once

#include <limits>

#include "kernels/structures/structure.hpp"

namespace cleave::structures {

/// A cable or a truss member: tension = pretension + rigidity x elongation / given length, and never below `least`.
struct alignas(32) BarLaw {
  double rigidity;
  double pretension;
  double least;
};

inline BarLaw bar_law(const Section& section) {
  return {section.young * section.area, section.prestress * section.area,
          section.kind == MemberKind::kCable ? 0 : std::numeric_limits<double>::lowest()};
}

struct BarState {
  Vec3 end_force;    // on its start
  double tension;    // as the law gives it before `least` applies, so below zero in a slack cable
  double stiffness;  // the greater of that along it and that across it
};

/// `span` runs from its start to its end, undeformed, and `shift` is the end's displacement less the start's.
CLEAVE_HD BarState bar_state(const BarLaw& law, Vec3 span, Vec3 shift, bool large_displacements) {
  const double given = norm(span);
  const Vec3 chord = large_displacements ? span + shift : span;
  const double length = larger(norm(chord), 1e-30 * given);
  // The difference of the squared lengths, in a form that keeps its digits when the strain is small.
  const double growth = dot(shift, span + chord);
  // One division serves for three.
  const double common = 1 / (given * length * (given + length));
  const double tension = mul_add(law.rigidity, growth * common * length, law.pretension);
  const double per_length = larger(tension, law.least) * (common * given * (given + length));
  return {per_length * chord, tension,
          larger(law.rigidity * (common * length * (given + length)), std::abs(per_length))};
}

}  // namespace cleave::structures
