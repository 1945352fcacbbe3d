#pragma once

#include "kernels/dynamics/schedules/listed_sites_host.hpp"
#include "kernels/dynamics/schedules/tile_work.hpp"
#include "kernels/dynamics/step/insertion.hpp"
#include "kernels/dynamics/step/lone_sites.hpp"
#include "kernels/dynamics/step/measures.hpp"
#include "kernels/halo/halo.hpp"

// The tuned schedule, three launches a step. Tiles sum the forces, move the plain sites and flag the elements near
// their strength. Then the listed sites move while the flagged elements' facets are checked. Then stale sites split.
// A back end supplies launch_tile_forces, and a GPU also try_tile_laws.
namespace cleave::dynamics {
namespace tiled {

/// A site with too many elements for a tile computes them itself.
template <class F, class X>
struct SumLooseForces {
  StepView<X> s;
  SiteId first_site;

  CLEAVE_HD void operator()(SiteId item) const {
    const Star star = Star::of(s.mesh, first_site + item);
    for (int slot = 0; slot < star.valence; ++slot) {
      const std::int32_t incidence = s.mesh.incidences[star.first_incidence + slot];
      const ElementId element = incidence_element(incidence);
      const int leader = s.mesh.leaders[star.first_incidence + slot];
      Vec2& sum = s.nodes.force[star.node(leader)];
      sum = (leader == slot ? Vec2{0, 0} : sum) + internal_force<F>(s, element).force[incidence_node(incidence)];
    }
  }
};

/// For the elements that are at home in no tile.
template <class F, class X>
struct FlagLooseElements {
  StepView<X> s;
  ElementId first;

  CLEAVE_HD void operator()(ElementId item) const {
    flag_if_near_strength(s, first + item, internal_force<F>(s, first + item).stress_bound);
  }
};

/// An item for each side of each flagged element. It may share a GPU kernel with the sites, which is slow to compile,
/// so it takes its formulation at run time.
template <class X>
struct CheckFlaggedFacets {
  static constexpr int kResidentBlocks = 8;
  StepView<X> s;

  CLEAVE_HD void operator()(std::int32_t item) const {
    const bool takes_all = takes_all_facets();
    if (takes_all && item >= s.cohesive.facet_count) return;
    const ElementId element = takes_all ? kNone : s.flagged.items[item / 3];
    const auto side = [&](int k) { return s.mesh.element_to_facets[3 * element + k]; };
    const FacetId id = takes_all ? item : side(item % 3);
    const Facet facet = s.mesh.facets[id];
    if (!may_crack(s, id)) {
      // An element with nothing left to crack need never be flagged again.
      if (!takes_all && item % 3 == 0 && !may_crack(s, side(1)) && !may_crack(s, side(2)))
        s.elements.crack_threshold[element] = std::numeric_limits<float>::infinity();
      return;
    }
    if (!is_check_step(s.clock)) return;
    insert_if_overloaded(s, id, force_on(facet.element[0], facet.side[0]), force_on(facet.element[1], facet.side[1]));
  }

 private:
  /// With more items than facets, most would be tested twice, so each item takes one. Stored stresses, though, may be
  /// old where nothing is flagged. And now and then the flagged elements must be looked at, or none would retire.
  [[nodiscard]] CLEAVE_HD bool takes_all_facets() const {
    constexpr Step kStepsBetweenLooks = 64;
    return 3 * *s.flagged.count >= s.cohesive.facet_count && s.elements.stresses.empty() && is_check_step(s.clock) &&
           (s.clock.check_every > 1 || *s.clock.step % kStepsBetweenLooks != 0);
  }

  [[nodiscard]] CLEAVE_HD Vec2 force_on(ElementId element, int side) const {
    if (s.mesh.order == 1) {
      return s.elements.finite ? force_on_side<Formulation<1, true>>(s, element, side)
                               : force_on_side<Formulation<1, false>>(s, element, side);
    }
    return s.elements.finite ? force_on_side<Formulation<2, true>>(s, element, side)
                             : force_on_side<Formulation<2, false>>(s, element, side);
  }
};

template <class X>
struct SplitStaleSites {
  static constexpr bool kIsBrief = true;
  StepView<X> s;

  [[nodiscard]] Extent extent() const {
    return {0, s.sites.stale.count, 1, s.mesh.site_count, s.mesh.order == 2 ? s.cohesive.newest : nullptr};
  }

  /// The corners come first, then the middles.
  [[nodiscard]] CLEAVE_HD SiteId site_at(std::int32_t item) const {
    const std::int32_t middle = item - *s.sites.stale.count;
    if (middle < 0) return s.sites.stale.items[item];
    const WorkList<X>& inserted = s.cohesive.inserted;
    return middle_site(s.mesh, s.mesh.facets[inserted.items[*inserted.count - *s.cohesive.newest + middle]]);
  }

