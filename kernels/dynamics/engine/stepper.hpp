#pragma once

#include "kernels/dynamics/engine/added_forces.hpp"
#include "kernels/dynamics/engine/bulk_points.hpp"
#include "kernels/dynamics/engine/temperatures.hpp"
#include "kernels/dynamics/engine/transfer.hpp"
#include "kernels/dynamics/one_step.hpp"
#include "kernels/dynamics/schedules/colored.hpp"
#include "kernels/dynamics/schedules/tiled.hpp"
#include "kernels/dynamics/step/distortion.hpp"
#include "kernels/halo/drift.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::dynamics {

/// A planned batch stands in for the stress criterion.
template <class X>
struct IsInBatch {
  View<const std::uint8_t, X> facet_to_batch;
  int batch;
  CLEAVE_HD bool operator()(FacetId facet) const { return facet_to_batch[facet] == batch; }
};

template <class X>
struct InsertListed {
  StepView<X> s;
  View<const FacetId, X> facets;

  CLEAVE_HD void operator()(std::int32_t item) const {
    if (may_crack(s, facets[item])) insert_cohesive(s, facets[item]);
  }
};

template <class X>
struct IsSplitAndFree {
  CutMeshView<X> mesh;
  View<std::uint8_t, X> kind;
  bool pairs;  // or rings
  CLEAVE_HD bool operator()(SiteId site) const {
    return kind[site] == kSplitSite && Star::of(mesh, site).is_pair() == pairs;
  }
};

template <class X>
struct IsCohesive {
  StepView<X> s;
  CLEAVE_HD bool operator()(FacetId facet) const { return is_cohesive(s, facet); }
};

/// Holds a problem's arrays on back end `X`, and launches one_step on them by schedule `S`.
template <class X, class S>
class Stepper final : public Engine {
 public:
  Stepper(std::unique_ptr<X> exec, const Problem& problem, Layout layout, ElementTables elements, const State& start)
      : exec_(std::move(exec)),
        problem_(problem),
        colors_(layout.colors),
        step_(start.step),
        schedule_(*exec_, problem, layout, elements),
        body_(*exec_, problem, layout, elements, start),
        temperatures_(*exec_, problem, layout.numbering, start),
        bulk_(*exec_, problem, layout.numbering.element_to_input, start.bulk),
        added_(*exec_, problem, layout.numbering, start),
        halo_(halo::make_halo(*exec_, problem, layout.numbering.input_to_element)),
        contact_(*exec_, problem, layout.numbering, start.contact, count_free_facets(start),
                 body_.drives.action_count(), body_.mesh.own, halo_.get()),
        transfer_(*exec_, body_),
        numbering_(std::make_shared<const Numbering>(std::move(layout.numbering))) {
    transfer_.load(start, *numbering_, parity_, added_.unbalanced);
    if (contact_.is_on()) contact_.catch_up(view(parity_, false, false));
    if (halo_ && contact_.is_on())
      drift_.emplace(*exec_, problem, numbering_->input_to_element, body_.mesh.view(),
                     body_.displacement[parity_].read());
    // Between them these use every kernel of the time loop.
    for (const StepGroup group : {StepGroup{1, 0, false, true}, StepGroup{1, 1, false, false}}) {
      if (!halo_) exec_->record(key_of(group), [&] { launch(group); });
    }
    exec_->wait();
    exec_->usage().forget_times();
  }

  [[nodiscard]] Step step() const override { return step_; }

  void advance(Step steps) override {
    for (const Step end = step_ + steps; step_ < end;) {
      // Far enough ahead that few uploads come between the replays.
      if (!body_.drives.amplitudes.is_prepared(step_ + kLongestReplay))
        body_.drives.amplitudes.prepare(std::min(end, step_ + kDriveWindow));
      take_steps(step_ == starting_step_ ? 1 : std::min(replay_length_, end - step_), false);
    }
  }

