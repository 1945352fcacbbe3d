#include "src/cli/run_plan.hpp"

#include <fmt/core.h>
#include <omp.h>

#include "outputs/readable.hpp"
#include "src/cli/console.hpp"
#include "topology/core/parallel.hpp"
#include "topology/exec/host_cores.hpp"

namespace cleave::cli {

std::future<Target> start_claiming_target(Target wish) {
  if (wish.threads <= 0) wish.threads = default_threads();
  omp_set_num_threads(wish.threads);
  return start_aside(wish.device == Target::Device::kCpu ? 0 : 1, [wish] { return resolve_target(wish); });
}

Target claim_target(const Target& wish) { return start_claiming_target(wish).get(); }

std::string describe_target(const Target& target) {
  const std::string threads =
      target.device == Target::Device::kCuda ? "" : readable_count(target.threads, "thread") + ", ";
  return fmt::format("{}, {}{} schedule", describe_device(target), threads, schedule_name(target.schedule));
}

std::string describe_plan(const Analysis& analysis, const Plan& plan, const Target& target) {
  const std::string name = analysis.name();
  const std::string title = analysis.title();
  std::string text = title.empty() || title == name ? name : name + ": " + title;
  const std::string device = plan.ranks == 1 ? describe_target(target)
                                             : fmt::format("{} ranks, the first on {}, {} schedule", plan.ranks,
                                                           describe_device(target), schedule_name(target.schedule));
  text += '\n' + plan.lines + labelled("device", device);
  for (const std::string& note : plan.notes) text += "note: " + note + '\n';
  return printable(text);
}

}  // namespace cleave::cli
