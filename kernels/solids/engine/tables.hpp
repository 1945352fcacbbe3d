#pragma once

#include <vector>

#include "kernels/dynamics/engine/state.hpp"
#include "kernels/solids/bulk.hpp"
#include "kernels/solids/step/records.hpp"
#include "topology/core/reordered.hpp"
#include "topology/solid/tet_layout.hpp"

// A solid problem in the solver's numbering, on the host.

namespace cleave::solids {

/// Whether any facet is cut, or can be.
bool has_cuts(const Problem& problem);

/// Whether any launch sums half_work.
bool has_half_work(const Problem& problem);

std::vector<CornerSites> tabulate_corners(const Problem& problem, const Numbering& numbering, bool in_input_numbers);
std::vector<Vec3> tabulate_positions(const Problem& problem, const Layout& layout);
std::vector<double> tabulate_masses(const Problem& problem, const Numbering& numbering);

/// A traction under this on every side of an element cracks none of its facets, unless its neighbor's does.
std::vector<float> tabulate_thresholds(const Problem& problem, const Numbering& numbering);

/// The first stored number of each element, then the second, and so on. `stored` is as in State::bulk.
std::vector<double> tabulate_state(const Problem& problem, const Bulk& bulk, const Numbering& numbering,
                                   const std::vector<double>& stored);

struct DriveTables {
  std::vector<std::int32_t> first_restraint;
  std::vector<Restraint> restraints;
  std::vector<PlacedDashpot> dashpots;
  std::vector<Load> loads;
  std::vector<LoadedNode> loaded;
  std::vector<std::uint8_t> site_kinds;
};

DriveTables tabulate_drives(const Problem& problem, const Layout& layout, const dynamics::State& start);

/// Of the sites that may come to be listed.
std::array<SiteExtent, kSiteSizes> measure_sites(const Layout& layout, const std::vector<std::uint8_t>& kinds);

}  // namespace cleave::solids
