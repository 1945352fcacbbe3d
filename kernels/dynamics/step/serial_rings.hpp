#pragma once

#include "kernels/dynamics/step/site_space.hpp"
#include "topology/exec/array.hpp"

// The rings whose links are all in one thread. ring_solver.hpp says what their members do.
namespace cleave::dynamics {

template <class PointKind>
struct SerialRing {
  using Point = PointKind;
  using Real = Point::Real;

  static CLEAVE_HD MaskOf<Real> any(MaskOf<Real> mask) { return mask; }
  static CLEAVE_HD bool anywhere(MaskOf<Real> mask) { return any_lane(mask); }
  static CLEAVE_HD Vector2<Real> total(Vector2<Real> numbers) { return numbers; }
  static CLEAVE_HD void rejoin() {}
  static CLEAVE_HD bool is_first() { return true; }
};

/// A driven site that is still one node. It stays in registers, as the next does.
class WholeRing : public SerialRing<CohesivePoint<double>> {
 public:
  static constexpr Points kPoints = Points::kNone;
  static constexpr bool kMayBeDriven = true, kMayTouch = true;

  /// The room for its contacts is apart, since an index that varies would put the link in a GPU's memory too.
  CLEAVE_HD explicit WholeRing(CopyContacts& contacts) : contacts_(contacts) { link_.places[0].leader = 0; }

  CLEAVE_HD CopyContacts& contacts(int /*k*/) { return contacts_; }

  template <class Visit>
  CLEAVE_HD void each(const Visit& visit) {
    visit(link_, 0);
  }
  template <class Visit>
  static CLEAVE_HD void each_point(const Visit& /*visit*/) {}
  template <class Visit>
  static CLEAVE_HD void in_phases(const Visit& /*visit*/) {}
  template <class Visit>
  CLEAVE_HD void at_copy(Slot /*leader*/, const Visit& visit) {
    visit(link_);
  }
  template <class Read>
  CLEAVE_HD auto next(int /*k*/, const Read& read) const {
    return read(link_);
  }
  template <class Read>
  CLEAVE_HD auto previous(int /*k*/, const Read& read) const {
    return read(link_);
  }
  static CLEAVE_HD int size() { return 1; }

 private:
  Link<Point> link_;
  CopyContacts& contacts_;
};

/// Two copies with one point, and no load or support, as at most split sites.
template <class Point, bool kTouches>
class PairRing : public SerialRing<Point> {
 public:
  static constexpr Points kPoints = Points::kOne;
  static constexpr bool kMayBeDriven = false, kMayTouch = kTouches;

  CLEAVE_HD explicit PairRing(CopyContacts* contacts) : contacts_(contacts) {}

  static CLEAVE_HD int size() { return 2; }
  CLEAVE_HD Link<Point>& link(int k) { return k == 0 ? first_ : second_; }
  [[nodiscard]] CLEAVE_HD const Link<Point>& link(int k) const { return k == 0 ? first_ : second_; }
  CLEAVE_HD CopyContacts& contacts(int k) { return contacts_[k]; }

  template <class Visit>
  CLEAVE_HD void each(const Visit& visit) {
    visit(first_, 0);
    visit(second_, 1);
  }
  template <class Visit>
  CLEAVE_HD void each_point(const Visit& visit) {
    visit(first_, 0);
  }
  template <class Visit>
  CLEAVE_HD void in_phases(const Visit& visit) {
    visit(first_, 0, true);
  }
  template <class Read>
  CLEAVE_HD auto next(int k, const Read& read) const {
    return read(link(1 - k));
  }
  template <class Read>
  CLEAVE_HD auto previous(int k, const Read& read) const {
    return next(k, read);
  }

 private:
  Link<Point> first_, second_;
  CopyContacts* contacts_;
};

/// Any number of links, in memory.
template <class Point, class X>
class StoredRing : public SerialRing<Point> {
 public:
  static constexpr Points kPoints = Points::kAny;
  static constexpr bool kMayBeDriven = std::is_same_v<typename Point::Real, double>, kMayTouch = kMayBeDriven;

  /// Of `links`, the first `size` have their places. A site that may be driven needs one for each of its slots.
  CLEAVE_HD StoredRing(View<StoredLink<Point>, X> links, int size) : links_(links), size_(size) {
    for (int k = 0; kMayBeDriven && k < size; ++k) links[links[k].places[0].leader].link_of_slot = static_cast<Slot>(k);
  }

  [[nodiscard]] CLEAVE_HD int size() const { return size_; }
  [[nodiscard]] CLEAVE_HD Link<Point>& link(int k) const { return links_[k]; }
  CLEAVE_HD CopyContacts& contacts(int k) { return links_[k].obstacles; }
  CLEAVE_HD auto& row(int k) { return links_[k].row; }

  template <class Mask>
  CLEAVE_HD void solve_rows(Mask /*wanted*/) {
    solve_ring(
        [&](int k) -> auto& { return row(k); }, size_);
  }

  template <class Visit>
  CLEAVE_HD void each(const Visit& visit) {
    CLEAVE_NO_UNROLL
    for (int k = 0; k < size_; ++k) visit(link(k), k);
  }
  template <class Visit>
  CLEAVE_HD void each_point(const Visit& visit) {
    each(visit);
  }
  template <class Visit>
  CLEAVE_HD void in_phases(const Visit& visit) {
    CLEAVE_NO_UNROLL
    for (int turn = 0, half = size_ / 2; turn < size_; ++turn) {
      const int k = turn < half ? 2 * turn : turn < 2 * half ? 2 * (turn - half) + 1 : turn;
      visit(link(k), k, true);
    }
  }
  template <class Visit>
  CLEAVE_HD void at_copy(Slot leader, const Visit& visit) {
    visit(link(links_[leader].link_of_slot));
  }
  template <class Read>
  CLEAVE_HD auto next(int k, const Read& read) const {
    return read(link(k + 1 == size_ ? 0 : k + 1));
  }
  template <class Read>
  CLEAVE_HD auto previous(int k, const Read& read) const {
    return read(link((k == 0 ? size_ : k) - 1));
  }

 private:
  View<StoredLink<Point>, X> links_;
  int size_;
};

}  // namespace cleave::dynamics
