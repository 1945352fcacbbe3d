#include "outputs/solid/explosion.hpp"

#include <algorithm>
#include <cmath>

namespace cleave::render {
namespace {

/// Bodies that were separate from the start do not count, and neither do a few chips.
bool has_come_apart(const SolidPose& pose, std::size_t fragments) {
  constexpr double kLeastShare = 0.02;
  const Frame& frame = pose.frame;
  std::vector<std::int32_t> has_broken_off(fragments);
  for (const Facet& facet : frame.solid->cracks) {
    const auto [larger_piece, smaller_piece] =
        std::minmax(frame.fragment[facet.element[0]], frame.fragment[facet.element[1]]);
    if (smaller_piece != larger_piece) has_broken_off[smaller_piece] = 1;
  }
  frame.peers().raise(has_broken_off);
  return pose.share_where([&](ElementId element, Vec3) { return has_broken_off[frame.fragment[element]] != 0; }) >
         kLeastShare;
}

/// The center and the weight of each fragment, as far as it can be drawn. Only the first rank gets them.
std::vector<BodySample<Vec3>> fragment_centers(const SolidPose& pose, std::size_t fragments) {
  struct InFragment {
    BodySample<Vec3> sample;
    std::int32_t fragment;
  };
  std::vector<BodySample<Vec3>> centers(pose.frame.peers().is_first() ? fragments : 0);
  pose.frame.own_elements().for_each_in_order(
      [&](ElementId element) {
        return InFragment{pose.sample(element), pose.frame.fragment[element]};
      },
      [&](ElementId /*element*/, const InFragment& own) {
        const auto [middle, weight] = own.sample;
        if (!std::isfinite(norm(middle))) return;
        centers[own.fragment].at += weight * middle;
        centers[own.fragment].weight += weight;
      });
  for (auto& [at, weight] : centers) at = weight > 0 ? 1 / weight * at : at;
  return centers;
}

}  // namespace

Explosion explosion_for(const Frame& frame) {
  constexpr double kFactor = 1.5;
  constexpr double kGrowthThatShows = 1.4;
  const SolidPose rest{frame}, now{frame, 1};
  const std::size_t fragments = frame.peers().highest(std::ranges::max(frame.fragment)) + 1;
  const std::vector<BodySample<Vec3>> samples = now.samples();
  if (samples.empty() || !has_come_apart(rest, fragments)) return {};

  const Vec3 rest_center = body_middle(rest.samples());
  const std::vector<BodySample<Vec3>> before = fragment_centers(rest, fragments);
  const std::vector<BodySample<Vec3>> after = fragment_centers(now, fragments);
  Explosion explosion{.factor = kFactor, .center = body_middle(samples)};
  double spread_before = 0, spread_after = 0;
  for (std::size_t fragment = 0; fragment < after.size(); ++fragment) {
    const auto [at, weight] = after[fragment];
    const double distance = norm(before[fragment].at - rest_center);
    spread_before += weight * distance;
    spread_after += weight * smaller(norm(at - explosion.center), 3 * distance);  // lest one fast chip decide
    explosion.fragment_to_shift.push_back((kFactor - 1) * (at - explosion.center));
  }
  if (!frame.peers().of_first(spread_after < kGrowthThatShows * spread_before)) return {};
  explosion.fragment_to_shift = frame.peers().of_first(std::move(explosion.fragment_to_shift));
  return explosion;
}

}  // namespace cleave::render
