#pragma once

#include <fmt/format.h>

#include <ostream>

#include "src/model/model.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/heated.hpp"
#include "tests/support/sample_meshes.hpp"
#include "tests/support/scratch_folder.hpp"

// Small cases that crack within a few hundred steps, and between them use every feature of the kernels.
namespace cleave {

struct Scenario {
  std::string name;
  std::string tables;  // added to a ceramic
  Step steps = 0;
  std::vector<std::string> overrides;
  Mesh (*mesh)() = nullptr;  // with none, a jittered plate of 1 x 0.75 mm and several tiles
  int heat_intervals = 0;    // with any, it is quenched through the first three quarters of its steps
};

inline void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.name; }

/// The one format that is read without Gmsh or VTK.
inline std::string abaqus_text(const Mesh& mesh) {
  std::string text = "*NODE\n";
  for (std::size_t k = 0; k < mesh.points.size(); ++k) {
    text += fmt::format("{}, {}, {}\n", k + 1, mesh.points[k].x, mesh.points[k].y);
  }
  text += "*ELEMENT, TYPE=CPE3\n";
  for (ElementId k = 0; k < mesh.element_count(); ++k) {
    const auto [a, b, c] = mesh.triangles[k];
    text += fmt::format("{}, {}, {}, {}\n", k + 1, a + 1, b + 1, c + 1);
  }
  return text;
}

/// It has a history row every seven steps, so that rows fall on odd and even steps.
inline Model scenario_model(const Scenario& scenario) {
  constexpr std::string_view kCase = R"toml(
[mesh]
{}
[time]
end = 1e-6
[[material]]
young = 275e9
poisson = 0.25
density = 2750
[[cohesive]]
strength = 300e6
fracture_energy = 15
scatter = 0.2
{})toml";
  ScratchFolder folder;
  const std::string mesh =
      scenario.mesh == nullptr
          ? "generate = 'rectangle'\nsize = [1e-3, 0.75e-3]\ncells = [16, 12]\njitter = 0.15"
          : fmt::format("file = '{}'", folder.write("mesh.inp", abaqus_text(scenario.mesh())).string());
  Model model = parse_model(fmt::format(kCase, mesh, scenario.tables), scenario.name, scenario.overrides);
  model.steps = scenario.steps;
  model.output.history_interval = 7 * model.problem.time_step;
  if (scenario.heat_intervals > 0) {
    const double end = 0.75 * scenario.steps * model.problem.time_step;
    heat_problem(model.problem, 1e-5, even_times(end, scenario.heat_intervals), [&](Vec2 at, double time) {
      return 20 + 900 * (time / end) * (time / end) * std::sin(9e3 * at.x) * std::cos(7e3 * at.y);
    });
  }
  return model;
}

/// Wheels in a row, 1 mm apart: every valence near a limit of the stack or of a tile.
inline Mesh row_of_wheels() {
  Mesh mesh;
  int place = 0;
  for (const int valence : {9, 17, 12, 16, 8, 33, 15, 18}) {
    add_piece(mesh, wheel_mesh({1e-3 * place, 0}, 0.4e-3, valence, 3, place % 3 == 2));
    ++place;
  }
  return mesh;
}

inline Mesh huge_hub() { return wheel_mesh({0, 0}, 0.4e-3, 270, 2); }

inline Mesh neighboring_hubs() { return four_hubs_mesh({0, 0}, 0.4e-3, 18); }

inline Mesh punched_plate() {
  std::mt19937 random(1);
  return punched_and_shuffled(rectangle_mesh({1e-3, 0.75e-3}, 16, 12), 0.15, random);
}

inline constexpr const char* kFlyingApart = R"toml(
[initial]
velocity = ["1e5 * (x - 0.5e-3) - 3e4 * y", "1e5 * (y - 0.4e-3) + 3e4 * x"]
[[probe]]
at = [0.31e-3, 0.42e-3]
)toml";

inline constexpr const char* kCrushed = R"toml(
[[boundary]]
on = "top"
velocity_x = 10
velocity_y = -40
[[boundary]]
on = "bottom"
fixed = true
)toml";

