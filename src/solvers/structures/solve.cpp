#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "outputs/readable.hpp"
#include "src/solvers/structures/rigidity.hpp"
#include "src/solvers/structures/solve.hpp"
#include "src/solvers/structures/solved_line.hpp"

namespace cleave::structures {
namespace {

using Status = Equilibrium::Status;

std::string describe_motion(const StructureModel& model, Motion motion) {
  return fmt::format("{} can {} {}", model.describe_node(motion.node),
                     motion.component < 3 ? "move along" : "turn about", "xyz"[motion.component % 3]);
}

/// A node that joins two trusses in line and nothing else, and so can fold.
struct Knee {
  Motion motion;
  std::int32_t line = kNone;
};

std::vector<Knee> find_knees(const Structure& structure) {
  std::vector<int> members(structure.points.size());
  for (const Line& line : structure.lines) {
    for (const NodeId node : line.ends) ++members[node];
  }
  for (const Triangle& triangle : structure.triangles) {
    for (const NodeId node : triangle.corners) ++members[node];
  }
  std::vector<Knee> knees;
  std::vector<Vec3> first_span(members.size());
  for (std::int32_t k = 0; k < structure.line_count(); ++k) {
    const Line& line = structure.lines[k];
    const Vec3 span = structure.span(line);
    for (const NodeId node : line.ends) {
      if (structure.kind(line) != MemberKind::kTruss || members[node] != 2 || structure.held[node] != 0) continue;
      const Vec3 other = std::exchange(first_span[node], span);
      if (!(norm(cross(span, other)) < 1e-6 * norm(span) * norm(other))) continue;
      for (int axis = 0; axis < 3; ++axis) {
        if (has(structure.unknown(node), axis) && std::abs(span[axis]) < 0.9 * norm(span))
          knees.push_back({{node, axis}, k});
      }
    }
  }
  return knees;
}

[[noreturn]] void refuse_mechanism(const StructureModel& model, Motion motion) {
  std::string cure = "Add a support or a member that stops it";
  if (const auto knees = find_knees(model.structure); !knees.empty()) {
    cure = fmt::format(
        "A truss is hinged in mid-span at {}. Make each bar one member: leave out refine, and in Gmsh "
        "write Transfinite Curve{{:}} = 2",
        model.describe_node(knees[0].motion.node));
  } else if (!model.relaxes && model.count(MemberKind::kCable) > 0) {
    cure += ". A linear solver leaves out slack cables, and gives taut ones no stiffness sideways";
  } else if (model.relaxes) {
    cure += R"(. A chain that should hang is of kind = "cable")";
  }
  throw InputError(
      model.source, "",
      fmt::format("the structure is a mechanism: {} with nothing to resist it", describe_motion(model, motion)), cure);
}

/// A matrix that is singular to working precision need not be a mechanism's.
[[noreturn]] void refuse_singular_stiffness(const StructureModel& model, Motion motion) {
  if (!is_plainly_rigid(model.structure)) refuse_mechanism(model, motion);
  throw RunError(fmt::format("the structure is held, but too ill-conditioned for double precision: round-off hides the "
                             "stiffness at {}",
                             model.describe_node(motion.node)),
                 "Use fewer, longer members, as with a smaller mesh.refine, or stiffnesses that differ less. A beam is "
                 "exact at its nodes however long it is");
}

/// Cables and prestressed bars may well be stable without being rigid.
bool is_plain_truss(const Structure& structure) {
  return std::ranges::all_of(structure.sections, [](const Section& section) {
    return section.kind == MemberKind::kTruss && section.prestress == 0;
  });
}

/// Relaxation would let a mechanism swing until it hangs, or not move it at all. One that is rigid once it has
/// deformed, as two bars in line are, is no mechanism.
void check_rigidity(const StructureModel& model, const Target& target, Equilibrium& equilibrium) {
  const Structure& truss = model.structure;
  const std::optional<Motion> at_first = find_mechanism(truss, {}, target);
  if (!at_first) return;
  const bool has_settled = equilibrium.status == Status::kFound && truss.large_displacements;
  if (has_settled && !find_mechanism(truss, equilibrium.displacements, target)) return;
  equilibrium.status = Status::kMechanism;
  equilibrium.at_fault = *at_first;
}

/// Among cables or under prestress a truss need not be rigid, but it must not fold or fall over.
void check_trusses_stand(const StructureModel& model, const std::vector<Six>& displacements) {
  const Structure& structure = model.structure;
  for (const Knee& knee : find_knees(structure)) {
    const SolvedLine bar(structure, displacements, knee.line);
    const Section& section = structure.sections[structure.lines[knee.line].section];
    if (bar.forces_at(0.5).linear.x < -1e-12 * section.young * section.area) refuse_mechanism(model, knee.motion);
  }
  const auto is_moved = [](const Six& held_at) { return norm(held_at.linear) > 0; };
  const auto [line, angle] = most_turned_truss(structure, displacements);
  if (angle < 1 || std::ranges::any_of(structure.held_at, is_moved)) return;
  Motion motion{structure.lines[line].ends[0]};
  for (const NodeId node : structure.lines[line].ends) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(displacements[node][axis]) > std::abs(displacements[motion.node][motion.component]))
        motion = {node, axis};
    }
  }
  refuse_mechanism(model, motion);
}

}  // namespace

