#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/engine/state.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

InitialField read_field(const Draft& draft, const Entry& entry, const std::vector<bool>& on_element) {
  return {VectorFormula(draft.components(entry, R"([0, "0.01 * y"])"), Variables::kPosition), on_element};
}

void require_small_stress(const Draft& draft, const Entry& entry, ElementId element, Vec3 place, double size) {
  const double young = draft.problem.constants_of(element).young;
  if (size <= 0.5 * young) return;
  entry.refuse(fmt::format("at {} it is {:.2g} times young", draft.place(place), size / young),
               "Give both in the same unit. For so large a strain, use a displacement");
}

void read_solid_stress(Draft& draft, const Entry& entry, const std::vector<bool>& on_element) {
  Problem& problem = draft.problem;
  if (!entry.value().is<Value::List>() || entry.value().items.size() != 6)
    entry.refuse(fmt::format("{} is not a list of six values", entry.shown()),
                 "On a solid, write it as [xx, yy, zz, xy, yz, xz], with tension positive");
  const std::vector<Entry> items = entry.items();
  const VectorFormula normal({items.begin(), items.begin() + 3}, Variables::kPosition),
      shear({items.begin() + 3, items.end()}, Variables::kPosition);
  problem.solid_stress.resize(problem.element_count());
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    if (!on_element.empty() && !on_element[element]) continue;
    // Taken a little inside, so that a formula which jumps at a face gives each element its own side.
    const Vec3 middle = problem.solid.centroid(element);
    std::array<Symmetric3, 4>& corners = problem.solid_stress[element];
    for (int k = 0; k < solids::kCorners; ++k) {
      const Vec3 place = 0.5 * (middle + problem.solid.corner(element, k));
      corners[k] = {normal(place), shear(place)};
      require_small_stress(draft, entry, element, place, std::sqrt(corners[k].contract(corners[k])));
    }
    const Symmetric3 mean = 0.25 * ((corners[0] + corners[1]) + (corners[2] + corners[3]));
    for (Symmetric3& stress : corners) stress = 2 * stress - mean;
  }
}

void read_stress(Draft& draft, const Entry& entry, const std::vector<bool>& on_element) {
  Problem& problem = draft.problem;
  const std::size_t count = entry.value().is<Value::List>() ? entry.value().items.size() : 0;
  if (count != 3 && (count != 4 || problem.plane == Plane::kStress)) {
    entry.refuse(fmt::format("{} is not a list of three values", entry.shown()),
                 "Write it as [xx, yy, xy], with tension positive. In plane strain, zz may follow as a fourth");
  }
  std::vector<Expression> components;
  for (const Entry& item : entry.items()) components.emplace_back(item, Variables::kPosition);
  problem.initial_stress.resize(problem.mesh.triangles.size());
  for (ElementId element = 0; element < problem.mesh.element_count(); ++element) {
    if (!on_element.empty() && !on_element[element]) continue;
    InitialStress& stress = problem.initial_stress[element];
    stress.has_across = count == 4;
    for (int side = 0; side < 3; ++side) {
      const Sample at{problem.order == 1 ? problem.mesh.centroid(element)
                                         : problem.mesh.node_position(element, 3 + side)};
      stress.at[side] = {components[0].at(at), components[1].at(at), count == 4 ? components[3].at(at) : 0,
                         components[2].at(at)};
      const double size = std::sqrt(squared_norm(in_plane(stress.at[side]))) + std::abs(stress.at[side].zz);
      require_small_stress(draft, entry, element, in_space(at.position), size);
    }
  }
}

}  // namespace

void read_initial_fields(Draft& draft) {
  Problem& problem = draft.problem;
  for (const Entry& table : draft.root.tables("initial")) {
    std::vector<bool> on_element;
    if (table.has("on") || table.has("where")) {
      if (!table.has("displacement") && !table.has("velocity") && !table.has("stress")) {
        table.refuse("it gives no field for its selection", "Add displacement, velocity or stress");
      }
      on_element.resize(problem.element_count());
      for (const ElementId element : select_elements(draft, table)) on_element[element] = true;
    }
    if (const auto entry = table.find("displacement"))
      problem.initial_displacement.push_back(read_field(draft, *entry, on_element));
    if (const auto entry = table.find("velocity"))
      problem.initial_velocity.push_back(read_field(draft, *entry, on_element));
    if (const auto entry = table.find("stress"))
      (problem.is_solid() ? read_solid_stress : read_stress)(draft, *entry, on_element);
  }
  // Working them out here also finds a bad value before the run begins.
  const auto is_nonzero = [](const std::vector<Vec3>& field) {
    return std::ranges::any_of(field, [](Vec3 value) { return value != Vec3{}; });
  };
  const bool moves = !problem.initial_velocity.empty() &&
                     is_nonzero(dynamics::evaluate_fields<Vec3>(problem, draft.nodes, problem.initial_velocity));
  if (!problem.initial_displacement.empty())
    draft.initial_displacement = dynamics::evaluate_fields<Vec3>(problem, draft.nodes, problem.initial_displacement);
  draft.has_initial_field = moves || is_nonzero(draft.initial_displacement) || problem.has_initial_stress();
}

}  // namespace cleave
