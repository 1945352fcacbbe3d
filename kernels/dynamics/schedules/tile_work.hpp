#pragma once

#include "kernels/dynamics/step/node_update.hpp"
#include "kernels/dynamics/step/tables.hpp"
#include "topology/exec/target.hpp"

// What the CPU's and the GPU's tile kernels share. A tile computes every element that touches one of its sites, so
// rim elements are computed twice and nothing is written outside it.
namespace cleave::dynamics {

/// On a CPU a tile moves its split and driven sites too, while they are in the cache.
template <class X>
inline constexpr bool kTilesMoveAllSites = kIsCpu<X>;

/// A CPU takes large tiles, unless that leaves its threads too few to share out evenly. The checking back end takes
/// them for an even seed.
template <class X>
TileSize tile_size_for(const Target& target, [[maybe_unused]] ElementId elements, bool stores_stresses) {
  if constexpr (kTilesMoveAllSites<X>) {
    constexpr int kFewestEach = 12;
    if (target.threads == 1 || elements / target.threads >= kFewestEach * kLargeTile.elements) return kLargeTile;
  } else if constexpr (X::kChecksBounds) {
    if (target.shuffle_seed % 2 == 0) return kLargeTile;
  }
  const bool may_wait = stores_stresses && !kTilesMoveAllSites<X> && target.schedule == Schedule::kTiled;
  return may_wait ? kWaitingTile : kBlockTile;
}

/// What a GPU has found of a tile in earlier steps, and so knows to load first, or not at all. It never goes back.
enum class TileDamage : std::uint8_t {
  kWhole,
  kCracked,    // some of its elements have copies
  kShattered,  // and none of its sites is plain
};

template <class X>
struct TilesView {
  View<const Tile, X> list;
  View<const TileTraits, X> traits;
  View<const TileRecord, X> records;
  View<const ElementId, X> rim;
  View<const SiteId, X> halo;
  View<TileDamage, X> damage;
  std::int32_t count;
  int most_sites, most_places, most_slots;  // of any tile; places are sites and halo
  bool begins_step;

  /// Those from `first` up to `end`.
  [[nodiscard]] TilesView range(std::int32_t first, std::int32_t end) const {
    TilesView some = *this;
    some.list = {list.data + first, end - first};
    some.traits = {traits.data + first, end - first};
    some.damage = {damage.data + first, end - first};
    some.count = end - first;
    return some;
  }
};

template <class X>
CLEAVE_HD ElementId element_of_record(const TilesView<X>& tiles, const Tile& tile, int record) {
  return record < tile.elements ? tile.first_element + record : tiles.rim[tile.first_rim + record - tile.elements];
}

template <class X>
CLEAVE_HD void flag_if_near_strength(const StepView<X>& s, ElementId element, double stress_bound) {
  if (stress_bound > s.elements.crack_threshold[element]) s.flagged.push(element);
}

/// Sums the forces on a split site by fan, each in color order, and stores those. `leaders` are the site's own.
template <class X, class SlotForces, class Diagonal>
CLEAVE_HD void store_fan_forces(const StepView<X>& s, const Star& star, const Slot* leaders, int place,
                                const SlotForces& slot_forces, const Diagonal& diagonal) {
  for (int slot = 0; slot < star.valence; ++slot) {
    Vec2& sum = s.nodes.force[star.node(leaders[slot])];
    sum = (leaders[slot] == slot ? Vec2{0, 0} : sum) + slot_forces[diagonal[slot] + place];
  }
}

template <class X, class SlotForces, class Diagonal>
CLEAVE_HD void store_fan_forces(const StepView<X>& s, SiteId site, int place, const SlotForces& slot_forces,
                                const Diagonal& diagonal) {
  const Star star = Star::of(s.mesh, site);
  store_fan_forces(s, star, &s.mesh.leaders[star.first_incidence], place, slot_forces, diagonal);
}

}  // namespace cleave::dynamics