  CLEAVE_HD void operator()(std::int32_t item) const {
    const Star star = Star::of(s.mesh, site_at(item));
    if (regroup_site(s.mesh, star, InheritMotion<X>{s.nodes}) || s.cohesive.has_couples()) settle_site(s, star);
    s.mesh.make_fresh(star.site);
  }
};

}  // namespace tiled

template <class X>
class TiledSchedule {
 public:
  static constexpr ElementOrder kElementOrder = ElementOrder::kByTile;

  TiledSchedule(X& exec, const Problem& problem, Layout& layout, ElementTables& elements)
      : exec_(exec),
        element_count_(problem.mesh.element_count()),
        first_loose_site_(layout.first_loose_site),
        first_loose_element_(layout.first_loose_element),
        list_(exec, layout.tiles.list),
        traits_(exec, std::move(elements.tiles)),
        records_(exec, std::move(layout.tiles.records)),
        rim_(exec, std::move(layout.tiles.rim)),
        halo_(exec, std::move(layout.tiles.halo)),
        damage_(Array<TileDamage, X>::zeros(exec, list_.size())) {
    TilesView<X> tiles{list_.read(), traits_.read(), records_.read(), rim_.read(),
                       halo_.read(), damage_.view(), list_.size()};
    for (const Tile& tile : layout.tiles.list) {
      tiles.most_sites = std::max<int>(tiles.most_sites, tile.sites);
      tiles.most_places = std::max(tiles.most_places, tile.sites + tile.halo);
      tiles.most_slots = std::max<int>(tiles.most_slots, tile.diagonal.back());
    }
    inner_ = tiles.range(0, layout.inner_tiles);
    inner_.begins_step = true;
    border_ = tiles.range(layout.inner_tiles, tiles.count);
  }

  /// Forces wait in the memory of the next displacement, as the body's view has it.
  void adapt(StepView<X>& /*s*/) const {}

  /// A plain site needs nothing but its force, so the tiles also move those. The inner ones go first, while the ghosts'
  /// values are on their way.
  template <class F, bool kMeasure>
  void sum_forces(const StepView<X>& s, const BulkView<X>& bulk, halo::Halo<X>* halo) {
    const auto await_ghosts = [&] {
      if (halo != nullptr) halo->receive();
    };
    if (inner_.count == 0) exec_.for_each("begin_step", 1, BeginStep<X>{s});
    if constexpr (!X::kOnHost && !kMeasure) {
      // A loose element has no tile to advance its state.
      if (first_loose_element_ == element_count_ && try_tile_laws(exec_, s, bulk, inner_)) {
        await_ghosts();
        if (border_.count > 0) try_tile_laws(exec_, s, bulk, border_);
        return sum_loose_forces<F>(s);
      }
    }
    if (!bulk.stresses.empty()) await_ghosts();
    update_stresses<F, kMeasure>(exec_, s, bulk);
    sum_tile_forces<F, kMeasure>(s, inner_);
    await_ghosts();
    if (border_.count > 0) sum_tile_forces<F, kMeasure>(s, border_);
    sum_loose_forces<F>(s);
  }

  template <class F, bool kMeasure>
  void move_nodes_and_check_facets(const StepView<X>& s) {
    const Job<tiled::CheckFlaggedFacets<X>> check{"check_facets", {0, s.flagged.count, 3, element_count_}, {s}};
    launch_listed_sites<kMeasure>(exec_, s, s.mesh.own.sites - first_loose_site_, check);
  }

  void split_nodes(const StepView<X>& s) {
    const tiled::SplitStaleSites<X> work{s};
    exec_.for_each("split_sites", work.extent(), work);
  }

 private:
  template <class F, bool kMeasure>
  void sum_tile_forces(const StepView<X>& s, const TilesView<X>& tiles) {
    if (!s.elements.stresses.empty()) {
      launch_tile_forces<Stressed<F::kOrder>, kMeasure>(exec_, s, tiles);
    } else if (!s.elements.plane_stiffnesses.empty()) {
      launch_tile_forces<Orthotropic<F>, kMeasure>(exec_, s, tiles);
    } else if (s.elements.thermal_strains.empty()) {
      launch_tile_forces<F, kMeasure>(exec_, s, tiles);
    } else {
      launch_tile_forces<Heated<F>, kMeasure>(exec_, s, tiles);
    }
  }

  template <class F>
  void sum_loose_forces(const StepView<X>& s) {
    if (first_loose_site_ < s.mesh.own.sites)
      exec_.for_each("loose_forces", s.mesh.own.sites - first_loose_site_,
                     tiled::SumLooseForces<F, X>{s, first_loose_site_});
    if (first_loose_element_ < element_count_ && !s.cohesive.laws.empty())
      exec_.for_each("loose_forces", element_count_ - first_loose_element_,
                     tiled::FlagLooseElements<F, X>{s, first_loose_element_});
  }

  X& exec_;
  ElementId element_count_;
  SiteId first_loose_site_;
  ElementId first_loose_element_;
  Array<Tile, X> list_;
  Array<TileTraits, X> traits_;
  Array<TileRecord, X> records_;
  Array<ElementId, X> rim_;
  Array<SiteId, X> halo_;
  Array<TileDamage, X> damage_;
  TilesView<X> inner_, border_;
};

}  // namespace cleave::dynamics
