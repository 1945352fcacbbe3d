#pragma once

#include "tests/support/solid_meshes.hpp"

// Random solids that crack, with every feature in turn.

namespace cleave::solids {

inline Keys drawn_features(std::uint32_t seed) {
  Draws draws(seed);
  const auto pick = [&](const char* key, std::initializer_list<const char*> values) {
    return fmt::format("{}={}", key, draws.one_of(values));
  };
  const bool is_quadratic = seed % 2 == 1, is_finite = seed % 4 >= 2;
  Keys keys =
      of_order(is_quadratic ? 2 : 1) +
      Keys{is_finite ? "model.kinematics=finite" : "model.kinematics=small",
           "time.end=0.4",
           "output.history=8",
           "cohesive=[{ strength = 0.3, fracture_energy = 2e-3, scatter = 0.4 }]",
           pick("cohesive.law", {"linear", "linear", "ppr", "bilinear", "exponential"}),
           pick("cohesive.friction", {"0", "0.5"}),
           pick("cohesive.shear_strength", {"0.3", "0.6"}),
           pick("time.check_every", {"1", "1", "3"}),
           pick("model.damping", {"0", "0.5"}),
           pick("model.gravity", {"[0, 0, 0]", "[0, 0, -0.1]"}),
           pick("model.local_damping", {"0", "0", "0.3"}),
           pick("initial.velocity",
                {"['0.2 * x', '0.15 * y', '0.1 * z - 0.05']", "['0.2 * y * z', '0.3 * y - 0.1 * x', -0.06]"}),
           pick("obstacle",
                {"[]", "[{ shape = 'wall', point = [0, 0, 0], normal = [0, 0, 1], friction = 0.3 }]",
                 "[{ shape = 'sphere', center = [0.5, 0.5, -3], radius = 3, mass = 9, velocity = [0, 0, 0.03] }]"}),
           pick("boundary", {"[]",
                             "[{ where = 'x < 1e-9', displacement_x = 0 }, { where = 'y > 0.999', pressure = 0.1, "
                             "amplitude = 't / 0.4' }]",
                             "[{ where = 'x < 1e-9', absorbing = true }, { where = 'z > 0.999', velocity_y = 0.1, "
                             "traction = [0.05, 0, 0], during = [0.1, 0.3] }]"}),
           pick("notch", {"[]", "[{ where = 'abs(y - 0.5) < 1e-9 and x < 0.5' }]"}),
           "probe=[{ name = 'p', at = [2.6, 0.6, 0.4] }]"};
  const std::array<Keys, 6> materials{
      Keys{},
      Keys{"material.young=100 + 30 * x"},
      Keys{"model.bulk_viscosity=[0.06, 1.5]", "initial.stress=[0.1, -0.05, 0, 0.02, 0, 0]"},
      Keys{"material.young=", "material.poisson=",
           "material.orthotropic={ young = [100, 70, 50], poisson = [0.2, 0.2, 0.2], shear = [30, 25, 20] }",
           "material.angle=[20, 50, 10]"},
      Keys{"heat={ end = 1, step = 0.1, solver = 'cg', source = '20 * x' }", "material.conductivity=0.1",
           "material.heat_capacity=1", "material.expansion=1e-4"},
      is_quadratic ? Keys{"material.law=von_mises", "material.johnson_cook={ a = 0.2, b = 3, n = 0.5 }"}
      : is_finite  ? Keys{"material.law=neo_hookean"}
                   : Keys{}};
  return keys + materials.at(seed / 4 % materials.size());
}

inline Model drawn_solid(std::uint32_t seed) {
  // The hubs have each size of team, and then more than a GPU's shared memory holds.
  constexpr std::array kAround{4, 12, 20, 5, 7, 40, 6, 90};
  const int around = kAround.at(seed % 2 == 1 ? seed / 2 % 3 * 3 : seed / 2 % kAround.size());
  return solid_on(holed_box_and_spindle(2, 0.1 * (seed % 3), around, seed), drawn_features(seed));
}

}  // namespace cleave::solids