  void advance_measured() override {
    body_.rows.reserve(step_);
    take_steps(1, true);
  }

  std::future<Observation> advance_observed() override {
    complete_ghosts();
    exec_->wait();
    const Stopwatch before;
    const InputOrder cracks = transfer_.order_cracks(*numbering_);
    DeviceState state = transfer_.fetch_state(step_, parity_, cracks);
    state.canonical.bulk = bulk_.stored(numbering_->element_to_input);
    state.contact.convergence = contact_.convergence();
    snapshot_seconds_ += before.seconds();
    advance_measured();
    complete_ghosts();
    exec_->wait();
    const Stopwatch after;
    // A split leaves the nodes that were there before it as they were.
    std::vector<Vec2> next_velocity = transfer_.fetch_values(state.nodes, body_.velocity);
    auto traction = transfer_.fetch_tractions(cracks);
    snapshot_seconds_ += after.seconds();
    return std::async(std::launch::deferred, canonical_observation, numbering_, std::move(state),
                      std::move(next_velocity), std::move(traction));
  }

  std::future<State> state() override {
    complete_ghosts();
    const InputOrder cracks = transfer_.order_cracks(*numbering_);
    DeviceState state = transfer_.fetch_state(step_, parity_, cracks);
    state.work = transfer_.fetch_work(*numbering_);
    state.canonical.thermal_work = temperatures_.work(*numbering_);
    state.canonical.bulk = bulk_.stored(numbering_->element_to_input);
    state.canonical.added_work = added_.work(*numbering_);
    state.canonical.wet_facets = added_.wet_facets(*numbering_);
    state.canonical.dashpots = body_.drives.dashpot_states();
    if (added_.unbalanced.size() > 0) state.unbalanced = transfer_.fetch_values(state.nodes, added_.unbalanced);
    state.contact = contact_.state();
    if (conserves(problem_)) state.half_steps = transfer_.fetch_half_steps(cracks);
    return std::async(std::launch::deferred, canonical_state, numbering_, std::move(state));
  }

  Events take_events() override {
    if (halo_) halo_->receive();
    const Counters now = body_.counters.download()[0];
    Events events{body_.rows.collect(), transfer_.fetch_events(false, taken_.inserted, now.inserted, *numbering_),
                  transfer_.fetch_events(true, taken_.broken, now.broken, *numbering_)};
    taken_ = now;
    sort_lists(now.pairs + now.rings);
    return events;
  }

  void wait() override { exec_->wait(); }

  void halt() override {
    exec_->clear(body_.velocity.data(), body_.velocity.size() * sizeof(Vec2));
    starting_step_ = step_;
    if (!contact_.is_on()) return;
    contact_.look_ahead(view(parity_, false, false));
    contact_.wait();
    contact_.catch_up(view(parity_, false, false));
  }

  Distortion distortion(double horizon, double unit, double limit) override {
    if (halo_) halo_->receive();
    if (distortion_.size() == 0) distortion_ = {*exec_, 2};
    exec_->clear(distortion_.data(), 2 * sizeof(std::int32_t));
    visit_formulation(problem_.order, true, [&]<class F>(F /*formulation*/) {
      exec_->for_each("measure_distortion", problem_.mesh.element_count(),
                      MeasureDistortion<Formulation<F::kOrder, true>, X>{
                          body_.view(parity_), bulk_.view(), {horizon, unit, distortion_.data(), limit}});
    });
    const std::vector<std::int32_t> found = distortion_.download();
    return {std::bit_cast<float>(found[0]), found[1] == 0 ? kNone : numbering_->element_to_input[found[1] - 1]};
  }

  bool has_outrun_ghosts() override {
    const StepView<X> s = body_.view(parity_);
    return drift_ && drift_->has_outrun_ghosts(s.mesh, s.nodes.displacement, s.cohesive.inserted);
  }

