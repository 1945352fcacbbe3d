#include "kernels/dynamics/backends/make_engine.hpp"
#include "src/results/ledger.hpp"
#include "tests/support/solid_block.hpp"

namespace cleave::solids {
namespace {

/// A bar of two cells, with a plane between them that may crack at a stress of 0.1, and takes 0.002 to break.
Keys across_one_plane(const char* law) {
  return {
      "mesh.size=[2, 1, 1]",
      "mesh.cells=[2, 1, 1]",
      "mesh.jitter=0",
      "material.poisson=0",
      "time.end=120",
      "output.history=4000",
      fmt::format("cohesive=[{{ where = 'abs(x - 1) < 1e-9', law = '{}', strength = 0.1, fracture_energy = 0.002 }}]",
                  law)};
}

TEST(SolidCracks, APlaneThatIsPulledPeaksAtItsStrengthAndTakesItsEnergy) {
  for (const int order : {1, 2}) {
    for (const char* law : {"linear", "ppr", "bilinear", "exponential"}) {
      SCOPED_TRACE(fmt::format("{} of order {}", law, order));
      const RunResult run = run_solid(of_order(order) + across_one_plane(law) +
                                      Keys{"boundary=[{ on = 'left', fixed = true }, { on = 'right', displacement_x = "
                                           "0.15, amplitude = '(t / 120)^3' }]"});
      const std::vector<double> load = column_in(run, "right.fx");
      const auto first =
          std::ranges::find_if(run.history, [](const HistoryRow& row) { return row.energy.fracture > 0; });
      EXPECT_NEAR(load.at(first - run.history.begin()), 0.1, 0.001);
      EXPECT_NEAR(std::ranges::max(load), 0.1, 0.001);
      EXPECT_NEAR(run.summary.energy.fracture, 0.002, 0.005 * 0.002);
      EXPECT_NEAR(run.summary.energy.external - run.summary.energy.kinetic - run.summary.energy.strain, 0.002,
                  0.005 * 0.002);
      EXPECT_NEAR(run.summary.cracks.area, 1, 1e-12);
      EXPECT_EQ(run.summary.cracks.fragments, 2);
      EXPECT_LT(run.last_frame.cracks.at(0).mode, 0.01);
    }
  }
}

/// Its sides keep it in simple shear, along (0, 0.6, 0.8).
Keys sheared_along_plane() {
  return {
      "boundary=[{ displacement_x = 0 }, { on = 'left', fixed = true }, "
      "{ on = 'right', displacement_y = 0.09, displacement_z = 0.12, amplitude = '(t / 120)^3' }]"};
}

TEST(SolidCracks, APlaneThatIsShearedPeaksAtItsStrengthAndTakesItsEnergy) {
  for (const int order : {1, 2}) {
    for (const char* law : {"linear", "ppr"}) {
      SCOPED_TRACE(fmt::format("{} of order {}", law, order));
      const RunResult run = run_solid(of_order(order) + across_one_plane(law) + sheared_along_plane() +
                                      Keys{"cohesive.shear_strength=0.15"});
      const std::vector<double> load = column_in(run, "right.fz");
      const auto first =
          std::ranges::find_if(run.history, [](const HistoryRow& row) { return row.energy.fracture > 0; });
      EXPECT_NEAR(load.at(first - run.history.begin()), 0.8 * 0.15, 0.01 * 0.12);
      EXPECT_NEAR(std::ranges::max(load), 0.8 * 0.15, 0.01 * 0.12);
      EXPECT_NEAR(run.summary.energy.fracture, 0.002, 0.005 * 0.002);
      EXPECT_GT(run.last_frame.cracks.at(0).mode, 0.99);
    }
  }
}

// Without the damping, the faces squeal.
TEST(SolidCracks, BrokenFacesRubAsCoulombSays) {
  const RunResult pressed = run_solid(
      of_order(1) + across_one_plane("linear") +
      Keys{"mesh.size=[0.2, 1, 1]", "cohesive.where=abs(x - 0.1) < 1e-9", "cohesive.friction=0.4",
           "initial.displacement=['-0.02 * x', 0, 0]", "time.end=30", "model.damping=20",
           "boundary=[{ on = 'left', fixed = true }, { on = 'right', velocity_x = 0, amplitude = '(t / 30)^3' }]",
           "boundary.1.displacement_y=0.09", "boundary.1.displacement_z=0.12"});
  EXPECT_EQ(pressed.summary.cracks.broken, 2);
  EXPECT_NEAR(last_in(pressed, "left.fy"), -0.6 * 0.4 * 2, 1e-5);
  EXPECT_NEAR(last_in(pressed, "left.fz"), -0.8 * 0.4 * 2, 1e-5);
}

/// In % of their energy, over 2,500 steps.
double loss_of_waves(const Keys& keys, double amplitude) {
  const Model model = solid_block(
      keys +
      Keys{"cohesive=[{ strength = 1, fracture_energy = 1 }]",
           fmt::format("initial.velocity=['{0} * cos(pi * x)', '{0} * cos(pi * z) / 2', '{0} * cos(pi * y) / 3']",
                       0.1 * amplitude)});
  const auto engine = dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), cpu_target());
  engine->plan_cuts(std::vector<std::uint8_t>(model.problem.facets.count()));
  engine->cut(0);
  engine->advance_measured();
  engine->advance(2499);
  engine->advance_measured();
  Ledger ledger;
  Energy energy;
  for (const dynamics::Measurement& row : engine->take_events().measurements) energy = ledger.enter(row, 0);
  EXPECT_LT(std::abs(energy.error), 1e-10);
  return 100 * (1 - (energy.strain + energy.kinetic) / energy.initial);
}

