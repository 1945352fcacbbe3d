#include <fmt/core.h>

#include "outputs/readable.hpp"
#include "src/bench/catalog.hpp"
#include "src/bench/dynamics.hpp"

namespace cleave::bench {

Figures measure_step(const Settings& settings, const Target& target) {
  const StepBenchmark result = benchmark_step(target, settings.scale, settings.finite_kinematics, settings.solid_order);
  const char* kinematics = settings.finite_kinematics ? "finite" : "small";
  const double seconds_a_step = static_cast<double>(result.elements) / result.element_steps_per_second;
  return {.json = {{"kinematics", kinematics},
                   {"elements", result.elements},
                   {"element_steps_per_second", result.element_steps_per_second},
                   {"copy_bytes_per_second", result.copy_bytes_per_second},
                   {"roofline_fraction", result.roofline_fraction},
                   {"device_bytes_per_element", result.device_bytes}},
          .text = labelled("elements", fmt::format("{}, {} kinematics", readable_count(result.elements), kinematics)) +
                  labelled("speed", fmt::format("{} element-steps/s, or {} a step",
                                                readable_magnitude(result.element_steps_per_second),
                                                readable_duration(seconds_a_step))) +
                  labelled("memory copy", readable_magnitude(result.copy_bytes_per_second) + "B/s") +
                  labelled("roofline", fmt::format("{:.1f}%, at {} bytes an element-step",
                                                   100 * result.roofline_fraction, result.roofline_bytes)) +
                  labelled("memory", fmt::format("{:.0f} bytes an element", result.device_bytes))};
}

}  // namespace cleave::bench
