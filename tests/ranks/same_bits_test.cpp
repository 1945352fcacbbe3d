#include <cstdlib>

#include "outputs/crack_catalog.hpp"
#include "outputs/csv.hpp"
#include "outputs/preview.hpp"
#include "src/ranks/deal_out.hpp"
#include "src/ranks/shared_engine.hpp"
#include "src/ranks/world.hpp"
#include "src/results/fragments.hpp"
#include "src/results/frame_builder.hpp"
#include "src/run/checkpoint.hpp"
#include "src/run/stages/stepping_ranks.hpp"
#include "tests/kernels/solids/contact_support.hpp"
#include "tests/support/drawn_solids.hpp"
#include "tests/support/random_materials.hpp"
#include "tests/support/same_bits.hpp"
#include "tests/support/scenarios.hpp"
#include "tests/validation/random_case.hpp"
#include "topology/core/hasher.hpp"
#include "topology/core/parallel.hpp"

// Run under mpirun. Each test gives a case to all the ranks, and to rank 0 alone, which compares the two.
namespace cleave::ranks {
namespace {

Peers peers;

bool has_failed() { return peers.any(testing::Test::HasFailure()); }

/// CLEAVE_RANDOM_CASES asks for more. Each count of ranks takes other seeds.
std::vector<std::uint32_t> seeds(int usual) {
  const char* const wish = std::getenv("CLEAVE_RANDOM_CASES");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  std::vector<std::uint32_t> all(wish == nullptr ? usual : std::stoi(wish));
  std::iota(all.begin(), all.end(), peers.count() * all.size());
  return all;
}

Target host_target(std::size_t turn) {
  const auto seed = static_cast<std::uint32_t>(turn);
  return std::array{cpu_target(), checking_target(Schedule::kTiled, seed / 4), cpu_target(Schedule::kColored)}.at(
      turn % 4 % 3);
}

/// It has the whole state, with every ledger of the sites, of contact and of the dashpots.
std::string checkpoint_of(Simulation& simulation) {
  SavedSimulation saved = simulation.save().get();
  for (StageSummary& stage : saved.record.stages) stage.seconds = 0;
  std::string bytes;
  encode_checkpoint(simulation.model(), {{}, std::move(saved)}, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

/// What the files would say of a frame, but for the closing pictures.
std::string findings_in(const Simulation& simulation, const Frame& frame) {
  const Problem& shown = simulation.shown_problem();
  OverlapWatch overlap;
  PeakWatch peaks;
  overlap.add(simulation.model(), shown, frame);
  std::string text = fmt::format("overlap {}\n", overlap.finish(simulation.model(), shown, frame));
  for (const auto& [depth, time, place] : {overlap.anywhere, overlap.in_slit})
    text += fmt::format("{} at {} {} {}\n", depth, place.x, place.y, place.z);
  peaks.add(shown, frame);
  for (const auto& [value, time, place] : {peaks.traction, peaks.strain, peaks.turn})
    text += fmt::format("{} at {} {} {}\n", value, place.x, place.y, place.z);
  text += peaks.nearness_to_fracture(shown, frame, true).value_or("");
  text += fmt::format("\ncrushed {}\n", count_crushed(shown, frame));
  Hasher fields;
  frame.own_cracks().for_each_in_order([&](std::int32_t k) { return frame.cracks[k].traction; },
                                       [&](std::int32_t /*facet*/, double traction) { fields.add(traction); });
  for (const auto* field : {&frame.principal_stress, &frame.temperature, &frame.plastic_strain}) {
    frame.own_nodes().for_each_in_order([&](std::int32_t k) { return field->empty() ? 0 : (*field)[k]; },
                                        [&](std::int32_t /*node*/, double value) { fields.add(value); });
  }
  text += fields.text();
  const std::vector<Fragment> fragments = measure_fragments(shown, frame);
  for (const auto& [name, table] : fracture_tables(frame.part ? gather_broken_facets(frame) : frame, fragments))
    text += table;
  return text;
}

struct Compared {
  bool is_shared = false;
  CrackCensus cracks;
  int deals = 0, substeps = 1;
};

/// What a simulation gives on its way.
struct Course {
  std::vector<std::string> checkpoints, findings;
  std::string preview;
  RunResult result;
};

/// In three stretches, with a frame after the first and a new deal after the second.
Course course_of(Simulation& simulation, const std::function<void()>& deal_again) {
  Course course;
  const Step steps = simulation.model().steps;
  for (int stretch = 0; stretch < 3 && !simulation.is_at_end(); ++stretch) {
    if (stretch == 1) {
      std::future<Frame> frame = simulation.advance_observed();
      if (!simulation.instability()) {
        const Frame built = frame.get();
        course.findings.push_back(findings_in(simulation, built));
      }
    }
    if (stretch == 2) deal_again();
    simulation.advance(stretch == 2 ? steps : steps / 3);
    if (!simulation.instability()) course.checkpoints.push_back(checkpoint_of(simulation));
  }
  if (simulation.instability()) return course;
  const HashedFrame last = simulation.finish().get();
  course.findings.push_back(findings_in(simulation, last.frame));
  course.preview = draw_preview(last.frame).json;
  course.result = {.summary = {.state_hash = last.state_hash, .unconverged = last.unconverged},
                   .history = simulation.history()};
  return course;
}

Compared expect_bits_of_one_rank(const Model& model, Target target) {
  SCOPED_TRACE(label(target));
  target.ranks = peers.count();
  if (stepping_ranks(model, target) == 1) return {};
  Model hollow = peers.is_first() ? model : Model{};
  Outset outset = peers.is_first() ? set_out(hollow, std::nullopt, target) : Outset{.target = target};
  deal_out(peers, hollow, outset);
  EXPECT_EQ(hollow.problem.element_count(), 0);
  EXPECT_LT(peers.total(outset.start.state.part->element_count()), peers.count() * model.problem.element_count());
  SharedEngine* engine = nullptr;
  outset.start_stepping = [&](const Problem& problem, const dynamics::State& start, const Target& own) {
    auto made = std::make_unique<SharedEngine>(problem, start, own);
    engine = made.get();
    return made;
  };
  Simulation shared(hollow, std::move(outset));
  const Course course = course_of(shared, [&] { engine->deal_again(true); });
  if (peers.is_first()) {
    Simulation alone(model, cpu_target());
    const Course expected = course_of(alone, [] {});
    EXPECT_EQ(shared.instability(), alone.instability());
    EXPECT_TRUE(course.checkpoints == expected.checkpoints);
    EXPECT_EQ(course.findings, expected.findings);
    EXPECT_TRUE(course.preview == expected.preview);
    if (!alone.instability()) expect_same_bits(course.result, expected.result);
  }
  return peers.of_first(shared.instability() ? Compared{}
                                             : Compared{true, shared.reading().row.cracks,
                                                        shared.usage().back().sharing.deals, shared.substeps()});
}

using TargetOf = std::function<Target(std::size_t)>;

void expect_scenarios(const TargetOf& target_of) {
  std::size_t turn = peers.count();
  for (const Scenario& scenario : scenarios()) {
    SCOPED_TRACE(scenario.name);
    const Compared compared = expect_bits_of_one_rank(scenario_model(scenario), target_of(turn++));
    EXPECT_TRUE(compared.is_shared || peers.count() > 3);
    if (has_failed()) return;
  }
}

/// Most must be large enough to share, and crack.
void expect_drawn(int count, const std::function<Model(std::uint32_t)>& model_of, const TargetOf& target_of) {
  std::size_t cracked = 0;
  for (const std::uint32_t seed : seeds(count)) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    cracked += expect_bits_of_one_rank(model_of(seed), target_of(seed + seed / 4)).cracks.inserted > 0 ? 1 : 0;
    if (has_failed()) return;
  }
  EXPECT_GT(cracked, seeds(count).size() / 4);
}

/// Their meshes are too small for many ranks.
Model random_plane(std::uint32_t seed) {
  return parse_model(RandomCase(seed).text(), "random", {fmt::format("mesh.refine={}", peers.count() > 3 ? 1 : 0)});
}

Model random_materials(std::uint32_t seed) {
  return parse_model(random_material_case(seed), "random", {"mesh.cells=[12, 6]", "time.end=3"});
}

Model random_solid(std::uint32_t seed) {
  using namespace solids;  // NOLINT(google-build-using-namespace): for the sum of its keys
  return solid_on(holed_box_and_spindle(4, 0.1 * (seed % 3), 4 + static_cast<int>(seed % 9), seed),
                  drawn_features(seed) + Keys{"time.end=0.15"});
}

/// The parts start far apart, so each must be given new ghosts on its way to the others.
void expect_meeting_bodies(const Target& target) {
  const Model heap = model_of(random_heap(7, 3), R"(
    material = [{ young = 1, poisson = 0.25, density = 1 }]
    initial = [{ velocity = ["-0.02 * x + 0.01 * y", "-0.02 * y"] }]
    contact = [{ friction = 0.3 }]
    time = { end = 25 })");
  EXPECT_GT(expect_bits_of_one_rank(heap, target).deals, 2);
  const Model pile = solids::scattered_tetrahedra(3, 1).model(1, R"(
    initial = [{ velocity = ["-0.03 * x", "-0.03 * y", "-0.03 * z"] }]
    contact = [{ friction = 0.3 }]
    time = { end = 20 })");
  EXPECT_GT(expect_bits_of_one_rank(pile, target).deals, 2);
}

void expect_crushed_solids(const Target& target) {
  EXPECT_GT(expect_bits_of_one_rank(solids::crushed_block(1, 4, {"time.end=40"}), target).cracks.broken, 0);
  EXPECT_GT(
      expect_bits_of_one_rank(solids::crushed_block(2, 2, {solids::kOnASupport, "obstacle=[]", "time.end=25"}), target)
          .cracks.inserted,
      0);
}

TEST(SharedRun, OfEveryScenario) { expect_scenarios(host_target); }
TEST(SharedRun, OfRandomPlaneCases) { expect_drawn(24, random_plane, host_target); }
TEST(SharedRun, OfRandomMaterials) { expect_drawn(12, random_materials, host_target); }
TEST(SharedRun, OfRandomSolids) { expect_drawn(8, random_solid, host_target); }
TEST(SharedRun, OfBodiesThatMeetFromAfar) { expect_meeting_bodies(cpu_target()); }
TEST(SharedRun, OfCrushedSolids) { expect_crushed_solids(cpu_target()); }

/// Where a part ends is no surface, however near it lies to a true one.
TEST(SharedRun, OfThinElements) {
  constexpr const char* kStrip = R"toml(
    mesh = { generate = "rectangle", size = [8, 0.4], cells = [8, 8] }
    material = [{ young = 1, poisson = 0.25, density = 1 }]
    initial = [{ velocity = ["1e-4 * x", "1e-4 * y"] }]
    time = { end = 0.3 })toml";
  for (const char* order : {"mesh.order=1", "mesh.order=2"})
    EXPECT_TRUE(expect_bits_of_one_rank(parse_model(kStrip, "strip", {order}), cpu_target()).is_shared);
}

TEST(SharedRun, InSubsteps) {
  const Model slug = parse_model(kFlattenedSlug, "slug", {"mesh.cells=[4, 8]", "time.end=6"});
  EXPECT_GT(expect_bits_of_one_rank(slug, cpu_target()).substeps, 1);
}

TEST(CudaSharedRun, OfEveryKindOfCase) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const TargetOf gpu = [](std::size_t turn) {
    return cuda_target(turn % 4 == 3 ? Schedule::kColored : Schedule::kTiled);
  };
  expect_scenarios(gpu);
  expect_drawn(8, random_materials, gpu);
  expect_drawn(8, random_solid, gpu);
  expect_meeting_bodies(gpu(0));
  expect_crushed_solids(gpu(0));
}

}  // namespace
}  // namespace cleave::ranks

int main(int argc, char** argv) {
  using namespace cleave;  // NOLINT(google-build-using-namespace)
  testing::InitGoogleTest(&argc, argv);
  const auto world = ranks::join_world();
  ranks::peers = Peers(world.get());
  if (world->own() > 0) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
  }
  GTEST_FLAG_SET(catch_exceptions, false);  // or the other ranks would wait for this one
  const ThreadLimit threads(1);
  return RUN_ALL_TESTS();
}
