#include "src/run/stages/memory_need.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/dynamics/engine/footprint.hpp"
#include "kernels/solids/bulk.hpp"
#include "kernels/solids/engine/footprint.hpp"
#include "src/run/stages/stepping_ranks.hpp"
#include "src/solvers/heat/solve.hpp"
#include "topology/exec/host_memory.hpp"

namespace cleave {
namespace {

void require(std::int64_t need, std::int64_t available, const char* memory, const char* cure) {
  if (need <= available) return;
  throw RunError(fmt::format("this case needs up to {:.3g} GB of {}, and {:.3g} GB is free",
                             static_cast<double>(need) / 1e9, memory, static_cast<double>(available) / 1e9),
                 cure);
}

/// `need` is that of the steps.
MemoryNeed with_earlier_stages(const Model& model, MemoryNeed need) {
  if (model.stages.statics && model.problem.is_solid()) {
    need.host +=
        1000 * std::int64_t{model.problem.element_count()};  // two more copies of the problem, and the weight as loads
  } else if (model.stages.statics) {
    // For each element: its share of the matrix and the solver's copy, of the assembler's table and of the solver's
    // vectors; and on the host the pattern, two more copies of the problem, and Newton's vectors.
    const bool is_quadratic = model.problem.order == 2;
    const std::int64_t elements = model.problem.element_count();
    const std::int64_t matrix =
        model.static_settings.solver == "relaxation" ? 0 : (is_quadratic ? 4300 : 900) * elements;
    need = {std::max(need.solver, matrix), std::max(need.host, (is_quadratic ? 1100 : 550) * elements)};
  }
  if (model.heat) {
    const std::int64_t states = model.stages.time ? model.heat->steps / replay_stride(*model.heat) + 2 : 2;
    need = {std::max(need.solver, heat::memory_need(*model.heat)),
            need.host + 8 * states * std::ssize(model.heat->points)};
  }
  return need;
}

}  // namespace

MemoryNeed memory_need(const Problem& problem, Schedule schedule) {
  const std::int64_t elements = problem.element_count();
  const std::int64_t incidences = nodes_per_element(problem) * elements;
  const std::int64_t sites = count_sites(problem);
  const std::int64_t cracks = std::ranges::count_if(problem.facet_to_law, [](int law) { return law >= 0; });
  const std::int64_t nodes = std::min(incidences, sites + points_per_facet(problem) * cracks);
  if (problem.is_solid()) {
    // A frame, the next snapshot, the maps between the numberings, and the side forces that show how near it is to
    // cracking.
    const std::int64_t stored = 24 * solids::stored_width(problem) + (may_distort(problem) ? 250 : 0);
    return {solids::solver_footprint(problem, schedule),
            16 * incidences + 240 * nodes + (problem.order == 2 ? 550 : 400) * cracks + (stored + 150) * elements};
  }
  // A frame on its way to the disk: its nodes' ids, motion, positions and stresses, and its cracks as state and as
  // cells. Beside it stand the maps between the numberings and the next snapshot.
  const std::int64_t frame = 4 * incidences + 16 * elements + 120 * nodes + 230 * cracks;
  const std::int64_t snapshot = 4 * incidences + 52 * nodes + 100 * cracks;
  // Each of those two has the bulk laws' state. Substeps take a copy of the problem.
  const std::int64_t bulk = (16 * state_width(problem) + (may_distort(problem) ? 200 : 0)) * elements;
  return {dynamics::solver_footprint(problem, schedule), frame + snapshot + bulk + 28 * elements};
}

Step replay_stride(const heat::Problem& heat) {
  const std::int64_t most = std::max<std::int64_t>(16, (std::int64_t{1} << 28) / std::ssize(heat.points));
  return static_cast<Step>(std::max<std::int64_t>(1, (heat.steps + most - 1) / most));
}

MemoryNeed memory_need(const Model& model, Schedule schedule) {
  return with_earlier_stages(model, model.stages.mechanics() ? memory_need(model.problem, schedule) : MemoryNeed{});
}

MemoryNeed memory_need(const Model& model, const Target& target) {
  const int ranks = stepping_ranks(model, target);
  if (ranks == 1) return memory_need(model, target.schedule);
  const MemoryNeed whole = memory_need(model.problem, target.schedule);
  const int on_device = target.device == Target::Device::kCuda ? 1 : target.ranks_on_host;
  // The state at the start, and the rows on their way from it to the ranks.
  const std::int64_t dealing = std::int64_t{50} * nodes_per_element(model.problem) * model.problem.element_count();
  MemoryNeed need = with_earlier_stages(
      model, {whole.solver / ranks * on_device, std::max(whole.host / ranks * target.ranks_on_host, dealing)});
  need.processes = target.ranks_on_host;
  return need;
}

void require_memory(const Problem& problem, const Target& target) {
  require_memory(memory_need(problem, target.schedule), target);
}

void require_memory(const MemoryNeed& need, const Target& target) {
  const char* const cure = "Use a coarser mesh, mesh.order = 1, or a machine with more memory";
  if (target.device != Target::Device::kCuda) {
    require(need.solver + need.host, free_host_bytes(need.processes), "memory", cure);
    return;
  }
  require(need.solver, free_device_bytes(target), "GPU memory", "Use a coarser mesh, a larger GPU, or --device cpu");
  require(need.host, free_host_bytes(need.processes), "memory", cure);
}

}  // namespace cleave
