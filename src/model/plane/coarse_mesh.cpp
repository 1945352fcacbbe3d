#include "src/model/plane/coarse_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "meshes/limits.hpp"

namespace cleave {
namespace {

/// As multiples of element_size: a little over the longest edge of an irregular mesh, and an edge that a script fixes.
constexpr double kLongestEdge = 1.7, kScriptedEdge = 2;

struct FinerMesh {
  std::string keys;
  double triangles;
};

double two_digits_below(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::floor(value / unit) * unit;
}

/// To two digits, such as "190" or "4.7 million".
std::string rough_count(double count) {
  const double unit = larger(1, std::pow(10, std::floor(std::log10(count)) - 1));
  const double rounded = std::round(count / unit) * unit;
  return rounded < 1e6 ? fmt::format("{:.0f}", rounded) : fmt::format("{:g} million", rounded / 1e6);
}

/// Or those of the present mesh, if it is graded and has more.
double triangles_with_edge(const Mesh& mesh, double edge) {
  double area = 0;
  for (ElementId element = 0; element < mesh.element_count(); ++element) area += mesh.area(element);
  return larger(4 / std::numbers::sqrt3 * area / (edge * edge), static_cast<double>(mesh.element_count()));
}

FinerMesh finer_mesh(const Draft& draft, const Entry& table) {
  const Advice& advice = draft.model.advice;
  const auto refinements = static_cast<int>(table.find("refine")->integer(0, INT32_MAX));
  const auto jitter = table.find("jitter");
  const double stretch = 1 + (jitter ? jitter->number() : 0);  // a finer mesh is jittered anew
  const double excess = stretch * Advice::kResolvedZone / advice.cohesive_zone_elements;
  const Mesh& mesh = draft.problem.mesh;
  const double needed = draft.shortest_coarse_zone / Advice::kResolvedZone;
  const double shrinkage = std::ldexp(table.find("scale")->number(), -refinements);  // of the table's lengths
  if (const auto cells = table.find("cells")) {
    const auto count = [&](int axis) { return static_cast<double>(cells->items()[axis].integer(1, kMaxElements)); };
    // A finer ring has inner facets nearer to its rim, where the cells are widest.
    const auto radii = table.find("radii");
    const double rim = radii ? stretch * shrinkage * 2 * std::numbers::pi * radii->vector().y / count(0) : 0;
    // A whole multiple keeps the lines of the grid, on which notches and selections lie.
    const double times = std::ceil(larger(excess, rim / needed));
    return {fmt::format("mesh.cells = [{:.0f}, {:.0f}]", times * count(0), times * count(1)),
            times * times * mesh.element_count()};
  }
  if (const auto size = table.find("element_size")) {
    const double worst = advice.cohesive_zone_length / advice.cohesive_zone_elements / (shrinkage * size->number());
    if (table.has("generate") || worst < stretch * kScriptedEdge) {
      const double finer = two_digits_below(needed / (shrinkage * larger(worst, stretch * kLongestEdge)));
      return {fmt::format("mesh.element_size = {:.2g}", finer), triangles_with_edge(mesh, shrinkage * finer)};
    }
  }
  const double halvings = std::ceil(std::log2(excess));
  return {fmt::format("mesh.refine = {:.0f}", refinements + halvings), std::exp2(2 * halvings) * mesh.element_count()};
}

std::string coarseness_cure(const Draft& draft) {
  const Entry table = *draft.root.find("mesh");
  const auto [keys, triangles] = finer_mesh(draft, table);
  const std::string edges =
      fmt::format("edges of at most {:.2g} where cracks run",
                  two_digits_below(draft.shortest_coarse_zone / Advice::kResolvedZone / table.find("scale")->number()));
  if (!(triangles <= kMaxElements)) {
    return fmt::format(
        "A uniform mesh with 3 or more would pass the limit on triangles. Check the units of strength and "
        "fracture_energy, or grade a mesh to {}",
        edges);
  }
  const bool is_step_fixed = !draft.root.find("time")->find("step")->is_word("auto");
  return fmt::format("For 3 or more elements, set {}{} (about {} triangles){}", keys,
                     is_step_fixed ? R"( and time.step = "auto")" : "", rough_count(triangles),
                     table.has("generate") ? "" : fmt::format(", or grade the mesh to {}, in its own unit", edges));
}

}  // namespace

void check_zone_resolution(Draft& draft) {
  if (draft.model.advice.coarse_facets > 0) warn_of_coarse_zone(draft, coarseness_cure(draft));
}

}  // namespace cleave
