#pragma once

#include "kernels/dynamics/engine/body.hpp"
#include "kernels/dynamics/engine/renumbering.hpp"
#include "kernels/dynamics/step/insertion.hpp"
#include "kernels/dynamics/step/listed_site.hpp"
#include "topology/exec/staging.hpp"

namespace cleave::dynamics {
namespace transfer {

struct NodeValue {
  Vec2 value;
  NodeId node;
};

template <class X>
struct WriteCohesive {
  StepView<X> s;

  CLEAVE_HD void operator()(const CohesiveElement& element) const {
    s.mesh.cut_at[element.facet] = element.inserted_at;
    s.cohesive.status[element.facet] = element.status;
    s.cohesive.slip_energy[element.facet] = element.slip_energy;
    for (int point = 0; point < s.cohesive.points; ++point) {
      s.cohesive.store(element.facet, point, element.history[point]);
      if (s.cohesive.has_couples()) s.cohesive.couple[s.cohesive.index(element.facet, point)] = element.couple[point];
    }
    s.cohesive.inserted.push(element.facet);
    if (element.status.broken_at != kIntact) s.cohesive.broken.push(element.facet);
  }
};

template <class X>
struct ReadCohesive {
  StepView<X> s;

  CLEAVE_HD CohesiveElement operator()(std::int32_t item) const {
    const FacetId facet = s.cohesive.inserted.items[item];
    CohesiveElement element{facet, s.mesh.cut_at[facet],         s.cohesive.status[facet], {},
                            {},    s.cohesive.slip_energy[facet]};
    for (int point = 0; point < s.cohesive.points; ++point) {
      element.history[point] = s.cohesive.history_of(facet, point);
      if (s.cohesive.has_couples()) element.couple[point] = s.cohesive.couple[s.cohesive.index(facet, point)];
    }
    return element;
  }
};

template <class X>
struct WriteHalfSteps {
  CohesiveView<X> cohesive;

  CLEAVE_HD void operator()(const FacetHalfSteps& entry) const {
    for (int point = 0; point < cohesive.points; ++point)
      cohesive.half_steps[cohesive.index(entry.facet, point)] = entry.points[point];
  }
};

template <class X>
struct ReadHalfSteps {
  CohesiveView<X> cohesive;

  CLEAVE_HD FacetHalfSteps operator()(std::int32_t item) const {
    FacetHalfSteps entry{cohesive.inserted.items[item], {}};
    for (int point = 0; point < cohesive.points; ++point)
      entry.points[point] = cohesive.half_steps[cohesive.index(entry.facet, point)];
    return entry;
  }
};

template <class X>
struct ReadTraction {
  CohesiveView<X> cohesive;

  CLEAVE_HD std::array<float, 3> operator()(std::int32_t item) const {
    std::array<float, 3> traction{};
    for (int point = 0; point < cohesive.points; ++point) {
      traction[point] = cohesive.traction[cohesive.index(cohesive.inserted.items[item], point)];
    }
    return traction;
  }
};

template <class X>
struct ReadEvent {
  StepView<X> s;
  bool broken;

  CLEAVE_HD CrackEvent operator()(std::int32_t item) const {
    const FacetId facet = (broken ? s.cohesive.broken : s.cohesive.inserted).items[item];
    return {broken ? s.cohesive.status[facet].broken_at : s.mesh.cut_at[facet], facet};
  }
};

template <class X>
struct StartSites {
  StepView<X> s;

  CLEAVE_HD void operator()(SiteId site) const {
    const Star star = Star::of(s.mesh, site);
    regroup_site(s.mesh, star, [](NodeId /*parent*/, NodeId /*copy*/) {});
    settle_site(s, star);
  }
};

template <class X>
struct WriteNodeValue {
  View<Vec2, X> values;

  CLEAVE_HD void operator()(const NodeValue& entry) const { values[entry.node] = entry.value; }
};

/// Any site, as the step would list it.
template <class X>
CLEAVE_HD ListedSite find_site(const StepView<X>& s, SiteId site) {
  if ((s.sites.kind[site] & kDrivenSite) == 0) return free_site(s, site);
  return driven_site(s, place_of_site(s.drives.sites, s.drives.site_count, site));
}

template <class X>
struct WriteWork {
  StepView<X> s;

  CLEAVE_HD void operator()(const WorkRecord& record) const {
    store_work(s, find_site(s, static_cast<SiteId>(record.site)),
               {{record.cohesive, record.contact}, {record.friction, record.external}});
    if (!s.sites.damping_work.empty()) s.sites.damping_work[record.site] = record.damping;
  }
};

template <class X>
struct ReadWork {
  StepView<X> s;

  CLEAVE_HD WorkRecord operator()(SiteId site) const {
    const auto [common, rare] = work_of(s, find_site(s, site));
    const double damping = s.sites.damping_work.empty() ? 0 : s.sites.damping_work[site];
    return {site, common.x, common.y, rare.x, rare.y, damping};
  }
};

template <class X>
struct HasWorked {
  ReadWork<X> read;

