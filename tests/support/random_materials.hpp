#pragma once

#include <fmt/format.h>
#include <array>
#include <string>

#include "tests/support/draws.hpp"

// Random mixtures of the bulk laws, the loads of sites and the tools of slow tests. Waves run at about 1.

namespace cleave {

inline std::string random_material(Draws& draws, bool is_finite, bool may_flow) {
  const std::string isotropic =
      draws.one_of({"young = 1, poisson = 0.3, ", "young = '1 + 0.3 * x', poisson = '0.1 + 0.3 * y', "});
  const std::string density = draws.one_of({"density = 1", "density = '1 + y'"});
  const int law = draws.one_of({0, 1, 2, 3, 4, 5, 6});
  if (law == 1) {
    return fmt::format(
        "orthotropic = {{ young = [1.5, 0.5, 1], poisson = [0.3, 0.2, 0.2], shear = [0.3, 0.3, 0.3] }}, angle = {}, {}",
        draws.one_of({"25", "'90 * x'"}), density);
  }
  if (law == 2 && is_finite) return isotropic + "law = 'neo_hookean', " + density;
  if (law < 3 || !may_flow) return isotropic + density;
  const std::array plastic{"'von_mises', yield_stress = 0.008, hardening = 0.05",
                           "'von_mises', hardening = [[0, 0.006], [0.02, 0.012]]",
                           "'von_mises', heat_capacity = 1e-5, johnson_cook = { a = 0.005, b = 0.02, n = 0.4, c = "
                           "0.02, m = 1, reference_rate = 1e-4, room = 0, melting = 900 }",
                           "'drucker_prager', cohesion = 0.006, friction_angle = 25, dilation_angle = 15"};
  return fmt::format("{}law = {}, {}", isotropic, plastic[law - 3], density);
}

inline std::string random_material_case(std::uint64_t seed) {
  Draws draws(seed);
  const auto maybe = [&](const char* text) { return draws.one_of({text, "", ""}); };
  const bool is_finite = draws.one_of({true, false}), is_sheet = draws.one_of({true, false});
  const int order = draws.one_of({1, 2, 2});
  std::string text = fmt::format(
      "[mesh]\ngenerate = 'rectangle'\nsize = [2, 1]\ncells = [6, 3]\njitter = 0.2\norder = {}\n"
      "[model]\nkinematics = '{}'\nplane = '{}'\n",
      order, is_finite ? "finite" : "small", is_sheet ? "stress" : "strain");
  for (const char* key :
       {"local_damping = 0.6\n", "bulk_viscosity = [0.06, 1.5]\n", "damping = 0.1\n", "gravity = [0, -1e-3]\n"})
    text += maybe(key);
  text += "[time]\nend = 5\n";
  text += maybe("least_step = 0.05\n");
  text += "[output]\nframes = 0\nhistory = 20\n[[probe]]\nat = [0.7, 0.3]\n";
  text += "[[notch]]\nfrom = [0, 0.3333333333]\nto = [0.3333333333, 0.3333333333]\nname = 'slit'\n";
  text += fmt::format("[[boundary]]\non = 'slit'\npressure = 0.01\namplitude = [[0, 0], [1, 1]]\n{}",
                      draws.one_of({"enters_cracks = true\n", ""}));
  text += maybe("[[boundary]]\non = 'right'\nabsorbing = true\n");
  text += maybe("[[boundary]]\non = 'top'\nvelocity_y = 0.01\n");
  text += draws.one_of({"[[boundary]]\non = 'bottom'\nabsorbing = true\n",
                        "[[obstacle]]\nshape = 'wall'\npoint = [0, 0]\nnormal = [0, 1]\nfriction = 0.3\n"});
  text += "[initial]\nvelocity = ['0.01 * (x - 1)', '0.01 * (y - 1)']\n";
  text += maybe("stress = [-0.002, '-0.001 * y', 0.001]\n");
  text += "[[cohesive]]\nstrength = 0.007\nfracture_energy = 1e-5\nscatter = 0.2\n";
  const bool may_flow = order == 2 || is_sheet;
  const std::string first = random_material(draws, is_finite, may_flow);
  const std::string second = random_material(draws, is_finite, may_flow);
  if (seed % 4 == 3) text.insert(text.find("kinematics"), "cohesive_step = 'conserving'\n");
  return fmt::format("material = [{{ {} }}, {{ where = 'x > 1.2', {} }}]\n{}", first, second, text);
}

/// A slug that flattens against a wall, and so must cut its step several times.
inline constexpr const char* kFlattenedSlug = R"(
mesh = { generate = "rectangle", size = [1, 2], cells = [2, 4], jitter = 0.2 }
material = [{ young = 1, poisson = 0.3, density = 1, law = "von_mises", yield_stress = 0.005, hardening = 0.02 }]
cohesive = [{ strength = 0.02, shear_strength = 0.1, fracture_energy = 2e-3 }]
obstacle = [{ shape = "wall", point = [0, 0], normal = [0, 1] }]
initial = [{ velocity = [0, -0.2] }]
time = { end = 12 }
output = { frames = 0, history = 40 }
)";

}  // namespace cleave
