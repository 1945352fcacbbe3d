#pragma once

#include <optional>

#include "kernels/contact/shared_movers.hpp"
#include "kernels/solids/contact/booking.hpp"
#include "kernels/solids/contact/couriers.hpp"
#include "kernels/solids/contact/near_cells.hpp"
#include "kernels/solids/contact/stops.hpp"
#include "topology/core/reordered.hpp"

namespace cleave::solids {

/// Contact between any free faces of a solid, on back end `X`. It owns the arrays, which grow with the surface, and
/// launches the kernels.
///
/// The host looks at a few counters before each step, and so can search or make room at once. A step with no
/// constraints then has none of contact's launches, and one that has some is not recorded.
template <class X>
class GeneralContact {
 public:
  /// `s` must have the cracks of `start`. `nodes` is how many ids it has for them.
  GeneralContact(X& exec, const Problem& problem, const Numbering& numbering, const dynamics::State& start,
                 const StepView<X>& s, std::size_t nodes, Halo<X>* halo)
      : exec_(exec),
        halo_(halo),
        order_(problem.order),
        numbering_(numbering),
        scales_(contact::solver_scales(problem)),
        convergence_(start.contact.convergence),
        counters_(exec, ContactCounters{.is_stale = 1}),
        near_(exec, problem, tabulate_surface(problem, numbering), counters_),
        rules_(exec, contact::rules_of(problem)),
        closed_notches_(exec, contact::closed_notches_of(problem, numbering.facet_to_input)),
        node_to_mover_(Array<std::int32_t, X>::reserved_zeros(exec, nodes)) {
    if (!problem.contact.element_to_roles.empty())
      roles_ = {exec, reordered(problem.contact.element_to_roles, numbering.element_to_input)};
    if (halo != nullptr) shared_movers_.emplace(exec, *halo);
    if (!problem.laws.empty())
      point_shares_ = Array<PointShares, X>::reserved_zeros(exec, facet_points(order_) * problem.facets.list.size());
    StopTables stops = tabulate_stops(problem, numbering);
    stops_ = {exec, std::move(stops.stops)};
    copies_at_stops_ = stops.most_copies;
    near_.free_cracks(s, true);
    const std::vector<LastForce> forces = renumbered(start.solid.contact_forces, order_, numbering.input_to_element);
    forget_forces(std::ssize(forces));
    last_forces_.upload(forces);
    exec.for_each("contact_start", force_count_, ChainLastForces<X>{view().last});
  }

  /// Finds the constraints of the step that is about to be taken. If there are any, that step must call `push_apart`.
  bool look_ahead(const StepView<X>& s, Step step) {
    if (halo_ != nullptr) halo_->receive();
    near_.update(s, step);
    count_last_solve();
    counters_.constraints = counters_.movers = 0;
    if (counters_.pairs > 0 || has_stops()) find_constraints(s);
    if (force_count_ > 0 || counters_.constraints > 0) forget_forces(counters_.constraints);
    if ((halo_ == nullptr ? counters_.constraints : halo_->highest(counters_.constraints)) == 0) return false;
    make_room(exec_, std::max(counters_.movers, 1), movers_, before_, obstacle_shares_);
    exec_.clear(obstacle_shares_.data(), counters_.movers * sizeof(ObstacleShare));
    exec_.for_each("contact_movers", counters_.movers, ReadyMovers<X>{s, view()});
    return true;
  }

  /// For the sites of that step to fill.
  [[nodiscard]] SiteNotesView<X> site_notes() const {
    return {point_shares_.view(), node_to_mover_.read(), obstacle_shares_.view()};
  }

  /// Once the sites have moved: corrects v(n + 1/2) and u(n + 1) of the nodes that would overlap.
  void push_apart(const StepView<X>& s) {
    const ConstraintsView<X> c = view();
    const ContactIterations<X> method{c, s.clock.kick};
    if (halo_ != nullptr) {
      shared_movers_->find_route(counters_.movers, GhostMovers<X>{s, c});
      halo_->movers.share(motion_courier(s));
    }
    exec_.for_each("contact_start", counters_.constraints, OpenConstraints<X>{s, c});
    halo_ != nullptr
        ? shared_movers_->iterate(counters_.constraints, method, MoverCourier<X>{s.mesh, c}, c.counters, scales_)
        : exec_.iterate("contact_iterations", {counters_.constraints}, method);
    exec_.sum("contact_nodes", {counters_.movers}, MoveTouchedNodes<X>{s, c},
              MoveTouchedNodes<X>::Terms::within(s.half_work));
    if (halo_ != nullptr) halo_->movers.share(motion_courier(s));
    exec_.sum("contact_work", {counters_.constraints}, CloseConstraints<X>{s, c},
              CloseConstraints<X>::Terms::within(s.half_work));
  }

