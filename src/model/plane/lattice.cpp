#include "src/model/plane/lattice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "meshes/alignment.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

constexpr std::int64_t kFewestAlignedFacets = 100;  // fewer say nothing of a pattern
// Irregular meshes stay under half of these, and a lattice with a jitter of 0.25 has about 0.45.
constexpr double kMostAlignment = 0.25;
constexpr double kMostLocalAlignment = 0.35;
// Even Gmsh's Delaunay meshes have such a neighborhood here and there.
constexpr double kPlainLattice = 0.75;
constexpr double kMostLatticeShare = 0.05;

/// Chance and the straight boundary align the n facets of a small irregular mesh by about 2.5 / sqrt(n).
bool exceeds(double alignment, double limit, std::int64_t facets) {
  return facets >= kFewestAlignedFacets && alignment > larger(limit, 7 / std::sqrt(static_cast<double>(facets)));
}

/// The facets on which a crack chooses its way: the sides of triangles that may crack on every side. Planes and
/// interfaces have none.
std::vector<bool> facets_with_a_choice(const Problem& problem) {
  const auto may_crack = [&](FacetId id) {
    if (problem.facet_to_law[id] < 0) return false;
    // A strength that is out of reach is a fair way to keep cracks out of a region.
    const Material& material = problem.materials[problem.element_to_material[problem.facets.list[id].element[0]]];
    return problem.facet_strength[id].normal < 0.5 * material.young;
  };
  const Facets& facets = problem.facets;
  std::vector<std::uint8_t> facet_may_crack(facets.list.size()), is_open(facets.element_to_facets.size());
  parallel_for(facets.count(), [&](FacetId id) { facet_may_crack[id] = may_crack(id) ? 1 : 0; });
  parallel_for(is_open.size(), [&](std::size_t element) {
    const auto [a, b, c] = facets.element_to_facets[element];
    is_open[element] = facet_may_crack[a] & facet_may_crack[b] & facet_may_crack[c];
  });
  std::vector<bool> has_choice(facets.list.size());
  for (FacetId id = 0; id < facets.count(); ++id) {
    const Facet& facet = facets.list[id];
    has_choice[id] = is_open[facet.element[0]] != 0 || (facet.interior() && is_open[facet.element[1]] != 0);
  }
  return has_choice;
}

/// The `element_size` that gives as many triangles.
double matching_element_size(const Mesh& mesh, const Entry& table) {
  double area = 0;
  for (ElementId element = 0; element < mesh.element_count(); ++element) area += mesh.area(element);
  return std::sqrt(4 / std::numbers::sqrt3 * area / mesh.element_count()) / table.find("scale")->number();
}

std::string lattice_cure(const Draft& draft, const Entry& table) {
  const bool is_refined = table.find("refine")->integer(0, INT64_MAX) > 0;
  if (table.has("cells")) {
    const bool is_step_fixed = !draft.root.find("time")->find("step")->is_word("auto");
    return fmt::format("For an irregular mesh, give element_size = {:.2g} in place of cells{}{}",
                       matching_element_size(draft.problem.mesh, table), is_refined ? " and refine" : "",
                       is_step_fixed ? R"(, and set time.step = "auto")" : "");
  }
  const char* const no_refine = is_refined ? ", and use smaller elements in place of refine" : "";
  if (!table.has("geometry") && !table.has("generate"))
    return fmt::format("Make the mesh again by Delaunay's method, which in Gmsh is Mesh.Algorithm = 5{}", no_refine);
  if (table.has("geometry") && table.find("pattern")->is_word("gmsh"))
    return fmt::format(R"(Set pattern = "irregular"{})", no_refine);
  if (is_refined) return "Use a smaller element_size in place of refine, which cuts each triangle into a lattice";
  if (table.has("generate")) return "Use an element_size well below the body's width";
  return "Take any Transfinite Surface, Layers, Recombine, MeshAlgorithm Surface or Mesh 2 out of the script, and use "
         "an element_size well below the body's width";
}

/// What the neighborhoods show together.
struct LatticeSurvey {
  Alignment whole;
  Neighborhood worst;
  double mean = 0;
  std::int64_t measured = 0;  // the facets in neighborhoods that are large enough to count
  std::int64_t on_plain_lattice = 0;

  explicit LatticeSurvey(const std::vector<Neighborhood>& neighborhoods) {
    for (const Neighborhood& here : neighborhoods) {
      whole.add(here.alignment);
      const std::int64_t facets = here.alignment.facets();
      if (facets < kFewestAlignedFacets) continue;
      const double value = here.alignment.value();
      measured += facets;
      mean += static_cast<double>(facets) * value;
      if (value > kPlainLattice) on_plain_lattice += facets;
      if (value > worst.alignment.value()) worst = here;
    }
    if (measured > 0) mean /= static_cast<double>(measured);
  }

  /// Empty if the mesh is irregular.
  [[nodiscard]] std::string finding() const {
    if (exceeds(whole.value(), kMostAlignment, whole.facets()))
      return fmt::format("the mesh is a lattice, or nearly: its alignment is {:.2f}", whole.value());
    const bool is_partly_plain =
        static_cast<double>(on_plain_lattice) > kMostLatticeShare * static_cast<double>(measured);
    if (!is_partly_plain && !exceeds(mean, kMostLocalAlignment, measured)) return "";
    return fmt::format("parts of the mesh are a lattice, or nearly: around ({:.3g}, {:.3g}) its alignment is {:.2f}",
                       worst.place.x, worst.place.y, worst.alignment.value());
  }
};

}  // namespace

void check_alignment(Draft& draft) {
  const Problem& problem = draft.problem;
  Advice& advice = draft.model.advice;
  if (advice.crackable_facets == 0) return;
  const std::vector<bool> has_choice = facets_with_a_choice(problem);
  const LatticeSurvey survey(neighborhoods_of(problem.mesh, problem.facets, has_choice));

  Alignment all = survey.whole;
  for (FacetId id = 0; id < problem.facets.count(); ++id) {
    if (problem.facet_to_law[id] >= 0 && !has_choice[id]) all.add(facet_vector(problem.mesh, problem.facets.list[id]));
  }
  advice.alignment = all.value();
  advice.local_alignment = survey.measured > 0 ? survey.mean : advice.alignment;

  if (const std::string finding = survey.finding(); !finding.empty()) {
    const Entry table = *draft.root.find("mesh");
    draft.warn(table, fmt::format("{}. Its rows steer the cracks, and can make the body too strong. {}", finding,
                                  lattice_cure(draft, table)));
  }
}

}  // namespace cleave
