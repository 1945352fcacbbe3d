#pragma once

#include <span>

#include "kernels/contact/outline.hpp"
#include "kernels/math/pack_lanes.hpp"
#include "kernels/math/prefetch.hpp"
#include "kernels/math/rough_pack.hpp"
#include "topology/exec/cpu.hpp"

// How a CPU runs the kernels that follow the outline: see item_runs.hpp.
namespace cleave::contact {

// The two kinds of item of WatchOutline.
struct WatchCracks {
  const WatchOutline<CpuExec>& work;
};
struct WatchFaces {
  const WatchOutline<CpuExec>& work;
  void operator()(std::int32_t face) const { watch_face(work.s, work.c, face); }
};

}  // namespace cleave::contact

template <>
struct cleave::Prefetches<cleave::contact::WatchFaces> {
  static constexpr int kLevels = 2, kTurnsEachLevel = 12;

  template <int kLevel>
  [[gnu::always_inline]] static void ask(const contact::WatchFaces& faces, std::int32_t face) {
    const auto& [s, c] = faces.work;
    const ElementId element = c.outline.faces[face].side / 3;
    if (kLevel == 1) {
      prefetch_each(face + kTurnsEachLevel, c.outline.faces);
      prefetch_each(s.mesh.index(element, 1), s.mesh.element_to_nodes);
      prefetch_each(s.mesh.sites_per_element * element + 1, s.mesh.element_to_sites);
      return;
    }
    for (int corner = 0; corner < 3; ++corner) prefetch_each(s.mesh.site_of(element, corner), s.sites.position);
    // The last step's nodes are mostly this one's.
    contact::for_each_point(
        c.outline, face, [&](std::int32_t point, int /*place*/) __attribute__((always_inline)) {
          prefetch_each(c.outline.node(point), s.nodes.displacement, s.nodes.velocity);
        });
  }
};

namespace cleave::contact {

inline constexpr std::int32_t kCracksAtOnce = 128;

/// Each pass asks for what the next one reads, and the last has a cohesive element in each lane of a vector.
[[gnu::flatten, gnu::noinline]] inline void watch_cracks(std::int32_t first, std::int32_t end,
                                                         const WatchOutline<CpuExec>& work) {
  constexpr int kLanes = LaneTraits<Pack4>::kCount;
  const StepView<CpuExec>& s = work.s;
  const CutMeshView<CpuExec> mesh = s.mesh;
  const std::span<const FacetId> listed(&s.cohesive.inserted.items[first], end - first);
  for (const FacetId facet : listed) prefetch_each(facet, s.cohesive.status, mesh.facets.faces);
  FacetId facets[kCracksAtOnce];
  int count = 0;
  for (const FacetId id : listed) {
    const Facet facet = mesh.facets[id];
    for (const ElementId element : facet.element) prefetch_each(mesh.index(element, 1), mesh.element_to_nodes);
    prefetch_each(mesh.sites_per_element * facet.element[0] + 1, mesh.element_to_sites);
    facets[count] = id;
    count += is_free(s, id) ? 0 : 1;
  }
  CrackNodes nodes[kCracksAtOnce + kLanes];
  for (int k = 0; k < count; ++k) {
    nodes[k] = CrackNodes::of(mesh, facets[k]);
    for (const SiteId site : nodes[k].ends) prefetch_each(site, s.sites.position);
    for (const auto& pair : nodes[k].pairs) {
      for (const NodeId node : pair) prefetch_each(node, s.nodes.displacement, s.nodes.velocity);
    }
  }
  std::fill_n(nodes + count, kLanes, CrackNodes{});  // these have no jump
  for (int k = 0; k < count; k += kLanes) free_those_that_moved<Pack4>(s, work.c, facets + k, nodes + k);
}

inline void visit_run(std::int32_t first, std::int32_t end, const WatchCracks& cracks) {
  for (; first < end; first += kCracksAtOnce) watch_cracks(first, std::min(first + kCracksAtOnce, end), cracks.work);
}

/// In two launches, so that a thread keeps to one part of the body.
inline void watch_outline(CpuExec& exec, Extent items, const WatchOutline<CpuExec>& work) {
  if (items.also_listed != nullptr) exec.for_each("contact_outline", *items.also_listed, WatchCracks{work});
  exec.for_each("contact_outline", *items.listed, WatchFaces{work});
}

/// With a face in each lane of a vector.
[[gnu::flatten, gnu::noinline]] inline void visit_run(std::int32_t first, std::int32_t end,
                                                      const FitDiscs<CpuExec>& shared) {
  const FitDiscs<CpuExec> work = shared;  // a copy that no store can be thought to change
  const OutlineView<CpuExec>& outline = work.c.outline;
  if (work.c.counters->needs != 0) return;
  constexpr int kLanes = LaneTraits<RoughPack>::kCount, kFacesAhead = 32;
  const int order = outline.order;
  for (; first < end && first % order != 0; ++first) work(first);
  std::int32_t face = first / order;
  for (const std::int32_t faces = end / order; face + kLanes <= faces; face += kLanes, first += kLanes * order) {
    for (std::int32_t later = face + kFacesAhead; later < std::min(face + kFacesAhead + kLanes, faces); ++later) {
      prefetch_each(outline.neighbors[later].previous, outline.faces);
      prefetch_each(outline.point_at(outline.neighbors[later].previous, order), outline.poses);
    }
    work.fit<RoughPack>(face, 0);
    if (order == 2) work.fit<RoughPack>(face, 1);
  }
  for (; first < end; ++first) work(first);
}

}  // namespace cleave::contact
