#include "kernels/dynamics/backends/make_engine.hpp"
#include "kernels/materials/half_step.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/kernels/dynamics/block.hpp"
#include "tests/support/draws.hpp"
#include "tests/support/targets.hpp"
#include "topology/cutting/cut_mesh.hpp"

namespace cleave {
namespace {

constexpr const char* kConserving = "model.cohesive_step=conserving";

double lost_share(const Energy& energy) { return (energy.numerical + energy.contact) / energy.initial; }

TEST(HalfStep, WorksJustWhatThePointStoresOrFrictionTakesWhetherItIsOpenClosedOrOverlaps) {
  Draws draws(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const FacetVector last{draws.one_of({0, 1, 1}) * draws.between(-1, 1), draws.between(-1, 1)};
    const double rebound = draws.one_of({0.0, draws.between(0, 2)});
    const double give = draws.one_of({1.0, draws.between(kLeastGiveToRebound, 1)});
    const HalfStepLoad load{.last = {last, {}, rebound},
                            .aim = {draws.between(-3, 3), draws.between(-3, 3)},
                            .idle = last,
                            .floor = smaller(last.normal, 0),
                            .compliance = 0.7,
                            .friction = draws.one_of({0.0, 0.5})};
    const HalfStepResponse next = respond(load, {give, give});
    const auto held = [&](FacetVector mean) { return 2 * (1 / give - 1) / load.compliance * squared_opening(mean, 1); };
    const double slip = next.mean.shear - last.shear;
    ASSERT_NEAR(next.traction.normal * (next.mean.normal - last.normal) + next.traction.shear * slip,
                held(next.mean) - held(last) + next.rebound - rebound + next.friction_traction * slip, 1e-12);
    ASSERT_GE(next.friction_traction * slip, -1e-12);
    ASSERT_GE(next.mean.normal, load.floor);
  }
}

TEST(ConservingStep, ACoarseBarInFiniteKinematicsLosesUnderHalfAPercent) {
  for (const char* contact : {"model.contact=crack_faces", "model.contact=all"}) {
    const Settings coarse{"mesh.cells=[96,24]", "time.step=auto", "output.frames=0", "model.kinematics=finite"};
    const BlockRun run =
        run_on_one_core(build_model(load_case_source("notched_bar", coarse + Settings{kConserving, contact})));
    EXPECT_GT(run.summary.energy.fracture, 0.3 * run.summary.energy.initial) << contact;
    EXPECT_LT(lost_share(run.summary.energy), 5e-3) << contact;
  }
}

/// A plate of 8 x 8 cells, each four times as large as in the built-in case, which shatters at the automatic step.
BlockRun coarse_plate(const Settings& settings) {
  const Settings coarse{"mesh.cells=[8,8]", "mesh.size=[2.5e-3,2.5e-3]",
                        "time.step=auto",   "time.end=8e-7",
                        "output.frames=0",  "initial.velocity=['5e4 * (x - 1.25e-3)', '5e4 * (y - 1.25e-3)']"};
  return run_on_one_core(build_model(load_case_source("expanding_plate", coarse + settings)));
}

class ConservingPlate : public testing::TestWithParam<Settings> {};

TEST_P(ConservingPlate, LosesUnderAFifthOfAPercentAndCreatesUnderAHundredth) {
  const BlockRun run = coarse_plate(GetParam() + Settings{kConserving});
  EXPECT_GT(run.summary.cracks.fragments, 4);
  check_rows(run.history, [](const Energy& energy, double /*put_in*/) {
    ASSERT_LT(lost_share(energy), 2e-3);
    ASSERT_GT(lost_share(energy), -1e-4);
  });
  EXPECT_GT(lost_share(coarse_plate(GetParam()).summary.energy), 1e-2) << "the damped step would pass too";
}

INSTANTIATE_TEST_SUITE_P(
    Laws, ConservingPlate,
    testing::Values(Settings{}, Settings{"mesh.order=1"}, Settings{"cohesive.shear_strength=900e6"},
                    Settings{"cohesive.law=exponential"}, Settings{"cohesive.opening_rate=10"},
                    Settings{"cohesive.law=bilinear", "cohesive.shear_fracture_energy=300"},
                    Settings{"cohesive.law=ppr"}, Settings{"cohesive.law=ppr", "cohesive.alpha=3", "mesh.jitter=0.2"},
                    Settings{"cohesive.friction=0.5"}, Settings{"model.kinematics=finite"},
                    Settings{"model.kinematics=finite", "cohesive.law=ppr", "cohesive.friction=0.3"}));

TEST(ConservingStep, TakesJustTheFractureEnergyEvenWithinOneStep) {
  for (const char* law : {"linear", "ppr", "bilinear", "exponential"}) {
    for (const double energy : {2e-2, 2e-5}) {
      SCOPED_TRACE(fmt::format("{} with {}", law, energy));
      const BlockRun run = run_block(
          joint({fmt::format("law = '{}'", law), "strength = 2", fmt::format("fracture_energy = {}", energy)}) +
              entry("initial", {"velocity = ['0.3 * (x - 1)', 0]"}),
          {kConserving, "time.end=2"});
      ASSERT_EQ(run.summary.cracks.fragments, 2);
      const Energy& found = run.summary.energy;
      const double taken = found.initial - found.strain - found.kinetic - found.contact - found.cohesive;
      EXPECT_NEAR(taken, energy * kSection, 1e-3 * energy * kSection);
    }
  }
}

/// What a block loses of a wave in 1,000 steps, with a cohesive element on every facet. `damage` is their peak opening
/// over the final one, and `stress` roughly the wave's over their strength.
double wave_loss(const char* step, double damage, double stress) {
  const double speed = 2 * stress / kImpedance;
  const Model model = block_model(
      entry("cohesive", {"strength = 2", "fracture_energy = 2e-3"}) +
          entry("initial", {fmt::format("velocity = ['{0} * cos(1.57 * x)', '{0} * sin(2 * x) * (y - 0.5)']", speed)}),
      {"mesh.cells=[6,3]", "mesh.jitter=0.2", "time.step=auto", fmt::format("model.cohesive_step={}", step)});
  const Problem& problem = model.problem;
  dynamics::State state = dynamics::initial_state(problem);
  const History history{damage * 2e-3};
  for (FacetId facet = 0; facet < problem.facets.count(); ++facet) {
    if (problem.facet_to_law[facet] >= 0)
      state.cohesive.push_back({facet, 0, {0, kIntact}, {history, history, history}});
  }
  state.nodes = label_nodes(problem.facets, problem.order, dynamics::cut_facets(problem, state.cohesive));
  state.displacement.assign(state.nodes.count, {0, 0});
  state.velocity = dynamics::evaluate_fields(problem, state.nodes, problem.initial_velocity);
  const auto engine = dynamics::make_engine(problem, state, cpu_target());
  engine->advance_measured();
  engine->advance(1000);
  engine->advance_measured();
  const auto rows = engine->take_events().measurements;
  const auto held = [](const dynamics::Measurement& row) {
    return row.sums[dynamics::kStrainSum] + row.sums[dynamics::kKineticSum] + row.sums[dynamics::kRecoverableSum];
  };
  return 1 - held(rows.back()) / held(rows.front());
}

TEST(Waves, CrossUndamagedCohesiveElements) {
  for (const char* step : {"damped", "conserving"}) {
    for (const double stress : {0.3, 1e-3, 1e-7}) EXPECT_NEAR(wave_loss(step, 0, stress), 0, 1e-4) << step << stress;
  }
}

TEST(Waves, CrossDamagedFacetsInTheConservingStep) {
  for (const double damage : {1e-4, 1e-3, 0.01, 0.1})
    EXPECT_NEAR(wave_loss("conserving", damage, 0.2), 0, 1e-3) << damage;
  EXPECT_GT(wave_loss("damped", 0.1, 0.2), 0.5);
}

}  // namespace
}  // namespace cleave
