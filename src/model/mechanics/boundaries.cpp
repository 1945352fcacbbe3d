#include <fmt/format.h>

#include <algorithm>

#include "src/model/amplitude.hpp"
#include "src/model/mechanics/absorbing_edges.hpp"
#include "src/model/mechanics/supports.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

const char* facets_word(const Draft& draft) { return draft.problem.is_solid() ? "faces" : "lines"; }

void require_surface(const Draft& draft, const Entry& load, const BoundaryPart& part) {
  if (part.faces.empty()) {
    load.refuse("it acts on facets, and the selection has only nodes",
                fmt::format("Select a group of {}, or use force", facets_word(draft)));
  }
  if (part.buried_facet == kNone) return;
  load.refuse(fmt::format("the selected facet at {} lies inside the body",
                          draft.place(facet_shape(draft.problem, part.buried_facet).middle)),
              "Cut it with a [[notch]] to load its two faces, or use force");
}

void add_traction(Draft& draft, const Entry& entry, const BoundaryPart& part, int boundary) {
  Problem& problem = draft.problem;
  const VectorFormula traction(draft.components(entry, "[0, 1e6]"), draft.facet_variables());
  require_surface(draft, entry, part);
  for (const Face face : part.faces) {
    const Vec3 normal = side_shape(problem, face.element, face.side).normal;
    for (int point = 0; point < points_per_facet(problem); ++point) {
      const ElementNode at = node_on(problem, face, point);
      problem.loads.push_back(
          {at, boundary, area_at(problem, face, point) * traction(position_of(problem, at), normal)});
    }
  }
}

void add_pressure(Draft& draft, const Entry& entry, const BoundaryPart& part, int boundary) {
  Problem& problem = draft.problem;
  const Expression pressure(entry, draft.facet_variables());
  require_surface(draft, entry, part);
  for (const Face face : part.faces) {
    const Vec3 normal = side_shape(problem, face.element, face.side).normal;
    PressureLoad load{face.element, face.side, boundary};
    for (int point = 0; point < std::max(points_per_facet(problem), 3); ++point)
      load.pressure[point] = pressure.at(sample_at(position_of(problem, node_on(problem, face, point)), normal));
    problem.pressures.push_back(load);
  }
}

/// Shared by mass among a node's elements, so that the total stays, and all copies accelerate alike, if it splits.
void add_force(Draft& draft, const Entry& entry, const BoundaryPart& part, int boundary) {
  const VectorFormula formula(draft.components(entry, "[0, -100]"), Variables::kPosition);
  draft.require_thickness(entry);
  Vec3 total{};
  for (const auto& site : part.sites) {
    const Vec3 force = formula(position_of(draft.problem, site[0]));
    double mass = 0;
    for (const ElementNode at : site) mass += draft.lumped_mass(at);
    for (const ElementNode at : site)
      draft.problem.loads.push_back({at, boundary, (draft.lumped_mass(at) / mass) * force});
    total += force;
  }
  if (part.sites.size() > 1) {
    const std::string sum = draft.place(total);
    draft.note(entry, fmt::format("it acts on each of {} nodes, [{}] in all", part.sites.size(),
                                  sum.substr(1, sum.size() - 2)));
  }
}

std::optional<Entry> if_true(const Entry& table, std::string_view key) {
  const auto entry = table.find(key);
  return entry && entry->flag() ? entry : std::nullopt;
}

void let_pressure_enter(Draft& draft, const Entry& table, const Entry& entry, int boundary) {
  if (draft.problem.is_solid()) entry.refuse("a pressure cannot enter the cracks of a solid", "Remove this key");
  const auto pressure = table.find("pressure");
  if (!pressure) entry.refuse("the boundary has no pressure", "Add pressure, or remove this key");
  if (!draft.model.stages.time) draft.warn(entry, "it has no effect without [time]");
  const Expression value(*pressure, Variables::kFacet);
  if (!value.is_constant())
    pressure->refuse("a pressure that enters cracks cannot vary from place to place",
                     "Give a number; amplitude varies it in time");
  draft.problem.crack_pressures.push_back({boundary, value.at({})});
}

