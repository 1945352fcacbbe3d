#include "src/ranks/deal_out.hpp"

#include "src/model/hollow.hpp"
#include "src/ranks/deal.hpp"
#include "src/ranks/hand.hpp"
#include "src/ranks/shared_engine.hpp"
#include "topology/core/freed_memory.hpp"

namespace cleave::ranks {
namespace {

/// Gives every rank the first one's values. It takes each struct apart in full, so one that gains a member does not
/// compile until that is seen to: here if all parts have it alike, and else in Handover.
class Briefing {
 public:
  explicit Briefing(Peers peers) : peers_(peers) {}

  template <class... Values>
  void operator()(Values&... values) {
    (pass_on(values), ...);
  }

 private:
  template <Plain T>
  void pass_on(T& value) {
    value = peers_.of_first(value);
  }

  template <class T>
  void pass_on(std::vector<T>& values) {
    if constexpr (Plain<T>) {
      values = peers_.of_first(std::move(values));
    } else {
      values.resize(peers_.of_first(values.size()));
      for (T& value : values) pass_on(value);
    }
  }

  // Only the first rank has the amplitudes.
  void pass_on(Drive& drive) { (*this)(drive.begin, drive.end); }
  void pass_on(Obstacle& obstacle) {
    auto& [shape, point, normal, radius, velocity, amplitude, mass, friction] = obstacle;
    (*this)(shape, point, normal, radius, velocity, mass, friction);
  }

  void pass_on(Material& material) {
    auto& [young, poisson, density, expansion, angle, orthotropy, law, tilt, spin] = material;
    auto& [kind, parameters, curve] = law;
    (*this)(young, poisson, density, expansion, angle, orthotropy, kind, parameters, curve, tilt, spin);
  }

  void pass_on(Problem& problem) {
    auto& [mesh, solid, facets, order, plane, kinematics, thickness, gravity, damping, local_damping, viscosity,
           materials, element_to_material, graded, scaled_density, initial_stress, solid_stress, may_yield,
           cohesive_step, laws, facet_to_law, facet_strength, initial_displacement, initial_velocity, boundaries,
           supports, loads, pressures, dashpots, crack_pressures, obstacles, probes, contact, heating, time_step,
           check_every, part] = problem;
    auto& [is_general, closed_notches, rules, element_to_roles, is_on_elsewhere] = contact;
    (*this)(solid.site_count, order, plane, kinematics, thickness, gravity, damping, local_damping, viscosity);
    (*this)(materials, may_yield, cohesive_step, laws, boundaries, crack_pressures, obstacles);
    (*this)(is_general, rules, is_on_elsewhere, heating.times, time_step, check_every);
  }

  Peers peers_;
};

}  // namespace

void deal_out(Peers peers, Model& model, Outset& outset) {
  if (!peers.is_first()) model.hollow.emplace();
  Problem whole = hollow_out(model);
  if (outset.problem) {
    whole = *std::exchange(outset.problem, std::nullopt);
    model.problem = without_tables(whole);
  }
  Target& target = outset.target;
  Briefing brief(peers);
  brief(model.problem, model.stages, model.steps, model.output, model.advice.stable, model.wide_slits,
        model.hollow->elements);
  brief(outset.start.record.history_interval, target.device, target.schedule, target.shuffle_seed);
  if (!peers.is_first()) {
    whole = model.problem;
    target = resolve_target(target);
  }

  dynamics::State& start = outset.start.state;
  start.part = first_hand(peers, std::move(whole));
  start = deal_sites(std::move(start), 0);
  return_freed_memory();
  outset.start_stepping = [](const Problem& problem, const dynamics::State& share, const Target& own) {
    return std::make_unique<SharedEngine>(problem, share, own);
  };
}

}  // namespace cleave::ranks
