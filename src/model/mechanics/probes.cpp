#include <fmt/format.h>

#include <algorithm>

#include "src/model/draft.hpp"

namespace cleave {
namespace {

/// How far outside its element a probe may lie, in element heights: a point on a curved edge misses the chords.
constexpr double kReach = 0.25;

struct Search {
  Vec3 target;
  Probe best{kNone, {}};
  double least_weight = -kReach;  // of `best`; negative if the target is outside it
};

/// The fourth is 1 in a triangle.
std::array<double, 4> barycentric_of(const Problem& problem, ElementId element, Vec3 point) {
  std::array<double, 4> weights{0, 0, 0, 1};
  for (int k = 0; k < corners_per_element(problem); ++k) {
    if (problem.is_solid()) {
      const auto side = problem.solid.side_corners(element, k);
      weights[k] = dot(solids::area_vector(side), side[0] - point) / (3 * problem.solid.volume(element));
    } else {
      const Mesh& mesh = problem.mesh;
      weights[k] =
          cross(mesh.corner(element, (k + 1) % 3) - xy_of(point), mesh.corner(element, (k + 2) % 3) - xy_of(point)) /
          (2 * mesh.area(element));
    }
  }
  return weights;
}

void try_element(const Problem& problem, ElementId element, Search& search) {
  std::array<double, 4> weights = barycentric_of(problem, element, search.target);
  const double least = std::ranges::min(weights);
  if (least <= search.least_weight) return;
  search.least_weight = least;
  for (double& weight : weights) weight = positive_part(weight);
  const double sum = weights[0] + weights[1] + weights[2] + (problem.is_solid() ? weights[3] : 0);
  search.best = {element, {weights[0] / sum, weights[1] / sum, weights[2] / sum}};
}

/// In one pass over the mesh, however many probes there are.
void locate(const Problem& problem, std::vector<Search>& searches) {
  std::vector<Search*> by_x;
  by_x.reserve(searches.size());
  for (Search& search : searches) by_x.push_back(&search);
  const auto x_of = [](const Search* search) { return search->target.x; };
  std::ranges::sort(by_x, {}, x_of);
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    const auto x = [&](int corner) { return position_of(problem, {element, corner}).x; };
    const auto [left, right] = std::minmax({x(0), x(1), x(2), x(problem.dimension())});
    const double margin = 2 * kReach * (right - left);
    for (auto at = std::ranges::lower_bound(by_x, left - margin, {}, x_of);
         at != by_x.end() && x_of(*at) <= right + margin; ++at) {
      try_element(problem, element, **at);
    }
  }
}

/// A place that the case names, and the key that names it.
struct Place {
  Entry entry;
  Vec3 point;
  const char* instrument;
};

void add_gauge(Draft& draft, const Entry& table, const std::string& name, std::vector<Place>& places) {
  const Gauge gauge{name, draft.vector(table, "from", "[-0.005, 0]"), draft.vector(table, "to", "[0.005, 0]")};
  const Entry from = *table.find("from"), to = *table.find("to");
  if (!(norm(gauge.to - gauge.from) > 0)) {
    to.refuse("the gauge has no length", "Put its two points apart, one on each side of the crack or notch");
  }
  // A point that lies on a notch or a crack goes with the far face, so that the gauge spans that cut.
  const Vec3 outward = 1e-10 * (gauge.to - gauge.from);
  places.push_back({from, gauge.from - outward, "gauge"});
  places.push_back({to, gauge.to + outward, "gauge"});
  draft.model.gauges.push_back(gauge);
}

}  // namespace

void read_probes(Draft& draft) {
  const auto probes = draft.root.tables("probe");
  const auto gauges = draft.root.tables("gauge");
  if (probes.empty() && gauges.empty()) return;
  draft.model.probe_names = draft.names.claim(draft.root, "probe");
  std::vector<Place> places;
  for (const Entry& table : probes) {
    const Vec3 point = draft.vector(table, "at", "[0.008, 0.002]");
    places.push_back({*table.find("at"), point, "probe"});
  }
  const std::vector<std::string> gauge_names = draft.names.claim(draft.root, "gauge");
  for (std::size_t k = 0; k < gauges.size(); ++k) add_gauge(draft, gauges[k], gauge_names[k], places);

  const Problem& problem = draft.problem;
  std::vector<Search> searches;
  searches.reserve(places.size());
  for (const Place& place : places) searches.push_back({place.point});
  locate(problem, searches);

  for (std::size_t k = 0; k < places.size(); ++k) {
    const Search& search = searches[k];
    const Entry& at = places[k].entry;
    if (search.best.element == kNone) {
      const auto distance = [&](SiteId corner) { return norm(corner_point(problem, corner) - search.target); };
      SiteId nearest = 0;
      for (SiteId corner = 1; corner < count_corners(problem); ++corner)
        nearest = distance(corner) < distance(nearest) ? corner : nearest;
      at.refuse(draft.place(draft.vector(at)) + " is outside the body",
                "Move it inside; the nearest node is at " + draft.place(corner_point(problem, nearest)));
    }
    if (search.least_weight < -1e-6)
      draft.note(at,
                 fmt::format("the point lies just outside the mesh, so the {} sits on its edge", places[k].instrument));
    draft.problem.probes.push_back(search.best);
  }
}

}  // namespace cleave
