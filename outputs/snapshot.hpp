#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "outputs/solid_fields.hpp"
#include "topology/core/vec3.hpp"
#include "topology/exec/spread.hpp"

namespace cleave {

/// Cauchy stress [Pa].
struct Stress {
  double xx = 0, yy = 0, zz = 0, xy = 0;
};

/// The nodes at the two ends of each of a cut facet's two faces.
using FaceNodes = std::array<std::array<std::int32_t, 2>, 2>;

/// One cohesive element. That of a solid has no `ends` or `faces`: see SolidFields::cracks.
struct Crack {
  std::array<Vec2, 2> ends{};  // undeformed
  double damage = 0;           // from 0 to 1; this and the next three are means over the facet
  double opening = 0;
  double slip = 0;
  double traction = 0;  // its magnitude
  double strength = 0;
  double inserted_at = 0;  // s
  double broken_at = -1;   // s; -1 while it holds
  FaceNodes faces{};
  double energy = 0;  // J, spent for good
  double mode = 0;    // the share of that which slip took
};

struct NotchedFacet {
  std::array<Vec2, 2> ends{};  // undeformed
  FaceNodes faces{};
};

/// A rigid obstacle, where it is now.
struct PlacedObstacle {
  Vec2 point{};       // on the wall, or the circle's center
  Vec2 normal{};      // a wall's, of unit length, toward the body
  double radius = 0;  // 0 for a wall
};

/// What makes a frame one rank's part of the body's. It has the right values at all its elements and nodes, also at
/// those of other ranks, but only its own cracks, notches and facets of the boundary. Whatever takes such a frame must
/// be called by all the ranks, and its result may be only the first's.
struct FramePart {
  Spread elements, nodes, cracks;
  std::vector<std::int32_t> element_to_whole;
  std::vector<std::int32_t> element_to_whole_nodes;
  bool has_notches = false;  // anywhere
};

/// The body at one time, in the canonical numbering: elements as in the input, nodes in order of first use.
struct Frame {
  double time = 0;
  int nodes_per_element = 0;                   // 3 or 6, or in a solid 4 or 10, in VTK's order
  std::vector<std::int32_t> element_to_nodes;  // end to end
  std::vector<std::int32_t> fragment;          // for each element; ids as in Fragment
  std::vector<std::int32_t> material;
  std::vector<Vec2> points;  // undeformed
  std::vector<Vec2> displacement;
  std::vector<Vec2> velocity;
  std::vector<Stress> stress;
  std::vector<double> principal_stress;  // the largest in the plane, or in a solid of all three
  std::vector<double> temperature;       // empty without heat
  std::vector<double> plastic_strain;    // at each point; empty if nothing can yield
  /// For each side of each element, its traction times its undeformed length. It is kept only until something cracks,
  /// and only where the displacements alone do not give it.
  std::vector<std::array<Vec2, 3>> side_forces;
  std::vector<Crack> cracks;  // in facet order
  std::vector<NotchedFacet> notches;
  std::vector<PlacedObstacle> obstacles;

  /// A solid has these in place of the plane's vectors, stresses, notches and obstacles.
  std::optional<SolidFields> solid;

  std::optional<FramePart> part{};

  [[nodiscard]] Peers peers() const { return part ? part->elements.peers() : Peers(); }
  [[nodiscard]] Spread own_elements() const { return part ? part->elements : Spread(fragment.size()); }
  [[nodiscard]] Spread own_nodes() const { return part ? part->nodes : Spread(node_count()); }
  [[nodiscard]] Spread own_cracks() const { return part ? part->cracks : Spread(cracks.size()); }
  /// `element_to_nodes`, with the whole body's numbers for the nodes.
  [[nodiscard]] const std::vector<std::int32_t>& whole_connectivity() const {
    return part ? part->element_to_whole_nodes : element_to_nodes;
  }
  [[nodiscard]] bool has_notches() const {
    return part ? part->has_notches : !(solid ? solid->notches.empty() : notches.empty());
  }
  [[nodiscard]] std::size_t node_count() const { return solid ? solid->points.size() : points.size(); }

  /// At one end of a crack in the plane: the mean of its two faces'.
  [[nodiscard]] Vec2 displacement_of(const Crack& crack, int end) const {
    return 0.5 * (displacement[crack.faces[0][end]] + displacement[crack.faces[1][end]]);
  }

