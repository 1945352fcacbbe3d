#pragma once

#include <bit>

#include "kernels/contact/booking.hpp"
#include "kernels/contact/constraints.hpp"

namespace cleave::contact {

/// Contact between any free faces, on back end `X`. It owns the arrays, which grow with the outline, and launches the
/// kernels. Where the problem has none, it holds and launches nothing.
///
/// Each step ends by looking ahead to the next. If that finds that the host must search again or make room, it sets a
/// flag under which the steps that are already queued do nothing. `catch_up` sees to the cause.
template <class X>
class GeneralContact {
 public:
  GeneralContact(X& exec, const Problem& problem, const Numbering& numbering, const State& start,
                 std::int32_t free_facets)
      : exec_(exec),
        order_(problem.order),
        is_on_(problem.contact.is_on()),
        is_general_(problem.contact.is_general),
        frees_cracks_(is_general_ && !problem.laws.empty()),
        has_obstacles_(!problem.obstacles.empty()) {
    if (!is_on_) return;
    Tables tables = tabulate(problem, numbering);
    scales_ = tables.scales;
    first_faces_ = tables.first_faces;
    closed_notches_ = {exec, std::move(tables.closed_notches)};
    pads_ = {exec, std::move(tables.pads)};
    rules_ = {exec, std::move(tables.rules)};
    roles_ = {exec, std::move(tables.element_to_roles)};
    side_to_face_ = Array<std::int32_t, X>::zeros(exec, 3 * problem.mesh.triangles.size());
    sums_ = Array<SharedSum, X>::zeros(exec, kWorkSums);
    last_forces_ = {exec, renumbered(start, numbering.input_to_element).forces};
    seen_.halt = kNewFaces;
    seen_.free_facets = free_facets;
    seen_.last_forces = last_forces_.size();
    seen_.work = start.work;
    counters_ = {exec, std::vector{seen_}};
  }

  [[nodiscard]] bool is_on() const { return is_on_; }
  /// The launches of a step differ by this.
  [[nodiscard]] bool has_pairs() const { return seen_.pairs > 0; }
  /// For `unless`.
  [[nodiscard]] const std::int32_t* halt() const { return is_on_ ? &counters_.data()->halt : nullptr; }
  /// Whether the last catch_up had anything to do.
  [[nodiscard]] bool was_halted() const { return was_halted_; }

  /// Corrects v(n + 1/2) and u(n + 1) of the nodes that would overlap.
  void push_apart(const StepView<X>& s) {
    if (!is_on_) return;
    const ContactView<X> c = view();
    if (has_pairs()) {
      const Extent constraints = listed(c.counters->constraints, constraints_.size());
      exec_.for_each("contact_start", constraints, StartConstraints<X>{s, c});
      exec_.iterate("contact_iterations", constraints, Jacobi<X>{c, s.clock.kick});
      exec_.sum("contact_nodes", all_points(), MoveNodes<X>{s, c}, c.sums);
      exec_.sum("contact_work", constraints, BookConstraints<X>{s, c}, c.sums);
    }
    if (has_pairs() || s.clock.measuring)
      exec_.for_each("contact_totals", kWorkSums / 2 + 1, CloseBooks<X>{s.clock, s.ledger, c});
  }

  /// Finds the constraints of the step that `next` is the view of.
  void look_ahead(const StepView<X>& next) {
    if (!is_on_) return;
    Extent watched = all_points();
    if (frees_cracks_) {
      watched.also_listed = next.cohesive.inserted.count;
      watched.capacity = static_cast<std::int32_t>(
          std::min<std::int64_t>(std::int64_t{watched.capacity} + next.cohesive.facet_count, INT32_MAX / 2));
    }
    exec_.for_each("contact_outline", watched, WatchOutline<X>{next, view()});
    find_constraints(next);
  }

  /// Waits for the steps that are queued, and returns the first that was not taken.
  Step wait() {
    counters_.download({&seen_, 1});
    return seen_.next_step;
  }

  /// After `wait`, readies the step that it returned.
  void catch_up(const StepView<X>& next) {
    was_halted_ = seen_.halt != 0;
    while (seen_.halt != 0) {
      const auto needs = static_cast<std::uint32_t>(std::exchange(seen_.halt, 0));
      seen_.needs = 0;
      if ((needs & (kNewFaces | kSearch)) == 0) {
        make_room_for_constraints();
        counters_.upload({&seen_, 1});
      } else if ((needs & kSearch) != 0 || !add_faces(next)) {
        search_whole(next);
      }
      find_constraints(next);
      wait();
    }
  }