  void plan_cuts(std::span<const std::uint8_t> facet_to_batch) override {
    std::vector<std::uint8_t> batches;
    batches.reserve(facet_to_batch.size());
    for (const FacetId input : numbering_->facet_to_input) batches.push_back(facet_to_batch[input]);
    facet_to_batch_ = {*exec_, batches};
    batch_ = {*exec_, batches.size()};
  }

  void cut(int batch) override {
    // As the end of the step before this one, whose next displacement is the present one.
    const StepView<X> s = view(1 - parity_, false, false);
    exec_->clear(s.sites.stale.count, sizeof(std::int32_t));
    exec_->clear(s.cohesive.newest, sizeof(std::int32_t));
    std::int32_t* const count = &body_.counters.data()->selected;
    exec_->select("select_batch", 0, batch_.size(), IsInBatch<X>{facet_to_batch_.read(), batch}, batch_.data(), count);
    exec_->for_each("insert_batch", {0, count, 1, batch_.size()}, InsertListed<X>{s, batch_.read()});
    schedule_.split_nodes(s);
  }

  Labels nodes() override { return NodeRenumbering(*numbering_, transfer_.fetch_nodes()).labels; }

  std::vector<double> node_masses() override {
    const DeviceNodes nodes = transfer_.fetch_nodes();
    auto masses = NodeRenumbering(*numbering_, nodes).to_canonical(transfer_.fetch_values(nodes, body_.inverse_mass));
    for (double& mass : masses) mass = 1 / mass;
    return masses;
  }

  [[nodiscard]] int colors() const override { return colors_; }
  [[nodiscard]] double snapshot_seconds() const override { return snapshot_seconds_; }
  Usage& usage() override { return exec_->usage(); }

 private:
  static constexpr Step kLongestReplay = 32;

  [[nodiscard]] StepView<X> view(int parity, bool first, bool measuring) const {
    StepView<X> s = body_.view(parity, first, measuring);
    s.elements.thermal_strains = temperatures_.thermal_strain();
    bulk_.adapt(s.elements);
    s.nodes.added_force = added_.force.view();
    s.nodes.crack_forces = contact_.crack_forces();
    schedule_.adapt(s);
    return s;
  }

  void complete_ghosts() {
    if (halo_) halo_->share_points(body_.view(parity_));
  }

  /// Steps that are launched together.
  struct StepGroup {
    Step count;
    int parity;
    bool first, measuring;
  };

  [[nodiscard]] std::int64_t key_of(const StepGroup& group) const {
    return group.count << 5 | (contact_.is_long() ? 16 : 0) | group.parity << 3 | (group.first ? 4 : 0) |
           (group.measuring ? 2 : 0) | (contact_.has_pairs() ? 1 : 0);
  }

  void launch(const StepGroup& group) {
    visit_formulation(problem_.order, problem_.kinematics == Kinematics::kFinite, [&]<class F>(F /*formulation*/) {
      const auto step = group.measuring ? one_step<F, true, X, S> : one_step<F, false, X, S>;
      for (Step k = 0; k < group.count; ++k) {
        const int parity = (group.parity + k) % 2;
        const StepView<X> s = view(parity, group.first, group.measuring);
        exec_->unless(contact_.halt(), [&] {
          step(*exec_, schedule_, s, {temperatures_.view(), bulk_.view(), added_.view(), halo_.get()},
               body_.rows.view(s.row), contact_);
          if (contact_.is_on()) contact_.look_ahead(view(1 - parity, false, false));
        });
      }
    });
  }

