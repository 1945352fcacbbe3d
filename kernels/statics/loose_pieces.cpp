#include "kernels/statics/loose_pieces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "topology/core/buckets.hpp"
#include "topology/overlap.hpp"

namespace cleave::statics {
namespace {

/// Loads balance if their net is below this share of their sum, as coordinates rounded to seven digits leave it.
constexpr double kBalanced = 1e-6;

/// Supports stop a piece from turning if those along one axis do not all lie on one line.
std::optional<LoosePiece> if_loose(const StaticBody& body, std::span<const NodeId> nodes) {
  const auto place = [&](NodeId node) { return body.place(node, body.start); };
  std::array<NodeId, 2> anchors{kNone, kNone};
  double size = 0;
  double lever = 0;
  for (const NodeId node : nodes) {
    size = larger(size, norm(place(node) - place(nodes[0])));
    for (int axis = 0; axis < 2; ++axis) {
      if (!body.is_held(node, axis)) continue;
      if (anchors[axis] == kNone) anchors[axis] = node;
      lever = larger(lever, std::abs((place(node) - place(anchors[axis]))[1 - axis]));
    }
  }
  const bool turns = lever <= 1e-7 * size;
  if (!turns && anchors[0] != kNone && anchors[1] != kNone) return std::nullopt;
  return LoosePiece(body, {nodes.begin(), nodes.end()}, anchors, turns);
}

/// Those at a closed notch, and those whose box comes within an edge of another body's. Pieces that only a slit parts
/// are one body, since they pass through each other there.
std::vector<bool> pieces_that_may_touch(const StaticBody& body, const Labels& pieces) {
  const Problem& problem = body.problem;
  std::vector<bool> may_touch(pieces.count);
  for (const ClosedNotch& notch : problem.contact.closed_notches) {
    const auto [a, b] = problem.facets.list[notch.facet].element;
    if (pieces.of[a] != pieces.of[b]) may_touch[pieces.of[a]] = may_touch[pieces.of[b]] = true;
  }
  if (!problem.contact.is_general) return may_touch;

  const Labels bodies = label_pieces(problem.facets);
  std::vector<Box> boxes(pieces.count);
  std::vector<std::int32_t> piece_to_body(pieces.count);
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    const auto place = [&](int k) { return problem.mesh.corner(element, k) + body.start[body.node_of({element, k})]; };
    piece_to_body[pieces.of[element]] = bodies.of[element];
    for (int k = 0; k < 3; ++k) boxes[pieces.of[element]].add(place(k), 0.5 * norm(place(next_corner(k)) - place(k)));
  }
  const std::vector<bool> meets = meet_other_owners(boxes, piece_to_body);
  for (std::int32_t piece = 0; piece < pieces.count; ++piece) may_touch[piece] = may_touch[piece] || meets[piece];
  return may_touch;
}

}  // namespace

LoosePiece::LoosePiece(const StaticBody& body, std::vector<NodeId> nodes, std::array<NodeId, 2> anchors, bool turns)
    : body_(&body), nodes_(std::move(nodes)), anchors_(anchors), turns_(turns) {}

template <class Field>
Vec2 LoosePiece::mean(const std::vector<double>& mass, const Field& field) const {
  Vec2 sum{};
  double total = 0;
  for (const NodeId node : nodes_) {
    sum += mass[node] * field(node);
    total += mass[node];
  }
  return (1 / total) * sum;
}

template <class Field>
Vec2 LoosePiece::at_pivot(const std::vector<double>& mass, const Field& field) const {
  // A node that is held in x lies level with the pivot, and one that is held in y above or below it.
  const Vec2 middle = mean(mass, field);
  return {slides(1) ? middle.x : field(anchors_[1]).x, slides(0) ? middle.y : field(anchors_[0]).y};
}

std::string LoosePiece::name() const {
  if (std::ssize(nodes_) == body_->nodes.count) return "the body";
  const Vec2 middle = mean(body_->mass, [&](NodeId node) { return body_->position[node]; });
  return fmt::format("the piece around ({:.4g}, {:.4g})", middle.x, middle.y);
}

