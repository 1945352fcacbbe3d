#pragma once

#include <memory>
#include <optional>

#include "kernels/contact/booking.hpp"
#include "kernels/contact/constraints.hpp"
#include "kernels/contact/couriers.hpp"
#include "kernels/contact/jacobi.hpp"
#include "kernels/contact/near_pairs.hpp"
#include "kernels/contact/shared_movers.hpp"

namespace cleave::contact {

/// Contact between any free faces, on back end `X`. It launches the kernels of each step, and makes room for
/// their constraints. Where the problem has none, it holds and launches nothing. Whoever runs it on `CpuExec` must
/// include the headers of cpu/, which give those launches their fast forms.
///
/// Each step ends by looking ahead to the next. If that finds that the host must search the whole outline or make room,
/// it sets a flag under which the steps that are already queued do nothing. `catch_up` sees to the cause.
template <class X>
class GeneralContact {
 public:
  GeneralContact(X& exec, const Problem& problem, const Numbering& numbering, const State& start,
                 std::int32_t free_facets, std::int32_t actions, Owned own, halo::Halo<X>* halo)
      : exec_(exec),
        halo_(halo),
        order_(problem.order),
        elements_(problem.mesh.element_count()),
        has_obstacles_(!problem.obstacles.empty()),
        forces_(exec, problem.contact.is_on() && !problem.laws.empty() ? nodes_per_element(order_) * elements_ : 0) {
    if (!problem.contact.is_on()) return;
    Tables tables = tabulate(problem, numbering);
    closed_notches_ = {exec, std::move(tables.closed_notches)};
    pads_ = {exec, std::move(tables.pads)};
    rules_ = {exec, std::move(tables.rules)};
    roles_ = {exec, std::move(tables.element_to_roles)};
    sums_ = Array<SharedSum, X>::zeros(exec, kWorkSums);
    counters_ = {
        exec,
        Counters{.halt = kSearch, .free_facets = free_facets, .work = start.work, .convergence = start.convergence}};
    const ContactView<X> fixed{.outline = {.own = own},
                               .counters = counters_.on_device(),
                               .sums = sums_.data(),
                               .scales = tables.scales,
                               .is_general = problem.contact.is_general,
                               .has_one_thread = has_one_thread(exec),
                               .closed_notches = closed_notches_.read(),
                               .closed_notch_count = closed_notches_.size(),
                               .pads = pads_.read(),
                               .pad_count = pads_.size(),
                               .rules = rules_.read(),
                               .rule_count = rules_.size(),
                               .roles = roles_.read()};
    near_ = std::make_unique<NearPairs<X>>(exec, problem, fixed, tables.first_faces, actions, counters_, forces_);
    near_->start_with(renumbered(start, numbering.input_to_element).forces);
    if (halo == nullptr) return;
    shared_movers_.emplace(exec, *halo);
    const halo::Route facets = halo->router.to_ghost_facets();
    halo->to_facets.follow(facets);
    halo->from_facets.follow(facets.received, facets.sent);
  }
  GeneralContact(const GeneralContact&) = delete;
  GeneralContact& operator=(const GeneralContact&) = delete;

