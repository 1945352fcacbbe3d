#pragma once

#include <memory>

#include "kernels/dynamics/schedules/element_packs.hpp"
#include "kernels/dynamics/schedules/site_packs.hpp"
#include "kernels/dynamics/schedules/tile_sites_host.hpp"

namespace cleave::dynamics {

/// The arrays of a tile in work. At over 200 kB they would overflow a small stack, so each thread keeps one on the
/// heap.
struct TileSpace {
  static constexpr int kPerRecord = std::tuple_size_v<decltype(TileRecord::nodes)>;
  static constexpr int kMostPlaces = kPerRecord * kLargeTile.elements;

  alignas(64) std::uint32_t from[kMostPlaces];  // each node's place among the displacements
  alignas(64) std::uint16_t to[kMostPlaces];    // and its slot
  alignas(64) Shape<double> shapes[kLargeTile.elements];
  alignas(64) double stress_bounds[kLargeTile.elements];
  alignas(64) Vec2 staged[kMostPlaces];
  alignas(64) Vec2 slot_forces[2 * kMostPlaces];
  alignas(64) Vec2 kept_velocities[kLargeTile.sites()];

  static TileSpace& of_this_thread() {
    thread_local const auto space = std::make_unique_for_overwrite<TileSpace>();
    return *space;
  }
};

/// One tile on one CPU thread, with an element in each lane of a vector. Each pass is a plain run over a small
/// array, so that the compiler makes vector work of it.
template <class F, class X, int kLanes>
class HostTile {
 public:
  HostTile(const StepView<X>& s, const TilesView<X>& tiles, std::int32_t index, bool prefetches)
      : s_(s),
        tiles_(tiles),
        tile_(tiles.list[index]),
        next_(tiles.list[std::min(index + 1, tiles.count - 1)]),
        traits_(tiles.traits[index]),
        listed_(s, tile_),
        prefetches_(prefetches) {}

  void run() {
    if (prefetches_) listed_.prefetch_sites();
    decode_records();
    stage_displacements();
    stage_last_shapes();
    compute_elements();
    if (prefetches_) listed_.prefetch_facets();
    sum_slots();
    move_plain_sites();
    store_listed_forces();
    if constexpr (kTilesMoveAllSites<X>) {
      if (!listed_.all().empty()) advance_in_packs(s_, listed_.all());
    }
  }

 private:
  using Real = Pack<kLanes>;
  static constexpr int kPerRecord = TileSpace::kPerRecord;
  static constexpr int kAtOnce = 16;  // entries of records, in decode_records

  [[nodiscard]] int listed() const { return tile_.elements + tile_.rim; }
  [[nodiscard]] int padded() const { return (listed() + 7) / 8 * 8; }  // whole vectors of either kind
  /// Lanes past the end repeat the last record, and write what it writes.
  [[nodiscard]] ElementId element(int record) const {
    return element_of_record(tiles_, tile_, std::min(record, listed() - 1));
  }

  /// Indices count doubles, since an address can scale by eight and not by sixteen.
  template <class T>
  static T& at(T* base, std::size_t doubles) {
    using Double = std::conditional_t<std::is_const_v<T>, const double, double>;
    return *reinterpret_cast<T*>(reinterpret_cast<Double*>(base) + doubles);
  }

  void decode_records() {
    static_assert(kTileValence == kAtOnce);
    // The halo's forces, whose slot is 0, land in a gap after the first diagonal, so dropping a force takes no branch.
    diagonal_[0] = 0;
    for (std::size_t slot = 1; slot < diagonal_.size(); ++slot) diagonal_[slot] = tile_.diagonal[slot] + tile_.halo;
    simd::Shorts diagonal;
    std::memcpy(&diagonal, diagonal_.data(), sizeof diagonal);

    const TileRecord* const records = &tiles_.records[tile_.first_record()];
    std::memcpy(space_.to, records, listed() * sizeof(TileRecord));
    for (int k = listed(); k < padded(); ++k)
      std::memcpy(space_.to + kPerRecord * k, records + listed() - 1, sizeof *records);
    for (int k = 0; k < kPerRecord * padded(); k += kAtOnce) {
      simd::Shorts entries;
      std::memcpy(&entries, space_.to + k, sizeof entries);
      const simd::Shorts places = entries >> 4;
      simd::look_up(diagonal, entries);
      const simd::Shorts slot_forces = 2 * (places + entries);
      std::memcpy(space_.to + k, &slot_forces, sizeof slot_forces);
      for (int j = 0; j < kAtOnce; ++j) space_.from[k + j] = 2 * places[j];
    }
  }

