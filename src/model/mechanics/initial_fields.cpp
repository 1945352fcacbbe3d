#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/engine/state.hpp"
#include "src/model/selection/selection.hpp"

namespace cleave {
namespace {

/// Each copy may be used by another thread.
class VectorFormula {
 public:
  explicit VectorFormula(const std::array<Entry, 2>& components)
      : x_(components[0], Variables::kPosition), y_(components[1], Variables::kPosition) {}
  VectorFormula(const VectorFormula& other) : x_(other.x_.independent()), y_(other.y_.independent()) {}
  VectorFormula(VectorFormula&&) = default;
  VectorFormula& operator=(const VectorFormula&) = delete;
  ~VectorFormula() = default;

  Vec2 operator()(Vec2 position) const { return {x_.at({position}), y_.at({position})}; }

 private:
  Expression x_, y_;
};

InitialField read_field(const Entry& entry, const std::vector<bool>& on_element) {
  return {VectorFormula(entry.pair(R"([0, "0.01 * y"])")), on_element};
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
      if (size <= 0.5 * problem.constants_of(element).young) continue;
      entry.refuse(fmt::format("at ({:g}, {:g}) it is {:.2g} times young", at.position.x, at.position.y,
                               size / problem.constants_of(element).young),
                   "Give both in the same unit. For so large a strain, use a displacement");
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
      on_element.resize(problem.mesh.triangles.size());
      for (const ElementId element : select_elements(draft, table)) on_element[element] = true;
    }
    if (const auto entry = table.find("displacement"))
      problem.initial_displacement.push_back(read_field(*entry, on_element));
    if (const auto entry = table.find("velocity")) problem.initial_velocity.push_back(read_field(*entry, on_element));
    if (const auto entry = table.find("stress")) read_stress(draft, *entry, on_element);
  }
  // Working them out here also finds a bad value before the run begins.
  const auto is_nonzero = [](const std::vector<Vec2>& field) {
    return std::ranges::any_of(field, [](Vec2 value) { return value != Vec2{}; });
  };
  const bool moves = !problem.initial_velocity.empty() &&
                     is_nonzero(dynamics::evaluate_fields(problem, draft.nodes, problem.initial_velocity));
  if (!problem.initial_displacement.empty())
    draft.initial_displacement = dynamics::evaluate_fields(problem, draft.nodes, problem.initial_displacement);
  draft.has_initial_field = moves || is_nonzero(draft.initial_displacement) || !problem.initial_stress.empty();
}

}  // namespace cleave