  /// In the solver's numbering.
  [[nodiscard]] State state() const {
    if (!is_on_) return {};
    State state{std::vector<LastForce>(seen_.last_forces), seen_.work};
    last_forces_.download(state.forces);
    return state;
  }

 private:
  static Extent listed(const std::int32_t& count, std::int32_t capacity) { return {0, &count, 1, capacity}; }
  [[nodiscard]] Extent all_points() const { return listed(counters_.data()->points, points_.size()); }

  [[nodiscard]] ContactView<X> view() const {
    return {{order_, faces_.view(), side_to_face_.view(), points_.view(), searched_at_.view(), movers_.view(),
             driven_.view(), discs_.view()},
            pairs_.view(),
            constraints_.view(),
            standbys_.view(),
            stirred_.view(),
            last_forces_.view(),
            first_force_.view(),
            is_near_.view(),
            is_struck_.view(),
            pairs_.size(),
            constraints_.size(),
            counters_.data(),
            sums_.data(),
            scales_,
            is_general_,
            closed_notches_.read(),
            closed_notches_.size(),
            pads_.read(),
            pads_.size(),
            rules_.read(),
            rules_.size(),
            roles_.read()};
  }

  void find_constraints(const StepView<X>& next) {
    const ContactView<X> c = view();
    if (has_pairs()) {
      exec_.for_each("contact_discs", all_points(), FitDiscs<X>{c});
      exec_.for_each("contact_pairs", listed(c.counters->pairs, pairs_.size()), FindConstraints<X>{c, next.clock.dt});
      if (has_obstacles_) exec_.for_each("contact_obstacles", all_points(), FindObstacleConstraints<X>{next, c});
    }
    exec_.for_each("contact_needs", 1, CloseLookAhead<X>{c, next.clock.step});
  }

  /// The old values go first, so that both are never held at once.
  template <class... Arrays>
  void renew(std::size_t size, Arrays&... arrays) {
    exec_.forget_records();
    ((arrays = {}), ...);
    ((arrays = {exec_, size}), ...);
  }

  /// True if it grew, which loses its values. A small array doubles, since each growth makes a GPU record its steps
  /// again.
  template <class T>
  bool make_room(Array<T, X>& array, std::int64_t size, int points_each = 1) {
    if (size <= array.size() && size >= 0) return false;
    if (size < 0 || size * points_each > kMostPoints) {
      throw RunError("contact has over a billion points or pairs",
                     R"(Use a coarser mesh, or model.contact = "crack_faces")");
    }
    renew(size + std::max(size / 8, std::min<std::int64_t>(size, 1 << 14)), array);
    return true;
  }

  void make_room_for_constraints() {
    make_room(constraints_, seen_.constraints);
    make_room(standbys_, seen_.constraints);
    if (last_forces_.size() >= constraints_.size()) return;
    // Zeros, since a constraint that does not push fills in only its force, and the whole is copied.
    auto larger = Array<LastForce, X>::zeros(exec_, constraints_.size());
    if (seen_.last_forces > 0) exec_.copy(larger.data(), last_forces_.data(), seen_.last_forces * sizeof(LastForce));
    last_forces_ = std::move(larger);
  }

  [[nodiscard]] std::int64_t faces_due() const { return first_faces_ + 2 * std::int64_t{seen_.free_facets}; }

  /// Appends the sides that have come onto the outline.
  void link_new_faces(const StepView<X>& s) {
    const std::int32_t first = std::exchange(face_count_, static_cast<std::int32_t>(faces_due()));
    seen_.points = (order_ + 1) * face_count_;
    counters_.upload({&seen_, 1});
    const ContactView<X> c = view();
    exec_.select("contact_faces", 0, side_to_face_.size(), IsNewOnOutline<X>{s, c.outline}, selected_.data(),
                 &c.counters->selected);
    exec_.for_each("contact_links", face_count_ - first, NumberFaces<X>{c.outline, selected_.read(), first});
    exec_.for_each("contact_links", face_count_ - first, LinkFaces<X>{s, c, first});
    is_sorted_ = first == 0;
  }

  void trace_outline(const StepView<X>& s) {
    if (make_room(faces_, faces_due(), order_ + 1)) {
      const std::size_t faces = faces_.size(), points = (order_ + 1) * faces;
      renew(faces, selected_);
      renew(order_ * faces, discs_);
      renew(points, points_, searched_at_, movers_, stirred_, driven_, first_force_);
      if (frees_cracks_) renew(points, is_struck_);
      if (has_obstacles_) renew(points, is_near_);
    }
    face_count_ = 0;
    exec_.clear(side_to_face_.data(), side_to_face_.size() * sizeof(std::int32_t));
    link_new_faces(s);
    exec_.for_each("contact_links", seen_.last_forces, ChainForces<X>{view()});
  }

