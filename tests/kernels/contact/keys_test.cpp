#include <fmt/format.h>

#include "tests/kernels/contact/support.hpp"

// What the keys of contact do, and what a run says of overlap.
namespace cleave {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Mesh block_on_bed(double gap = 0) {
  Mesh mesh;
  add_block(mesh, "block", {0, gap}, {4, 1}, 4, 1);
  add_block(mesh, "bed", {-1, -1}, {9, 1}, 7, 1);
  return mesh;
}

Model dragged(const std::vector<std::string>& overrides, double gap = 0) {
  return model_of(block_on_bed(gap), std::string(kUnitMaterial) + R"(
    model = { damping = 0.5 }
    contact = [{ friction = 0.1 }, { name = "grip", between = ["bed", "bl*"], friction = 0.3 }]
    boundary = [{ on = "bed.bottom", fixed = true }, { on = "block.top", traction = [0, -1e-4], velocity_x = 1e-4 }]
    time = { end = 100 })",
                  overrides);
}

TEST(ContactKeys, TheLaterEntryWinsAndReportsTheForceOfItsSecondGroupOnItsFirst) {
  const RunResult run = run_on_cpu(dragged({}));
  const auto last = [&](const char* column) { return column_of(run, run.history.back(), column); };
  EXPECT_NEAR(last("grip.fy"), -4e-4, 4e-6);
  EXPECT_NEAR(last("grip.fx"), 0.3 * 4e-4, 2e-6);
  EXPECT_NEAR(last("bed.bottom.fx"), -last("grip.fx"), 2e-6);
  // In small strain the ledger closes to round-off, with a load, a support and damping on nodes that contact moves.
  expect_balanced(run_on_cpu(dragged({"model.kinematics=small", "model.contact=all", "boundary.1.on=block"})).history,
                  1e-12);

  const RunResult other = run_on_cpu(dragged({"contact.0.between=['block', 'bed']", "contact.0.name=grip",
                                              "contact.1.name=", "contact.1.between=['bed', 'bed']"}));
  EXPECT_NEAR(column_of(other, other.history.back(), "grip.fx"), -0.1 * 4e-4, 2e-6);
}

TEST(ContactKeys, MistakesAreRefusedWithTheirCure) {
  const auto expect_refused = [](const std::vector<std::string>& overrides, const char* text) {
    EXPECT_THAT([&] { dragged(overrides); }, ThrowsMessage<InputError>(HasSubstr(text)));
  };
  expect_refused({"model.kinematics=small"}, R"(Set contact = "all")");
  expect_refused({"contact.0.name=all"}, "Name two groups");
  expect_refused({"contact.1.name=block.top", "boundary.1.name=block.top"}, "already the name of");
  expect_refused({"contact.1.between=['bed', 'rock']"}, "rock");
  expect_refused({"contact.0.friction=-1"}, "contact.0.friction");
  expect_refused({"notch={from=[1, 0], to=[1, 1], friction=0.3}"}, "Add contact = true");
}

TEST(ContactKeys, FrictionThatIsLostAndGroupsThatAreWeldedAreWarnedOf) {
  const auto is_about_contact = Contains(HasSubstr("contact"));
  EXPECT_THAT(dragged({}).advice.warnings, Not(is_about_contact));
  EXPECT_THAT(dragged({"contact.2.between=['bed', 'block']"}).advice.warnings,
              Contains(HasSubstr("gives no friction")));
  EXPECT_THAT(dragged({"contact.2.friction=0.2"}).advice.warnings, Contains(HasSubstr("Put it first")));
  Mesh welded = rectangle_mesh({1, 1}, 1, 1);
  welded.groups = {{.name = "a", .dimension = 2, .elements = {0}},
                   {.name = "b", .dimension = 2, .elements = {1, 2, 3}}};
  const Model model =
      model_of(welded, std::string(kUnitMaterial) + "contact = [{ between = ['a', 'b'] }]\ntime = { end = 1 }");
  EXPECT_THAT(model.advice.warnings, Contains(HasSubstr("they are welded")));
}

