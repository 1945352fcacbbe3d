#pragma once

#include <bit>
#include <optional>

#include "kernels/contact/booking.hpp"
#include "kernels/contact/changes.hpp"
#include "kernels/contact/constraints.hpp"
#include "kernels/contact/couriers.hpp"
#include "kernels/contact/force_store.hpp"
#include "kernels/contact/jacobi.hpp"
#include "kernels/contact/shared_movers.hpp"

namespace cleave::contact {

/// Contact between any free faces, on back end `X`. It owns the arrays, which grow with the outline, and launches the
/// kernels. Where the problem has none, it holds and launches nothing. Whoever runs it on `CpuExec` must include
/// the headers of cpu/, which give those launches their fast forms.
///
/// Each step ends by looking ahead to the next. If that finds that the host must search the whole outline or make room,
/// it sets a flag under which the steps that are already queued do nothing. `catch_up` sees to the cause.
///
/// Arrays that are never needed at the same time share their memory: see `view` and `whole_grid`.
template <class X>
class GeneralContact {
 public:
  GeneralContact(X& exec, const Problem& problem, const Numbering& numbering, const State& start,
                 std::int32_t free_facets, Owned own, halo::Halo<X>* halo)
      : exec_(exec),
        halo_(halo),
        own_(own),
        order_(problem.order),
        is_on_(problem.contact.is_on()),
        is_general_(problem.contact.is_general),
        frees_cracks_(is_general_ && !problem.laws.empty()),
        has_obstacles_(!problem.obstacles.empty()),
        forces_(exec, is_on_ && !problem.laws.empty() ? nodes_per_element(order_) * problem.mesh.triangles.size() : 0) {
    if (!is_on_) return;
    Tables tables = tabulate(problem, numbering);
    scales_ = tables.scales;
    first_faces_ = tables.first_faces;
    closed_notches_ = {exec, std::move(tables.closed_notches)};
    pads_ = {exec, std::move(tables.pads)};
    rules_ = {exec, std::move(tables.rules)};
    roles_ = {exec, std::move(tables.element_to_roles)};
    side_to_face_ = Array<std::int32_t, X>::zeros(exec, 3 * problem.mesh.triangles.size());
    if (frees_cracks_) renew(exec, room_for_changes(side_to_face_.size()), freed_);
    sums_ = Array<SharedSum, X>::zeros(exec, kWorkSums);
    start_forces_ = renumbered(start, numbering.input_to_element).forces;
    seen_.halt = kSearch;
    seen_.free_facets = free_facets;
    seen_.work = start.work;
    seen_.convergence = start.convergence;
    counters_ = {exec, std::vector{seen_}};
    if (halo == nullptr) return;
    shared_movers_.emplace(exec, *halo);
    const halo::Route facets = halo->router.to_ghost_facets();
    halo->to_facets.follow(facets);
    halo->from_facets.follow(facets.received, facets.sent);
  }

