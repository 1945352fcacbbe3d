#include "src/solvers/statics/meetings.hpp"

#include "kernels/dynamics/obstacle_gap.hpp"
#include "topology/overlap.hpp"

namespace cleave::statics {
namespace {

/// On the straight way between two points, which may lead right through a circle.
double least_gap(const Obstacle& obstacle, Vec2 from, Vec2 to) {
  const Vec2 way = to - from;
  const double along = dot(xy_of(obstacle.point) - from, way);
  const bool passes_center = obstacle.shape == Obstacle::Shape::kRound && along > 0 && along < dot(way, way);
  return obstacle_gap(obstacle, in_space(passes_center ? from + along / dot(way, way) * way : to));
}

struct Borders {
  explicit Borders(const Problem& problem)
      : touching(problem.mesh.triangles.size()), closed_notch(touching.size()), slit(touching.size()) {
    std::vector<bool> is_on_slit(problem.mesh.points.size());
    for (FacetId id = 0; id < problem.facets.count(); ++id) {
      const Facet& facet = problem.facets.list[id];
      if (!facet.interior() && problem.contact.is_general) touching[facet.element[0]] = true;
      if (problem.facet_to_law[id] != kNotch) continue;
      const bool is_closed = problem.contact.closes(id);
      for (int face = 0; face < 2; ++face) {
        const ElementId element = facet.element[face];
        if (is_closed || problem.contact.is_general) touching[element] = true;
        if (is_closed) closed_notch[element] = true;
        if (!is_closed) is_on_slit[problem.mesh.triangles[element][facet.side[face]]] = true;
      }
    }
    for (std::size_t k = 0; k < slit.size(); ++k)
      slit[k] = std::ranges::any_of(problem.mesh.triangles[k], [&](SiteId site) -> bool { return is_on_slit[site]; });
  }

  // For each element.
  std::vector<bool> touching;      // it has a face that touches others
  std::vector<bool> closed_notch;  // it has a face on one
  std::vector<bool> slit;          // it has a corner on one
};

/// Whether a slit has closed by so much of an edge that the elements behind its faces may overlap too.
bool has_gone_through_slit(const StaticBody& body, const NodeField& u) {
  const Problem& problem = body.problem;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (problem.facet_to_law[id] != kNotch || problem.contact.closes(id)) continue;
    const Facet& facet = problem.facets.list[id];
    const auto place = [&](int face, int point) {
      const NodeId node = body.node_of({facet.element[face], facet_node(facet.side[face], face, point)});
      return body.position[node] + u[node];
    };
    const Vec2 chord = place(0, 1) - place(0, 0);
    if (cross(chord, place(1, 0) - place(0, 0)) > 0.1 * dot(chord, chord)) return true;
  }
  return false;
}

/// So many that between two of them no element of the outline moves by half its size, but not without end.
int count_stations(const StaticBody& body, const NodeField& u, const std::vector<bool>& chosen) {
  double most = 0;
  for (ElementId element = 0; element < std::ssize(chosen); ++element) {
    if (!chosen[element]) continue;
    const NodeId node = body.node_of({element, 0});
    most = larger(most, norm(u[node] - body.start[node]) / std::sqrt(body.problem.mesh.area(element)));
  }
  return 1 + static_cast<int>(smaller(2 * most, 1000));
}

}  // namespace

std::optional<Vec2> node_in_obstacle(const StaticBody& body, const NodeField& u) {
  for (const Obstacle& obstacle : body.problem.obstacles) {
    for (NodeId node = 0; node < body.nodes.count; ++node) {
      const Vec2 place = body.position[node];
      const double allowed = smaller(0, obstacle_gap(obstacle, in_space(place + body.start[node])));
      const double rounding = 1e-14 * (norm(place) + norm(obstacle.point)) + 1e-8 * norm(u[node]);
      if (least_gap(obstacle, place + body.start[node], place + u[node]) < allowed - rounding) return place;
    }
  }
  return std::nullopt;
}

std::optional<Vec2> new_overlap(const StaticBody& body, const NodeField& u) {
  const Problem& problem = body.problem;
  if (!problem.contact.is_on()) return std::nullopt;
  const Borders borders(problem);
  const Labels bodies = label_pieces(problem.facets);
  const bool is_through_slit = has_gone_through_slit(body, u);  // of which the run warns
  const auto placed = [&](double share) {
    return PlacedMesh{problem.mesh, problem.order, [&body, &u, share](ElementId element, int k) {
                        const NodeId node = body.node_of({element, k});
                        return body.position[node] + (1 - share) * body.start[node] + share * u[node];
                      }};
  };
  const PlacedMesh start = placed(0);
  const DepthScale in_edges = in_mean_edges(problem.mesh);
  // One body can end beyond another. Parts of the same body that have passed still cross somewhere at the end.
  const int stations = bodies.count > 1 && problem.contact.is_general ? count_stations(body, u, borders.touching) : 1;
  for (int station = stations; station > 0; --station) {
    const auto growth = [&](ElementId a, ElementId b, double move) {
      const bool may_pass = station < stations || is_through_slit || borders.slit[a] || borders.slit[b];
      const bool must_touch = station == stations && borders.closed_notch[a] && borders.closed_notch[b];
      if (bodies.of[a] == bodies.of[b] && may_pass && !must_touch) return 0.0;
      return in_edges(a, b, move - parting_move(start, a, b));
    };
    const Overlap overlap = measure_overlap(placed(1.0 * station / stations), borders.touching, growth);
    if (overlap.depth > 0) return overlap.place;
  }
  return std::nullopt;
}

}  // namespace cleave::statics