  CLEAVE_HD bool operator()(SiteId site) const {
    const WorkRecord work = read(site);
    return work.cohesive != 0 || work.contact != 0 || work.friction != 0 || work.external != 0 || work.damping != 0;
  }
};

template <class X>
struct IsInUse {
  View<const double, X> inverse_mass;
  CLEAVE_HD bool operator()(NodeId node) const { return inverse_mass[node] != 0; }
};

}  // namespace transfer

/// Carries states and crack events between the host and a body.
template <class X>
class Transfer {
 public:
  Transfer(X& exec, Body<X>& body) : exec_(exec), body_(body), staging_(exec, body.flagged) {}

  void load(const State& state, const Numbering& numbering, int parity, Array<Vec2, X>& unbalanced) {
    const StepView<X> s = body_.view(parity);
    staging_.scatter(with_solver_facets(numbering, state.cohesive), transfer::WriteCohesive<X>{s});
    staging_.scatter(with_solver_facets(numbering, state.half_steps), transfer::WriteHalfSteps<X>{s.cohesive});
    staging_.scatter(with_solver_sites(numbering, state.work), transfer::WriteWork<X>{s});
    exec_.for_each("start_sites", s.mesh.site_count, transfer::StartSites<X>{s});

    const DeviceNodes nodes = fetch_nodes();
    const NodeRenumbering renumbering(numbering, nodes);
    CLEAVE_EXPECT(renumbering.labels.of == state.nodes.of);
    const auto load_values = [&](const std::vector<Vec2>& canonical, Array<Vec2, X>& target) {
      const auto values = renumbering.to_device(canonical);
      target.upload(std::span(values).first(nodes.site_count));
      std::vector<transfer::NodeValue> copies(nodes.copies.size());
      for (std::size_t k = 0; k < copies.size(); ++k) copies[k] = {values[nodes.site_count + k], nodes.copies[k]};
      staging_.scatter(copies, transfer::WriteNodeValue<X>{target.view()});
    };
    load_values(state.displacement, body_.displacement[parity]);
    load_values(state.velocity, body_.velocity);
    if (!state.unbalanced.empty()) load_values(state.unbalanced, unbalanced);
  }

  DeviceNodes fetch_nodes() {
    return {body_.mesh.site_count, body_.mesh.element_to_nodes.download(),
            staging_.select(body_.mesh.site_count, body_.inverse_mass.size(),
                            transfer::IsInUse<X>{body_.inverse_mass.read()})};
  }

  template <class T>
  std::vector<T> fetch_values(const DeviceNodes& nodes, const Array<T, X>& source) {
    std::vector<T> values;
    reserve_large(values, nodes.site_count + nodes.copies.size());
    values.resize(nodes.site_count);
    source.download(values);
    staging_.gather_at(nodes.copies, ReadArray<T, X>{source.read()}, values);
    return values;
  }

  /// Of the cohesive elements. The device gathers their records in it, which is quicker than sorting them on the host.
  InputOrder order_cracks(const Numbering& numbering) {
    std::vector<FacetId> facets(body_.counters.download()[0].inserted);
    body_.inserted().download(facets);
    return input_order(facets, numbering.facet_to_input);
  }

  DeviceState fetch_state(Step step, int parity, const InputOrder& cracks) {
    DeviceState state{.nodes = fetch_nodes(), .canonical = {.step = step}};
    state.canonical.obstacles = body_.drives.obstacle_motion();
    state.displacement = fetch_values(state.nodes, body_.displacement[parity]);
    state.velocity = fetch_values(state.nodes, body_.velocity);
    state.canonical.site_convergence = body_.counters.download()[0].convergence;
    staging_.gather_at(cracks, transfer::ReadCohesive<X>{body_.view(parity)}, state.cohesive);
    return state;
  }

  /// Of the sites that have any.
  std::vector<WorkRecord> fetch_work(const Numbering& numbering) {
    const transfer::ReadWork<X> read{body_.view(0)};
    const std::vector<SiteId> sites = staging_.select(0, body_.mesh.own.sites, transfer::HasWorked<X>{read});
    std::vector<WorkRecord> work;
    staging_.gather_at(in_input_order(sites, numbering.site_to_input), read, work);
    return work;
  }

  std::vector<FacetHalfSteps> fetch_half_steps(const InputOrder& cracks) {
    std::vector<FacetHalfSteps> half_steps;
    staging_.gather_at(cracks, transfer::ReadHalfSteps<X>{body_.view(0).cohesive}, half_steps);
    return half_steps;
  }

  std::vector<std::array<float, 3>> fetch_tractions(const InputOrder& cracks) {
    std::vector<std::array<float, 3>> traction;
    staging_.gather_at(cracks, transfer::ReadTraction<X>{body_.view(0).cohesive}, traction);
    return traction;
  }

  /// The entries from `first` up to `end` of the list of inserted, or of broken, facets.
  std::vector<CrackEvent> fetch_events(bool broken, std::int32_t first, std::int32_t end, const Numbering& numbering) {
    std::vector<CrackEvent> events;
    staging_.gather(first, end - first, transfer::ReadEvent<X>{body_.view(0), broken}, events);
    return canonical_events(numbering.facet_to_input, std::move(events));
  }

 private:
  X& exec_;
  Body<X>& body_;
  Staging<X> staging_;
};

}  // namespace cleave::dynamics