TEST(ContactKeys, BodiesThatStartDeepInEachOtherAreRefusedWithThePlace) {
  EXPECT_THAT([] { dragged({}, -0.3); }, ThrowsMessage<InputError>(HasSubstr("the mesh overlaps itself at (")));
  Mesh nested;
  add_block(nested, "outer", {0, 0}, {9, 9}, 9, 9);
  add_block(nested, "inner", {4.2, 4.2}, {1, 1}, 1, 1);
  EXPECT_THAT([&] { model_of(nested, std::string(kUnitMaterial) + "time = { end = 1 }"); },
              ThrowsMessage<InputError>(HasSubstr("overlaps itself")));
  // It is 3% of these cells' mean edge, but too much of their shortest.
  Mesh stretched;
  add_block(stretched, "bed", {-5, -1}, {30, 1}, 5, 1);
  add_block(stretched, "block", {1, -0.3}, {16, 1}, 3, 1);
  EXPECT_THAT([&] { model_of(stretched, std::string(kUnitMaterial) + "time = { end = 1 }"); },
              ThrowsMessage<InputError>(HasSubstr("overlaps itself")));
  // A shallow overlap is held, and not thrown out.
  const RunResult run = run_on_cpu(dragged({}, -0.03));
  EXPECT_NEAR(run.summary.overlap.area, 4 * 0.03 / 13, 1e-4);
  EXPECT_NEAR(column_of(run, run.history.back(), "grip.fy"), -4e-4, 4e-6);
  expect_nothing_created(run.history);
}

TEST(ContactKeys, PiecesThatPassThroughEachOtherAreMeasuredAndWarnedOf) {
  const auto dropped = [](const char* contact) {
    return run_on_cpu(model_of(block_on_bed(), std::string(kUnitMaterial) + R"(
      initial = [{ on = "block", velocity = [0, -0.01] }]
      time = { end = 50, step = 0.05 })",
                               {fmt::format("model.contact={}", contact)}))
        .summary;
  };
  const Summary through = dropped("crack_faces");
  EXPECT_NEAR(through.overlap.area, 4 * 0.5 / 13, 1e-9);
  EXPECT_THAT(through.warnings, Contains(HasSubstr("pieces passed through each other")));
  const Summary bounced = dropped("all");
  EXPECT_LT(bounced.overlap.depth, 0.01);
  EXPECT_THAT(bounced.warnings, Not(Contains(HasSubstr("through each other"))));
}

TEST(ContactKeys, ACrackThatOnlyOpensSpendsTheSameWithEitherKind) {
  for (const char* law : {"cohesive.0.law=linear", "cohesive.0.law=ppr"}) {
    const auto pulled = [&](const char* contact) {
      return run_on_cpu(parse_model(std::string(kUnitMaterial) + R"(
        mesh = { generate = "rectangle", size = [8, 4], cells = [8, 4] }
        notch = [{ from = [0, 2], to = [2, 2] }]
        cohesive = [{ where = "abs(y - 2) < 1e-9", strength = 0.02, fracture_energy = 4e-4 }]
        boundary = [{ on = "bottom", velocity_y = -0.004 }, { on = "top", velocity_y = 0.004 }]
        time = { end = 40 })",
                                    "pulled", {law, contact}))
          .summary.energy;
    };
    const Energy with = pulled("model.contact=all"), without = pulled("model.contact=crack_faces");
    EXPECT_NEAR(with.fracture, 6 * 4e-4, 1e-6) << law;
    EXPECT_NEAR(with.numerical, without.numerical, 1e-3 * with.fracture) << law;
  }
}

