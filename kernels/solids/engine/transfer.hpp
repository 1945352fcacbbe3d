#pragma once

#include "kernels/dynamics/engine/engine.hpp"
#include "kernels/dynamics/engine/renumbering.hpp"
#include "kernels/solids/engine/body.hpp"
#include "kernels/solids/step/insertion.hpp"
#include "topology/core/permutation.hpp"
#include "topology/exec/staging.hpp"

// Moves a solid's state between a device and the host, where it has the canonical numbering.

namespace cleave::solids {

/// A cohesive element, with the solver's id.
struct CrackRecord {
  dynamics::CohesiveElement element;
  std::array<History, 3> middle_history;
  std::array<Vec3, 6> couples;
};

template <class X>
struct ReadCrack {
  StepView<X> s;

  CLEAVE_HD CrackRecord operator()(FacetId id) const {
    CrackRecord record{{.facet = id,
                        .inserted_at = s.mesh.cut_at[id],
                        .status = s.cracks.status[id],
                        .slip_energy = s.cracks.slip_energy[id]}};
    for (int point = 0; point < s.cracks.points; ++point) {
      (point < 3 ? record.element.history[point] : record.middle_history[point - 3]) = s.cracks.history_of(id, point);
      if (!s.cracks.couple.empty()) record.couples[point] = s.cracks.couple[s.cracks.index(id, point)];
    }
    return record;
  }
};

/// While nothing has moved.
template <class X>
struct WriteCrack {
  StepView<X> s;

  CLEAVE_HD void operator()(const CrackRecord& record) const {
    const FacetId id = record.element.facet;
    s.mesh.cut_at[id] = record.element.inserted_at;
    s.cracks.status[id] = record.element.status;
    s.cracks.slip_energy[id] = record.element.slip_energy;
    s.cracks.pose[id] = corners_of(s, s.mesh.facets[id]).pose();
    s.cracks.inserted.push(id);
    if (record.element.status.broken_at != kIntact) s.cracks.broken.push(id);
    for (int point = 0; point < s.cracks.points; ++point) {
      s.cracks.store(id, point, point < 3 ? record.element.history[point] : record.middle_history[point - 3]);
      if (!s.cracks.couple.empty()) s.cracks.couple[s.cracks.index(id, point)] = record.couples[point];
    }
  }
};

template <class X>
struct ReadEvent {
  StepView<X> s;
  bool broken;

  CLEAVE_HD dynamics::CrackEvent operator()(std::int32_t item) const {
    const FacetId id = (broken ? s.cracks.broken : s.cracks.inserted).items[item];
    return {broken ? s.cracks.status[id].broken_at : s.mesh.cut_at[id], id};
  }
};

template <class X>
struct ReadMeanTraction {
  StepView<X> s;

  CLEAVE_HD std::array<float, 3> operator()(FacetId id) const {
    float mean = 0;
    for (int point = 0; point < s.cracks.points; ++point)
      mean += static_cast<float>(point_weight(s.mesh.order, point)) * s.cracks.traction[s.cracks.index(id, point)];
    return {mean, mean, mean};
  }
};

struct NodeValue {
  Vec3 value;
  NodeId node;
};

template <class X>
struct WriteNode {
  View<Vec3, X> values;

  CLEAVE_HD void operator()(const NodeValue& entry) const { values[entry.node] = entry.value; }
};

/// The nodes in use.
struct NodeMap {
  Labels labels;
  std::vector<NodeId> to_device;
};

template <class X>
class Transfer {
 public:
  Transfer(X& exec, const Problem& problem, Body<X>& body, const Numbering& numbering)
      : exec_(exec),
        problem_(problem),
        body_(body),
        numbering_(numbering),
        buffer_(exec, std::clamp(problem.element_count(), 1 << 12, 1 << 22)),
        staging_(exec, buffer_) {}