std::string LoosePiece::freedoms() const {
  if (!slides(0) && !slides(1)) return "turn";
  const char* axes = slides(0) ? "x" : "y";
  if (slides(0) && slides(1)) axes = turns_ ? "x and y," : "x and y";
  return fmt::format("slide in {}{}", axes, turns_ ? " and turn" : "");
}

bool LoosePiece::is_in_reach(const Obstacle& obstacle, int axis, double force) const {
  if (obstacle.friction > 0) return true;
  if (obstacle.shape == Obstacle::Shape::kWall) return obstacle.normal[axis] * force < 0;
  return std::ranges::any_of(nodes_, [&](NodeId node) {
    return (xy_of(obstacle.point) - body_->position[node] - body_->start[node])[axis] * force > 0;
  });
}

std::optional<std::string> LoosePiece::driven_motion(const NodeField& loads, bool with_contact) const {
  const auto place = [&](NodeId node) { return body_->place(node, body_->start); };
  const Vec2 pivot = at_pivot(body_->mass, place);
  Vec2 net{};
  double moment = 0;
  double forces = 0;
  double moments = 0;
  for (const NodeId node : nodes_) {
    net += loads[node];
    moment += cross(place(node) - pivot, loads[node]);
    forces += norm(loads[node]);
    moments += norm(place(node) - pivot) * norm(loads[node]);
  }
  for (int axis = 0; axis < 2; ++axis) {
    if (!slides(axis) || std::abs(net[axis]) <= kBalanced * forces) continue;
    const auto may_stop = [&](const Obstacle& obstacle) { return is_in_reach(obstacle, axis, net[axis]); };
    if (with_contact && std::ranges::any_of(body_->problem.obstacles, may_stop)) continue;
    return fmt::format("slide in {}, and its loads add up to a force of {:.4g} that way", "xy"[axis], net[axis]);
  }
  if (!turns_ || (with_contact && !body_->problem.obstacles.empty()) || std::abs(moment) <= kBalanced * moments)
    return std::nullopt;
  return fmt::format("turn about ({:.4g}, {:.4g}), and its loads have a moment of {:.4g} there", pivot.x, pivot.y,
                     moment);
}

bool LoosePiece::is_steadied_by_loads() const {
  if (!turns_ || !body_->is_finite()) return false;
  const auto place = [&](NodeId node) { return body_->place(node, body_->start); };
  const Vec2 pivot = at_pivot(body_->mass, place);
  double restoring = 0;
  double most = 0;
  for (const NodeId node : nodes_) {
    restoring += dot(place(node) - pivot, body_->dead_loads[node]);
    most += norm(place(node) - pivot) * norm(body_->dead_loads[node]);
  }
  return restoring > 0.05 * most;
}

void LoosePiece::relieve(const NodeField& u, const std::vector<double>& mass, NodeField& forces) const {
  const auto place = [&](NodeId node) { return body_->place(node, u); };
  const Vec2 pivot = at_pivot(mass, place);
  const Vec2 acceleration = mean(mass, [&](NodeId node) { return (1 / mass[node]) * forces[node]; });
  double moment = 0;
  double inertia = 0;
  for (const NodeId node : nodes_) {
    const Vec2 arm = place(node) - pivot;
    moment += cross(arm, forces[node]);
    inertia += mass[node] * dot(arm, arm);
  }
  const Vec2 slide{slides(0) ? acceleration.x : 0, slides(1) ? acceleration.y : 0};
  const double spin = turns_ ? moment / inertia : 0;
  for (const NodeId node : nodes_) {
    const Vec2 share = mass[node] * (slide - spin * turn_right(place(node) - pivot));
    for (int axis = 0; axis < 2; ++axis) {
      if (!body_->is_held(node, axis)) forces[node][axis] -= share[axis];
    }
  }
}

