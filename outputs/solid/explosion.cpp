#include "outputs/solid/explosion.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::render {
namespace {

/// Bodies that were separate from the start do not count, and neither do a few chips.
bool has_come_apart(const SolidPose& pose, std::size_t fragments) {
  constexpr double kLeastShare = 0.02;
  const Frame& frame = pose.frame;
  std::vector<bool> has_broken_off(fragments);
  for (const Facet& facet : frame.solid->cracks) {
    const auto [larger_piece, smaller_piece] =
        std::minmax(frame.fragment[facet.element[0]], frame.fragment[facet.element[1]]);
    if (smaller_piece != larger_piece) has_broken_off[smaller_piece] = true;
  }
  return pose.share_where([&](ElementId element, Vec3) { return has_broken_off[frame.fragment[element]]; }) >
         kLeastShare;
}

/// The center and the weight of each fragment, as far as it can be drawn.
std::vector<BodySample<Vec3>> fragment_centers(const SolidPose& pose, std::size_t fragments) {
  std::vector<BodySample<Vec3>> centers(fragments);
  for (ElementId element = 0; element < pose.element_count(); ++element) {
    const auto [middle, weight] = pose.sample(element);
    if (!std::isfinite(norm(middle))) continue;
    BodySample<Vec3>& center = centers[pose.frame.fragment[element]];
    center.at += weight * middle;
    center.weight += weight;
  }
  for (auto& [at, weight] : centers) at = weight > 0 ? 1 / weight * at : at;
  return centers;
}

}  // namespace

Explosion explosion_for(const Frame& frame) {
  constexpr double kFactor = 1.5;
  constexpr double kGrowthThatShows = 1.4;
  const SolidPose rest{frame}, now{frame, 1};
  const std::size_t fragments = std::ranges::max(frame.fragment) + 1;
  const std::vector<BodySample<Vec3>> samples = now.samples();
  if (samples.empty() || !has_come_apart(rest, fragments)) return {};

  const Vec3 rest_center = body_middle(rest.samples());
  const std::vector<BodySample<Vec3>> before = fragment_centers(rest, fragments);
  const std::vector<BodySample<Vec3>> after = fragment_centers(now, fragments);
  Explosion explosion{.factor = kFactor, .center = body_middle(samples)};
  double spread_before = 0, spread_after = 0;
  for (std::size_t fragment = 0; fragment < fragments; ++fragment) {
    const auto [at, weight] = after[fragment];
    const double distance = norm(before[fragment].at - rest_center);
    spread_before += weight * distance;
    spread_after += weight * smaller(norm(at - explosion.center), 3 * distance);  // lest one fast chip decide
    explosion.fragment_to_shift.push_back((kFactor - 1) * (at - explosion.center));
  }
  return spread_after < kGrowthThatShows * spread_before ? explosion : Explosion{};
}

}  // namespace cleave::render