  [[nodiscard]] bool is_on() const { return near_ != nullptr; }
  /// Whether its launches fill a GPU many times over.
  [[nodiscard]] bool is_long() const { return counters_.pairs > 200'000; }
  /// The launches of a step differ by this.
  [[nodiscard]] bool has_pairs() const { return counters_.pairs > 0; }
  [[nodiscard]] dynamics::Convergence convergence() const { return counters_.convergence; }
  /// For `unless`.
  [[nodiscard]] const std::int32_t* halt() const { return is_on() ? &counters_.on_device()->halt : nullptr; }
  /// Whether the last catch_up had anything to do.
  [[nodiscard]] bool was_halted() const { return was_halted_; }

  /// For NodesView.
  [[nodiscard]] View<dynamics::NodeCrackForces, X> crack_forces() const { return forces_.crack_forces(); }

  /// Before any site moves.
  void open_step(const StepView<X>& s) {
    if (!is_on() || (!has_pairs() && halo_ == nullptr)) return;
    exec_.for_each("contact_movers", points(), ReadyMovers<X>{s, view()});
    exec_.beside_last([&] { forces_.clear_crack_forces(); });
  }

  /// Corrects v(n + 1/2) and u(n + 1) of the nodes that would overlap.
  void push_apart(const StepView<X>& s) {
    if (!is_on()) return;
    const ContactView<X> c = view();
    const bool is_shared = halo_ != nullptr && halo_->highest(counters_.constraints) > 0;
    if (has_pairs() || is_shared) {
      const Extent constraints = listed(c.counters->constraints, constraints_.size());
      s.cohesive.conserves() ? solve_and_move<true>(s, constraints, is_shared)
                             : solve_and_move<false>(s, constraints, is_shared);
      exec_.sum("contact_work", constraints, BookConstraints<X>{s, c}, c.sums);
      if (const bool all = BookOtherForces<X>::concerns_all(s); all || s.drives.site_count > 0) {
        const Extent booked = all ? points() : listed(c.counters->selected, c.selected_room);
        exec_.beside_last([&] { exec_.sum("contact_other_work", booked, BookOtherForces<X>{s, c}, c.sums); });
      }
    }
    if (is_shared) halo_->add_up(c.sums, kWorkSums);
    if (!has_pairs() && !is_shared && !s.clock.measuring) return;
    const bool enters = s.clock.measuring && (halo_ == nullptr || halo_->keeps_books());
    exec_.for_each("contact_totals", kWorkSums / 2 + 1, CloseBooks<X>{s.clock, enters ? s.ledger : nullptr, c});
  }

  /// Finds the constraints of the step that `next` is the view of.
  void look_ahead(const StepView<X>& next) {
    if (!is_on()) return;
    if (halo_ != nullptr) halo_->receive();
    const ContactView<X> c = view();
    Extent watched = near_->faces(1);
    if (c.frees_cracks()) {
      watched.also_listed = next.cohesive.inserted.count;
      watched.capacity = static_cast<std::int32_t>(
          std::min<std::int64_t>(std::int64_t{watched.capacity} + next.cohesive.facet_count, INT32_MAX / 2));
    }
    watch_outline(exec_, uneven(watched), WatchOutline<X>{next, c});
    if (halo_ != nullptr && c.frees_cracks()) {
      halo_->from_facets.share(FreeingCourier<X>{next, c});
      halo_->to_facets.share(FreeingCourier<X>{next, c});
    }
    if (has_pairs()) {
      near_->search_changes(
          next, [&] { fit_discs(); }, [&] { find_constraints(next, false); });
      find_constraints(next, true);
    }
    close_look_ahead(next);
  }

  /// Waits for the steps that are queued, and returns the first that was not taken.
  Step wait() {
    counters_.fetch();
    return counters_.next_step;
  }

  /// After `wait`, readies the step that it returned.
  void catch_up(const StepView<X>& next) {
    was_halted_ = counters_.halt != 0;
    while (counters_.halt != 0) {
      const auto needs = static_cast<std::uint32_t>(std::exchange(counters_.halt, 0));
      counters_.needs = 0;
      if ((needs & kSearch) != 0) {
        near_->search_whole(next);
      } else {
        make_room_for_constraints();
      }
      counters_.store();
      if (has_pairs()) {
        fit_discs();
        find_constraints(next, false);
      }
      close_look_ahead(next);
      wait();
    }
  }

  /// In the solver's numbering.
  [[nodiscard]] State state() const {
    if (!is_on()) return {};
    return {near_->last_forces(), counters_.work, counters_.convergence};
  }

 private:
  [[nodiscard]] Extent uneven(Extent extent) const {
    extent.waves = is_long() ? 4 : 1;
    return extent;
  }
  [[nodiscard]] Extent points() const { return near_->faces(order_ + 1); }

  [[nodiscard]] ContactView<X> view() const {
    ContactView<X> c = near_->view();
    c.constraints = constraints_.view();
    return c;
  }

  template <bool kConserving>
  void solve_and_move(const StepView<X>& s, Extent constraints, bool is_shared) {
    const ContactView<X> c = view();
    const Jacobi<X> method{c, s.clock.kick};
    if (is_shared) {
      shared_movers_->find_route(counters_.constraints, GhostMovers<X>{c});
      halo_->movers.share(motion_courier(s));
    }
    exec_.for_each("contact_start", constraints, StartConstraints<X, kConserving>{s, c});
    is_shared ? shared_movers_->iterate(counters_.constraints, method, MoverCourier<X>{c}, c.counters, c.scales)
              : exec_.iterate("contact_iterations", constraints, method);
    exec_.sum("contact_nodes", points(), MoveNodes<X, kConserving>{s, c}, c.sums);
    if (is_shared) halo_->movers.share(motion_courier(s));
  }

  void fit_discs() { exec_.for_each("contact_discs", near_->faces(order_), FitDiscs<X>{view()}); }

  void find_constraints(const StepView<X>& next, bool of_new_pairs) {
    const ContactView<X> c = view();
    const Extent pairs = of_new_pairs ? near_->new_pairs() : uneven(near_->pairs());
    exec_.collect("contact_pairs", pairs, FindConstraints<X>{c, next.clock.dt, of_new_pairs}, &c.counters->found);
  }

  void close_look_ahead(const StepView<X>& next) {
    const ContactView<X> c = view();
    if (has_pairs() && has_obstacles_)
      exec_.for_each("contact_obstacles", points(), FindObstacleConstraints<X>{next, c});
    exec_.for_each("contact_needs", 1, CloseLookAhead<X>{c, next.clock.step});
  }

  void make_room_for_constraints() {
    const std::int64_t room = room_to_hold(counters_.constraints, constraints_.size(), elements_ / 8);
    const std::int64_t rest_room = room_to_hold(counters_.rests, constraints_.rest_room(), elements_ / 8);
    exec_.forget_records();
    constraints_ = {};  // first, since the last forces are held twice for a moment
    forces_.make_room_for_constraints(room);
    constraints_ = {exec_, static_cast<std::size_t>(room), static_cast<std::size_t>(rest_room)};
  }

  X& exec_;
  halo::Halo<X>* halo_;
  int order_;
  std::int64_t elements_;
  bool has_obstacles_;
  bool was_halted_ = false;

  Array<ClosedNotch, X> closed_notches_;
  Array<Pad, X> pads_;
  Array<Rule, X> rules_;
  Array<ContactRoles, X> roles_;
  Array<SharedSum, X> sums_;
  SeenCounters<Counters, X> counters_;
  ForceStore<X> forces_;
  std::unique_ptr<NearPairs<X>> near_;
  ConstraintList<X> constraints_;
  std::optional<SharedMovers<X>> shared_movers_;
};

}  // namespace cleave::contact