void LoosePiece::recenter(NodeField& u) const {
  const StaticBody& body = *body_;
  const auto moved = [&](NodeId node) { return u[node] - body.start[node]; };
  const auto began_at = [&](NodeId node) { return body.place(node, body.start); };
  const auto shift = [&](NodeId node, Vec2 by) {
    for (int axis = 0; axis < 2; ++axis) {
      if (!body.is_held(node, axis)) u[node][axis] += by[axis];
    }
  };
  if (turns_) {
    const Vec2 pivot = at_pivot(body.mass, began_at);
    const Vec2 middle = mean(body.mass, moved);
    const Vec2 carried{slides(0) ? middle.x : moved(anchors_[0]).x, slides(1) ? middle.y : moved(anchors_[1]).y};
    Vec2 turned{};  // along the cosine and the sine of the angle
    for (const NodeId node : nodes_) {
      const Vec2 arm = began_at(node) - pivot;
      const Vec2 change = moved(node) - carried;
      turned += body.mass[node] * Vec2{dot(arm, body.is_finite() ? arm + change : arm), cross(arm, change)};
    }
    const double sine = turned.y / (body.is_finite() ? norm(turned) : turned.x);
    const double versine = body.is_finite() ? sine * sine / (1 + turned.x / norm(turned)) : 0;
    for (const NodeId node : nodes_) {
      const Vec2 arm = began_at(node) - pivot + (body.is_finite() ? moved(node) - carried : Vec2{0, 0});
      shift(node, sine * turn_right(arm) - versine * arm);
    }
  }
  const Vec2 slid = mean(body.mass, moved);
  for (const NodeId node : nodes_) shift(node, {slides(0) ? -slid.x : 0, slides(1) ? -slid.y : 0});
}

void LoosePiece::pin(std::vector<std::uint8_t>& held) const {
  const auto place = [&](NodeId node) { return body_->place(node, body_->start); };
  const Vec2 middle = at_pivot(body_->mass, place);
  const NodeId nearest = std::ranges::min(nodes_, {}, [&](NodeId node) { return norm(place(node) - middle); });
  Vec2 pivot{};
  for (int axis = 0; axis < 2; ++axis) {
    if (slides(axis)) held[2 * nearest + axis] = 1;
    pivot[1 - axis] = place(slides(axis) ? nearest : anchors_[axis])[1 - axis];
  }
  if (!turns_) return;
  const NodeId farthest = std::ranges::max(nodes_, {}, [&](NodeId node) { return norm(place(node) - pivot); });
  const Vec2 arm = place(farthest) - pivot;
  held[2 * farthest + (std::abs(arm.x) > std::abs(arm.y) ? 1 : 0)] = 1;
}

std::vector<LoosePiece> find_loose_pieces(const StaticBody& body) {
  const Problem& problem = body.problem;
  const Labels pieces = label_pieces(problem.facets, notched_facets(problem));
  std::vector<std::int32_t> node_to_piece(body.nodes.count);
  for (std::size_t k = 0; k < body.nodes.of.size(); ++k)
    node_to_piece[body.nodes.of[k]] = pieces.of[k / nodes_per_element(problem.order)];
  const auto nodes = sort_into_buckets<NodeId>(pieces.count, [&](const auto& put) {
    for (NodeId node = 0; node < body.nodes.count; ++node) put(node_to_piece[node], node);
  });
  std::vector<LoosePiece> loose;
  std::vector<bool> may_touch;
  for (std::int32_t piece = 0; piece < pieces.count; ++piece) {
    auto found = if_loose(body, nodes[piece]);
    if (!found) continue;
    if (may_touch.empty()) may_touch = pieces_that_may_touch(body, pieces);
    found->may_rest_on_others = may_touch[piece];
    loose.push_back(std::move(*found));
  }
  return loose;
}

std::optional<std::string> unheld_load(const StaticBody& body, const std::vector<LoosePiece>& loose,
                                       bool with_contact) {
  const NodeField loads = body.loads(body.start);
  for (const LoosePiece& piece : loose) {
    const auto motion = piece.driven_motion(loads, with_contact);
    if (motion && !(with_contact && piece.may_rest_on_others))
      return fmt::format("there is no equilibrium: {} is free to {}", piece.name(), *motion);
  }
  return std::nullopt;
}

}  // namespace cleave::statics
