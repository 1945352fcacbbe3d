#pragma once

#include <memory>
#include <optional>

#include "kernels/halo/drift.hpp"
#include "kernels/solids/engine/transfer.hpp"
#include "kernels/solids/one_step.hpp"
#include "topology/core/stopwatch.hpp"
#include "topology/exec/target.hpp"

namespace cleave::solids {

/// As SplitSites lists them.
template <class X>
struct IsListed {
  CutMeshView<X> mesh;
  View<std::uint8_t, X> kind;
  int size;

  CLEAVE_HD bool operator()(SiteId site) const {
    return kind[site] != dynamics::kPlainSite && site_size(Star::of(mesh, site).valence) == size;
  }
};

/// Holds a solid's arrays on back end `X`, and launches OneStep on them.
template <class X, class Launches>
class Stepper final : public dynamics::Engine {
 public:
  Stepper(std::unique_ptr<X> exec, const Problem& problem, Layout layout, const dynamics::State& start,
          Schedule schedule)
      : exec_(std::move(exec)),
        problem_(problem),
        colors_(layout.colors),
        step_(start.step),
        is_merely_elastic_(is_merely_elastic(problem)),
        inner_elements_(layout.inner_elements),
        body_(*exec_, problem, layout, start, schedule == Schedule::kColored),
        launches_(*exec_, body_.site_extents, !problem.obstacles.empty()),
        numbering_(std::move(layout.numbering)),
        transfer_(*exec_, problem, body_, numbering_),
        halo_(halo::make_halo(*exec_, problem, numbering_.input_to_element)) {
    if (schedule == Schedule::kColored) colored_.emplace(*exec_, layout.element_to_color, layout.colors);
    transfer_.load(start);
    if (problem.contact.is_on())
      contact_.emplace(*exec_, problem, numbering_, start, body_.view(), body_.velocity.size(), halo_.get());
    if (halo_ && contact_)
      drift_.emplace(*exec_, problem, numbering_.input_to_element, body_.view().mesh, body_.displacement.read());
    sort_listed_sites(body_.counters.download()[0]);
    // Between them these use every kernel of the time loop.
    for (const bool measuring : {false, true}) {
      if (!halo_) exec_->record(key_of(1, false, measuring), [&] { one_step(false, measuring).take(); });
    }
    exec_->wait();
    exec_->usage().forget_times();
  }

  [[nodiscard]] Step step() const override { return step_; }

  void advance(Step steps) override {
    for (const Step end = step_ + steps; step_ < end;) {
      if (!body_.amplitudes.is_prepared(step_ + kLongestReplay))
        body_.amplitudes.prepare(std::min(end, step_ + dynamics::kDriveWindow));
      take_steps(step_ == starting_step_ ? 1 : std::min(kLongestReplay, end - step_), false);
    }
  }

  void advance_measured() override {
    body_.rows.reserve(step_);
    take_steps(1, true);
  }

  std::future<dynamics::Observation> advance_observed() override {
    complete_ghosts();
    exec_->wait();
    const Stopwatch before;
    NodeMap nodes = transfer_.fetch_nodes();
    const std::vector<FacetId> facets = transfer_.fetch_facets();
    dynamics::Observation observation{transfer_.fetch_state(step_, nodes, facets)};
    if (contact_) observation.state.contact.convergence = contact_->convergence();
    const Clock clock = body_.view(step_ == starting_step_).clock;
    snapshot_seconds_ += before.seconds();

    advance_measured();
    complete_ghosts();
    exec_->wait();

    const Stopwatch after;
    // A split leaves the nodes that were there before it as they were.
    const std::vector<Vec3> next = transfer_.fetch_values(nodes.to_device, body_.velocity);
    std::vector<Vec3>& velocity = observation.state.solid.velocity;
    parallel_for(next.size(), [&](std::size_t node) { velocity[node] = clock.mean(velocity[node], next[node]); });
    observation.traction = transfer_.fetch_tractions(facets);
    snapshot_seconds_ += after.seconds();
    return dynamics::ready(std::move(observation));
  }

  std::future<dynamics::State> state() override {
    complete_ghosts();
    NodeMap nodes = transfer_.fetch_nodes();
    dynamics::State state = transfer_.fetch_state(step_, nodes, transfer_.fetch_facets());
    transfer_.add_memory(nodes.to_device, state);
    if (contact_) {
      state.contact.convergence = contact_->convergence();
      state.solid.contact_forces = contact_->forces();
    }
    return dynamics::ready(std::move(state));
  }

  dynamics::Events take_events() override {
    if (halo_) halo_->receive();
    const Counters now = body_.counters.download()[0];
    dynamics::Events events{body_.rows.collect(), transfer_.fetch_events(false, taken_.inserted, now.inserted),
                            transfer_.fetch_events(true, taken_.broken, now.broken)};
    taken_ = now;
    sort_listed_sites(now);
    return events;
  }

  void wait() override { exec_->wait(); }

  void halt() override {
    exec_->clear(body_.velocity.data(), body_.velocity.size() * sizeof(Vec3));
    starting_step_ = step_;
  }

  dynamics::Distortion distortion(double horizon, double unit, double limit) override {
    if (halo_) halo_->receive();
    if (distortion_.size() == 0) distortion_ = {*exec_, 2};
    exec_->clear(distortion_.data(), 2 * sizeof(std::int32_t));
    visit_order(problem_.order, [&](auto order) {
      exec_->for_each("measure_distortion", problem_.element_count(),
                      MeasureDistortion<order, X>{body_.view(), {horizon, unit, distortion_.data(), limit}});
    });
    const std::vector<std::int32_t> found = distortion_.download();
    return {std::bit_cast<float>(found[0]), found[1] == 0 ? kNone : numbering_.element_to_input[found[1] - 1]};
  }

