#include "kernels/dynamics/engine/state.hpp"

#include <omp.h>

#include <algorithm>
#include <utility>

#include "topology/core/large_vector.hpp"
#include "topology/core/parallel.hpp"

namespace cleave::dynamics {
namespace {

/// Sets the field at some elements' nodes, each given by its place in `nodes.of`. Of several errors, the first node's
/// is thrown.
template <class Vector>
void evaluate_at(const InitialField& field, const Problem& problem, const Labels& nodes,
                 const std::vector<std::int32_t>& places, std::vector<Vector>& values) {
  const int per_element = nodes_per_element(problem);
  constexpr std::int64_t kGrain = 1 << 16;
  parallel_for(places.size(), kGrain, [&](std::size_t k) {
    values[nodes.of[places[k]]] =
        as_vector<Vector>(position_of(problem, {places[k] / per_element, places[k] % per_element}));
  });
  const std::vector copies(std::ssize(places) > kGrain ? omp_get_max_threads() - 1 : 0, field.value);
  parallel_for(places.size(), kGrain, [&](std::size_t k) {
    const int thread = omp_get_thread_num();
    Vector& value = values[nodes.of[places[k]]];
    value = as_vector<Vector>((thread == 0 ? field.value : copies[thread - 1])(in_space(value)));
  });
}

/// `state` is a State, or its solid part.
template <class Vector>
void start_motion(const Problem& problem, const Labels& nodes, auto& state) {
  state.displacement = evaluate_fields<Vector>(problem, nodes, problem.initial_displacement);
  state.velocity = evaluate_fields<Vector>(problem, nodes, problem.initial_velocity);

  std::vector<DriveSample> samples;
  samples.reserve(problem.boundaries.size());
  for (const Drive& drive : problem.boundaries) samples.push_back(sample_drive(drive, 0, problem.time_step));
  // A driven node starts at its driven velocity, so the ledger opens with that energy in hand.
  for (const Support& support : problem.supports) {
    const DriveSample sample = samples[support.boundary];
    if (!sample.active) continue;
    const NodeId node = nodes.of[place_of(problem, support.at)];
    if (support.is_displacement) state.displacement[node][support.component] = support.value * sample.now;
    state.velocity[node][support.component] =
        support.value * (support.is_displacement ? (sample.next - sample.now) / problem.time_step : sample.now);
  }
  for (const Obstacle& obstacle : problem.obstacles) {
    state.obstacles.push_back({.velocity = as_vector<Vector>(obstacle.mass > 0 ? obstacle.velocity : Vec3{})});
  }
}

}  // namespace

template <class Vector>
std::vector<Vector> evaluate_fields(const Problem& problem, const Labels& nodes,
                                    const std::vector<InitialField>& fields) {
  const int per_element = nodes_per_element(problem);
  auto values = large_vector<Vector>(nodes.count);
  std::vector<std::uint8_t> is_taken(fields.empty() ? 0 : nodes.count);
  std::vector<std::int32_t> places;
  for (auto field = fields.rbegin(); field != fields.rend(); ++field) {
    places.resize(nodes.count + 1);
    std::size_t count = 0;
    for (ElementId element = 0; element < problem.element_count(); ++element) {
      if (!field->on_element.empty() && !field->on_element[element]) continue;
      for (std::int32_t place = per_element * element; place < per_element * (element + 1); ++place) {
        places[count] = place;
        count += 1 - std::exchange(is_taken[nodes.of[place]], 1);
      }
    }
    places.resize(count);
    evaluate_at(*field, problem, nodes, places, values);
  }
  return values;
}

template std::vector<Vec2> evaluate_fields(const Problem&, const Labels&, const std::vector<InitialField>&);
template std::vector<Vec3> evaluate_fields(const Problem&, const Labels&, const std::vector<InitialField>&);

DriveSample sample_drive(const Drive& drive, Step step, double dt) {
  const double middle = (step + 0.5) * dt;
  if (middle < drive.begin || middle >= drive.end) return {0, 0, 0, false};
  if (!drive.amplitude) return {1, 1, 1, true};
  return {drive.amplitude(step * dt), drive.amplitude(middle), drive.amplitude((step + 1.0) * dt), true};
}

std::vector<bool> cut_facets(const Problem& problem, const std::vector<CohesiveElement>& cohesive) {
  std::vector<bool> is_cut = notched_facets(problem);
  for (const CohesiveElement& element : cohesive) is_cut[element.facet] = true;
  return is_cut;
}

std::int32_t count_free_facets(const State& state) {
  const auto is_free = [](const CohesiveElement& element) {
    return (element.status.marks & CohesiveStatus::kFree) != 0;
  };
  return static_cast<std::int32_t>(std::ranges::count_if(state.cohesive, is_free));
}

State initial_state(const Problem& problem) {
  State state{.nodes = label_nodes(problem, notched_facets(problem))};
  problem.is_solid() ? start_motion<Vec3>(problem, state.nodes, state.solid)
                     : start_motion<Vec2>(problem, state.nodes, state);
  return state;
}

}  // namespace cleave::dynamics
