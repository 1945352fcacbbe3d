#pragma once

#include <memory>
#include <vector>

#include "kernels/contact/records.hpp"
#include "kernels/dynamics/geometry.hpp"
#include "kernels/dynamics/step/records.hpp"
#include "topology/connectivity.hpp"

namespace cleave::dynamics {

struct CohesiveElement {
  FacetId facet;
  Step inserted_at;  // the first step in which it acts
  CohesiveStatus status;
  std::array<History, 3> history;  // of each point
  std::array<double, 3> couple;    // likewise; see step/couples.hpp
  std::int32_t slip_energy;        // see CohesiveView
};

/// What the conserving step remembers at each point of a facet.
struct FacetHalfSteps {
  FacetId facet;
  std::array<HalfStep, 3> points;
};

/// The work done so far at one of the input's sites.
struct WorkRecord {
  std::int64_t site;
  double cohesive, contact, friction, external, damping;
};

/// See backends/substeps.hpp. The first substep after their number has grown books a shorter half step of work than it
/// owes, so the ledger makes up the difference from then on.
struct Substepping {
  int count = 1;
  std::array<double, kLedgerSums> ledger_offsets{};
  bool is_new = false;  // so the offsets are still the whole sums, as the longer step had them
};

/// The force at one place where two of a solid's cells touched in the last step. See kernels/solids/contact/.
struct SolidContactForce {
  /// It outlives searches and splits.
  struct Name {
    std::int32_t cell, other;  // that is a cell too, or an obstacle if the feature is negative
    std::int32_t feature;
  } name;
  double push;
  Vec3 drag;
  double credit;  // the energy that it has taken since it began to push
};

/// What a solid's State has in place of the plane's vectors. Each list is empty in a case that has no use for it.
struct SolidState {
  std::vector<Vec3> displacement, velocity;
  std::vector<BasicObstacleMotion<Vec3>> obstacles;
  std::vector<std::array<History, 3>> middle_history;  // for each cohesive element of a T10; its own are the corners'
  std::vector<Vec3> couples;                           // for each point of each cohesive element
  std::vector<Vec3> unbalanced;                        // for each node
  std::vector<Vec3> held;                              // by each dashpot
  std::array<double, kLedgerSums> work{};              // so far, beside that of the sites
  std::vector<SolidContactForce> contact_forces{};     // in the order of their names
};

/// All that step `step` starts from, in the canonical numbering, so that any device and schedule can go on from it.
struct State {
  Step step = 0;
  Labels nodes;                           // as label_nodes gives them for the notches and cohesive elements
  std::vector<Vec2> displacement;         // u(n)
  std::vector<Vec2> velocity;             // v(n - 1/2), or v(0) at the start
  std::vector<CohesiveElement> cohesive;  // in facet order
  std::vector<WorkRecord> work;           // in site order, leaving out sites that have none
  std::vector<ObstacleMotion> obstacles;
  std::vector<double> thermal_work;  // for each element; empty where there has been none
  contact::State contact;

  // Each of these is empty in a case that has no use for it. At the start it may be so in any.
  std::vector<double> bulk{};           // for each element, the numbers that for_each_stored visits
  std::vector<Vec2> unbalanced{};       // for each node; see AddedForcesView
  std::vector<AddedWork> added_work{};  // for each site
  std::vector<WetFacet> wet_facets{};   // in facet order
  std::vector<DashpotState> dashpots{};
  std::vector<FacetHalfSteps> half_steps{};  // for each cohesive element
  Substepping substepping{};
  Convergence site_convergence{};
  SolidState solid{};
  /// Set if this is one rank's share, in the numbering of that part. Only what the rank owns is then sure to be right.
  /// Its forces of contact name the whole's elements, and are those whose first element it owns.
  std::shared_ptr<const Problem> part{};
};

/// The value at each node: that of the last field on any of its elements, else zero.
template <class Vector = Vec2>
std::vector<Vector> evaluate_fields(const Problem& problem, const Labels& nodes,
                                    const std::vector<InitialField>& fields);

/// Cuts the notches and applies the initial fields and the supports.
State initial_state(const Problem& problem);

/// The notched facets and those of `cohesive`.
std::vector<bool> cut_facets(const Problem& problem, const std::vector<CohesiveElement>& cohesive);

/// The cohesive elements whose faces general contact has taken over.
std::int32_t count_free_facets(const State& state);

/// A boundary acts from the step nearest its beginning up to, and not in, the step nearest its end.
DriveSample sample_drive(const Drive& drive, Step step, double dt);

}  // namespace cleave::dynamics
