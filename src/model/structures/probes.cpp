#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "src/model/structures/draft.hpp"

namespace cleave::structures {
namespace {

/// The point of a member that is nearest to a target.
struct Match {
  Probe probe;
  Vec3 point{};
  double distance = std::numeric_limits<double>::infinity();
  double member_size = 0;
};

double nearest_along(Vec3 start, Vec3 span, Vec3 target) {
  return std::clamp(dot(target - start, span) / dot(span, span), 0.0, 1.0);
}

Match match_line(const Structure& structure, std::int32_t index, Vec3 target) {
  const Line& line = structure.lines[index];
  const Vec3 start = structure.points[line.ends[0]];
  const Vec3 span = structure.span(line);
  const double along = nearest_along(start, span, target);
  const Vec3 point = start + along * span;
  return {{.line = index, .along = along}, point, norm(point - target), norm(span)};
}

Match match_triangle(const Structure& structure, std::int32_t index, Vec3 target) {
  const auto& corners = structure.triangles[index].corners;
  const auto corner = [&](int k) { return structure.points[corners[k % 3]]; };
  const Vec3 normal = 2 * area_vector(structure.points, corners);
  const auto match = [&](const std::array<double, 3>& weights) {
    const Vec3 point = weights[0] * corner(0) + weights[1] * corner(1) + weights[2] * corner(2);
    return Match{{.triangle = index, .weights = weights}, point, norm(point - target), std::sqrt(norm(normal))};
  };
  std::array<double, 3> weights{};
  for (int k = 0; k < 3; ++k)
    weights[k] = dot(normal, cross(corner(k + 1) - target, corner(k + 2) - target)) / dot(normal, normal);
  if (std::ranges::min(weights) >= 0) return match(weights);
  Match best;
  for (int k = 0; k < 3; ++k) {
    weights = {};
    weights[next_corner(k)] = nearest_along(corner(k), corner(k + 1) - corner(k), target);
    weights[k] = 1 - weights[next_corner(k)];
    best = std::ranges::min(best, match(weights), {}, &Match::distance);
  }
  return best;
}

Match locate(const Structure& structure, Vec3 target) {
  Match best;
  const auto consider = [&](const Match& match, bool wins_ties) {
    if (match.distance < best.distance + (wins_ties ? 1e-12 : -1e-12) * structure.size) best = match;
  };
  const auto is_beam = [&](std::int32_t line) {
    return line != kNone && structure.kind(structure.lines[line]) == MemberKind::kBeam;
  };
  // At a joint a beam is taken, since only that has a rotation.
  for (std::int32_t k = 0; k < structure.line_count(); ++k)
    consider(match_line(structure, k, target), is_beam(k) && !is_beam(best.probe.line));
  for (std::int32_t k = 0; k < std::ssize(structure.triangles); ++k)
    consider(match_triangle(structure, k, target), false);
  return best;
}

}  // namespace

void read_probes(Draft& draft) {
  const auto names = draft.names.claim(draft.root, "probe");
  for (const Entry& table : draft.root.tables("probe")) {
    const Entry at = table.require("at", "[4, 0, 3]");
    const Vec3 target = read_vector(at, "[4, 0, 3]");
    Match match = locate(draft.structure, target);
    // A point of a curved member misses the chords.
    if (match.distance > 0.25 * match.member_size) {
      at.refuse(
          fmt::format("{} is on no member", shown(target)),
          fmt::format("Move it onto one, as it is before it deforms; the nearest point is {}", shown(match.point)));
    }
    if (match.distance > 1e-6 * match.member_size)
      draft.note(at, fmt::format("the probe sits at the nearest point of a member, {}", shown(match.point)));
    match.probe.name = names[draft.model.probes.size()];
    draft.model.probes.push_back(std::move(match.probe));
  }
}

}  // namespace cleave::structures
