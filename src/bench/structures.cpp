#include "src/bench/structures.hpp"

#include <fmt/format.h>

#include "kernels/structures/linear_system.hpp"
#include "kernels/structures/relaxer.hpp"
#include "src/model/structures/structure_model.hpp"
#include "topology/core/hasher.hpp"
#include "topology/core/stopwatch.hpp"

namespace cleave::bench {
namespace {

constexpr const char* kNetCase = R"(
mesh = {{ generate = "net", size = [{0}, {0}], cells = [{0}, {0}] }}
member = {{ on = "along_*", kind = "cable", young = 160e9, area = 2e-4, prestress = 400e6 }}
boundary = [{{ on = "edge", pinned = true }}, {{ force = [0, 0, -100] }}]
[static]
)";

constexpr const char* kFrameCase = R"(
mesh = {{ generate = "frame", bays = {}, bay_size = 6, storeys = {}, storey_height = 3.5 }}
member = {{ kind = "beam", young = 30e9, poisson = 0.2, area = 0.25, inertia = 5.2e-3, torsion = 8.8e-3 }}
boundary = [{{ on = "base", fixed = true }}, {{ on = "beams", line_load = {} }}, {{ on = "left", force = [1e4, 0, 0] }}]
[static]
)";

structures::Structure structure_of(const std::string& text) {
  return structures::read_structure(parse_case_source(text, "benchmark")).structure;
}

algebra::HostSystem frame_system(const std::string& bays, int storeys, const char* line_load) {
  return structures::assemble_system(structure_of(fmt::format(fmt::runtime(kFrameCase), bays, storeys, line_load)));
}

RelaxationTiming time_relaxation(const structures::Structure& net, const Target& target) {
  constexpr int kFew = 10;
  const auto relaxer = structures::make_relaxer(net, {}, target);
  relaxer->advance(kFew);
  relaxer->measure();
  Hasher hasher;
  for (const double value : relaxer->displacements()) hasher.add(value);

  const bool on_gpu = target.device == Target::Device::kCuda;
  const int stretch = on_gpu ? structures::Relaxer::kIterationsPerTest : kFew;
  std::int64_t done = 0;
  const Stopwatch watch;
  while (done < kBenchmarkIterations && (on_gpu || watch.seconds() < 1)) {
    relaxer->advance(stretch);
    done += stretch;
    if (done % structures::Relaxer::kIterationsPerTest == 0) CLEAVE_EXPECT(std::isfinite(relaxer->measure().residual));
  }
  return {done, watch.seconds() * kBenchmarkIterations / static_cast<double>(done), hasher.text()};
}

}  // namespace

NetBenchmark benchmark_net(int lines, const Target& target) {
  const structures::Structure net = structure_of(fmt::format(fmt::runtime(kNetCase), lines - 1));
  const RelaxationTiming timing = time_relaxation(net, target);
  const bool is_one_core = target.device == Target::Device::kCpu && target.threads == 1;
  return {net.line_count(), timing,
          is_one_core ? timing : time_relaxation(net, {.device = Target::Device::kCpu, .threads = 1})};
}

algebra::HostSystem plane_frame_system(int bays, int storeys) {
  return frame_system(std::to_string(bays), storeys, "[0, -2e4, 0]");
}

algebra::HostSystem space_frame_system(int bays, int storeys) {
  return frame_system(fmt::format("[{0}, {0}]", bays), storeys, "[0, 0, -2e4]");
}

}  // namespace cleave::bench