inline constexpr const char* kEveryLoad = R"toml(
[model]
thickness = 2e-3
gravity = [1e7, -3e7]
damping = 1e6
[[material]]
where = "x > 0.6e-3"
young = 150e9
poisson = 0.3
density = 4000
[[cohesive]]
where = "y > 0.45e-3"
law = "ppr"
strength = 200e6
fracture_energy = 10
weibull_modulus = 8
weibull_length = 5e-5
[[notch]]
name = "notch"
from = [0, 0.375e-3]
to = [0.25e-3, 0.375e-3]
[[boundary]]
on = "notch"
pressure = 300e6
amplitude = "1 - exp(-t / 1e-8)"
[[boundary]]
on = "top"
traction = ["1e11 * x", 220e6]
amplitude = [[0, 0], [2e-8, 1]]
[[boundary]]
on = "bottom"
displacement_y = -1e-6
amplitude = "t / 1e-7"
[[boundary]]
on = "right"
velocity_x = 15
during = [1e-8, 6e-8]
[[boundary]]
at = [0.5e-3, 0.375e-3]
force = [30, -20]
[[probe]]
at = [0.27e-3, 0.38e-3]
[[probe]]
at = [0.9e-3, 0.1e-3]
)toml";

inline constexpr const char* kStruck = R"toml(
[model]
thickness = 1e-3
[initial]
velocity = [5, -20]
[[obstacle]]
shape = "wall"
point = [0, 0]
normal = [0, 1]
friction = 0.4
[[obstacle]]
shape = "wall"
point = [0, 0]
normal = [1, 0]
velocity = [40, 3]
amplitude = "min(t / 2e-8, 1)"
[[obstacle]]
shape = "circle"
center = [0.5e-3, 1.15e-3]
radius = 0.4e-3
velocity = [10, -150]
mass = 4e-6
friction = 0.2
)toml";

inline constexpr const char* kWheelsFlyingApart = R"toml(
[model]
thickness = 1e-3
[initial]
velocity = ["2e5 * (x - 1e-3 * round(x / 1e-3))", "2e5 * y"]
[[boundary]]
at = [1e-3, 0]
force = [5, 3]
[[boundary]]
at = [2e-3, 0]
velocity_x = 2
[[probe]]
at = [1e-5, 1e-5]
)toml";

inline constexpr const char* kHubPulledApart = R"toml(
[initial]
displacement = ["6e-4 * x", "6e-4 * y"]
velocity = ["2e6 * x", "1.5e6 * y"]
)toml";

/// It turns and stretches so far that a bound on the stress that holds only nearly would show.
inline constexpr const char* kSpunApart = R"toml(
[initial]
velocity = ["1e6 * (x - 0.5e-3) - 4e6 * (y - 0.4e-3)", "1e6 * (y - 0.4e-3) + 4e6 * (x - 0.5e-3)"]
)toml";

/// Loose pieces a tenth of a millimeter across, and a platen above them.
inline Mesh heap_under_platen() {
  Mesh mesh = random_heap(4, 3);
  add_block(mesh, "platen", {-3, 2.5}, {6, 1}, 5, 1);
  add_block(mesh, "cap", {-2.3, 3.5}, {4.7, 1}, 6, 1);
  for (Vec2& point : mesh.points) point = 1e-4 * point;
  return mesh;
}

/// They fall in on each other, break, and are pressed on a wall.
inline constexpr const char* kHeapPressed = R"toml(
[model]
damping = 1e5
[[contact]]
friction = 0.3
[initial]
velocity = ["-1.5e6 * x", "-1.5e6 * min(y, 2.5e-4)"]
[[boundary]]
where = "y > 4.49e-4"
velocity_y = -375
traction = [1e7, 0]
[[obstacle]]
shape = "wall"
point = [0, -2.5e-4]
normal = [0, 1]
velocity = [0, 500]
friction = 0.2
)toml";

