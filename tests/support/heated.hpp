#pragma once

#include <functional>

#include "kernels/dynamics/problem.hpp"

namespace cleave {

/// Gives every material one expansion, and the body the temperatures `temperature_change(place, time)` at each of
/// `times`.
inline void heat_problem(Problem& problem, double expansion, const std::vector<double>& times,
                         const std::function<double(Vec2, double)>& temperature_change) {
  for (Material& material : problem.materials) material.expansion = expansion;
  std::vector<Vec2> places = problem.mesh.points;
  for (const Facet& facet : problem.facets.list) places.push_back(facet_middle(problem.mesh, facet));
  places.resize(count_sites(problem));
  problem.heating = {times, {}};
  for (const double time : times) {
    std::vector<double>& field = problem.heating.temperature_change.emplace_back();
    for (const Vec2 place : places) field.push_back(temperature_change(place, time));
  }
}

inline std::vector<double> even_times(double end, int intervals) {
  std::vector<double> times(intervals + 1);
  for (int k = 0; k <= intervals; ++k) times[k] = end * k / intervals;
  return times;
}

}  // namespace cleave