std::pair<std::int32_t, double> most_turned_truss(const Structure& structure, const std::vector<Six>& displacements) {
  std::pair<std::int32_t, double> most{kNone, 0};
  for (std::int32_t k = 0; k < structure.line_count(); ++k) {
    const Line& line = structure.lines[k];
    if (structure.kind(line) != MemberKind::kTruss) continue;
    const Vec3 span = structure.span(line);
    const Vec3 chord = span + (displacements[line.ends[1]].linear - displacements[line.ends[0]].linear);
    if (const double angle = std::atan2(norm(cross(span, chord)), dot(span, chord)); angle > most.second)
      most = {k, angle};
  }
  return most;
}

Equilibrium find_equilibrium(const StructureModel& model, const Target& target,
                             std::function<void(std::int64_t, double)> on_progress) {
  algebra::SolverOptions options = model.solver;
  options.on_progress = std::move(on_progress);
  const bool can_check = model.unknowns() <= kMostCheckedUnknowns;
  if (algebra::is_iterative(options.kind) && can_check) {
    if (const auto motion = find_mechanism(model.structure, {}, target)) refuse_singular_stiffness(model, *motion);
  }
  Equilibrium equilibrium = (model.relaxes ? relax : solve_linear)(model.structure, options, target);
  if (model.relaxes && is_plain_truss(model.structure) && can_check) check_rigidity(model, target, equilibrium);
  if (equilibrium.status == Status::kMechanism) refuse_singular_stiffness(model, equilibrium.at_fault);
  if (equilibrium.status == Status::kFound && model.structure.large_displacements &&
      model.count(MemberKind::kTruss) > 0)
    check_trusses_stand(model, equilibrium.displacements);
  if (equilibrium.status == Status::kRunaway) {
    throw InputError(model.source, "",
                     fmt::format("the structure is a mechanism, or too weak for its loads: {} without end",
                                 describe_motion(model, equilibrium.at_fault)),
                     "Add a support that stops it, and check the units of the loads and of the members");
  }
  return equilibrium;
}

void require_equilibrium(const StructureModel& model, const Equilibrium& equilibrium) {
  if (equilibrium.status == Status::kFound) return;
  if (equilibrium.status == Status::kCableCollapsed) {
    throw RunError(fmt::format("a cable shrank to nothing at {}", model.describe_node(equilibrium.at_fault.node)),
                   "A load slides nodes along a cable that has no young. Give it one");
  }
  if (equilibrium.status != Status::kOutOfTries) {
    throw RunError(
        equilibrium.status == Status::kFilmCollapsed
            ? fmt::format("the membrane shrank to nothing around {}", model.describe_node(equilibrium.at_fault.node))
            : fmt::format("the membrane's stress is still {:.2g}% off its prestress after {} updates",
                          100 * equilibrium.film_error, equilibrium.film_updates),
        "There may be no surface of even stress within these edges. Hold each edge with a support or a "
        "strong enough cable, bring far edges closer, or give the membrane a young");
  }
  if (!model.relaxes)
    throw RunError("the cables that are slack could not be told from the taut ones", "Give the cables a prestress");
  throw RunError(fmt::format("relaxation did not converge: the residual is {:.2g} after {}",
                             equilibrium.history.back().fraction, readable_count(equilibrium.iterations, "iteration")),
                 "If it still falls in report.html, raise static.max_iterations or static.tolerance. Else look there "
                 "for a part that swings freely");
}

}  // namespace cleave::structures