  /// They are its largest array, and no picture or table needs them.
  void drop_stresses() {
    stress = std::vector<Stress>();
    if (solid) solid->stress = std::vector<SolidStress>();
  }

  /// What pictures are shaded by: the stress, or in a run of heat alone the temperature.
  [[nodiscard]] const std::vector<double>& shading() const {
    return principal_stress.empty() ? temperature : principal_stress;
  }
};

/// The energy ledger [J]; `error` is a fraction.
struct Energy {
  double initial = 0, external = 0, strain = 0, kinetic = 0, fracture = 0, cohesive = 0, contact = 0, friction = 0,
         damping = 0, thermal = 0, numerical = 0, error = 0;
  double plastic = 0, viscous = 0, absorbed = 0, local_damping = 0;  // only some cases have these
};

struct CrackCensus {
  std::int64_t inserted = 0;
  std::int64_t broken = 0;
  double length = 0;                            // of the broken facets
  std::optional<std::array<double, 4>> extent;  // xmin, xmax, ymin, ymax of their middles
  std::int64_t fragments = 0;
  // Of a solid:
  double area = 0;                   // in place of the length
  std::array<double, 2> extent_z{};  // if there is an extent
};

struct HistoryRow {
  double time = 0;
  Energy energy;
  CrackCensus cracks;
  std::vector<double> named;  // the values of the columns named after boundaries, obstacles and probes
};

struct Fragment {
  std::int32_t id = 0;  // from 0, largest first
  std::int64_t elements = 0;
  double area = 0;  // 0 in a solid
  double mass = 0;
  Vec3 centroid{};  // of its mass, where it is now
  Vec3 velocity{};
  Vec3 spin{};        // rad/s, counter-clockwise
  double volume = 0;  // 0 in the plane
};

struct ProbeReading {
  std::string name;
  Vec3 displacement{};
  Vec3 velocity{};
  SolidStress stress;
  std::optional<double> temperature;
};

struct GaugeReading {
  std::string name;
  double opening = 0, slip = 0;
};

struct KernelTime {
  std::string name;
  double seconds = 0;
  std::int64_t launches = 0;
};

/// How the heat or the static stage was solved.
struct StageSummary {
  std::string name;    // "heat" or "static"
  std::string solver;  // as a case names it
  std::string choice;  // that in words, with the reason if "auto" picked it
  std::int64_t iterations = 0;
  double residual = 0;  // of the static stage: the share of the forces that is out of balance
  double seconds = 0;
};

/// A run's last stage, which decides what its files show.
enum class LastStage { kHeat, kStatic, kTime };

/// The shares of solves that stopped at their cap of iterations.
struct Unconverged {
  double sites = 0, contact = 0;

  bool operator==(const Unconverged&) const = default;
};

struct Summary {
  std::string title, version, device, schedule;
  std::string status;  // "finished", "unstable" or "interrupted"
  int threads = 0;
  std::int64_t elements = 0, nodes_initial = 0, nodes = 0, colors = 0, steps = 0, iterations = 0;
  double time = 0, time_step = 0;
  CrackCensus cracks;
  Energy energy;
  std::vector<ProbeReading> probes;
  std::string state_hash;
  struct Seconds {
    double setup = 0, stepping = 0, output = 0, total = 0;
  } seconds;
  std::vector<KernelTime> kernels;  // only with --profile
  double element_steps_per_second = 0;
  std::int64_t peak_host_bytes = 0, peak_device_bytes = 0;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::vector<StageSummary> stages;
  LastStage last_stage = LastStage::kTime;
  struct {
    double depth = 0;  // the deepest over the frames and the end, in local edges
    double area = 0;   // the share of the body that lies on other elements at the end
  } overlap;
  double added_mass = 0;  // by time.least_step, as a share of the true mass
  int substeps = 1;       // into which distorted elements had cut each step by the end
  std::vector<GaugeReading> gauges;
  int dimension = 2;                       // 3 for the mechanics of a solid
  std::optional<Unconverged> unconverged;  // not of a run that went unstable
  int ranks = 1;
  struct {
    double halo_bytes = 0;  // that the busiest rank sends in a step
    double waiting = 0;     // the share of the steps' time
    int deals = 0;
    double dealing_seconds = 0;
    std::int64_t peak_host_bytes = 0;  // of any rank but the first
  } sharing;
};

}  // namespace cleave
