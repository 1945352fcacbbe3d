#include "kernels/materials/cohesive_laws.hpp"

#include <type_traits>

namespace cleave {

const std::vector<LawDescription>& law_catalog() {
  static const std::vector<LawDescription> catalog = CohesiveLaws::describe();
  return catalog;
}

CohesiveLaw law_to_step(CohesiveLaw law) {
  if (law.kind != kLinearKind || law.parameters == CohesiveLaw{}.parameters) return law;
  // A knee on the straight line. The plain law then needs neither these keys nor their longer history.
  law.kind = kBilinearKind;
  law.parameters[BilinearCurve::kKnee] = law.parameters[BilinearCurve::kKnee + 1] = 0.5;
  return law;
}

double initial_steepness(const CohesiveLaw& law) {
  return CohesiveLaws::visit(law.kind, [&]<class Law>(Law /*kind*/) {
    if constexpr (requires { Law::steepness(law); }) {
      return Law::steepness(law);
    } else {
      return 1.0;
    }
  });
}

bool traction_follows_jump(const CohesiveLaw& law) {
  const bool is_curved =
      CohesiveLaws::visit(law.kind, []<class Law>(Law /*kind*/) { return std::is_base_of_v<CurvedLawBase, Law>; });
  return law.kind == kLinearKind || (is_curved && CurvedLawBase::has_one_energy(law));
}

}  // namespace cleave
