#include "src/solvers/structures/solved_line.hpp"

#include "kernels/structures/bar.hpp"

namespace cleave::structures {
namespace {

double value_at(const Cubic& cubic, double s) { return cubic[0] + s * (cubic[1] + s * (cubic[2] + s * cubic[3])); }
double slope_at(const Cubic& cubic, double s) { return cubic[1] + s * (2 * cubic[2] + 3 * s * cubic[3]); }

/// The load integrated so many times from 0 to s.
Vec3 integrated(const LineLoad& load, int times, double s) {
  Vec3 sum{};
  for (int k = 0; k < 3; ++k) {
    double factor = 1;
    for (int power = 1; power <= k + times; ++power) factor *= power <= k ? s : s / power;
    sum += factor * load[k];
  }
  return sum;
}

}  // namespace

SolvedLine::SolvedLine(const Structure& structure, const std::vector<Six>& displacements, std::int32_t index)
    : line_(structure.lines[index]),
      section_(structure.sections[line_.section]),
      load_(structure.line_load(index)),
      length_(norm(structure.span(line_))) {
  const Vec3 span = structure.span(line_);
  displacements_ = {displacements[line_.ends[0]], displacements[line_.ends[1]],
                    line_.middle == kNone ? Six{} : displacements[line_.middle]};
  if (section_.kind != MemberKind::kBeam && line_.middle == kNone) {
    const BarLaw law = bar_law(section_);
    const Vec3 shift = displacements_[1].linear - displacements_[0].linear;
    const BarState bar = bar_state(law, span, shift, structure.large_displacements);
    const auto shares = end_shares(load_, length_);
    node_forces_ = {{{-bar.end_force - shares[0]}, {bar.end_force - shares[1]}, {}}};
    mean_tension_ = larger(bar.tension, law.least);
    if (section_.kind == MemberKind::kTruss || mean_tension_ > 0)
      axes_ = member_axes(structure.large_displacements ? span + shift : span, {});
    return;
  }
  axes_ = member_axes(span, section_.orientation);
  const LineElement element = line_element(structure, index);
  for (int row = 0; row < 18; ++row) {
    double force = 0;
    for (int column = 0; column < 18; ++column) {
      // Less the start's translation, which strains nothing and would cost digits.
      const double rigid = column % 6 < 3 ? displacements_[0][column % 6] : 0;
      force += element.stiffness[row][column] * (displacements_[column / 6][column % 6] - rigid);
    }
    node_forces_[row / 6][row % 6] = force - element.load[row];
  }
}

Six SolvedLine::forces_at(double s) const {
  if (section_.kind == MemberKind::kCable && load_ == LineLoad{}) return {{mean_tension_, 0, 0}};
  const Six& start = node_forces_[0];
  Vec3 force = -start.linear - length_ * integrated(load_, 1, s);
  if (s > 0.5) force -= node_forces_[2].linear;
  if (section_.kind == MemberKind::kCable) return {{positive_part(dot(axes_.unit[0], force)), 0, 0}};
  if (section_.kind == MemberKind::kTruss) return {{dot(axes_.unit[0], force), 0, 0}};
  const Vec3 leverage = (s * length_) * start.linear + (length_ * length_) * integrated(load_, 2, s);
  return {axes_.to_local(force), axes_.to_local(cross(axes_.unit[0], leverage) - start.angular)};
}

Six SolvedLine::peak_forces() const {
  // Without a line load the extremes are at the ends. With one, these find a parabola's to 1e-4 of its rise.
  const int intervals = load_ == LineLoad{} || section_.kind == MemberKind::kCable ? 1 : 100;
  Six peak = forces_at(0);
  for (int k = 1; k <= intervals; ++k) {
    const Six here = forces_at(static_cast<double>(k) / intervals);
    for (int component = 0; component < 6; ++component) {
      if (std::abs(here[component]) > std::abs(peak[component])) peak[component] = here[component];
    }
  }
  return peak;
}

Six SolvedLine::displacement_at(double s) const {
  const auto& [start, end, middle] = displacements_;
  if (line_.middle != kNone) {
    return {value_at(kQuadraticShapes[0], s) * start.linear + value_at(kQuadraticShapes[1], s) * end.linear +
            value_at(kQuadraticShapes[2], s) * middle.linear};
  }
  const Vec3 straight = (1 - s) * start.linear + s * end.linear;
  if (section_.kind != MemberKind::kBeam) return {straight};

  // Each deflection is a particular solution for the load, plus the cubic that brings it to the nodes.
  const Vec3 along = axes_.unit[0];
  const double squared = length_ * length_;
  const double stretch =
      squared / (section_.young * section_.area) * dot(along, s * integrated(load_, 2, 1) - integrated(load_, 2, s));
  Six here{(dot(along, straight) + stretch) * along, dot(along, (1 - s) * start.angular + s * end.angular) * along};
  for (const int axis : {1, 2}) {
    const Vec3 across = axes_.unit[axis];
    const Vec3 turn = cross(along, across);
    const double rigidity = section_.young * (axis == 1 ? section_.inertia_z : section_.inertia_y);
    const auto particular = [&](int times, double at) {
      return squared * squared / rigidity * dot(across, integrated(load_, times, at));
    };
    const std::array at_nodes{dot(across, start.linear), length_ * dot(turn, start.angular),
                              dot(across, end.linear) - particular(4, 1),
                              length_ * dot(turn, end.angular) - particular(3, 1)};
    double deflection = particular(4, s);
    double slope = particular(3, s);
    for (int k = 0; k < 4; ++k) {
      deflection += at_nodes[k] * value_at(kCubicShapes[k], s);
      slope += at_nodes[k] * slope_at(kCubicShapes[k], s);
    }
    here.linear += deflection * across;
    here.angular += (slope / length_) * turn;
  }
  return here;
}

}  // namespace cleave::structures