  [[nodiscard]] bool is_on() const { return is_on_; }
  /// Whether its launches fill a GPU many times over.
  [[nodiscard]] bool is_long() const { return seen_.pairs > 200'000; }
  /// The launches of a step differ by this.
  [[nodiscard]] bool has_pairs() const { return seen_.pairs > 0; }
  [[nodiscard]] dynamics::Convergence convergence() const { return seen_.convergence; }
  /// For `unless`.
  [[nodiscard]] const std::int32_t* halt() const { return is_on_ ? &counters_.data()->halt : nullptr; }
  /// Whether the last catch_up had anything to do.
  [[nodiscard]] bool was_halted() const { return was_halted_; }

  /// For NodesView.
  [[nodiscard]] View<dynamics::NodeCrackForces, X> crack_forces() const { return forces_.crack_forces(); }

  /// Before any site moves.
  void open_step() {
    if (has_pairs()) forces_.clear_crack_forces();
  }

  /// Corrects v(n + 1/2) and u(n + 1) of the nodes that would overlap.
  void push_apart(const StepView<X>& s) {
    if (!is_on_) return;
    const ContactView<X> c = view();
    const bool is_shared = halo_ != nullptr && halo_->highest(seen_.constraints) > 0;
    if (has_pairs() || is_shared) {
      const Extent constraints = listed(c.counters->constraints, constraints_.size());
      s.cohesive.conserves() ? solve_and_move<true>(s, constraints, is_shared)
                             : solve_and_move<false>(s, constraints, is_shared);
      exec_.sum("contact_work", constraints, BookConstraints<X>{s, c}, c.sums);
      if (BookOtherForces<X>::concerns_all(s) || s.drives.site_count > 0) {
        exec_.beside_last([&] { exec_.sum("contact_other_work", points(), BookOtherForces<X>{s, c}, c.sums); });
      }
    }
    if (is_shared) halo_->add_up(c.sums, kWorkSums);
    if (!has_pairs() && !is_shared && !s.clock.measuring) return;
    const bool enters = s.clock.measuring && (halo_ == nullptr || halo_->keeps_books());
    exec_.for_each("contact_totals", kWorkSums / 2 + 1, CloseBooks<X>{s.clock, enters ? s.ledger : nullptr, c});
  }

  /// Finds the constraints of the step that `next` is the view of.
  void look_ahead(const StepView<X>& next) {
    if (!is_on_) return;
    if (halo_ != nullptr) halo_->receive();
    Extent watched = faces(1);
    if (frees_cracks_) {
      watched.also_listed = next.cohesive.inserted.count;
      watched.capacity = static_cast<std::int32_t>(
          std::min<std::int64_t>(std::int64_t{watched.capacity} + next.cohesive.facet_count, INT32_MAX / 2));
    }
    exec_.for_each("contact_outline", uneven(watched), WatchOutline<X>{next, view()});
    if (halo_ != nullptr && frees_cracks_) {
      halo_->from_facets.share(FreeingCourier<X>{next, view()});
      halo_->to_facets.share(FreeingCourier<X>{next, view()});
    }
    if (has_pairs()) search_changes(next);
    close_look_ahead(next);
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
      if ((needs & kSearch) != 0) {
        search_whole(next);
      } else {
        make_room_for_constraints();
      }
      counters_.upload({&seen_, 1});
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
    if (!is_on_) return {};
    std::vector<Face> faces(has_pairs() ? seen_.faces : 0);
    faces_.download(faces);
    return {named_by_sides(forces_.download(std::ssize(faces)), faces, order_), seen_.work, seen_.convergence};
  }

 private:
  static Extent listed(const std::int32_t& count, std::int32_t capacity) { return {0, &count, 1, capacity}; }
  [[nodiscard]] Extent uneven(Extent extent) const {
    extent.waves = is_long() ? 4 : 1;
    return extent;
  }
  [[nodiscard]] Extent faces(int items_each) const { return {0, &counters_.data()->faces, items_each, faces_.size()}; }
  [[nodiscard]] Extent points() const { return faces(order_ + 1); }
  /// They are few, so their launches are sized to leave room for another.
  [[nodiscard]] Extent selected_faces(int items_each) const {
    return {0, &counters_.data()->selected, items_each, std::min(faces_.size(), 2 * moved_.size())};
  }

  [[nodiscard]] ContactView<X> view() const {
    return {{order_, UINT32_MAX / (order_ + 1) + 1, faces_.view(), neighbors_.view(), side_to_face_.view(),
             nodes_.view(), old_velocities_.view(), searched_at_.view(), poses_.view(), poses_.template lent<Mover>(),
             order_ * faces_.size(), own_},
            {pairs_.view(), pairs_.size()},
            constraints_.view(),
            stirred_.view(),
            forces_.view(),
            is_near_.view(),
            is_struck_.view(),
            freed_.view(),
            moved_.view(),
            selected_.view(),
            freed_.size(),
            selected_.size(),
            has_pairs() ? moved_.size() : 0,
            counters_.data(),
            sums_.data(),
            scales_,
            is_general_,
            has_one_thread(exec_),
            closed_notches_.read(),
            closed_notches_.size(),
            pads_.read(),
            pads_.size(),
            rules_.read(),
            rules_.size(),
            roles_.read()};
  }

  template <bool kConserving>
  void solve_and_move(const StepView<X>& s, Extent constraints, bool is_shared) {
    const ContactView<X> c = view();
    const Jacobi<X> method{c, s.clock.kick};
    exec_.beside_last([&] { exec_.for_each("contact_movers", points(), ReadyMovers<X>{s, c}); });
    if (is_shared) {
      shared_movers_->find_route(seen_.constraints, GhostMovers<X>{c});
      halo_->movers.share(motion_courier(s));
    }
    exec_.for_each("contact_start", constraints, StartConstraints<X, kConserving>{s, c});
    is_shared ? shared_movers_->iterate(seen_.constraints, method, MoverCourier<X>{c}, c.counters, scales_)
              : exec_.iterate("contact_iterations", constraints, method);
    exec_.sum("contact_nodes", points(), MoveNodes<X, kConserving>{s, c}, c.sums);
    if (is_shared) halo_->movers.share(motion_courier(s));
  }

  void fit_discs() { exec_.for_each("contact_discs", faces(order_), FitDiscs<X>{view()}); }

  void find_constraints(const StepView<X>& next, bool of_new_pairs) {
    const ContactView<X> c = view();
    const Extent pairs = of_new_pairs ? listed(c.counters->new_pairs, 2 * moved_.size())
                                      : uneven(listed(c.counters->pairs, pairs_.size()));
    exec_.collect("contact_pairs", pairs, FindConstraints<X>{c, next.clock.dt, of_new_pairs}, &c.counters->found);
  }

  void close_look_ahead(const StepView<X>& next) {
    const ContactView<X> c = view();
    if (has_pairs() && has_obstacles_)
      exec_.for_each("contact_obstacles", points(), FindObstacleConstraints<X>{next, c});
    exec_.for_each("contact_needs", 1, CloseLookAhead<X>{c, next.clock.step});
  }

  /// A list's spare room is bounded by this, so that it weighs little once every facet is cut.
  [[nodiscard]] std::int64_t elements() const { return side_to_face_.size() / 3; }

  void make_room_for_constraints() {
    const std::int64_t room = room_to_hold(seen_.constraints, constraints_.size(), elements() / 4);
    const std::int64_t rest_room = room_to_hold(seen_.rests, constraints_.rest_room(), elements() / 4);
    exec_.forget_records();
    constraints_ = {};  // first, since the last forces are held twice for a moment
    forces_.make_room_for_constraints(room);
    constraints_ = {exec_, static_cast<std::size_t>(room), static_cast<std::size_t>(rest_room)};
  }

  [[nodiscard]] std::int64_t faces_due() const { return first_faces_ + 2 * std::int64_t{seen_.free_facets}; }

  void make_room_for_faces() {
    const std::int64_t faces = std::min<std::int64_t>(
        room_for(faces_due(), 3 * elements(), kMostListedPoints / (order_ + 1)), side_to_face_.size());
    const std::int64_t points = std::max<std::int64_t>((order_ + 1) * faces, Cells::kFewestBuckets);
    renew(exec_, faces, faces_, neighbors_);
    renew(exec_, room_for_changes(faces), moved_);
    renew(exec_, points, nodes_, old_velocities_, searched_at_, poses_, stirred_);
    forces_.make_room_for_faces(faces);
    if (frees_cracks_) renew(exec_, points, is_struck_);
    if (has_obstacles_) renew(exec_, points, is_near_);
    // Each bucket has a word of marks, whose bits must be counted in an int.
    renew(exec_, buckets_within(std::min<std::int64_t>(faces / 2, 1 << 25)), heads_);
    renew(exec_, heads_.size() + 1, marks_);
    // Enough for all the faces, unless they are many. A search around changes that needs more is a whole one.
    renew(exec_, std::min(6 * points, std::max<std::int64_t>(3 * elements(), 1 << 16)), entries_);
    renew(exec_, std::min<std::int64_t>(faces, entries_.size() / (3 * order_)), selected_);
  }

  /// Numbers the faces in the order of their sides, and so near ones together. It leaves them to be placed.
  void trace_outline(const StepView<X>& s) {
    const std::int32_t old_faces = seen_.faces;
    if (faces_due() > faces_.size()) make_room_for_faces();
    seen_.faces = seen_.new_faces = traced_faces_ = static_cast<std::int32_t>(faces_due());
    counters_.upload({&seen_, 1});
    const ContactView<X> c = view();
    const auto old_to_face = nodes_.template lent<std::int32_t>();
    const auto old_first_links = poses_.template lent<std::int32_t>();
    const auto sides = old_velocities_.template lent<std::int32_t>();
    if (old_faces > 0) exec_.copy(old_first_links.data, c.last.first_links.data, old_faces * sizeof(std::int32_t));
    exec_.select("contact_trace", 0, side_to_face_.size(), IsOnOutline<X>{s}, sides.data, &c.counters->selected);
    exec_.for_each("contact_trace", seen_.faces, NumberFaces<X>{c, sides, old_to_face});
    exec_.for_each("contact_trace", seen_.faces, LinkFaces<X>{s, c, false});
    exec_.for_each("contact_trace", old_faces, RenumberForces<X>{c, old_to_face, old_first_links});
    if (!start_forces_.empty())
      forces_.upload(named_by_points(std::exchange(start_forces_, {}), side_to_face_.download(), order_, seen_.faces));
  }

  static std::int32_t buckets_within(std::size_t items) {
    return std::max(static_cast<std::int32_t>(std::bit_floor(items)), Cells::kFewestBuckets);
  }

  /// It has room for four entries to a point, so the coarsest cells always fit.
  [[nodiscard]] GridView<X> whole_grid() const {
    return {{buckets_within(nodes_.size()), coarseness_},
            nodes_.template lent<std::int32_t>(),
            poses_.template lent<GridEntry>(),
            poses_.size() * static_cast<std::int32_t>(sizeof(Pose) / sizeof(GridEntry)),
            &counters_.data()->grid};
  }

  void file_all_segments() {
    for (;; coarseness_ += Cells::kFinest / 4) {
      const GridView<X> grid = whole_grid();
      seen_.grid = {};
      counters_.upload({&seen_, 1});
      exec_.clear(grid.heads.data, grid.cells.buckets * sizeof(std::int32_t));
      exec_.for_each("contact_grid", order_ * seen_.faces, FileSegments<X>{view(), grid, false});
      wait();
      if (seen_.grid.entries >= 0 && seen_.grid.entries <= grid.room) return;
    }
  }

  /// It borrows the arrays that each step fills anew, and fills them again at its end.
  void search_whole(const StepView<X>& s) {
    if (faces_due() != traced_faces_) trace_outline(s);
    const std::int32_t vertices = order_ * seen_.faces;
    exec_.for_each("contact_grid", seen_.faces, StartWholeSearch<X>{s, view()});
    file_all_segments();

    const auto tallies = old_velocities_.template lent<std::int64_t>();
    const auto list_pairs = [&](bool counts) {
      exec_.for_each("contact_search", vertices, ListAllPairs<X>{{s, view(), whole_grid()}, tallies, counts});
    };
    list_pairs(true);
    exec_.scan("contact_search", tallies.data, vertices);
    std::int64_t words = 0;
    exec_.download(&words, tallies.data + vertices - 1, sizeof words);
    // The searches around changes append theirs.
    const std::int64_t appended =
        std::min(PairWriter::kWordsOfLonePair * room_for_changes(words), 2 * elements() + 256);
    if (words == 0) {
      forces_.forget_last_forces();  // no step would, and the cracks' forces will overwrite their links
    } else if (words + appended > pairs_.size()) {
      renew(exec_, room_for(words + appended, elements(), kMostPoints), pairs_);
    }
    list_pairs(false);
    seen_.pairs = static_cast<std::int32_t>(words);
    exec_.for_each("contact_outline", seen_.faces, PlaceFaces<X>{s, view()});
  }

  /// See changes.hpp. Its launches mostly wait, so the constraints of the other pairs are found meanwhile.
  void search_changes(const StepView<X>& s) {
    const ContactView<X> c = view();
    const GridView<X> grid{{heads_.size()}, heads_.view(), entries_.view(), entries_.size(), &c.counters->grid};
    const MarksView<X> marks{{32 * heads_.size()}, scales_.longest_level, marks_.view()};
    const Extent new_faces = listed(c.counters->new_faces, c.change_room);
    Extent changes = new_faces;
    changes.also_listed = &c.counters->moved;
    exec_.for_each("contact_changes", 1, OpenChanges<X>{c, static_cast<std::int32_t>(first_faces_), faces_.size()});
    exec_.for_each("contact_changes", {0, &c.counters->has_changes, heads_.size(), 1}, ClearGrid<X>{grid, marks});
    if (frees_cracks_) {
      exec_.for_each("contact_links", new_faces, NumberFreedFaces<X>{s.mesh, c});
      exec_.for_each("contact_links", new_faces, LinkFaces<X>{s, c, true});
    }
    exec_.for_each("contact_marks", changes, MarkChanges<X>{c, marks});
    exec_.for_each("contact_near", listed(c.counters->watched, faces_.size()), SelectNearChanges<X>{c, marks});
    exec_.for_each("contact_file", selected_faces(order_), FileSegments<X>{c, grid, true});
    exec_.beside_last([&] { fit_discs(); });
    exec_.for_each("contact_append", selected_faces(order_), AppendPairs<X>{{s, c, grid}});
    exec_.beside_last([&] { find_constraints(s, false); });
    find_constraints(s, true);
  }

  /// About sixteen faces are searched for each that has changed, so with more changes a whole search costs no more. But
  /// however small the mesh, that one makes a GPU wait for the host.
  static std::int64_t room_for_changes(std::int64_t size) { return std::max<std::int64_t>(size / 16, 128); }

  X& exec_;
  halo::Halo<X>* halo_;
  Owned own_;
  std::optional<SharedMovers<X>> shared_movers_;
  int order_;
  bool is_on_, is_general_, frees_cracks_, has_obstacles_;
  bool was_halted_ = false;
  Scales scales_{};
  std::int64_t first_faces_ = 0;
  std::int32_t traced_faces_ = 0;
  float coarseness_ = Cells::kFinest;  // of the whole grid
  Counters seen_{};                    // as the host last saw them

  Array<ClosedNotch, X> closed_notches_;
  Array<Pad, X> pads_;
  Array<Rule, X> rules_;
  Array<ContactRoles, X> roles_;
  Array<Counters, X> counters_;
  Array<SharedSum, X> sums_;

  Array<std::int32_t, X> selected_, moved_, side_to_face_;
  Array<FacetId, X> freed_;
  Array<Face, X> faces_;
  Array<Neighbors, X> neighbors_;
  Array<PointNode, X> nodes_;
  Array<RoughVec2, X> old_velocities_;
  Array<LatticePoint, X> searched_at_;
  Array<Pose, X> poses_;
  Array<std::uint8_t, X> stirred_, is_near_, is_struck_;

  Array<std::int32_t, X> heads_;  // for the searches around changes, like the next two
  Array<GridEntry, X> entries_;
  Array<std::uint32_t, X> marks_;
  Array<PairWord, X> pairs_;
  ConstraintList<X> constraints_;
  ForceStore<X> forces_;
  std::vector<LastForce> start_forces_;  // until the faces have numbers
};

}  // namespace cleave::contact