  bool has_outrun_ghosts() override {
    const StepView<X> s = body_.view();
    return drift_ && drift_->has_outrun_ghosts(s.mesh, body_.displacement.read(), s.cracks.inserted);
  }

  void plan_cuts(std::span<const std::uint8_t> facet_to_batch) override {
    facet_to_batch_ = {*exec_,
                       reordered(std::vector(facet_to_batch.begin(), facet_to_batch.end()), numbering_.facet_to_input)};
  }

  void cut(int batch) override {
    exec_->for_each("insert_batch", facet_to_batch_.size(),
                    InsertBatch<X>{body_.view(), facet_to_batch_.read(), batch});
    one_step(false, false).split_sites();
    exec_->clear(&body_.counters.data()->stale, sizeof(std::int32_t));
  }

  Labels nodes() override { return transfer_.fetch_nodes().labels; }

  std::vector<double> node_masses() override {
    std::vector<double> masses = transfer_.fetch_values(transfer_.fetch_nodes().to_device, body_.inverse_mass);
    for (double& mass : masses) mass = 1 / mass;
    return masses;
  }

  [[nodiscard]] int colors() const override { return colors_; }
  [[nodiscard]] double snapshot_seconds() const override { return snapshot_seconds_; }
  Usage& usage() override { return exec_->usage(); }

 private:
  static constexpr Step kLongestReplay = 16;

  static std::int64_t key_of(Step count, bool first, bool measuring) {
    return count << 2 | (first ? 2 : 0) | (measuring ? 1 : 0);
  }

  OneStep<X, Launches> one_step(bool first, bool measuring) {
    return {*exec_,
            launches_,
            colored_ ? &*colored_ : nullptr,
            body_.view(first, measuring),
            body_.bulk_view(),
            body_.local_damping_view(),
            body_.rows.view(&body_.counters.data()->rows),
            body_.work.view(),
            is_merely_elastic_,
            inner_elements_,
            halo_.get()};
  }

  void complete_ghosts() {
    if (halo_) halo_->share_points(body_.view());
  }

  /// At least one of them, and all unless a heated run must first bring in other temperatures, or contact look ahead.
  void take_steps(Step most, bool measuring) {
    const Step count = body_.heat.prepare(step_, contact_ ? 1 : most);
    const bool first = step_ == starting_step_;
    body_.amplitudes.prepare(step_ + count);
    const auto launch = [&] {
      const OneStep<X, Launches> step = one_step(first, measuring);
      for (Step k = 0; k < count; ++k) step.take();
    };
    if (contact_ && contact_->look_ahead(body_.view(first, measuring), step_)) {
      OneStep<X, Launches> step = one_step(first, measuring);
      step.contact = &*contact_;
      step.s.notes = contact_->site_notes();
      step.take();
    } else {
      // Messages between ranks cannot be recorded.
      halo_ ? launch() : exec_->replay(key_of(count, first, measuring), launch);
    }
    step_ += count;
  }

  /// Sites are listed as they split. Now and then a GPU's lists are put back in the order of memory.
  void sort_listed_sites(const Counters& now) {
    constexpr std::int32_t kWorthSorting = 8192;
    for (int size = 0; size < kSiteSizes && !X::kOnHost; ++size) {
      if (now.listed[size] < sorted_[size] + sorted_[size] / 8 + kWorthSorting) continue;
      sorted_[size] = now.listed[size];
      const StepView<X> s = body_.view();
      const WorkList<X>& list = s.sites.listed[size];
      exec_->select("sort_lists", 0, s.mesh.own.sites, IsListed<X>{s.mesh, s.sites.kind, size}, list.items.data,
                    list.count);
    }
  }

  std::unique_ptr<X> exec_;
  const Problem& problem_;
  int colors_;
  Step step_;
  Step starting_step_ = 0;  // its stored velocity is v(n), and not v(n - 1/2)
  bool is_merely_elastic_;
  ElementId inner_elements_;
  Body<X> body_;
  Launches launches_;
  std::optional<ColoredSums<X>> colored_;
  Numbering numbering_;
  Transfer<X> transfer_;
  std::unique_ptr<Halo<X>> halo_;
  std::optional<halo::DriftWatch<Vec3, X>> drift_;
  std::optional<GeneralContact<X>> contact_;
  double snapshot_seconds_ = 0;
  Counters taken_{};
  std::array<std::int32_t, kSiteSizes> sorted_{};
  Array<std::uint8_t, X> facet_to_batch_;
  Array<std::int32_t, X> distortion_;
};

/// The back end is made last, from the `arguments`, since a GPU's may hold a lane that other runs wait for.
template <class X, class Launches, class... Arguments>
std::unique_ptr<dynamics::Engine> make_stepper(const Problem& problem, const dynamics::State& start,
                                               const Target& target, const Arguments&... arguments) {
  // Contact breaks ties between two cells by their order.
  Layout layout = lay_out(problem.solid, problem.facets.list, problem.order, has_cuts(problem), mesh_part(problem),
                          problem.contact.is_on());
  return std::make_unique<Stepper<X, Launches>>(std::make_unique<X>(arguments...), problem, std::move(layout), start,
                                                target.schedule);
}

}  // namespace cleave::solids
