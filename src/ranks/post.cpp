#include "src/ranks/post.hpp"

#include <type_traits>

namespace cleave::ranks {
namespace {

/// Sends a value to another rank or fills it from there, an array at a time. It takes each struct apart in full, so one
/// that gains a member does not compile until that is seen to.
class Post {
 public:
  Post(Ranks& ranks, int other, bool sends) : ranks_(ranks), other_(other), sends_(sends) {}

  template <class... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }

 private:
  void carry_bytes(std::span<std::byte> bytes) { sends_ ? ranks_.send(other_, bytes) : ranks_.receive(other_, bytes); }

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void carry(T& value) { carry_bytes(std::as_writable_bytes(std::span(&value, 1))); }

  template <class T>
  void carry(std::vector<T>& values) {
    std::size_t size = values.size();
    carry(size);
    values.resize(size);
    if constexpr (std::is_trivially_copyable_v<T>) {
      carry_bytes(std::as_writable_bytes(std::span(values)));
    } else {
      for (T& value : values) carry(value);
    }
  }

  void carry(SupportBoxes& boxes) {
    std::vector<SiteId> corners;
    std::vector<std::array<Vec3, 2>> bounds;
    for (const auto& [corner, box] : boxes) {
      corners.push_back(corner);
      bounds.push_back(box);
    }
    (*this)(corners, bounds);
    for (std::size_t k = 0; k < corners.size(); ++k) boxes[corners[k]] = bounds[k];
  }

  void carry(Labels& labels) { (*this)(labels.of, labels.count); }

  // Only rank 0 has the amplitudes.
  void carry(Drive& drive) { (*this)(drive.begin, drive.end); }
  void carry(Obstacle& obstacle) {
    auto& [shape, point, normal, radius, velocity, amplitude, mass, friction] = obstacle;
    (*this)(shape, point, normal, radius, velocity, mass, friction);
  }

  void carry(Material& material) {
    auto& [young, poisson, density, expansion, angle, orthotropy, law, tilt, spin] = material;
    auto& [kind, parameters, curve] = law;
    (*this)(young, poisson, density, expansion, angle, orthotropy, kind, parameters, curve, tilt, spin);
  }

  /// The state has made the initial fields needless.
  void carry(Problem& problem) {
    auto& [mesh, solid, facets, order, plane, kinematics, thickness, gravity, damping, local_damping, viscosity,
           materials, element_to_material, graded, scaled_density, initial_stress, solid_stress, may_yield,
           cohesive_step, laws, facet_to_law, facet_strength, initial_displacement, initial_velocity, boundaries,
           supports, loads, pressures, dashpots, crack_pressures, obstacles, probes, contact, heating, time_step,
           check_every, part] = problem;
    auto& [is_general, closed_notches, rules, element_to_roles, is_on_elsewhere] = contact;
    (*this)(mesh.points, mesh.triangles, facets.list, facets.element_to_facets);
    (*this)(solid.points, solid.tetrahedra, solid.element_to_facets, solid.element_to_middles, solid.site_count);
    (*this)(order, plane, kinematics, thickness, gravity, damping, local_damping, viscosity, time_step, check_every);
    (*this)(materials, element_to_material, graded, scaled_density, initial_stress, solid_stress, may_yield);
    (*this)(cohesive_step, laws, facet_to_law, facet_strength, heating.times, heating.temperature_change);
    (*this)(boundaries, supports, loads, pressures, dashpots, crack_pressures, obstacles, probes);
    (*this)(is_general, closed_notches, rules, element_to_roles, is_on_elsewhere);
  }

  void carry(dynamics::SolidState& state) {
    auto& [displacement, velocity, obstacles, middle_history, couples, unbalanced, held, work, contact_forces] = state;
    (*this)(displacement, velocity, obstacles, middle_history, couples, unbalanced, held, work, contact_forces);
  }

  /// Only rank 0 knows of substeps.
  void carry(dynamics::State& state) {
    auto& [step, nodes, displacement, velocity, cohesive, work, obstacles, thermal_work, contact, bulk, unbalanced,
           added_work, wet_facets, dashpots, half_steps, substepping, site_convergence, solid] = state;
    (*this)(step, nodes, displacement, velocity, cohesive, work, obstacles, thermal_work, bulk, unbalanced, added_work);
    (*this)(contact.forces, contact.work, contact.convergence, wet_facets, dashpots, half_steps, site_convergence,
            solid);
  }

  void carry(Hand& hand) {
    auto& [ranks, mesh, element_to_whole, whole, support_boxes, leeway] = hand.part;
    (*this)(mesh.rank, mesh.site_to_rank, mesh.colors, mesh.around, element_to_whole, whole, support_boxes, leeway);
    (*this)(hand.problem, hand.whole.facets, hand.whole.sites, hand.whole.dashpots, hand.whole.probes, hand.start);
  }

  void carry(Share& share) {
    for (std::vector<std::int32_t>& rows : share.rows) carry(rows);
    (*this)(share.values.state, share.values.traction, share.slips);
  }

  /// The rest of a measurement is the same on every rank.
  void carry(dynamics::Measurement& measurement) { carry(measurement.probes); }

  void carry(Report& report) {
    (*this)(report.events.inserted, report.events.broken, report.probes, report.effort);
    if (!report.probes.empty()) carry(report.events.measurements);
  }

  Ranks& ranks_;
  int other_;
  bool sends_;
};

}  // namespace

void send(Ranks& ranks, int to, Hand& hand) { Post(ranks, to, true)(hand); }
void send(Ranks& ranks, int to, Share& share) { Post(ranks, to, true)(share); }
void send(Ranks& ranks, int to, Report& report) { Post(ranks, to, true)(report); }

template <class Letter>
Letter receive(Ranks& ranks, int from) {
  Letter letter;
  Post(ranks, from, false)(letter);
  return letter;
}

template Hand receive(Ranks&, int);
template Share receive(Ranks&, int);
template Report receive(Ranks&, int);

}  // namespace cleave::ranks