  /// Where a site has split, an element's node may be a copy, and then nothing is staged.
  void stage_displacements() {
    const std::uint8_t* const kind = &s_.sites.kind[0];
    const Vec2* const displacement = &s_.nodes.displacement[0];
    const SiteId first = tile_.first_site;
    const int sites = tile_.sites;
    std::uint8_t any = listed_.any_split() ? kSplitSite : 0;
    for (int k = 0; !listed_.any_split() && k < tile_.halo; ++k) {
      const SiteId site = tiles_.halo[tile_.first_halo + k];
      space_.staged[sites + k] = displacement[site];
      any |= kind[site];
    }
    if ((any & kSplitSite) == 0) {
      std::copy_n(displacement + first, sites, space_.staged);
      displacement_ = space_.staged;
      return;
    }
    displacement_ = displacement;
    const int together = F::kNodes == kPerRecord ? tile_.elements : 0;
    const NodeId* const home = s_.mesh.element_to_nodes.data + F::kNodes * tile_.first_element;
    for (int k = 0; k < kPerRecord * together; ++k) space_.from[k] = 2 * static_cast<std::uint32_t>(home[k]);
    for (int record = together; record < padded(); ++record) {
      const NodeId* const nodes = &s_.mesh.element_to_nodes[F::kNodes * element(record)];
      for (int k = 0; k < F::kNodes; ++k)
        space_.from[kPerRecord * record + k] = 2 * static_cast<std::uint32_t>(nodes[k]);
    }
  }

  /// Those that do not fill a vector with home elements, which lie together already.
  void stage_last_shapes() {
    for (int record = tile_.elements / kLanes * kLanes; record < padded(); ++record)
      space_.shapes[record] = s_.elements.shapes[element(record)];
  }

  /// Asks for a share of what the end of this tile and the start of the next will read, while this one computes.
  [[gnu::always_inline]] void prefetch_share(int first) const {
    constexpr int kMotion = F::kOrder == 2 ? 2 * sizeof(Vec2) : sizeof(Vec2) / 2;
    prefetch_run<kMotion>(s_.nodes.velocity.data + tile_.first_site, first);
    prefetch_run<kMotion>(s_.nodes.next_displacement.data + tile_.first_site, first);
    prefetch_run<kMotion / 2>(s_.nodes.inverse_mass.data + tile_.first_site, first);
    prefetch_run<kMotion>(s_.nodes.displacement.data + next_.first_site, first);
    prefetch_run<sizeof(Shape<double>)>(s_.elements.shapes.data + next_.first_element, first);
    prefetch_run<sizeof(TileRecord)>(tiles_.records.data + next_.first_record(), first);
    if (displacement_ != space_.staged)  // then the next likely has copies too
      prefetch_run<F::kNodes * sizeof(NodeId)>(s_.mesh.element_to_nodes.data + F::kNodes * next_.first_element, first);
    const int end = first + kLanes;
    for (int k = 3 * first / 4; k < std::min<int>(3 * end / 4, next_.halo); ++k)
      prefetch(s_.nodes.displacement.data + tiles_.halo[next_.first_halo + k]);
    for (int k = first / 4; k < std::min<int>(end / 4, next_.rim); ++k)
      prefetch(s_.elements.shapes.data + tiles_.rim[next_.first_rim + k]);
  }

  template <int kBytesPerElement>
  [[gnu::always_inline]] static void prefetch_run(const void* values, int first) {
    CLEAVE_UNROLL
    for (int offset = 0; offset < kLanes * kBytesPerElement; offset += 64)
      prefetch(values, first * kBytesPerElement + offset);
  }

  struct Inputs {
    Shape<Real> shape;
    NodalVectors<F::kOrder, Real> u;
  };

