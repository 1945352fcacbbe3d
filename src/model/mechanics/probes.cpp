#include <fmt/format.h>

#include <algorithm>

#include "src/model/draft.hpp"

namespace cleave {
namespace {

/// How far outside its element a probe may lie, in element heights: a point on a curved edge misses the chords.
constexpr double kReach = 0.25;

struct Search {
  Vec2 target;
  Probe best{kNone, {}};
  double least_weight = -kReach;  // of `best`; negative if the target is outside it
};

void try_element(const Mesh& mesh, ElementId element, Search& search) {
  std::array<double, 3> weights{};
  for (int k = 0; k < 3; ++k) {
    weights[k] =
        cross(mesh.corner(element, (k + 1) % 3) - search.target, mesh.corner(element, (k + 2) % 3) - search.target) /
        (2 * mesh.area(element));
  }
  const double least = std::ranges::min(weights);
  if (least <= search.least_weight) return;
  search.least_weight = least;
  for (double& weight : weights) weight = positive_part(weight);
  const double sum = weights[0] + weights[1] + weights[2];
  search.best = {element, {weights[0] / sum, weights[1] / sum, weights[2] / sum}};
}

/// In one pass over the mesh, however many probes there are.
void locate(const Mesh& mesh, std::vector<Search>& searches) {
  std::vector<Search*> by_x;
  by_x.reserve(searches.size());
  for (Search& search : searches) by_x.push_back(&search);
  const auto x_of = [](const Search* search) { return search->target.x; };
  std::ranges::sort(by_x, {}, x_of);
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    const auto [left, right] =
        std::minmax({mesh.corner(element, 0).x, mesh.corner(element, 1).x, mesh.corner(element, 2).x});
    const double margin = 2 * kReach * (right - left);
    for (auto at = std::ranges::lower_bound(by_x, left - margin, {}, x_of);
         at != by_x.end() && x_of(*at) <= right + margin; ++at) {
      try_element(mesh, element, **at);
    }
  }
}

/// A place that the case names, and the key that names it.
struct Place {
  Entry entry;
  Vec2 point;
  const char* instrument;
};

void add_gauge(Draft& draft, const Entry& table, const std::string& name, std::vector<Place>& places) {
  const Entry from = table.require("from", "[-0.005, 0]");
  const Entry to = table.require("to", "[0.005, 0]");
  const Gauge gauge{name, from.vector(), to.vector()};
  if (!(norm(gauge.to - gauge.from) > 0)) {
    to.refuse("the gauge has no length", "Put its two points apart, one on each side of the crack or notch");
  }
  // A point that lies on a notch or a crack goes with the far face, so that the gauge spans that cut.
  const Vec2 outward = 1e-10 * (gauge.to - gauge.from);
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
    const Entry at = table.require("at", "[0.008, 0.002]");
    places.push_back({at, at.vector(), "probe"});
  }
  const std::vector<std::string> gauge_names = draft.names.claim(draft.root, "gauge");
  for (std::size_t k = 0; k < gauges.size(); ++k) add_gauge(draft, gauges[k], gauge_names[k], places);

  const Mesh& mesh = draft.problem.mesh;
  std::vector<Search> searches;
  searches.reserve(places.size());
  for (const Place& place : places) searches.push_back({place.point});
  locate(mesh, searches);

  for (std::size_t k = 0; k < places.size(); ++k) {
    const Search& search = searches[k];
    const Entry& at = places[k].entry;
    if (search.best.element == kNone) {
      const Vec2 nearest = std::ranges::min(mesh.points, {}, [&](Vec2 point) { return norm(point - search.target); });
      at.refuse(fmt::format("({:g}, {:g}) is outside the body", at.vector().x, at.vector().y),
                fmt::format("Move it inside; the nearest node is at ({:g}, {:g})", nearest.x, nearest.y));
    }
    if (search.least_weight < -1e-6)
      draft.note(at,
                 fmt::format("the point lies just outside the mesh, so the {} sits on its edge", places[k].instrument));
    draft.problem.probes.push_back(search.best);
  }
}

}  // namespace cleave
