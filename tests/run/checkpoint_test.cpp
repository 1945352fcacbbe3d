#include "src/run/checkpoint.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

#include "kernels/dynamics/backends/make_engine.hpp"
#include "meshes/generators.hpp"
#include "src/run/run.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/targets.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

/// A run of two cells, stopped while its one cohesive element softens. Every list of the format has entries.
const std::filesystem::path kFormatOne = CLEAVE_SOURCE_DIR "/tests/run/format_1";

std::string encoded(const Model& model, const Checkpoint& checkpoint) {
  std::string bytes;
  encode_checkpoint(model, checkpoint, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

Model two_cells(const std::vector<std::string>& overrides = {}) {
  return load_model(kFormatOne / "case.toml", overrides);
}

Checkpoint checkpoint_at_the_end(const Model& model) {
  const auto engine = dynamics::make_engine(model.problem, dynamics::initial_state(model.problem), cpu_target());
  engine->advance(model.steps);
  return {{0.5, 3, 4},
          {{0.25, {5, 6, 7}, {{"static", "cg", "asked for", 8, 0.125}}, {"take care"}}, engine->state().get()}};
}

/// Every field, by a list of its own, so that one which the format forgets shows.
std::vector<double> numbers_of(const Checkpoint& checkpoint) {
  const auto& [frame_interval, frames, rows, overlap, peaks] = checkpoint.folder;
  const auto& [history_interval, ledger, stages, warnings] = checkpoint.simulation.record;
  std::vector<double> numbers;
  const auto add = [&](auto... values) { (numbers.push_back(static_cast<double>(values)), ...); };
  add(frame_interval, history_interval, frames, rows, ledger.initial, ledger.initial_gravity, ledger.largest_external);
  const auto add_text = [&](const std::string& text) { numbers.insert(numbers.end(), text.begin(), text.end()); };
  for (const StageSummary& stage : stages) {
    add_text(stage.name + '/' + stage.solver + '/' + stage.choice);
    add(stage.iterations, stage.residual);
  }
  for (const std::string& warning : warnings) add_text(warning);
  const auto& [step, nodes, displacement, velocity, cohesive, work, obstacles, thermal_work, contact_state, bulk,
               unbalanced, added_work, wet_facets, dashpots, half_steps, substepping, site_convergence, solid, part] =
      checkpoint.simulation.state;
  EXPECT_TRUE(solid.displacement.empty());  // SolidParity resumes those
  EXPECT_EQ(part, nullptr);
  numbers.insert(numbers.end(), bulk.begin(), bulk.end());
  for (const auto& [x, y] : unbalanced) add(x, y);
  for (const auto& [local_damping, pressure] : added_work) add(local_damping, pressure);
  for (const auto& [facet, source] : wet_facets) add(facet, source);
  for (const auto& [held, absorbed, external] : dashpots) add(held.x, held.y, absorbed, external);
  for (const auto& [facet, points] : half_steps) {
    for (const auto& [mean, jump, rebound] : points)
      add(facet, mean.normal, mean.shear, jump.normal, jump.shear, rebound);
  }
  for (const auto& [solves, unconverged] : {site_convergence, contact_state.convergence}) add(solves, unconverged);
  const auto& [substeps, offsets, is_new] = substepping;
  add(substeps, is_new);
  numbers.insert(numbers.end(), offsets.begin(), offsets.end());
  for (const contact::LastForce& last : contact_state.forces)
    add(last.force.x, last.force.y, last.credit, last.side, last.place, last.target_side, last.target_place,
        static_cast<int>(last.kind));
  const auto& [pressed, rubbed, opened, driven, damped] = contact_state.work;
  add(pressed, rubbed, opened, driven, damped);
  for (const auto& [depth, time, place] : {overlap.anywhere, overlap.in_slit})
    add(depth, time, place.x, place.y, place.z);
  for (const auto& [value, time, place] : {peaks.traction, peaks.strain, peaks.turn})
    add(value, time, place.x, place.y, place.z);
  for (const double heated : thermal_work) add(heated);
  add(step, nodes.count);
  for (const NodeId node : nodes.of) {
    add(node, displacement[node].x, displacement[node].y, velocity[node].x, velocity[node].y);
  }
  for (const auto& [facet, inserted_at, status, histories, couple, slip_energy] : cohesive) {
    add(slip_energy, facet, inserted_at, status.marks, status.broken_at, couple[0], couple[1], couple[2]);
    for (const History& history : histories) numbers.insert(numbers.end(), history.begin(), history.end());
  }
  for (const auto& [site, opening, contact, friction, external, damping] : work) {
    add(site, opening, contact, friction, external, damping);
  }
  for (const auto& [shift, last, speed, force] : obstacles)
    add(shift.x, shift.y, last.x, last.y, speed.x, speed.y, force.x, force.y);
  return numbers;
}

/// Appends the digest that docs/checkpoints.md defines.
std::string sealed(std::string bytes) {
  std::vector<std::uint64_t> words((bytes.size() + 7) / 8);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  std::uint64_t digest = scramble(bytes.size());
  for (const std::uint64_t word : words) digest = scramble(digest ^ word);
  return bytes.append(reinterpret_cast<const char*>(&digest), sizeof digest);
}

class SavedCheckpoint : public testing::Test {
 protected:
  /// The error's text, or nothing if the bytes load.
  static std::string refusal(const std::string& saved, const Model& resumed) {
    try {
      decode_checkpoint(saved, resumed, "run/checkpoint");
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  const std::string damaged =
      "run/checkpoint: the checkpoint is damaged. Restore it from a copy, or start again with --overwrite.";
  Model model = two_cells();
  Checkpoint checkpoint = checkpoint_at_the_end(model);
  std::string bytes = encoded(model, checkpoint);
};

TEST_F(SavedCheckpoint, ComesBackAsItWasWritten) {
  ASSERT_EQ(checkpoint.simulation.state.cohesive.size(), 1U);
  ASSERT_FALSE(checkpoint.simulation.state.work.empty());
  checkpoint.simulation.state.cohesive[0].status = {.marks = 0x15, .broken_at = 33};
  checkpoint.simulation.state.contact = {
      {{{11, 12}, 22, 4, 5, 1, 2, contact::PairKind::kStop}}, {13, 14, 15, 16, 17}, {45, 46}};
  checkpoint.simulation.state.site_convergence = {47, 48};
  checkpoint.folder.overlap = {{18, 19, {20, 21}}, {23, 24, {25, 26}}};
  checkpoint.folder.peaks = {{27, 28, {29, 30}}, {31, 32, {33, 34}}, {35, 36, {37, 38}}};
  checkpoint.simulation.state.cohesive[0].couple = {39, 40, 41};
  checkpoint.simulation.state.cohesive[0].slip_energy = 42;
  checkpoint.simulation.state.substepping = {3, {43, 44}, true};
  checkpoint.simulation.state.work[0].contact = 8;
  checkpoint.simulation.state.work[0].friction = 9;
  checkpoint.simulation.state.thermal_work.assign(model.problem.mesh.element_count(), 10);
  EXPECT_EQ(numbers_of(decode_checkpoint(encoded(model, checkpoint), model, "")), numbers_of(checkpoint));
}

TEST_F(SavedCheckpoint, KeepsWhatTheConservingStepRemembers) {
  model = two_cells({"model.cohesive_step=conserving"});
  checkpoint = checkpoint_at_the_end(model);
  checkpoint.simulation.state.half_steps.at(0).points[1] = {{1, 2}, {3, 4}, 5};
  EXPECT_EQ(numbers_of(decode_checkpoint(encoded(model, checkpoint), model, "")), numbers_of(checkpoint));
  checkpoint.simulation.state.half_steps.clear();
  EXPECT_EQ(refusal(encoded(model, checkpoint), model), damaged);
}

TEST_F(SavedCheckpoint, ComesBackWhereverItsPiecesEnd) {
  const std::size_t piece = std::size_t{1} << 18;
  checkpoint.simulation.record.warnings = {"", "last"};
  const std::size_t without_text = encoded(model, checkpoint).size();
  // The text moves every later number, and the end, across the end of the second piece.
  for (std::size_t size = 2 * piece - 12; size < 2 * piece + 40; ++size) {
    checkpoint.simulation.record.warnings[0].assign(size - without_text, 'w');
    const std::string whole = encoded(model, checkpoint);
    ASSERT_EQ(whole.size(), size);
    ASSERT_EQ(decode_checkpoint(whole, model, "").simulation.record.warnings, checkpoint.simulation.record.warnings);
  }
}

TEST_F(SavedCheckpoint, IsRefusedIfAnyByteChanges) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
    ASSERT_EQ(refusal(changed, model), damaged) << "byte " << at;
  }
}

TEST_F(SavedCheckpoint, IsRefusedIfItIsCutShortAnywhereOrLonger) {
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_EQ(refusal(bytes.substr(0, size), model), damaged) << size << " bytes";
  }
  EXPECT_EQ(refusal(bytes + '\0', model), damaged);
}

TEST_F(SavedCheckpoint, IsRefusedIfItsStateDoesNotFitTheCase) {
  const auto refusal_after = [&](void (*spoil)(dynamics::State&)) {
    Checkpoint spoilt = checkpoint;
    spoil(spoilt.simulation.state);
    return refusal(encoded(model, spoilt), model);
  };
  EXPECT_EQ(refusal_after([](dynamics::State& state) { ++state.step; }), damaged);
  EXPECT_EQ(refusal_after([](dynamics::State& state) { state.velocity.pop_back(); }), damaged);
  EXPECT_EQ(refusal_after([](dynamics::State& state) { state.cohesive[0].facet = 1000; }), damaged);
  EXPECT_EQ(refusal_after([](dynamics::State& state) { state.cohesive[0].facet = 0; }), damaged);  // on the boundary
  EXPECT_EQ(refusal_after([](dynamics::State& state) { state.cohesive.push_back(state.cohesive[0]); }), damaged);
  EXPECT_EQ(refusal_after([](dynamics::State& state) { state.work[0].site = 1000; }), damaged);
  EXPECT_EQ(refusal_after([](dynamics::State& state) { state.obstacles.clear(); }), damaged);
  EXPECT_EQ(refusal_after([](dynamics::State& state) { state.thermal_work.resize(1); }), damaged);
}

TEST_F(SavedCheckpoint, OfANewerFormatSaysSo) {
  std::string body = bytes.substr(0, bytes.size() - 8);
  ASSERT_TRUE(sealed(body) == bytes);
  body[std::strlen("cleave checkpoint\n")] = 99;
  EXPECT_EQ(refusal(sealed(body), model),
            "run/checkpoint: the checkpoint has format 99, which is newer than this program. Resume it with the "
            "version of cleave that wrote it, or a later one.");
}

TEST_F(SavedCheckpoint, NamesTheKeyThatChanged) {
  EXPECT_EQ(refusal(bytes, two_cells({"material.density=2751"})),
            "run/checkpoint: material.0.density: it was 2750.0 when the run began, and is 2751.0 now. Only time.end "
            "may change, to a later time. Undo the change, or start again with --overwrite.");
  EXPECT_THAT(refusal(bytes, two_cells({"material.density=2751", "seed=2"})),
              testing::HasSubstr("; seed has changed too"));
  for (const std::string& change :
       std::vector<std::string>{"time.end=3e-8", "time.step=5e-10", "time.check_every=2", "mesh.order=1", "seed=2",
                                "cohesive.0.beta=3", "boundary.1.velocity_x=-4", "boundary.0.velocity_y=0",
                                "obstacle.0.mass=1", "output.frames=1", "model.cohesive_step=conserving"}) {
    const std::string key = change.substr(0, change.find('='));
    EXPECT_THAT(refusal(bytes, two_cells({change})), testing::StartsWith("run/checkpoint: " + key + ": it was "));
  }
}

TEST_F(SavedCheckpoint, NamesTheCohesiveStepThatItsCaseLeftOut) {
  EXPECT_THAT(refusal(bytes, two_cells({"model.cohesive_step=conserving"})), testing::HasSubstr(R"(it was "damped")"));
}

TEST_F(SavedCheckpoint, FitsALaterEndAndTheSameCaseSpeltAnotherWay) {
  EXPECT_EQ(refusal(bytes, two_cells({"time.end=1e-6"})), "");
  EXPECT_EQ(refusal(bytes, two_cells({"material.density=2.75e3", "model.plane=Strain", "mesh.order=2"})), "");
  EXPECT_EQ(refusal(bytes, two_cells({"model.cohesive_step=damped"})), "");
  EXPECT_EQ(refusal(bytes, parse_model(model.resolved_case, "another name")), "");
}

TEST_F(SavedCheckpoint, IsRefusedIfTheSameCaseGivesAnotherMesh) {
  model.problem.mesh.points.back().x += 1e-12;
  EXPECT_THAT(refusal(bytes, model), testing::StartsWith("run/checkpoint: mesh: the case now gives another mesh"));
}

TEST_F(SavedCheckpoint, IsRefusedForAnotherMeshInMemoryWithNoWordOfAFile) {
  const auto model_of_width = [](double width) {
    return model_of(rectangle_mesh({2, 2}, width, 1),
                    "material = [{ young = 1, poisson = 0.25, density = 1 }]\ntime = { end = 1 }");
  };
  const ScratchFolder scratch;
  run_model(model_of_width(1), {.output = scratch / "out", .target = cpu_target()});
  EXPECT_THAT(refusal(file_text(scratch / "out/checkpoint"), model_of_width(2)),
              testing::StartsWith("run/checkpoint: mesh: what it holds has changed since the run began"));
}

TEST_F(SavedCheckpoint, OfAnEarlierReleaseAllowsForGroupsThatItsReadersDropped) {
  // As if each had been run from a file, whose fingerprint has changed since.
  const auto from_a_file = [](std::string saved) {
    saved.replace(saved.find("mesh.size"), 9, "mesh.file").resize(saved.size() - 8);
    return sealed(saved);
  };
  const std::string old = from_a_file(file_text(kFormatOne / "checkpoint"));
  model.settings.erase("mesh.size");
  model.settings["mesh.file"] = "another fingerprint";
  EXPECT_THAT(decode_checkpoint(old, model, "").simulation.record.warnings,
              testing::ElementsAre(testing::StartsWith("mesh.file: the mesh's groups are not those")));
  EXPECT_THAT(refusal(from_a_file(bytes), model), testing::StartsWith("run/checkpoint: mesh.file: it was"));
  model.problem.mesh.points.back().x += 1e-12;
  EXPECT_THAT(refusal(old, model), testing::HasSubstr("another mesh"));
}

// If this fails, users' checkpoints no longer load. Mend the reader, and leave the files as they are.
TEST(CheckpointOfFormatOne, LoadsAndGoesOnToBreakItsFacet) {
  const ScratchFolder folder;
  for (const char* name : {"checkpoint", "history.csv"}) std::filesystem::copy(kFormatOne / name, folder / name);
  const Model model = two_cells({"time.end=2e-7"});
  Step first_step = 0;
  const RunResult resumed = run_model(
      model,
      {.output = folder.path(), .target = cpu_target(), .resume = true, .on_progress = [&](const Progress& progress) {
         first_step = progress.first_step;
       }});
  EXPECT_EQ(first_step, 40);
  EXPECT_EQ(resumed.history.size(), 11U);
  EXPECT_EQ(resumed.summary.cracks.fragments, 2);
  // 100 J/m^2 on 0.1 x 1 mm. The bound is that for one facet of any law.
  EXPECT_NEAR(resumed.summary.energy.fracture, 1e-5, 0.005 * 1e-5);
  // Round-off in small strain, unless a velocity, a history or the work so far was misread.
  EXPECT_NEAR(resumed.summary.energy.error, 0, 1e-9);
  EXPECT_NEAR(resumed.history.back().named[7], -2 * 2e-7, 1e-18);  // the wall's uy, to round-off
}

TEST(CheckpointOfFormatSeven, DropsThePlasticStrainsThatFollowFromTheVolume) {
  const std::filesystem::path kept = CLEAVE_SOURCE_DIR "/tests/run/format_7";
  const ScratchFolder folder;
  for (const char* name : {"checkpoint", "history.csv"}) std::filesystem::copy(kept / name, folder / name);
  const Model model = load_model(kept / "case.toml", {"time.end=2e-7"});
  Step first_step = 0;
  const auto note_start = [&](const Progress& progress) { first_step = progress.first_step; };
  const auto resumed =
      run_model(model, {.output = folder.path(), .target = cpu_target(), .resume = true, .on_progress = note_start})
          .summary.energy;
  const auto unbroken = run_model(model, {.target = cpu_target()}).summary.energy;
  EXPECT_EQ(first_step, 100);
  EXPECT_GT(unbroken.plastic, unbroken.strain);
  EXPECT_NEAR(resumed.plastic, unbroken.plastic, 1e-9 * unbroken.plastic);
  EXPECT_NEAR(resumed.strain, unbroken.strain, 1e-9 * unbroken.strain);
}

// The same holds here. The expected figures are those that the release gives without a break.
TEST(ResultFolderOfFormatTwo, ResumesToTheResultsOfItsRelease) {
  const std::filesystem::path kept = CLEAVE_SOURCE_DIR "/tests/run/format_2";
  const ScratchFolder folder;
  std::filesystem::copy(kept / "results", folder.path(), std::filesystem::copy_options::recursive);
  const auto resume = [&](const char* end) {
    CaseSource source = load_case_source(kept / "case.toml", {end});
    keep_first_defaults(source, folder.path());
    return run_model(build_model(std::move(source)), {.output = folder.path(), .target = cpu_target(), .resume = true});
  };
  const RunResult resumed = resume("time.end=2e-7");
  EXPECT_EQ(resumed.summary.cracks.inserted, 10);
  EXPECT_EQ(resumed.summary.cracks.broken, 1);
  const Energy& energy = resumed.summary.energy;
  for (const auto& [found, expected] : {std::pair{energy.external, 2.867068e-5},
                                        {energy.strain, 1.387061e-6},
                                        {energy.kinetic, 8.598779e-6},
                                        {energy.fracture, 1.570441e-5},
                                        {energy.cohesive, 4.066838e-7},
                                        {energy.contact, 4.058577e-7},
                                        {energy.friction, 8.279092e-7}}) {
    EXPECT_NEAR(found / expected, 1, 1e-3);  // the tolerance of the iterations at a site, whose order was another
  }
  EXPECT_EQ(resumed.summary.stages.size(), 2U);
  EXPECT_EQ(resumed.history.size(), 21U);
  // The row of the checkpoint's own step is measured again, since that step is taken again.
  const std::string history = file_text(kept / "results/history.csv");
  EXPECT_THAT(file_text(folder / "history.csv"), testing::StartsWith(history.substr(0, history.find("\n4e-08,"))));
  EXPECT_EQ(file_text(folder / "frames/bulk_00000.vtu"), file_text(kept / "results/frames/bulk_00000.vtu"));
  EXPECT_THAT(file_text(folder / "frames.pvd"),
              testing::AllOf(testing::HasSubstr("bulk_00000.vtu"), testing::HasSubstr("bulk_00005.vtu")));
  EXPECT_EQ(resume("time.end=2.4e-7").history.size(), 25U) << "it must keep its contact, now that its format is new";
}

// No such checkpoint is kept as a file, since its mesh would be that of one version of Gmsh.
TEST(CheckpointFromBeforePatterns, ResumesOnGmshsOwnMeshAndKeepsItAfterwards) {
  ScratchFolder folder;
  folder.write("plate.geo", "SetFactory(\"OpenCASCADE\");\nRectangle(1) = {0, 0, 0, 2, 1};\n");
  const std::string file = folder.write("plate.toml", R"(mesh = { geometry = "plate.geo", element_size = 0.2 }
material = [{ young = 1, poisson = 0.25, density = 1 }]
cohesive = [{ strength = 0.01, fracture_energy = 1e-4 }]
initial = { velocity = ["0.05 * x", 0] }
time = { end = 0.5 }
)");
  RunOptions options{.output = folder / "results", .target = cpu_target()};
  Model earlier = load_model(file, {"mesh.pattern=gmsh"});
  earlier.settings.erase("mesh.pattern");
  run_model(earlier, options);

  options.resume = true;
  for (const char* end : {"time.end=1", "time.end=1.5"}) {
    CaseSource source = load_case_source(file, {end});
    keep_first_defaults(source, options.output);
    const Summary resumed = run_model(build_model(std::move(source)), options).summary;
    EXPECT_GT(resumed.cracks.inserted, 0);
    EXPECT_EQ(resumed.state_hash,
              run_model(load_model(file, {end, "mesh.pattern=gmsh"}), {.target = cpu_target()}).summary.state_hash);
  }
  EXPECT_THROW(run_model(load_model(file, {"time.end=2", "mesh.pattern=irregular"}), options), InputError);
}

}  // namespace
}  // namespace cleave
