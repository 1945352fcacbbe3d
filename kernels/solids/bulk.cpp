#include "kernels/solids/bulk.hpp"

#include "topology/core/parallel.hpp"

namespace cleave::solids {

SolidStiffness stiffness_of(const Problem& problem, std::size_t index) {
  const LocalConstants constants = problem.constants_at(index);
  const auto& orthotropy = problem.materials[problem.material_at(index)].orthotropy;
  return orthotropy ? solid_stiffness(*orthotropy, {constants.angle, constants.tilt, constants.spin})
                    : solid_stiffness(lame_constants(constants.young, constants.poisson, false));
}

std::vector<Lame<double>> tabulate_lame(const Problem& problem) {
  std::vector<Lame<double>> table(problem.constants_count());
  parallel_for(table.size(), [&](std::size_t index) {
    const LocalConstants constants = problem.constants_at(index);
    const auto& orthotropy = problem.materials[problem.material_at(index)].orthotropy;
    table[index] = orthotropy ? isotropic_bound(solid_stiffness(*orthotropy, {}))
                              : lame_constants(constants.young, constants.poisson, false);
  });
  return table;
}

Bulk::Bulk(const Problem& problem) : problem_(problem), fields_(state_fields(problem)) {
  const std::vector<std::int32_t> material_to_law = store_laws(problem, laws, curves);
  materials.reserve(problem.constants_count());
  for (const Lame<double> lame : tabulate_lame(problem)) {
    const std::size_t index = materials.size();
    const Material& material = problem.materials[problem.material_at(index)];
    materials.push_back({lame, problem.constants_at(index).density, material.expansion,
                         sharing_of(problem, material.law, lame), material_to_law[problem.material_at(index)],
                         material.orthotropy ? static_cast<std::int32_t>(stiffnesses.size()) : kNone});
    if (material.orthotropy) stiffnesses.push_back(stiffness_of(problem, index));
  }
}

void Bulk::start(ElementId element, const StoredPoints& stored) const {
  if (problem_.solid_stress.empty()) return;
  const auto& corners = problem_.solid_stress[element];
  const Symmetric3 sum = (corners[0] + corners[1]) + (corners[2] + corners[3]);
  for (int k = 0; k < gauss_points(problem_.order); ++k)
    stored.store(k, {offset_for(element, problem_.order == 1 ? 0.25 * sum : kFar * sum + (kNear - kFar) * corners[k])});
}

TetStress Bulk::stress(ElementId element, const Deformation& body) const {
  TetSetting setting{setting_of(element), problem_.order, TetShape::of(problem_.solid.corners(element))};
  setting.law.dt /= body.substeps;
  if (!body.temperature_change.empty()) {
    std::array<double, kCorners> changes{};
    for (int k = 0; k < kCorners; ++k) changes[k] = body.temperature_change[problem_.solid.tetrahedra[element][k]];
    setting.thermal_strain = thermal_strains(problem_.order, setting.law.material->expansion, changes);
  }

  constexpr int kWidest = 33;
  std::array<double, kWidest> numbers{};
  const StoredPoints stored{fields_, numbers.data(), 1, true};
  const std::size_t width = StoredPoints::width(fields_, problem_.order);
  if (body.stored.empty()) {
    start(element, stored);
  } else {
    std::ranges::copy(body.stored.subspan(width * element, width), numbers.begin());
  }
  return visit_order(problem_.order, [&](auto order) {
    NodeVectors<order> u;
    for (std::size_t k = 0; k < u.size(); ++k) u[k] = body.displacement[body.element_to_nodes[u.size() * element + k]];
    return update_tetrahedron<order>(setting, u, {}, stored);
  });
}

NodeVectors<2> Bulk::forces(ElementId element, const TetStress& stress) const {
  NodeVectors<2> forces{};
  visit_order(problem_.order, [&](auto order) {
    std::ranges::copy(
        node_forces<order>(TetShape::of(problem_.solid.corners(element)), nominal_stresses<order>(stress)),
        forces.begin());
  });
  return forces;
}

std::array<Vec3, kSides> Bulk::side_forces(ElementId element, const TetStress& stress) const {
  const TetShape shape = TetShape::of(problem_.solid.corners(element));
  std::array<Vec3, kSides> forces{};
  visit_order(problem_.order, [&](auto order) {
    for (int side = 0; side < kSides; ++side)
      forces[side] = side_force<order>(shape, nominal_stresses<order>(stress), side);
  });
  return forces;
}

LawSetting Bulk::setting_of(ElementId element) const {
  return {&materials[problem_.constants_index(element)],
          laws.data(),
          curves.data(),
          stiffnesses.data(),
          problem_.time_step,
          problem_.kinematics == Kinematics::kFinite,
          problem_.may_yield};
}

Symmetric3 Bulk::offset_for(ElementId element, const Symmetric3& stress) const {
  LawSetting setting = setting_of(element);
  setting.may_yield = false;
  const SolidStiffness compliance = compliance_of(stiffness_of(problem_, problem_.constants_index(element)));
  Symmetric3 strain = compliance.times(stress);
  if (setting.material->law == kNone || !setting.finite) return strain;

  // That is a logarithmic strain, and a law whose stress is not linear in it needs corrections.
  constexpr int kMostCorrections = 100;
  SolidPointState state{};
  for (int correction = 0; correction < kMostCorrections; ++correction) {
    const Spectrum axes(2 * strain);
    const auto [x, y, z] = axes.values();
    state.offset = axes.compose({portable::expm1(x), portable::expm1(y), portable::expm1(z)});
    const Symmetric3 more = compliance.times(stress - principal_response(setting, {}, state).kirchhoff);
    if (more.contract(more) <= 1e-24 * strain.contract(strain)) break;
    strain = strain + 0.5 * more;
  }
  return state.offset;
}

std::vector<ElementId> yielding_elements(const Problem& problem, const Deformation& body) {
  if (!has_plastic_law(problem)) return {};
  const Bulk bulk(problem);
  return list_in_pieces<ElementId>(problem.element_count(), 4096, [&](ElementId first, ElementId end, auto& list) {
    for (ElementId element = first; element < end; ++element) {
      if (bulk.stress(element, body).has_flowed) list.push_back(element);
    }
  });
}

std::vector<float> shares_of_strength(const Problem& problem, const Deformation& body) {
  if (problem.laws.empty()) return {};
  std::vector<float> shares(problem.facets.list.size());
  const Bulk bulk(problem);
  std::vector<std::array<Vec3, kSides>> forces(problem.element_count());
  parallel_for(problem.element_count(),
               [&](ElementId element) { forces[element] = bulk.side_forces(element, bulk.stress(element, body)); });
  parallel_for(problem.facets.count(), [&](FacetId id) {
    if (problem.facet_to_law[id] < 0) return;
    const Facet& facet = problem.facets.list[id];
    const CrackPose pose = pose_in(problem, body, facet);
    const Vec3 difference = forces[facet.element[0]][facet.side[0]] - forces[facet.element[1]][facet.side[1]];
    shares[id] =
        static_cast<float>(share_of_strength(pose.resolve(0.5 / pose.area * difference), problem.facet_strength[id],
                                             problem.laws[problem.facet_to_law[id]].friction));
  });
  return shares;
}

CrackPose pose_in(const Problem& problem, const Deformation& body, const Facet& facet) {
  FacetCorners corners{problem.solid.side_corners(facet.element[0], facet.side[0])};
  for (int face = 0; face < 2 && problem.kinematics == Kinematics::kFinite; ++face) {
    for (int k = 0; k < 3; ++k)
      corners.displacement[face][k] = body.displacement[body.element_to_nodes[place_of(
          problem, {facet.element[face], facet_node(facet, face, k)})]];
  }
  return corners.pose();
}

}  // namespace cleave::solids