  /// Cuts the mesh as `start` has it, and sets it moving.
  void load(const dynamics::State& start) {
    if (!start.cohesive.empty()) load_cracks(start);
    exec_.for_each("split_sites", problem_.solid.site_count, SplitSites<X>{body_.view(), true});
    Counters counters = body_.counters.download()[0];
    counters.split_before = counters.split;
    body_.counters.upload({&counters, 1});

    const std::vector<NodeId> to_device = fetch_nodes().to_device;
    CLEAVE_EXPECT(to_device.size() == start.solid.displacement.size());
    load_values(to_device, start.solid.displacement, body_.displacement);
    load_values(to_device, start.solid.velocity, body_.velocity);
    load_values(to_device, start.solid.unbalanced, body_.unbalanced);
    if (start.work.empty()) return;
    std::vector<SiteWork> work(problem_.solid.site_count);
    for (const auto& [site, cohesive, contact, friction, external, damping] : start.work)
      work[numbering_.input_to_site[site]] = {cohesive, contact, friction, external, damping};
    body_.site_work.upload(work);
  }

  [[nodiscard]] NodeMap fetch_nodes() const {
    const std::vector<NodeId> on_device = body_.element_to_nodes.download();
    const std::size_t nodes = element_nodes(problem_.order);
    NodeMap map{{std::vector<NodeId>(on_device.size())}};
    parallel_for(problem_.element_count(), [&](ElementId element) {
      std::copy_n(&on_device[nodes * numbering_.input_to_element[element]], nodes, &map.labels.of[nodes * element]);
    });
    std::vector<NodeId> to_label(std::ranges::max(on_device) + 1, kNone);
    for (NodeId& node : map.labels.of) {
      if (to_label[node] == kNone) {
        to_label[node] = map.labels.count++;
        map.to_device.push_back(node);
      }
      node = to_label[node];
    }
    return map;
  }

  template <class T>
  std::vector<T> fetch_values(const std::vector<NodeId>& to_device, const Array<T, X>& array) {
    std::vector<T> values;
    if (array.size() > 0) staging_.gather_at(to_device, ReadArray<T, X>{array.read()}, values);
    return values;
  }

  /// The cohesive elements, in the input's order.
  std::vector<FacetId> fetch_facets() {
    std::vector<FacetId> facets;
    const WorkList<X> inserted = body_.view().cracks.inserted;
    const std::int32_t count = body_.counters.download()[0].inserted;
    staging_.gather(0, count, ReadArray<FacetId, X>{{inserted.items.data, count}}, facets);
    return dynamics::in_input_order(facets, numbering_.facet_to_input);
  }

  /// What frames show.
  dynamics::State fetch_state(Step step, NodeMap& nodes, const std::vector<FacetId>& facets) {
    const Counters counters = body_.counters.download()[0];
    dynamics::State state{
        .step = step,
        .nodes = std::move(nodes.labels),
        .bulk = fetch_stored(),
        .site_convergence = {counters.solves, std::reduce(counters.unconverged.begin(), counters.unconverged.end())}};
    state.solid.displacement = fetch_values(nodes.to_device, body_.displacement);
    state.solid.velocity = fetch_values(nodes.to_device, body_.velocity);
    state.solid.obstacles = body_.obstacle_motion.download();
    fetch_cracks(facets, state);
    return state;
  }

  /// The rest of what a run goes on from.
  void add_memory(const std::vector<NodeId>& to_device, dynamics::State& state) {
    state.solid.unbalanced = fetch_values(to_device, body_.unbalanced);
    for (const PlacedDashpot& dashpot : body_.dashpots.download()) state.solid.held.push_back(dashpot.held);
    std::ranges::copy(body_.work.download(), state.solid.work.begin());
    const std::vector<SiteWork> work = body_.site_work.download();
    for (SiteId site = 0; site < std::ssize(work); ++site) {
      const auto [cohesive, contact, friction, external, damping] = work[numbering_.input_to_site[site]];
      if (cohesive != 0 || contact != 0 || friction != 0 || external != 0 || damping != 0)
        state.work.push_back({site, cohesive, contact, friction, external, damping});
    }
  }