TEST(ContactKeys, APieceThatEndsWhollyInsideAnotherIsFound) {
  Mesh mesh;
  add_block(mesh, "plate", {0, 0}, {10, 10}, 10, 10);
  add_block(mesh, "slug", {4.3, 10.2}, {1, 1}, 1, 1);
  const RunResult run = run_on_cpu(model_of(mesh, std::string(kUnitMaterial) + R"(
    model = { contact = "crack_faces" }
    initial = [{ on = "slug", velocity = [0, -0.2] }]
    time = { end = 25 }
    output = { frames = 0 })"));
  EXPECT_NEAR(run.summary.overlap.area, 1.0 / 101, 1e-9);
  EXPECT_THAT(run.summary.warnings, Contains(HasSubstr("pieces passed through each other")));
}

TEST(ContactKeys, ASlitIsWarnedOfAtAnyStrainAndBesideADeeperOverlap) {
  Mesh mesh = block_on_bed(-0.03);
  add_block(mesh, "plate", {20, 0}, {8, 8}, 8, 8);
  const RunResult run = run_on_cpu(model_of(mesh, std::string(kUnitMaterial) + R"(
    notch = [{ from = [22, 4], to = [26, 4] }]
    boundary = [{ on = "plate.bottom", fixed = true }, { on = "plate.top", traction = [0, -1e-6] }]
    model = { damping = 0.5 }
    time = { end = 50 })"));
  EXPECT_THAT(run.summary.warnings, Contains(HasSubstr("give its [[notch]] contact = true")));
}

TEST(ContactKeys, ASlitIsWarnedOfUnderPressureAndAClosedNotchCarriesIt) {
  for (const char* kinematics : {"small", "finite"}) {
    for (const char* stage : {"static={}", "time.end=100"}) {
      const auto pressed = [&](bool is_closed) {
        return run_on_cpu(parse_model(
            std::string(kUnitMaterial) + R"(
          mesh = { generate = "rectangle", size = [8, 8], cells = [8, 8] }
          model = { damping = 0.5 }
          notch = [{ from = [2, 4], to = [6, 4] }]
          boundary = [{ on = "bottom", displacement_y = 0 }, { on = "top", traction = [0, -1e-3] }])",
            "notched",
            {fmt::format("model.kinematics={}", kinematics), stage, fmt::format("notch.0.contact={}", is_closed)}));
      };
      SCOPED_TRACE(fmt::format("{}, {}", kinematics, stage));
      EXPECT_THAT(pressed(false).summary.warnings, Contains(HasSubstr("give its [[notch]] contact = true")));
      const RunResult closed = pressed(true);
      EXPECT_THAT(closed.summary.warnings, Not(Contains(HasSubstr("through each other"))));
      for (const Stress& stress : closed.last_frame.stress) ASSERT_NEAR(stress.yy, -1e-3, 1e-5);
    }
  }
}

TEST(ContactKeys, MeshedPlatensPreloadASpecimenThatNothingElseHolds) {
  Mesh mesh;
  add_block(mesh, "lower", {-1, -1}, {4, 1}, 4, 1);
  add_block(mesh, "rock", {0, 0}, {2, 4}, 2, 4);
  add_block(mesh, "upper", {-1, 4}, {4, 1}, 4, 1);
  const auto pressed = [&](const std::vector<std::string>& overrides) {
    return run_on_cpu(model_of(mesh, R"(
      material = [{ young = 1e4, poisson = 0, density = 1e4 }, { on = "rock", young = 1, poisson = 0, density = 1 }]
      contact = [{ name = "load", between = ["rock", "upper"] }]
      boundary = [{ on = "lower.bottom", fixed = true }, { on = "upper.top", displacement_x = 0, displacement_y = -4e-4 }]
      static = {}
      time = { end = 20 })",
                               overrides));
  };
  for (const char* kinematics : {"model.kinematics=small", "model.kinematics=finite"}) {
    const RunResult run = pressed({kinematics, "model.contact=all"});
    for (const HistoryRow& row : run.history) ASSERT_NEAR(column_of(run, row, "load.fy"), -2e-4, 0.005 * 2e-4);
    EXPECT_LT(run.summary.energy.kinetic, 1e-6 * run.summary.energy.strain);
  }
  EXPECT_THAT([&] { pressed({"static.solver=cg"}); }, ThrowsMessage<RunError>(HasSubstr("faces meet near")));
}

TEST(ContactKeys, TheStaticStageFindsContactThatLeavesNoMoreOverlap) {
  const auto expect_contact = [](const Mesh& mesh, const std::string& boundaries) {
    const RunResult run = run_on_cpu(model_of(mesh, kUnitMaterial + boundaries + "\nstatic = {}", {"mesh.order=1"}));
    EXPECT_EQ(run.summary.stages.at(0).solver, "relaxation");
    EXPECT_GT(run.summary.energy.strain, 1e-6);
  };
  // What the pin gains on one wall it loses on the other.
  Mesh fitted;
  add_block(fitted, "a", {-2, -1}, {2, 4}, 2, 4);
  add_block(fitted, "b", {4, -1}, {2, 4}, 2, 4);
  add_block(fitted, "pin", {-0.03, 0.2}, {4.06, 1.6}, 4, 2);
  expect_contact(fitted, R"(boundary = [{ on = ["a.left", "b.right"], fixed = true },
                                        { on = "pin.top", displacement_x = 0.02, displacement_y = 0 }])");
  // Without contact, the punch would end beyond the sheet.
  Mesh punched;
  add_block(punched, "sheet", {0, 0}, {20, 0.5}, 40, 1);
  add_block(punched, "punch", {9.1, 0.5}, {1.8, 1}, 3, 2);
  expect_contact(punched, R"(boundary = [{ on = ["sheet.left", "sheet.right"], fixed = true },
                                         { on = "punch.top", displacement_x = 0, displacement_y = -1.6 }])");
}

