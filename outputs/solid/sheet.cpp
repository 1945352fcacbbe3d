#include "outputs/solid/sheet.hpp"

#include <algorithm>

namespace cleave::render {

Sheet::Sheet(const SolidScene& scene, LastStage stage)
    : scene_(scene),
      stage_(stage),
      view_(fit_viewport(scene.bounds, {.longest_side = 1600, .area = 9e5, .margin = 24})) {
  view_.width = std::max(view_.width, Legend::kLeastWidthWithAxes);
}

Legend Sheet::legend(const std::optional<ColorScale>& colors) const {
  const SolidPose& pose = scene_.pose;
  const Caption caption{.stage = stage_,
                        .time = pose.frame.time,
                        .magnification = pose.magnification,
                        .explosion = pose.explosion.factor,
                        .unseen = scene_.unseen_share(view_),
                        .is_by_fragment = !colors,
                        .has_obstacles = !scene_.obstacles.is_empty(),
                        .has_notches = pose.frame.has_notches()};
  return {colors, view_.scale.x, caption.notes(), scene_.camera.axes()};
}

}  // namespace cleave::render
