#pragma once

namespace cleave {

/// A coarse notched bar that cracks within its 1,000 steps. Tests refer to its lines by number.
inline constexpr const char* kSmallCase = R"toml(title = "A small bar"
[mesh]
generate = "rectangle"
size = [2e-3, 1e-3]
cells = [16, 8]
[model]
kinematics = "small"
[[material]]
young = 3.24e9
poisson = 0.35
density = 1190
[[cohesive]]
strength = 129.6e6
fracture_energy = 352
scatter = 0.01
[[notch]]
from = [0, 5e-4]
to = [5e-4, 5e-4]
[initial]
displacement = [0, "0.022 * (y - 5e-4)"]
[[boundary]]
on = ["top", "bottom"]
velocity_y = 0
[[probe]]
name = "tip"
at = [1e-3, 2e-4]
[time]
end = 4e-6
step = 4e-9
[output]
frame_interval = 1e-6
history_interval = 2e-7
)toml";

/// Stretching stiffens this material, until a step that was stable at rest no longer is.
inline constexpr const char* kUnstableCase = R"toml(
mesh = { generate = "rectangle", size = [1, 1], cells = [4, 4] }
material = [{ young = 1, poisson = 0.3, density = 1 }]
boundary = [{ on = "left", fixed = true }, { on = "right", velocity_x = 0.5 }]
time = { end = 20 }
output = { frame_interval = 0.1 })toml";

}  // namespace cleave