  /// Links the new faces and searches around them. False if a whole search is needed, or would cost little more.
  bool add_faces(const StepView<X>& s) {
    constexpr int kFacesNearEach = 32;
    const std::int32_t first = face_count_;
    if (kFacesNearEach * (faces_due() - first) > first || faces_due() > faces_.size()) return false;
    link_new_faces(s);
    const ContactView<X> c = view();
    const GridView<X> marks = empty_grid(scales_.longest, face_count_);
    exec_.for_each("contact_changes", face_count_ - first, MarkChanges<X>{c, marks, first});
    exec_.select("contact_changes", 0, face_count_, IsNearChange<X>{c, marks}, selected_.data(), &c.counters->selected);
    exec_.for_each("contact_changes", seen_.pairs, StrikeOutChanged<X>{c});
    wait();
    return list_pairs(s, {selected_.read()}, seen_.selected);
  }

  void search_whole(const StepView<X>& s) {
    if (!is_sorted_ || faces_due() != face_count_) trace_outline(s);
    do {
      seen_.pairs = 0;
      counters_.upload({&seen_, 1});
      exec_.for_each("contact_grid", face_count_, StartWholeSearch<X>{view().outline});
    } while (!list_pairs(s, {}, face_count_));
  }

  GridView<X> empty_grid(double finest, std::int32_t items) {
    const auto buckets = std::max(static_cast<std::int32_t>(std::bit_ceil(static_cast<std::uint32_t>(items))),
                                  GridView<X>::kFewestBuckets);
    make_room(bounds_, buckets + 1);
    exec_.clear(bounds_.data(), (buckets + 1) * sizeof(std::int32_t));
    exec_.clear(&counters_.data()->levels, sizeof seen_.levels);
    return {finest, buckets, bounds_.view(), {}, &counters_.data()->levels};
  }

  /// False if it had to make room, which loses the pairs.
  bool list_pairs(const StepView<X>& s, Scope<X> scope, std::int32_t faces) {
    const ContactView<X> c = view();
    GridView<X> grid = empty_grid(scales_.skin, (order_ + 1) * faces);
    exec_.for_each("contact_grid", order_ * faces, FileSegments<X>{c, grid, scope, true});
    exec_.scan("contact_grid", bounds_.data(), grid.buckets + 1);
    std::int32_t entries = 0;
    bounds_.download({&entries, 1}, grid.buckets);
    make_room(entries_, entries);
    grid.entries = entries_.view();
    exec_.for_each("contact_grid", order_ * faces, FileSegments<X>{c, grid, scope, false});
    exec_.for_each("contact_search", order_ * faces, ListPairs<X>{s, c, grid, scope});
    exec_.for_each("contact_grid", faces, EndSearch<X>{c.outline, scope});
    wait();
    return !make_room(pairs_, seen_.pairs);
  }

  X& exec_;
  int order_;
  bool is_on_, is_general_, frees_cracks_, has_obstacles_;
  bool was_halted_ = false;
  Scales scales_{};
  std::int64_t first_faces_ = 0;
  std::int32_t face_count_ = 0;
  bool is_sorted_ = true;  // the faces lie in the order of their sides, and so near ones together
  Counters seen_{};        // as the host last saw them

  Array<ClosedNotch, X> closed_notches_;
  Array<Pad, X> pads_;
  Array<Rule, X> rules_;
  Array<ContactRoles, X> roles_;
  Array<Counters, X> counters_;
  Array<SharedSum, X> sums_;

  Array<std::int32_t, X> selected_, side_to_face_;
  Array<Face, X> faces_;
  Array<Point, X> points_;
  Array<Vec2, X> searched_at_;
  Array<Mover, X> movers_;
  Array<std::int32_t, X> driven_;
  Array<Disc, X> discs_;
  Array<std::uint8_t, X> stirred_, is_near_, is_struck_;

  Array<std::int32_t, X> bounds_, entries_;
  Array<Pair, X> pairs_;
  Array<Constraint, X> constraints_;
  Array<Standby, X> standbys_;
  Array<LastForce, X> last_forces_;
  Array<std::int32_t, X> first_force_;
};

}  // namespace cleave::contact
