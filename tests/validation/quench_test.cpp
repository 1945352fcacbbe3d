#include "tests/validation/checked_run.hpp"
#include "tests/validation/crack_pattern.hpp"

namespace cleave {
namespace {

/// A corner of the built-in case, for its first 10 ms.
std::vector<Crack> quenched_from(const std::string& temperature) {
  return broken_cracks(
      checked_run("quench", {"mesh={generate='rectangle', size=[5e-3, 1.5e-3], cells=[100, 20]}", "heat.end=0.01",
                             "time.end=3e-6", "heat.initial=" + temperature, "output.history=20"}));
}

auto cracks_at_depth(const std::vector<Crack>& cracks, double depth) {
  return std::ranges::count_if(cracks, [&](const Crack& crack) { return meets_section(crack, &Vec2::y, depth); });
}

TEST(Quench, EdgeCracksAreLongAndShortAndMoreTheHotterTheStart) {
  const std::vector<Crack> warm = quenched_from("400");
  const std::vector<Crack> hot = quenched_from("600");
  EXPECT_GT(cracks_at_depth(warm, 1e-5), 0);
  EXPECT_GT(cracks_at_depth(hot, 1e-5), cracks_at_depth(warm, 1e-5));
  const double deepest = middle_of(std::ranges::max(hot, {}, [](const Crack& crack) { return middle_of(crack).y; })).y;
  EXPECT_LT(deepest, 0.9e-3);  // three lengths of diffusion, below which the slab is in compression
  EXPECT_GE(cracks_at_depth(hot, 0.6 * deepest), 2);
  EXPECT_LT(cracks_at_depth(hot, 0.6 * deepest), cracks_at_depth(hot, 1e-5));
}

}  // namespace
}  // namespace cleave