  /// Of the steps in which faces were closing.
  dynamics::Convergence convergence() {
    counters_.fetch();
    count_last_solve();
    return convergence_;
  }

  /// Those that push, in the input's numbering.
  [[nodiscard]] std::vector<LastForce> forces() const {
    std::vector<LastForce> found(force_count_);
    last_forces_.download(found);
    std::erase_if(found, [](const LastForce& last) { return !(last.push > 0); });
    return renumbered(std::move(found), order_, numbering_.element_to_input);
  }

 private:
  [[nodiscard]] ConstraintsView<X> view() const {
    return {constraints_.view(),
            news_.view(),
            constraints_.size(),
            node_to_mover_.view(),
            nodes_.view(),
            movers_.view(),
            before_.view(),
            {last_forces_.view(), heads_.view(), next_.view(), buckets_ - 1},
            {rules_.read(), roles_.read(), closed_notches_.read(), rules_.size(), closed_notches_.size()},
            scales_,
            contact::has_one_thread(exec_),
            counters_.on_device()};
  }

  /// Until some crack is free, cohesive points keep all copies with those that are held.
  [[nodiscard]] bool has_stops() const { return stops_.size() > 0 && counters_.free_facets > 0; }

  void count_last_solve() {
    if (counters_.closing_speed == 0 && counters_.last_stir == 0) return;
    if (counters_.closing_speed > 0) {
      ++convergence_.solves;
      convergence_.unconverged += counters_.last_stir == scales_.most_iterations ? 1 : 0;
    }
    counters_.closing_speed = counters_.last_stir = 0;
    counters_.store();
  }

  void find_constraints(const StepView<X>& s) {
    make_room(exec_, kCorners * std::int64_t{counters_.cells} + copies_at_stops_, nodes_);
    exec_.for_each("contact_hulls", counters_.cells, ForeseeCells<X>{s, near_.view()});
    do {  // a second time it finds the same nodes, which are listed already
      counters_.close_pairs = counters_.constraints = 0;
      counters_.store();
      exec_.for_each("contact_sift", counters_.pairs, SiftCellPairs<X>{near_.view(), s.clock.dt});
      exec_.for_each("contact_pairs", {0, &counters_.on_device()->close_pairs, 1, counters_.pairs},
                     FindCellConstraints<X>{s, near_.view(), view()});
      if (has_stops()) exec_.for_each("contact_stops", stops_.size(), FindNodesAtStops<X>{s, view(), stops_.read()});
      if (s.drives.obstacle_count > 0)
        exec_.for_each("contact_obstacles", {0, &counters_.on_device()->movers, 1, nodes_.size()},
                       FindNodesAtObstacles<X>{s, view()});
      counters_.fetch();
    } while (make_room(exec_, counters_.constraints, constraints_, news_));
  }

  /// Empties the table of forces, and gives it room for so many.
  void forget_forces(std::int64_t count) {
    // The host copies their padding too.
    if (make_room(exec_, count, last_forces_, next_))
      exec_.clear(last_forces_.data(), last_forces_.size() * sizeof(LastForce));
    force_count_ = static_cast<std::int32_t>(count);
    buckets_ = std::bit_ceil(static_cast<std::uint32_t>(count));
    make_room(exec_, buckets_, heads_);
    exec_.clear(heads_.data(), buckets_ * sizeof(std::int32_t));
  }

  X& exec_;
  Halo<X>* halo_;
  std::optional<contact::SharedMovers<X>> shared_movers_;
  int order_;
  const Numbering& numbering_;
  contact::Scales scales_;
  dynamics::Convergence convergence_;
  contact::SeenCounters<ContactCounters, X> counters_;
  NearCells<X> near_;
  Array<contact::Rule, X> rules_;
  Array<ClosedNotch, X> closed_notches_;
  Array<ContactRoles, X> roles_;
  Array<Stop, X> stops_;
  std::int64_t copies_at_stops_ = 0;

  Array<Constraint, X> constraints_;
  Array<ForceNews, X> news_;
  Array<std::int32_t, X> node_to_mover_;
  Array<TouchedNode, X> nodes_;
  Array<Mover, X> movers_;
  Array<NodeMotion, X> before_;
  Array<PointShares, X> point_shares_;
  Array<ObstacleShare, X> obstacle_shares_;

  Array<LastForce, X> last_forces_;
  Array<std::int32_t, X> heads_, next_;
  std::int32_t force_count_ = 0;
  std::uint32_t buckets_ = 1;
};

}  // namespace cleave::solids