  /// A vector's inputs are gathered before the forces of the one before are dropped, so that the loads overlap its
  /// sums.
  void compute_elements() {
    // Locals, since to the compiler any store of a force may change a member.
    const int end = padded();
    const int in_place = tile_.elements / kLanes * kLanes;
    const Shape<double>* const home_shapes = s_.elements.shapes.data + tile_.first_element;
    const Vec2* const displacement = displacement_;
    const Real thickness = s_.elements.thickness;
    const bool is_uniform = traits_.is_uniform;
    const bool prefetches = prefetches_;
    const auto inputs_at = [&](int first) {
      return gather_inputs((first < in_place ? home_shapes : space_.shapes) + first, displacement, first);
    };
    Lame<Real> lame{traits_.lame.lambda, traits_.lame.mu};
    Real highest = 0;
    Inputs inputs = inputs_at(0);
    for (int first = 0; first < end; first += kLanes) {
      if (prefetches) prefetch_share(first);
      if (prefetches && first == end / (2 * kLanes) * kLanes) listed_.prefetch_stars();
      if (!is_uniform && !F::kStressed && !F::kOrthotropic) lame = pack_lame<kLanes>(s_.elements, elements_from(first));
      const auto response = forces_of(inputs, lame, thickness, first);
      std::memcpy(space_.stress_bounds + first, &response.stress_bound, sizeof(Real));
      highest = larger(response.stress_bound, highest);
      inputs = inputs_at(std::min(first + kLanes, end - kLanes));
      drop_forces(first, response.force);
    }
    flag_elements(highest);
  }

  [[nodiscard]] [[gnu::always_inline]] TriangleForces<F::kOrder, Real> forces_of(const Inputs& inputs,
                                                                                 const Lame<Real>& lame,
                                                                                 const Real& thickness,
                                                                                 int first) const {
    if constexpr (F::kStressed) {
      const auto stresses = pack_stresses<kLanes, F::kOrder>(s_.elements, elements_from(first));
      return stress_forces<F::kOrder>(inputs.shape, thickness, [&](int side) { return stresses[side]; });
    } else if constexpr (F::kOrthotropic) {
      return triangle_forces<F::kOrder, F::kFinite, Real>(
          inputs.shape, pack_plane_stiffness<kLanes>(s_.elements, elements_from(first)), thickness, inputs.u);
    } else {
      return triangle_forces<F::kOrder, F::kFinite, Real>(inputs.shape, lame, thickness, inputs.u,
                                                          thermal_strain(first));
    }
  }

  [[nodiscard]] Inputs gather_inputs(const Shape<double>* shapes, const Vec2* displacement, int first) const {
    const auto [g1, g2] = Real::load_rows(shapes);
    const std::uint32_t* const from = space_.from + kPerRecord * first;
    NodalVectors<F::kOrder, Real> u;
    CLEAVE_UNROLL
    for (int k = 0; k < F::kNodes; ++k)
      u[k] = Real::gather([&](int lane) -> const Vec2& { return at(displacement, from[kPerRecord * lane + k]); });
    return {{g1, g2}, u};
  }

  void drop_forces(int first, const NodalVectors<F::kOrder, Real>& force) {
    const std::uint16_t* const to = space_.to + kPerRecord * first;
    CLEAVE_UNROLL
    for (int k = 0; k < F::kNodes; ++k)
      Real::scatter(force[k], [&](int lane) -> Vec2& { return at(space_.slot_forces, to[kPerRecord * lane + k]); });
  }

  void flag_elements(const Real& highest_bounds) const {
    bool any = false;
    for (int lane = 0; lane < kLanes; ++lane) any |= highest_bounds.lanes[lane] > traits_.crack_threshold;
    for (int k = 0; any && k < tile_.elements; ++k)
      flag_if_near_strength(s_, tile_.first_element + k, space_.stress_bounds[k]);
  }

  [[nodiscard]] auto elements_from(int first) const {
    return [this, first](int lane) { return element(first + lane); };
  }

  [[nodiscard]] auto thermal_strain([[maybe_unused]] int first) const {
    if constexpr (F::kHeated) {
      return pack_thermal_strain<kLanes>(s_.elements, elements_from(first));
    } else {
      return Unheated{};
    }
  }