TEST(ContactKeys, ALightBodyCreatesNoEnergyOnRollersOrBetweenHeavyOnes) {
  Mesh mesh;
  add_block(mesh, "lower", {0.1, -2}, {4, 2}, 4, 2);
  add_block(mesh, "foam", {-2, 0}, {8, 0.5}, 8, 1);
  add_block(mesh, "upper", {0.3, 0.5}, {4, 2}, 4, 2);
  for (const char* order : {"mesh.order=1", "mesh.order=2"}) {
    for (const char* rollers : {"boundary=[]", "boundary=[{on='foam', displacement_y=0}]"}) {
      SCOPED_TRACE(fmt::format("{}, {}", order, rollers));
      const RunResult run = run_on_cpu(model_of(mesh, R"(
        material = [{ young = 1, poisson = 0, density = 1 }, { on = "foam", young = 1e-3, poisson = 0, density = 1e-3 }]
        initial = [{ on = "upper", velocity = [0, -5e-4] }, { on = "lower", velocity = [0, 5e-4] }]
        time = { end = 150 })",
                                                {order, rollers}));
      expect_balanced(run.history, 2e-3);
    }
  }
}

TEST(ContactKeys, ACopyFallsOnceItIsPastTheEndOfASupport) {
  const RunResult run = run_on_cpu(parse_model(std::string(kUnitMaterial) + R"toml(
    mesh = { generate = "rectangle", size = [6, 3], cells = [6, 3], order = 1 }
    cohesive = [{ strength = 1e-4, fracture_energy = 1e-7, scatter = 0.1 }]
    model = { gravity = [0, -1e-4] }
    initial = [{ velocity = ["0.02 * (x - 3)", -0.005] }]
    boundary = [{ where = "y < 0.01 && abs(x - 3) < 1", fixed = true }]
    time = { end = 600 })toml",
                                               "padded"));
  int far_copies = 0;
  for (std::size_t node = 0; node < run.last_frame.points.size(); ++node) {
    const Vec2 start = run.last_frame.points[node], end = start + run.last_frame.displacement[node];
    if (start.y != 0 || std::abs(start.x - 3) > 1 || std::abs(end.x - 3) < 4) continue;
    ++far_copies;
    EXPECT_LT(end.y, -0.5);
  }
  EXPECT_GT(far_copies, 0);
}

TEST(ContactKeys, ACopyThatMeetsASupportAtACornerLiftsOffButDoesNotPass) {
  const auto heights = [](const char* contact) {
    const RunResult run = run_on_cpu(parse_model(std::string(kUnitMaterial) + R"(
      mesh = { generate = "rectangle", size = [6, 6], cells = [6, 6], jitter = 0.2, order = 1 }
      cohesive = [{ strength = 1e-4, fracture_energy = 1e-7, scatter = 0.1 }]
      initial = [{ velocity = [0, -0.005] }]
      boundary = [{ on = "bottom", displacement_y = 0 }]
      time = { end = 300 })",
                                                 "dropped", {fmt::format("model.contact={}", contact)}));
    std::vector<double> of_copies;
    for (std::size_t node = 0; node < run.last_frame.points.size(); ++node) {
      if (run.last_frame.points[node].y == 0) of_copies.push_back(run.last_frame.displacement[node].y);
    }
    return std::ranges::minmax(of_copies);
  };
  ASSERT_LT(heights("crack_faces").min, -0.1);
  const auto [lowest, highest] = heights("all");
  EXPECT_GT(lowest, -0.005);
  EXPECT_GT(highest, 0.02);
}

TEST(ContactKeys, ABodyThatFoldsTouchesItselfHoweverItsMeshIsGraded) {
  // A hairpin, whose arms' elements differ thirtyfold in length where they meet.
  Mesh mesh = rectangle_mesh({20, 3}, 20, 3);
  std::vector<std::array<SiteId, 3>> kept;
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    const Vec2 middle = mesh.centroid(element);
    if (middle.x < 1 || std::abs(middle.y - 1.5) > 0.5) kept.push_back(mesh.triangles[element]);
  }
  for (Vec2& point : mesh.points) {
    if (point.y > 1.9)
      point.x = 20 - 19 * std::pow(std::min((20 - point.x) / 19, 1.0), 2.2) - std::max(1 - point.x, 0.0);
  }
  const WatchedRun run(model_of({mesh.points, kept}, std::string(kUnitMaterial) + R"toml(
    mesh = { order = 1 }
    initial = [{ velocity = [0, "0.005 * (x / 20)^2 * (1.5 - y)"] }]
    time = { end = 250 })toml"));
  EXPECT_GT(run.energy().contact, 1e-3 * run.energy().initial);
  EXPECT_LT(run.depth, 0.01);
  run.expect_momenta_kept();
}

}  // namespace
}  // namespace cleave
