#pragma once

#include "kernels/contact/records.hpp"
#include "topology/exec/array.hpp"

// A step's constraints. Each is kept in several records, by when its parts are read and written, since the speed of
// contact on a large mesh is that of the memory. For the same reason they hold floats, which are far finer than the
// iterations' tolerance. The nodes get exactly the force that is stored, so momentum and the ledger lose nothing by it.
namespace cleave::contact {

/// Most constraints settle at once. This is all that later iterations read of those.
struct alignas(16) Standby {
  static constexpr std::uint16_t kAllFree = (1U << 2 * kMostMovers) - 1;

  std::int32_t movers[3];
  std::uint16_t freedom;
  Stencil stencil;
  Constraint::Status status;

  /// Whether it has no support, and is weighed as a point on a segment is.
  [[nodiscard]] CLEAVE_HD bool is_usual() const {
    return freedom == kAllFree && (stencil == Stencil::kPointOnPoint || stencil == Stencil::kPointOnSegment);
  }
};

struct alignas(32) Bearing {
  RoughVec2 normal;
  float along;  // the second side
  float friction;
  RoughVec2 force;
  RoughVec2 slack;  // until it starts, its gap and its old speed
};

/// The rest of a stencil with a parabola in it.
struct alignas(16) Curve {
  float along;  // the first side
  std::int32_t movers[3];
};

struct alignas(16) Origin {
  Pair pair;
  float credit;
  std::int32_t curve;  // or kNone
};

/// Of a change of force that the movers have yet to take. Each value counts the bounds that the change passes.
enum class News : std::uint8_t { kNone, kSlight, kNotable };

template <class X>
struct ConstraintsView {
  View<Standby, X> standbys;
  View<Bearing, X> bearings;
  View<Curve, X> curves;  // at Origin::curve
  View<Origin, X> origins;
  View<RoughVec2, X> shared_forces;  // for one that has news, the force that its movers have taken so far
  View<News, X> news;
  std::int32_t room, curve_room;

  /// What the caller does not use is not read.
  CLEAVE_HD Constraint operator[](std::int32_t item) const { return read(item, standbys[item]); }

  /// Returns `use(constraint)`. A CPU compiles that once more for the usual kind.
  template <class Use>
  CLEAVE_HD auto with(std::int32_t item, const Use& use) const {
    if constexpr (kIsCpu<X>) {
      const auto& [movers, freedom, stencil, status] = standbys[item];
      if (standbys[item].is_usual())
        return use(
            read(item, {{movers[0], movers[1], movers[2]}, Standby::kAllFree, Stencil::kPointOnSegment, status}));
    }
    return use((*this)[item]);
  }

  [[nodiscard]] CLEAVE_HD Constraint read(std::int32_t item, Standby standby) const {
    const Curve curve = is_curved(standby.stencil) ? curves[origins[item].curve] : Curve{};
    const Bearing bearing = bearings[item];
    const Vec2 slack = widened(bearing.slack);
    const Origin origin = origins[item];
    return {
        {widened(bearing.normal),
         {curve.along, bearing.along},
         slack.x,
         slack.y,
         {standby.movers[0], standby.movers[1], standby.movers[2], curve.movers[0], curve.movers[1], curve.movers[2]},
         origin.pair,
         standby.stencil},
        standby.status,
        standby.freedom,
        widened(bearing.force),
        slack,
        bearing.friction,
        origin.credit};
  }

  /// With the status and the freedom that it is likely to start with.
  CLEAVE_HD void put(std::int32_t item, std::int32_t curve, const Touch& touch, double friction,
                     const KeptForce& last) const {
    const std::int32_t* const movers = touch.movers;
    const Standby standby{{movers[0], movers[1], movers[2]},
                          Standby::kAllFree,
                          touch.stencil,
                          last.force.x > 0 ? Constraint::Status::kPushing : Constraint::Status::kIdle};
    standbys[item] = standby;
    bearings[item] = {rough(touch.normal), rough(touch.along[1]), rough(friction), last.force,
                      rough({touch.gap, touch.old_speed})};
    if (curve != kNone) curves[curve] = {rough(touch.along[0]), {movers[3], movers[4], movers[5]}};
    origins[item] = {touch.pair, last.credit, curve};
  }

  /// Stores what starting it has changed.
  CLEAVE_HD void put_started(std::int32_t item, const Constraint& found, const Constraint& started) const {
    if (started.status != found.status) standbys[item].status = started.status;
    if (started.freedom != found.freedom) standbys[item].freedom = started.freedom;
    if (started.pair.kind() >= PairKind::kStop) bearings[item].normal = rough(started.normal);
    if (started.force != found.force) bearings[item].force = rough(started.force);
    bearings[item].slack = rough(started.slack);
    news[item] = News::kNone;
  }
};

template <class X>
class ConstraintList {
 public:
  ConstraintList() = default;
  ConstraintList(X& exec, std::size_t room, std::size_t curve_room)
      : standbys_(exec, room),
        bearings_(exec, room),
        curves_(exec, curve_room),
        origins_(exec, room),
        shared_forces_(exec, room),
        news_(exec, room) {}

  [[nodiscard]] std::int32_t size() const { return standbys_.size(); }
  [[nodiscard]] std::int32_t curve_room() const { return curves_.size(); }
  [[nodiscard]] ConstraintsView<X> view() const {
    return {standbys_.view(),      bearings_.view(), curves_.view(), origins_.view(),
            shared_forces_.view(), news_.view(),     size(),         curve_room()};
  }

 private:
  Array<Standby, X> standbys_;
  Array<Bearing, X> bearings_;
  Array<Curve, X> curves_;
  Array<Origin, X> origins_;
  Array<RoughVec2, X> shared_forces_;
  Array<News, X> news_;
};

}  // namespace cleave::contact