  std::vector<std::array<float, 3>> fetch_tractions(const std::vector<FacetId>& facets) {
    std::vector<std::array<float, 3>> tractions;
    staging_.gather_at(facets, ReadMeanTraction<X>{body_.view()}, tractions);
    return tractions;
  }

  /// In order of step, and then of the input's facets.
  std::vector<dynamics::CrackEvent> fetch_events(bool broken, std::int32_t first, std::int32_t end) {
    std::vector<dynamics::CrackEvent> events;
    staging_.gather(first, end - first, ReadEvent<X>{body_.view(), broken}, events);
    return dynamics::canonical_events(numbering_.facet_to_input, std::move(events));
  }

 private:
  /// How many records are on the host at once.
  static constexpr std::size_t kPiece = 1 << 14;

  void load_cracks(const dynamics::State& start) {
    const std::vector<FacetId> input_to_facet = inverse_permutation(numbering_.facet_to_input);
    const std::size_t points = facet_points(problem_.order);
    std::vector<CrackRecord> records;
    for (std::size_t k = 0; k < start.cohesive.size(); ++k) {
      CrackRecord& record = records.emplace_back(CrackRecord{start.cohesive[k]});
      record.element.facet = input_to_facet[record.element.facet];
      if (!start.solid.middle_history.empty()) record.middle_history = start.solid.middle_history[k];
      if (!start.solid.couples.empty()) std::copy_n(&start.solid.couples[points * k], points, record.couples.begin());
      if (records.size() == kPiece || k + 1 == start.cohesive.size())
        staging_.scatter(std::exchange(records, {}), WriteCrack<X>{body_.view()});
    }
  }

  void load_values(const std::vector<NodeId>& to_device, const std::vector<Vec3>& values, const Array<Vec3, X>& array) {
    std::vector<NodeValue> entries;
    for (std::size_t k = 0; k < values.size(); ++k) {
      entries.push_back({values[k], to_device[k]});
      if (entries.size() == kPiece || k + 1 == values.size())
        staging_.scatter(std::exchange(entries, {}), WriteNode<X>{array.view()});
    }
  }

  void fetch_cracks(std::span<const FacetId> facets, dynamics::State& state) {
    const StepView<X> s = body_.view();
    reserve_large(state.cohesive, facets.size());
    std::vector<CrackRecord> records;
    for (std::size_t first = 0; first < facets.size(); first += kPiece) {
      records.clear();
      staging_.gather_at(facets.subspan(first, std::min(kPiece, facets.size() - first)), ReadCrack<X>{s}, records);
      for (const CrackRecord& record : records) {
        state.cohesive.emplace_back(record.element).facet = numbering_.facet_to_input[record.element.facet];
        if (problem_.order == 2) state.solid.middle_history.push_back(record.middle_history);
        if (!s.cracks.couple.empty())
          std::copy_n(record.couples.begin(), s.cracks.points, std::back_inserter(state.solid.couples));
      }
    }
  }

  [[nodiscard]] std::vector<double> fetch_stored() const {
    const std::vector<double> columns = body_.stored.download();
    const std::size_t count = problem_.element_count(), width = columns.size() / count;
    std::vector<double> stored(columns.size());
    parallel_for(width > 0 ? count : 0, [&](std::size_t element) {
      for (std::size_t k = 0; k < width; ++k)
        stored[width * numbering_.element_to_input[element] + k] = columns[count * k + element];
    });
    return stored;
  }

  X& exec_;
  const Problem& problem_;
  Body<X>& body_;
  const Numbering& numbering_;
  Array<std::int32_t, X> buffer_;
  Staging<X> staging_;
};

}  // namespace cleave::solids
