#include "meshes/irregular/skeleton.hpp"

#include <algorithm>
#include <map>

#include "topology/core/box.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

/// The points at which lines end or meet.
class Joints {
 public:
  Joints(Vec2 size, double gap) : size_(size), gap_(gap) {}

  /// The joint within the gap of `point`, which is made if there is none.
  SiteId at(Vec2 point) {
    for (const int axis : {0, 1}) {
      if (point[axis] <= gap_) point[axis] = 0.0;
      if (point[axis] >= size_[axis] - gap_) point[axis] = size_[axis];
    }
    const auto column = static_cast<std::int64_t>(point.x / gap_);
    const auto row = static_cast<std::int64_t>(point.y / gap_);
    for (int k = 0; k < 9; ++k) {
      const auto near = cell_to_joint_.find({column + k % 3 - 1, row + k / 3 - 1});
      if (near != cell_to_joint_.end() && norm(points_[near->second] - point) <= gap_) return near->second;
    }
    const auto [cell, is_new] = cell_to_joint_.try_emplace({column, row}, static_cast<SiteId>(points_.size()));
    if (is_new) points_.push_back(point);
    return cell->second;
  }

  [[nodiscard]] const std::vector<Vec2>& points() const { return points_; }

 private:
  Vec2 size_;
  double gap_;
  std::vector<Vec2> points_;
  std::map<std::pair<std::int64_t, std::int64_t>, SiteId> cell_to_joint_;
};

struct JointedLine {
  Segment ends;
  Box box;
  std::vector<SiteId> joints;  // its two ends come first

  [[nodiscard]] Vec2 span() const { return ends[1] - ends[0]; }
  [[nodiscard]] double distance_to(Vec2 point) const {
    const double along = std::clamp(dot(point - ends[0], span()) / dot(span(), span()), 0.0, 1.0);
    return norm(ends[0] + along * span() - point);
  }
};

/// Gives `line` the ends of `other` that lie on it, and tells whether there are any.
bool take_ends(JointedLine& line, const JointedLine& other, double gap) {
  const std::size_t before = line.joints.size();
  for (const int end : {0, 1}) {
    if (line.distance_to(other.ends[end]) <= gap) line.joints.push_back(other.joints[end]);
  }
  return line.joints.size() > before;
}

void join_lines(JointedLine& a, JointedLine& b, double gap, Joints& joints) {
  const bool a_takes = take_ends(a, b, gap);
  const bool b_takes = take_ends(b, a, gap);
  const double turn = cross(a.span(), b.span());
  if (a_takes || b_takes || turn == 0.0) return;
  const double along_a = cross(b.ends[0] - a.ends[0], b.span()) / turn;
  const double along_b = cross(b.ends[0] - a.ends[0], a.span()) / turn;
  if (along_a < 0.0 || along_a > 1.0 || along_b < 0.0 || along_b > 1.0) return;
  const SiteId crossing = joints.at(a.ends[0] + along_a * a.span());
  a.joints.push_back(crossing);
  b.joints.push_back(crossing);
}

/// The stretches from one joint to the next, each once.
std::vector<Edge> cut_at_joints(const std::vector<Segment>& segments, double gap, Joints& joints) {
  std::vector<JointedLine> lines;
  for (const Segment& segment : segments) {
    JointedLine line{.joints = {joints.at(segment[0]), joints.at(segment[1])}};
    if (line.joints[0] == line.joints[1]) continue;
    line.ends = {joints.points()[line.joints[0]], joints.points()[line.joints[1]]};
    for (const Vec2 end : line.ends) line.box.add(end, gap);
    lines.push_back(std::move(line));
  }
  std::ranges::stable_sort(lines, {}, [](const JointedLine& line) { return line.box.low.x; });
  for (auto a = lines.begin(); a != lines.end(); ++a) {
    for (auto b = std::next(a); b != lines.end() && b->box.low.x <= a->box.high.x; ++b) {
      if (b->box.low.y <= a->box.high.y && a->box.low.y <= b->box.high.y) join_lines(*a, *b, gap, joints);
    }
  }
  std::vector<Edge> stretches;
  for (JointedLine& line : lines) {
    make_distinct(line.joints);
    std::ranges::stable_sort(line.joints, {}, [&](SiteId joint) { return dot(joints.points()[joint], line.span()); });
    for (std::size_t k = 1; k < line.joints.size(); ++k) {
      const auto [low, high] = std::minmax(line.joints[k - 1], line.joints[k]);
      stretches.push_back({low, high});
    }
  }
  make_distinct(stretches);
  return stretches;
}

}  // namespace

Skeleton rectangle_skeleton(Vec2 size, double spacing, const std::vector<Segment>& lines) {
  const std::array<Vec2, 4> corners{{{0.0, 0.0}, {size.x, 0.0}, size, {0.0, size.y}}};
  std::vector<Segment> segments(4);
  for (int k = 0; k < 4; ++k) segments[k] = {corners[k], corners[(k + 1) % 4]};
  segments.insert(segments.end(), lines.begin(), lines.end());
  Joints joints(size, kJoiningGap * spacing);
  const std::vector<Edge> stretches = cut_at_joints(segments, kJoiningGap * spacing, joints);

  Skeleton skeleton{.points = joints.points()};
  for (const auto& [first, last] : stretches) {
    const Vec2 start = skeleton.points[first];
    const Vec2 span = skeleton.points[last] - start;
    const int count = std::max(1, static_cast<int>(std::ceil(norm(span) / spacing - 0.3)));
    SiteId previous = first;
    for (int k = 1; k < count; ++k) {
      skeleton.points.push_back(start + (static_cast<double>(k) / count) * span);
      const auto next = static_cast<SiteId>(skeleton.points.size() - 1);
      skeleton.edges.push_back({previous, next});
      previous = next;
    }
    skeleton.edges.push_back({previous, last});
  }
  return skeleton;
}

}  // namespace cleave