TEST(SolidCracks, WavesCrossABodyThatIsAllCutButUndamaged) {
  for (const Keys& mesh :
       {Keys{"mesh.order=1", "mesh.cells=[4, 4, 4]"}, Keys{"mesh.order=2", "mesh.cells=[3, 3, 3]"}}) {
    for (const double amplitude : {0.3, 0.03, 1e-3, 1e-7}) {
      const double loss = loss_of_waves(mesh, amplitude);
      EXPECT_LT(loss, 0.5) << mesh[0] << " at " << amplitude;
      EXPECT_GT(loss, -0.1);
    }
  }
}

TEST(SolidCracks, SolvesThatReachTheirCapAreCounted) {
  const auto share_with = [](const char* cohesive) {
    const Keys keys{"mesh.order=1", "time.end=0.5", "initial.velocity=['x - 0.5', 'y - 0.5', 'z - 0.5']", cohesive};
    return run_solid(keys).summary.unconverged.value_or(Unconverged{-1, -1}).sites;
  };
  const double of_stiff_cracks = share_with("cohesive=[{ strength = 1, fracture_energy = 100, scatter = 0.2 }]");
  EXPECT_GT(of_stiff_cracks, 0);
  EXPECT_LT(of_stiff_cracks, 1);
  EXPECT_EQ(share_with("cohesive=[{ strength = 1e6, fracture_energy = 100 }]"), 0);
}

TEST(SolidCracks, ASpinningBodyWhoseTractionsMakeCouplesKeepsItsAngularMomentum) {
  const Keys keys{"mesh.order=1", "model.kinematics=finite", "time.end=12",
                  "cohesive=[{ strength = 0.01, shear_strength = 0.05, fracture_energy = 0.01 }]",
                  "initial.velocity=['-0.4 * (y - 0.5)', '0.4 * (x - 0.5)', 0]"};
  const RunResult run = run_solid(keys);
  EXPECT_GT(run.summary.energy.fracture, 1e-3 * run.summary.energy.initial);
  const Problem problem = solid_block(keys).problem;
  const SolidFields& last = *run.last_frame.solid;
  double before = 0, after = 0;
  for (ElementId element = 0; element < problem.element_count(); ++element) {
    for (int k = 0; k < kCorners; ++k) {
      const NodeId node = run.last_frame.element_to_nodes[place_of(problem, {element, k})];
      const Vec3 arm = last.points[node] - Vec3{0.5, 0.5, 0};
      before += size_of(problem, element) * 0.4 * (arm.x * arm.x + arm.y * arm.y);
      after += size_of(problem, element) * cross(arm + last.displacement[node], last.velocity[node]).z;
    }
  }
  EXPECT_NEAR(after, before, 2e-3 * before);
}

TEST(SolidCracks, TheHistoryCountsTheFragmentsThatEachFrameHas) {
  const Keys keys{"mesh.order=1",
                  "mesh.cells=[3, 3, 3]",
                  "cohesive=[{ strength = 0.1, fracture_energy = 1e-3, scatter = 0.3 }]",
                  "time.step=0.005",
                  "output.history_interval=0.05",
                  "initial.velocity=['0.8 * x', '0.6 * y', '0.4 * z']"};
  const RunResult whole = run_solid(keys);
  EXPECT_GT(whole.summary.cracks.fragments, 20);
  for (const int row : {4, 6, 8, 12, 20}) {
    const RunResult part = run_solid(keys + Keys{fmt::format("time.end={}", 0.05 * row)});
    EXPECT_EQ(whole.history.at(row).cracks.fragments, std::ssize(part.fragments)) << "in row " << row;
  }
}

}  // namespace

}  // namespace cleave::solids
