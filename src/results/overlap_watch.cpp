#include "src/results/overlap_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/geometry.hpp"
#include "src/results/overlap_gauge.hpp"

namespace cleave {
namespace {

/// Past this depth, elements with no free side may be overlapped too.
constexpr double kShallow = 0.2;

/// About the largest in the frame.
double peak_strain(const Problem& problem, const Frame& frame) {
  double stress = 0;
  for (const Stress& own : frame.stress)
    stress = std::max({stress, std::abs(own.xx), std::abs(own.yy), std::abs(own.xy)});
  if (frame.solid) {
    for (const auto& [xx, yy, zz, xy, yz, xz] : frame.solid->stress)
      stress = std::max({stress, std::abs(xx), std::abs(yy), std::abs(zz), std::abs(xy), std::abs(yz), std::abs(xz)});
  }
  return frame.peers().highest(stress) / std::ranges::max(problem.materials, {}, &Material::young).young;
}

void keep_if_deeper(const Overlapping& overlap, double time, DeepestOverlap& deepest) {
  if (overlap.depth > deepest.depth) deepest = {overlap.depth, time, overlap.place};
}

void keep_deepest_in_slits(const OverlapGauge& gauge, const Problem& problem, const Frame& frame,
                           DeepestOverlap& deepest) {
  keep_if_deeper(gauge.in_wide_slits(), frame.time, deepest);
  // A slit that closes by as much as the elements strain should have carried a pressure like theirs.
  const Overlapping overlap = gauge.among(gauge.bordering_slits());
  if (overlap.depth > 0 && overlap.depth > smaller(1e-3, 0.5 * peak_strain(problem, frame)))
    keep_if_deeper(overlap, frame.time, deepest);
}

std::string describe(const Problem& problem, const DeepestOverlap& deepest) {
  return fmt::format("by {:.2g} of an edge at {} at t = {:.4g}", deepest.depth, place_text(problem, deepest.place),
                     deepest.time);
}

}  // namespace

void OverlapWatch::add(const Model& model, const Problem& problem, const Frame& frame) {
  const OverlapGauge gauge(model, problem, frame);
  keep_if_deeper(gauge.among(gauge.with_free_sides()), frame.time, anywhere);
  if (frame.has_notches()) keep_deepest_in_slits(gauge, problem, frame, in_slit);
}

void OverlapWatch::add_slits(const Model& model, const Problem& problem, const Frame& frame) {
  if (frame.has_notches()) keep_deepest_in_slits(OverlapGauge(model, problem, frame), problem, frame, in_slit);
}

double OverlapWatch::finish(const Model& model, const Problem& problem, const Frame& frame) {
  const OverlapGauge gauge(model, problem, frame);
  std::vector<bool> chosen = gauge.with_free_sides();
  const auto measure = [&] {
    const Overlapping overlap = gauge.among(chosen);
    keep_if_deeper(overlap, frame.time, anywhere);
    return overlap;
  };

  // Without contact, a piece may have gone wholly into another between two frames.
  const bool may_hide = !problem.contact.is_general && frame.peers().highest(std::ranges::max(frame.fragment)) > 0;
  const auto needs_wider_look = [&] { return anywhere.depth > 0 || may_hide; };
  const std::int64_t elements = frame.own_elements().whole_count();
  // A wider look finds all that this one would, and in a shattered body it costs no more.
  if (!needs_wider_look() || 2 * gauge.count(chosen) < elements) measure();
  if (!needs_wider_look()) return 0;

  if (anywhere.depth < kShallow) {
    chosen = gauge.with_those_near(chosen);
    const Overlapping overlap = measure();
    if (anywhere.depth < kShallow || gauge.count(chosen) == elements) return gauge.share_of(overlap);
  }
  chosen.assign(chosen.size(), true);
  return gauge.share_of(measure());
}

std::vector<std::string> OverlapWatch::warnings(const Problem& problem, double area) const {
  std::vector<std::string> found;
  if (in_slit.depth > 0) {
    found.push_back(fmt::format(
        "the faces of a notch passed through each other {}. If it is a closed flaw, give its [[notch]] contact = true. "
        "If it is an open cut, {}.",
        describe(problem, in_slit), problem.is_solid() ? "leave the gap in the mesh" : "give it its width"));
  }
  // A few percent of an edge is a crack's slip. Without contact, so is a lone corner a little way into its neighbor.
  const bool is_slight = anywhere.depth < (problem.contact.is_general || area > 1e-3 ? 0.1 : 0.4) && area < 0.05;
  if (is_slight || in_slit.depth > smaller(0.5 * anywhere.depth, kShallow)) return found;
  const std::string fact = fmt::format("{}, and {:.2g}% of the body lies on other elements at the end",
                                       describe(problem, anywhere), 100 * area);
  if (problem.contact.is_general) {
    found.push_back(fmt::format(
        "pieces overlapped in spite of contact, {}. Look there for supports or obstacles that leave them no room, or "
        "for crushed elements. An impact at over a tenth of the wave speed needs a shorter time.step.",
        fact));
  } else {
    found.push_back(fmt::format(
        R"(pieces passed through each other {}. To make them collide, set contact = "all" under [model].)", fact));
  }
  return found;
}

}  // namespace cleave
