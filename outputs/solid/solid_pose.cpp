#include "outputs/solid/solid_pose.hpp"

#include <cmath>

#include "outputs/pose.hpp"

namespace cleave::render {

bool SolidPose::can_draw(std::int32_t from, std::int32_t to) const {
  if (!is_deformed()) return true;
  const SolidFields& solid = *frame.solid;
  const Vec3 before = solid.points[to] - solid.points[from];
  return !is_torn(before, before + magnification * (solid.displacement[to] - solid.displacement[from]));
}

BodySample<Vec3> SolidPose::sample(ElementId element) const {
  const std::int32_t* nodes = nodes_of(element);
  const auto edge = [&](int corner) { return frame.solid->points[nodes[corner]] - frame.solid->points[nodes[0]]; };
  Vec3 sum = position(element, nodes[0]);
  for (int corner = 1; corner < 4; ++corner)
    sum += can_draw(nodes[0], nodes[corner]) ? position(element, nodes[corner]) : Vec3{NAN, NAN, NAN};
  return {0.25 * sum, std::abs(dot(edge(1), cross(edge(2), edge(3))))};
}

std::vector<BodySample<Vec3>> SolidPose::samples() const {
  auto drawn = of_sampled_elements([&](ElementId element) { return sample(element); });
  std::erase_if(drawn, [](const BodySample<Vec3>& one) { return !std::isfinite(norm(one.at)); });
  return drawn;
}

}  // namespace cleave::render
