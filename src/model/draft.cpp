#include "src/model/draft.hpp"

#include <fmt/core.h>

#include "topology/exec/host_memory.hpp"

namespace cleave {

std::vector<Entry> three_items(const Entry& entry, const std::string& cure) {
  if (!entry.value().is<Value::List>() || entry.value().items.size() != 3)
    entry.refuse(fmt::format("{} is not a list of three values", entry.shown()), cure);
  return entry.items();
}

std::string Draft::place(Vec3 point) const {
  return fmt::format("({:g}, {:g}{})", point.x, point.y, dimension() == 3 ? fmt::format(", {:g}", point.z) : "");
}

std::vector<Entry> Draft::components(const Entry& entry, std::string_view example) const {
  if (dimension() == 2) {
    const auto [x, y] = entry.pair(example);
    return {x, y};
  }
  return three_items(entry, "On a solid, write it as [x, y, z]");
}

Vec3 Draft::vector(const Entry& entry) const {
  Vec3 result{};
  for (int axis = 0; const Entry& component : components(entry)) result[axis++] = component.number();
  return result;
}

Vec3 Draft::vector(const Entry& table, std::string_view key, std::string example) const {
  if (dimension() == 3) example.insert(example.size() - 1, ", 0");
  return vector(table.require(key, example));
}

Vec3 Draft::vector_or_zero(const Entry& table, std::string_view key) const {
  if (!table.has(key))
    table.get_or(key, Value::List{}).value().items.assign(dimension(), {.content = 0.0, .where = table.value().where});
  return vector(*table.find(key));
}

void Draft::pin(FacetId id) {
  const Facet& facet = problem.facets.list[id];
  const auto corner = [&](int point) {
    return site_of(problem, {facet.element[0], side_node(problem, facet.side[0], point)});
  };
  for (int point = 1; point < problem.dimension(); ++point) pinned.push_back({corner(0), corner(point)});
}

double Draft::lumped_mass(ElementNode at) const {
  return problem.inertial_density(at.element) * problem.thickness * size_of(problem, at.element) *
         mass_share(problem, at.node);
}

double Draft::body_size() const {
  const auto [low, high] = box_of(problem);
  return norm(high - low);
}

bool Draft::is_strained_by_heat() const { return model.heat && model.stages.mechanics() && expands(problem); }

void Draft::require_thickness(const Entry& needing) const {
  if (thickness_given || problem.is_solid()) return;
  needing.refuse("its effect depends on the body's thickness, which the case does not give",
                 "Add thickness to [model]; with thickness = 1 this value is per unit of thickness");
}

VectorFormula::VectorFormula(const std::vector<Entry>& components, Variables variables) {
  for (const Entry& component : components) components_.emplace_back(component, variables);
}

VectorFormula::VectorFormula(const VectorFormula& other) {
  for (const Expression& component : other.components_) components_.push_back(component.independent());
}

Vec3 VectorFormula::operator()(Vec3 position, Vec3 normal) const {
  Vec3 value{};
  for (int axis = 0; const Expression& component : components_)
    value[axis++] = component.at(sample_at(position, normal));
  return value;
}

void check_mesh_size(double elements, int dimension, const Entry& cause, double bytes_each) {
  const char* const kind = dimension == 3 ? "tetrahedra" : "triangles";
  const std::int64_t most = dimension == 3 ? solids::kMaxTetrahedra : kMaxElements;
  if (!(elements <= static_cast<double>(most)))
    cause.refuse(fmt::format("the mesh would have {:.10g} {}, over the limit of {}", std::ceil(elements), kind, most),
                 "Use a coarser mesh");
  const auto memory = static_cast<double>(free_host_bytes());
  if (elements * bytes_each <= memory) return;
  throw MeshTooLarge(
      cause.remark(fmt::format("{:.0f} {} need {:.1f} GB of memory for the model alone, and {:.1f} GB are free",
                               elements, kind, elements * bytes_each / 1e9, memory / 1e9)),
      "Use a coarser mesh, or a machine with more memory");
}

}  // namespace cleave
