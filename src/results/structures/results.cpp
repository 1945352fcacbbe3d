#include "src/results/structures/results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "outputs/readable.hpp"
#include "src/input/text.hpp"
#include "src/solvers/structures/solved_line.hpp"
#include "topology/core/hasher.hpp"

namespace cleave::structures {
namespace {

class Derivation {
 public:
  Derivation(const StructureModel& model, Results& results)
      : model_(model), structure_(model.structure), results_(results), moves_(results.equilibrium.displacements) {}

  void run() {
    results_.reactions.resize(structure_.points.size());
    add_lines();
    add_triangles();
    balance_nodes();
    find_slack_cables();
    for (const Boundary& boundary : model_.boundaries) results_.boundaries.push_back(resultant(boundary));
    for (const Probe& probe : model_.probes) results_.probes.push_back(read(probe));
    advise();
  }

 private:
  void count_load(Vec3 load) {
    results_.total_load += load;
    summed_sizes_ += norm(load);
  }

  /// A support that moves may leave no force at all, and then round-off has nothing else to be measured against.
  void count_settlement(NodeId node, double stiffness) {
    const Six& moved = structure_.held_at[node];
    carried_ = larger(carried_, 1e-6 * stiffness * (norm(moved.linear) + structure_.size * norm(moved.angular)));
  }

  void add_lines() {
    for (std::int32_t k = 0; k < structure_.line_count(); ++k) {
      const Line& line = structure_.lines[k];
      const SolvedLine solved(structure_, moves_, k);
      for (int end = 0; end < 2; ++end) results_.reactions[line.ends[end]] += solved.node_forces()[end];
      if (line.middle != kNone) results_.reactions[line.middle] += solved.node_forces()[2];
      results_.line_peaks.push_back(solved.peak_forces());
      count_load(norm(structure_.span(line)) * weighted_mean(structure_.line_load(k), {1}));
      const Section& section = structure_.sections[line.section];
      for (const NodeId node : line.ends)
        count_settlement(node, section.young * section.area / norm(structure_.span(line)));
      carried_ = larger(carried_, std::abs(section.prestress) * section.area);
      const Six& peak = results_.line_peaks.back();
      carried_ = larger(carried_, larger(norm(peak.linear), norm(peak.angular) / structure_.size));
    }
  }

  void add_triangles() {
    for (const Patch& patch : results_.equilibrium.patches) {
      const PatchState state = patch_state(patch, moves_);
      for (int k = 0; k < 3; ++k) {
        const auto [force, stiffness] = corner_force(patch, state, k);
        count_settlement(patch.corners[k], stiffness);
        results_.reactions[patch.corners[k]].linear -= force;
        carried_ = larger(carried_, norm(force));
      }
      carried_ = larger(carried_, patch.prestress * patch.volume / std::sqrt(patch.area));
      count_load(-patch.pressure * area_vector(patch, state));
      results_.wrinkled_triangles += state.wrinkled ? 1 : 0;
    }
  }

  /// So far `reactions` holds what each node puts on its members.
  void balance_nodes() {
    Hasher hasher;
    for (NodeId node = 0; node < structure_.node_count(); ++node) {
      Six& reaction = results_.reactions[node];
      for (int k = 0; k < 6; ++k) {
        reaction[k] = has(structure_.held[node], k) ? reaction[k] - structure_.loads[node][k] : 0;
        hasher.add(moves_[node][k]);
      }
      count_load(structure_.loads[node].linear);
      results_.total_reaction += reaction.linear;
      summed_sizes_ += norm(reaction.linear);
      if (norm(moves_[node].linear) > results_.largest_displacement()) results_.farthest_node = node;
    }
    const double scale = larger(summed_sizes_, carried_);
    if (scale > 0) results_.imbalance = norm(results_.total_load + results_.total_reaction) / scale;
    results_.state_hash = hasher.text();
  }

