#pragma once

#include "kernels/dynamics/step/records.hpp"
#include "kernels/elements/triangle.hpp"
#include "topology/layout/layout.hpp"

// A problem's constants in a layout's numbering, ready to be copied to a device.
namespace cleave::dynamics {

/// What a tile's elements have in common.
struct TileTraits {
  Lame<double> lame;       // if it is uniform
  double crack_threshold;  // the lowest of its home elements'
  std::int32_t first_incidence;
  bool is_uniform;  // of one material
};

struct ElementTables {
  std::vector<Shape<double>> shapes;
  std::vector<double> mass;
  std::vector<std::int32_t> to_material;
  std::vector<Lame<double>> materials;
  std::vector<float> crack_threshold;
  std::vector<TileTraits> tiles;
};
ElementTables tabulate_elements(const Problem& problem, const Layout& layout);

struct FacetTables {
  std::vector<std::int16_t> to_law;
  std::vector<double> strength, shear_strength, fracture_energy;  // see CohesiveView; empty if there are no laws
  bool has_energy_by_facet = false;
  bool has_couples = false;
  int history_width = 0;
};
FacetTables tabulate_facets(const Problem& problem, const Layout& layout);

/// Which of the facets' strengths need a table of their own.
struct StrengthVariety {
  bool has_own_shear = false;
  bool has_energy_by_facet = false;
  bool has_couples = false;  // facets turn, and some traction need not lie along its jump
  std::vector<double> energy_by_law;
};
StrengthVariety strength_variety(const Problem& problem);

bool has_friction_in_cracks(const Problem& problem);
bool has_rare_work_by_site(const Problem& problem);

/// The highest square root of a Young's modulus over its true density.
double fastest_bar_wave(const Problem& problem);

/// The most numbers that a point of any of the problem's laws remembers.
int history_width(const Problem& problem);

struct SiteTables {
  std::vector<std::uint8_t> kind;
  std::vector<Vec2> position;
  std::vector<DrivenSite> driven;
  std::vector<Action> actions;
  std::vector<WideSite> wide;
  std::int32_t wide_places = 0;
  std::int32_t pairs = 0;
  std::int32_t own_driven = 0;  // the others are ghosts
};
SiteTables tabulate_sites(const Problem& problem, const Layout& layout);

}  // namespace cleave::dynamics
