#include "src/model/hollow.hpp"

#include <utility>

#include "topology/core/hasher.hpp"

namespace cleave {

Problem without_tables(const Problem& problem) {
  return {.solid = {.site_count = problem.solid.site_count},
          .order = problem.order,
          .plane = problem.plane,
          .kinematics = problem.kinematics,
          .thickness = problem.thickness,
          .gravity = problem.gravity,
          .damping = problem.damping,
          .local_damping = problem.local_damping,
          .viscosity = problem.viscosity,
          .materials = problem.materials,
          .may_yield = problem.may_yield,
          .cohesive_step = problem.cohesive_step,
          .laws = problem.laws,
          .boundaries = problem.boundaries,
          .crack_pressures = problem.crack_pressures,
          .obstacles = problem.obstacles,
          .contact = {.is_general = problem.contact.is_general,
                      .rules = problem.contact.rules,
                      .is_on_elsewhere = problem.contact.is_on()},
          .heating = {.times = problem.heating.times},
          .time_step = problem.time_step,
          .check_every = problem.check_every};
}

Problem hollow_out(Model& model) {
  model.hollow = {count_elements(model), mesh_digest(model), loading_of(model)};
  if (model.heat) model.heat.emplace();
  model.static_conditions = {};
  return std::exchange(model.problem, without_tables(model.problem));
}

std::uint64_t mesh_digest(const Model& model) {
  if (model.hollow) return model.hollow->mesh_digest;
  const Problem& problem = model.problem;
  Hasher hasher;
  for (const Vec2 point : problem.mesh.points) hasher.add(point);
  for (const auto& triangle : problem.mesh.triangles) {
    for (const SiteId corner : triangle) hasher.add_word(corner);
  }
  for (const Vec3 point : problem.solid.points) hasher.add(point);
  for (const auto& tetrahedron : problem.solid.tetrahedra) {
    for (const SiteId corner : tetrahedron) hasher.add_word(corner);
  }
  hasher.add(problem.time_step);
  return hasher.value();
}

}  // namespace cleave