void read_absorbing(Draft& draft, const Entry& table, const BoundaryPart& part, int boundary,
                    std::vector<AbsorbingFace>& faces) {
  const auto entry = if_true(table, "absorbing");
  if (!entry) return;
  if (table.has("during"))
    table.find("during")->refuse("an absorbing edge acts throughout",
                                 "Give the loads or supports a [[boundary]] of their own");
  if (if_true(table, "fixed")) draft.warn(*entry, "it has no effect on an edge that is fixed. Remove one of the two");
  const auto is_inside = [&](Face face) {
    return draft.problem.facets.list[facets_of(draft.problem, face.element)[face.side]].interior();
  };
  if (part.faces.empty() || part.buried_facet != kNone || std::ranges::any_of(part.faces, is_inside))
    entry->refuse("only facets on the mesh's boundary can absorb",
                  fmt::format("Select a group of {} there, or use where", facets_word(draft)));
  for (const Face face : part.faces) faces.push_back({face, boundary});
}

/// False if the table has no load keys.
bool read_loads(Draft& draft, const Entry& table, const BoundaryPart& part, int boundary) {
  if (const auto entry = table.find("traction")) add_traction(draft, *entry, part, boundary);
  if (const auto entry = table.find("pressure")) add_pressure(draft, *entry, part, boundary);
  if (const auto entry = table.find("force")) add_force(draft, *entry, part, boundary);
  if (const auto entry = if_true(table, "enters_cracks")) let_pressure_enter(draft, table, *entry, boundary);
  return table.has("traction") || table.has("pressure") || table.has("force");
}

}  // namespace

bool is_for_heat_alone(const Entry& table) {
  const auto has = [&](const char* key) { return table.has(key); };
  return std::ranges::any_of(std::array{"temperature", "flux", "film"}, has) &&
         std::ranges::none_of(std::array{"fixed", "displacement_x", "displacement_y", "displacement_z", "velocity_x",
                                         "velocity_y", "velocity_z", "traction", "pressure", "force", "absorbing"},
                              has);
}

void name_boundaries(Draft& draft) {
  draft.model.boundary_names = draft.names.claim(draft.root, "boundary", [](const Entry& table) {
    const auto on = table.find("on");
    return on ? plain_group_name(*on) : std::nullopt;
  });
}

void read_boundaries(Draft& draft) {
  name_boundaries(draft);
  auto& static_amplitudes = draft.model.static_conditions.amplitudes;
  std::vector<AbsorbingFace> absorbing;
  for (const Entry& table : draft.root.tables("boundary")) {
    const auto boundary = static_cast<int>(draft.problem.boundaries.size());
    if (is_for_heat_alone(table)) {
      draft.problem.boundaries.emplace_back();
      static_amplitudes.emplace_back();
      continue;
    }
    draft.problem.boundaries.push_back(read_drive(draft, table));
    static_amplitudes.push_back(static_amplitude(draft, table, draft.problem.boundaries.back()));
    const BoundaryPart part = select_boundary(draft, table);
    const bool holds = read_supports(draft, table, part, boundary);
    read_absorbing(draft, table, part, boundary, absorbing);
    if (!read_loads(draft, table, part, boundary) && !holds && !table.has("absorbing")) {
      table.refuse(
          "it has no support and no load",
          draft.problem.is_solid()
              ? "Add fixed, displacement_x, _y or _z, velocity_x, _y or _z, traction, pressure or force"
              : "Add fixed, displacement_x, displacement_y, velocity_x, velocity_y, traction, pressure or force");
    }
  }
  reconcile_supports(draft);
  add_absorbing_edges(draft, std::move(absorbing));
}

void lift_added_mass(Draft& draft) {
  Problem& problem = draft.problem;
  if (problem.scaled_density.empty() || problem.gravity == Vec3{}) return;
  const auto boundary = static_cast<int>(problem.boundaries.size());
  problem.boundaries.emplace_back();
  draft.model.boundary_names.emplace_back("least_step_lift");
  draft.model.static_conditions.amplitudes.emplace_back();
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    const double share = 1 - problem.constants_of(element).density / problem.scaled_density[element];
    for (int node = 0; share > 0 && node < nodes_per_element(problem); ++node)
      problem.loads.push_back(
          {{element, node}, boundary, -share * draft.lumped_mass({element, node}) * problem.gravity});
  }
}

}  // namespace cleave