  /// As if no site were split. The staged displacements are no longer needed, so the sums take their place.
  void sum_slots() {
    const auto count = [&](int slot) { return tile_.diagonal[slot + 1] - tile_.diagonal[slot]; };
    auto* const force = reinterpret_cast<double*>(space_.staged);
    const auto* const first = reinterpret_cast<const double*>(space_.slot_forces);
    const double* const second = first + 2 * diagonal_[1];
    const int shared = 2 * count(1);
    const int all = 2 * count(0);
#pragma omp simd
    for (int k = 0; k < shared; ++k) force[k] = (0.0 + first[k]) + second[k];
    for (int k = shared; k < all; ++k) force[k] = 0.0 + first[k];
    for (int slot = 2; count(slot) > 0; ++slot) {
      const double* const diagonal = first + 2 * diagonal_[slot];
      const int end = 2 * count(slot);
#pragma omp simd
      for (int k = 0; k < end; ++k) force[k] += diagonal[k];
    }
  }

  void move_plain_sites() {
    const Vec2* const force = space_.staged;
    if (s_.clock.measuring) return advance_plain_sites<true>(s_, tile_, force);
    if (!s_.sites.damping_work.empty() || !s_.nodes.added_force.empty())
      return advance_plain_sites<false>(s_, tile_, force);
    // With no work to book, moving every site and putting the listed ones back is faster than telling them apart.
    const StepView<X> s = s_;  // a copy that no store below can be thought to change
    const SiteId first = tile_.first_site;
    const int sites = tile_.sites;
    const std::span<const SiteId> listed_sites = listed_.all();
    Vec2* const kept = space_.kept_velocities;
    for (std::size_t k = 0; k < listed_sites.size(); ++k) kept[k] = s.nodes.velocity[listed_sites[k]];
#pragma omp simd
    for (std::int64_t site = first; site < first + sites; ++site) {
      move_node(s, site, s.nodes.displacement[site],
                kicked(s.clock, s.nodes.velocity[site], force[site - first], s.nodes.inverse_mass[site]));
    }
    for (std::size_t k = 0; k < listed_sites.size(); ++k) s.nodes.velocity[listed_sites[k]] = kept[k];
  }

  void store_listed_forces() {
    const View<Vec2, X> slot_forces{space_.slot_forces, 2 * TileSpace::kMostPlaces};
    for (const SiteId site : listed_.all()) {
      const int place = site - tile_.first_site;
      if ((s_.sites.kind[site] & kSplitSite) != 0) {
        store_fan_forces(s_, site, place, slot_forces, diagonal_);
      } else {
        s_.nodes.force[site] = space_.staged[place];
      }
    }
  }

  const StepView<X>& s_;
  const TilesView<X>& tiles_;
  const Tile tile_;
  const Tile next_;
  const TileTraits traits_;
  const ListedSitesOfTile<X> listed_;
  const bool prefetches_;
  std::array<std::uint16_t, kTileValence + 2> diagonal_;
  const Vec2* displacement_ = nullptr;
  TileSpace& space_ = TileSpace::of_this_thread();
};

#ifdef CLEAVE_WIDE
template <class F, class X>
[[gnu::flatten, gnu::noinline]] CLEAVE_WIDE void run_wide_tile(const StepView<X>& s, const TilesView<X>& tiles,
                                                               std::int32_t index, bool prefetches) {
  HostTile<F, X, 8>(s, tiles, index, prefetches).run();
}
#endif

/// The checking back end keeps to four lanes, so on a machine with eight the parity tests cover both.
template <class F, class X>
void launch_host_tiles(X& exec, const StepView<X>& s, const TilesView<X>& tiles) {
  constexpr int kSitesInCache = 13'000;  // 1.5 MB, about a core's own
  bool prefetches = true;
  if constexpr (!X::kChecksBounds) prefetches = s.mesh.site_count > kSitesInCache * exec.threads();
  exec.for_each_large("tile_forces", tiles.count, [&](std::int32_t index) {
    if (index == 0 && tiles.begins_step) begin_step(s);
#ifdef CLEAVE_WIDE
    if constexpr (!X::kChecksBounds) {
      if (simd::has_wide_vectors()) return run_wide_tile<F>(s, tiles, index, prefetches);
    }
#endif
    HostTile<F, X, 4>(s, tiles, index, prefetches).run();
  });
}

/// A CPU's tiles ask the clock whether the step is measured, so that they are compiled only once.
template <class F, bool /*kMeasure*/, class X>
requires(X::kOnHost) void launch_tile_forces(X& exec, const StepView<X>& s, const TilesView<X>& tiles) {
  launch_host_tiles<F>(exec, s, tiles);
}

}  // namespace cleave::dynamics
