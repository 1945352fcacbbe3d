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

}  // namespace

void read_initial_fields(Draft& draft) {
  Problem& problem = draft.problem;
  for (const Entry& table : draft.root.tables("initial")) {
    std::vector<bool> on_element;
    if (table.has("on") || table.has("where")) {
      if (!table.has("displacement") && !table.has("velocity")) {
        table.refuse("it gives no field for its selection", "Add displacement or velocity");
      }
      on_element.resize(problem.mesh.triangles.size());
      for (const ElementId element : select_elements(draft, table)) on_element[element] = true;
    }
    if (const auto entry = table.find("displacement"))
      problem.initial_displacement.push_back(read_field(*entry, on_element));
    if (const auto entry = table.find("velocity")) problem.initial_velocity.push_back(read_field(*entry, on_element));
  }
  // Working them out here also finds a bad value before the run begins.
  const auto is_nonzero = [](const std::vector<Vec2>& field) {
    return std::ranges::any_of(field, [](Vec2 value) { return value != Vec2{}; });
  };
  const bool moves = !problem.initial_velocity.empty() &&
                     is_nonzero(dynamics::evaluate_fields(problem, draft.nodes, problem.initial_velocity));
  if (!problem.initial_displacement.empty())
    draft.initial_displacement = dynamics::evaluate_fields(problem, draft.nodes, problem.initial_displacement);
  draft.has_initial_field = moves || is_nonzero(draft.initial_displacement);
}

}  // namespace cleave