/// It lands on a support, with a closed flaw and a slit in it.
inline constexpr const char* kFlawedAndDropped = R"toml(
[[notch]]
from = [0.25e-3, 0.25e-3]
to = [0.5e-3, 0.5e-3]
contact = true
friction = 0.2
[[notch]]
from = [0.75e-3, 0.25e-3]
to = [1e-3, 0.25e-3]
[initial]
velocity = [0, -80]
[[boundary]]
on = "bottom"
displacement_y = 0
)toml";

inline std::vector<Scenario> scenarios() {
  const std::string t3 = "mesh.order=1";
  const std::string small = "model.kinematics=small";
  const std::string ppr = "cohesive.0.law=ppr";
  const std::string friction = "cohesive.0.friction=0.3";
  const std::string tough = "cohesive.0.fracture_energy='y > 3e-4 ? 1e5 : 15'";
  const std::string shear = "cohesive.0.shear_strength=450e6";
  const std::string conserving = "model.cohesive_step=conserving";
  return {
      {"T6Small", kFlyingApart, 150, {small}},
      {"T6Finite", kFlyingApart, 150},
      {"T3Small", kFlyingApart, 120, {t3, small, "model.plane=stress"}},
      {"T3Finite", kFlyingApart, 120, {t3}},
      {"Ppr", kFlyingApart, 150, {ppr, shear, "cohesive.0.shear_fracture_energy=25", "cohesive.0.alpha=3"}},
      {"CheckedEveryFifthStep", kFlyingApart, 150, {"time.check_every=5", shear}},
      {"CrushedWithFriction", kCrushed, 200, {small, friction, shear}},
      {"CrushedPprT3", kCrushed, 150, {t3, ppr, friction}},
      {"EveryLoad", kEveryLoad, 250},
      {"EveryLoadT3Small", kEveryLoad, 150, {t3, small}},
      {"Obstacles", kStruck, 200, {friction}},
      {"ObstaclesT3Small", kStruck, 120, {t3, small}},
      {"LargeStrainAndSpin",
       kSpunApart,
       250,
       {"cohesive.0.strength=20e9", "cohesive.0.shear_strength=14e9", "cohesive.0.fracture_energy=5e4",
        "time.step=6e-10"}},
      {"HolesAndPinchPoints", kFlyingApart, 150, {"probe="}, punched_plate},
      {"HighValences", kWheelsFlyingApart, 200, {friction}, row_of_wheels},
      {"HighValencesT3Small", kWheelsFlyingApart, 150, {t3, small, ppr}, row_of_wheels},
      {"NeighboringHubs", kHubPulledApart, 120, {}, neighboring_hubs},
      {"Quenched", "", 200, {}, nullptr, 12},
      {"QuenchedT3SmallWithManyFieldsAStep", "", 120, {t3, small, "model.plane=stress"}, nullptr, 400},
      {"QuenchedHighValences", kWheelsFlyingApart, 150, {small}, row_of_wheels, 1},
      {"HeapPressed", kHeapPressed, 400, {friction, tough}, heap_under_platen},
      {"HeapPressedT3Small", kHeapPressed, 200, {t3, small, tough, "model.contact=all"}, heap_under_platen},
      {"FlawedAndDropped", kFlawedAndDropped, 200, {friction}},
      {"FlawedWithoutGeneralContact", kFlawedAndDropped, 120, {t3, small}},
      {"FiniteWithoutGeneralContact", kStruck, 200, {friction, "model.contact=crack_faces"}},
      {"HugeHub", kHubPulledApart, 120, {}, huge_hub},
      {"ConservingWithEveryLoad", kEveryLoad, 150, {conserving}},
      {"ConservingWithObstacles", kStruck, 150, {conserving, friction, "cohesive.0.law=exponential"}},
      {"ConservingHighValencesT3Small", kWheelsFlyingApart, 100, {conserving, t3, small, shear}, row_of_wheels},
  };
}

inline Scenario scenario_named(const std::string& name) {
  for (const Scenario& scenario : scenarios()) {
    if (scenario.name == name) return scenario;
  }
  throw std::invalid_argument("no scenario is named " + name);
}

}  // namespace cleave