  void find_slack_cables() {
    std::vector<std::string> numbers;
    for (std::int32_t k = 0; k < structure_.line_count(); ++k) {
      const bool is_cable = structure_.kind(structure_.lines[k]) == MemberKind::kCable;
      results_.is_slack.push_back(is_cable && results_.line_peaks[k].linear.x <= 1e-8 * carried_);
      if (results_.is_slack.back() && ++results_.slack_cables <= 5)
        numbers.push_back(std::to_string(model_.line_numbers[k]));
    }
    if (results_.slack_cables == 0) return;
    if (results_.slack_cables > 5) numbers.push_back(fmt::format("{} more", readable_count(results_.slack_cables - 5)));
    results_.warnings.push_back(
        fmt::format("{} of {} {} slack: member{} {}. Raise the prestress to keep them taut.",
                    readable_count(results_.slack_cables), readable_count(model_.count(MemberKind::kCable), "cable"),
                    numbers.size() == 1 ? "is" : "are", numbers.size() == 1 ? "" : "s", listed(numbers, "and")));
  }

  [[nodiscard]] Six resultant(const Boundary& boundary) const {
    Six total = boundary.load;
    for (const auto [node, component] : boundary.holds) {
      Six reaction;
      reaction[component] = results_.reactions[node][component];
      total += about(boundary.center, structure_.points[node], reaction);
    }
    for (const auto [triangle, pressure] : boundary.pressures) {
      const Patch& patch = results_.equilibrium.patches[triangle];
      total.linear -= pressure * area_vector(patch, patch_state(patch, moves_));
    }
    return total;
  }

  [[nodiscard]] Six read(const Probe& probe) const {
    if (probe.line != kNone) return SolvedLine(structure_, moves_, probe.line).displacement_at(probe.along);
    Six reading;
    for (int k = 0; k < 3; ++k)
      reading.linear += probe.weights[k] * moves_[structure_.triangles[probe.triangle].corners[k]].linear;
    return reading;
  }

  /// The largest angle through which a member's chord or one of its nodes has turned.
  [[nodiscard]] double largest_turn() const {
    double turn = 0;
    for (const Line& line : structure_.lines) {
      const auto [start, end] = line.ends;
      const Vec3 span = structure_.span(line);
      turn = std::max({turn, norm(cross(span, moves_[end].linear - moves_[start].linear)) / dot(span, span),
                       norm(moves_[start].angular), norm(moves_[end].angular)});
    }
    return turn;
  }

  void advise() {
    auto& warnings = results_.warnings;
    // A few dozen beams in a row already lift the round-off above the default tolerance, and do no harm.
    if (!results_.equilibrium.warning.empty() && results_.residual() > 1e-6)
      warnings.push_back(results_.equilibrium.warning);
    if (results_.wrinkled_triangles > 0) {
      warnings.push_back(fmt::format(
          "The membrane is wrinkled or slack in {} of {}. Raise the prestress to keep it taut.",
          readable_count(results_.wrinkled_triangles), readable_count(std::ssize(structure_.triangles), "triangle")));
    }
    if (const double turn = structure_.large_displacements ? 0 : largest_turn(); turn > 0.1) {
      warnings.push_back(
          fmt::format("A member turns by {:.2g} radians, too far for the small displacements that the "
                      "solution assumes. Check the units, and the supports.",
                      turn));
    }
    if (const auto [line, angle] = most_turned_truss(structure_, moves_);
        structure_.large_displacements && angle > 0.1) {
      warnings.push_back(
          fmt::format("Truss member {} has turned by {:.2g} radians. Check that the structure has not "
                      "snapped through or swung over.",
                      model_.line_numbers[line], angle));
    }
    if (results_.imbalance > larger(1e-6, 1000 * model_.solver.tolerance) &&
        results_.equilibrium.status == Equilibrium::Status::kFound) {
      warnings.push_back(
          fmt::format("The reactions balance the loads only to {:.1e}, because of round-off. Use fewer, "
                      "longer members, or stiffnesses that differ less.",
                      results_.imbalance));
    }
  }

  const StructureModel& model_;
  const Structure& structure_;
  Results& results_;
  const std::vector<Six>& moves_;
  double summed_sizes_ = 0;
  double carried_ = 0;  // the largest force in a member, before or after it deforms
};

}  // namespace

Results derive_results(const StructureModel& model, Equilibrium equilibrium) {
  Results results{.equilibrium = std::move(equilibrium)};
  Derivation(model, results).run();
  return results;
}

}  // namespace cleave::structures