  /// At least one of them, and all unless a heated run must first bring in other temperatures, or contact halts them.
  void take_steps(Step most, bool measuring) {
    Step count = temperatures_.fields.prepare(step_, drift_ ? 1 : most);
    body_.drives.amplitudes.prepare(step_ + count);
    const StepGroup group{count, parity_, step_ == starting_step_, measuring};
    // Messages between ranks cannot be recorded. Long steps gain nothing from it, and would be recorded again whenever
    // contact makes room.
    const bool is_long = contact_.is_long();
    const auto launches = [&] { launch(group); };
    halo_ || is_long ? exec_->run_unrecorded(launches) : exec_->replay(key_of(group), launches);
    if (contact_.is_on()) count = contact_.wait() - step_;
    step_ += count;
    parity_ = (parity_ + count) % 2;
    if (!contact_.is_on()) return;
    contact_.catch_up(view(parity_, false, false));
    const Step longest = is_long ? 8 : kLongestReplay;
    replay_length_ = std::clamp(contact_.was_halted() ? replay_length_ / 2 : 2 * replay_length_, 1, longest);
  }

  /// Sites and facets are listed as they crack. Now and then, when no event waits in them, the lists are put back in
  /// memory order, where like sites lie together.
  void sort_lists(std::int32_t count) {
    // A CPU gains sooner, since its threads then keep to their own parts of the body.
    const std::int32_t worth_sorting = X::kOnHost ? std::min(body_.mesh.site_count / 128 + 1, 8192) : 8192;
    if (count < sorted_split_ + sorted_split_ / 32 + worth_sorting) return;
    const StepView<X> s = body_.view(parity_);
    for (const bool pairs : {false, true}) {
      const WorkList<X>& list = pairs ? s.sites.pairs : s.sites.rings;
      exec_->select("sort_lists", 0, s.mesh.own.sites, IsSplitAndFree<X>{s.mesh, s.sites.kind, pairs}, list.items.data,
                    list.count);
    }
    exec_->select("sort_lists", 0, s.cohesive.facet_count, IsCohesive<X>{s}, s.cohesive.inserted.items.data,
                  s.cohesive.inserted.count);
    sorted_split_ = count;
  }

  std::unique_ptr<X> exec_;
  const Problem& problem_;
  int colors_;
  Step step_;
  Step starting_step_ = 0;  // its stored velocity is v(n), and not v(n - 1/2)
  int parity_ = 0;
  Step replay_length_ = kLongestReplay;  // shorter while contact keeps halting the steps
  S schedule_;
  Body<X> body_;
  Temperatures<X> temperatures_;
  BulkPoints<X> bulk_;
  AddedForces<X> added_;
  std::unique_ptr<Halo<X>> halo_;
  std::optional<halo::DriftWatch<Vec2, X>> drift_;
  contact::GeneralContact<X> contact_;
  Transfer<X> transfer_;
  std::shared_ptr<const Numbering> numbering_;
  double snapshot_seconds_ = 0;
  Counters taken_{};
  std::int32_t sorted_split_ = 0;
  Array<std::uint8_t, X> facet_to_batch_;
  Array<FacetId, X> batch_;
  Array<std::int32_t, X> distortion_;
};

/// The back end is made last, from the `arguments`, since a GPU's may hold a lane that other runs wait for.
template <class S, class X, class... Arguments>
std::unique_ptr<Engine> make_stepper_by(const Problem& problem, const State& start, const Target& target,
                                        const Arguments&... arguments) {
  Layout layout =
      lay_out(problem.mesh, problem.facets, problem.order, S::kElementOrder,
              tile_size_for<X>(target, problem.mesh.element_count(), stores_stresses(problem)), mesh_part(problem));
  ElementTables elements = tabulate_elements(problem, layout);
  return std::make_unique<Stepper<X, S>>(std::make_unique<X>(arguments...), problem, std::move(layout),
                                         std::move(elements), start);
}

template <class X, class... Arguments>
std::unique_ptr<Engine> make_stepper(const Problem& problem, const State& start, const Target& target,
                                     const Arguments&... arguments) {
  if (target.schedule == Schedule::kColored)
    return make_stepper_by<ColoredSchedule<X>, X>(problem, start, target, arguments...);
  return make_stepper_by<TiledSchedule<X>, X>(problem, start, target, arguments...);
}

}  // namespace cleave::dynamics
