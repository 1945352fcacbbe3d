#pragma once

#include "kernels/contact/records.hpp"
#include "topology/exec/array.hpp"

// A step's constraints. Each is kept in several records, by when its parts are read and written, since the speed of
// contact on a large mesh is that of the memory. For the same reason they hold floats, which are far finer than the
// iterations' tolerance. The nodes get exactly the force that is stored, so momentum and the ledger lose nothing by it.
namespace cleave::contact {

/// Most constraints settle at once. This is all that later iterations read of those.
struct alignas(16) Standby {
  std::int32_t movers[3];
  std::uint32_t friction : kFrictionBits;
  Stencil stencil : 3;
  Constraint::Status status : 3;

  /// Its first two movers are then its pair, and it needs no Rest.
  [[nodiscard]] CLEAVE_HD bool is_usual() const { return stencil == Stencil::kPointOnSegment; }
};

struct alignas(32) Bearing {
  RoughVec2 normal;
  float along;  // the segment; or the bits of its Rest's place
  float credit;
  RoughVec2 force;
  RoughVec2 slack;  // until it starts, its gap and its old speed
};

/// What more there is to say of a constraint with a parabola, a stop or an obstacle in it.
struct alignas(32) Rest {
  float along[2];
  std::int32_t movers[3];
  Pair pair;
  std::int32_t unused = 0;
};

/// Of a change of force that the movers have yet to take. Each value counts the bounds that the change passes.
enum class News : std::uint8_t { kNone, kSlight, kNotable };

template <class X>
struct ConstraintsView {
  View<Standby, X> standbys;
  View<Bearing, X> bearings;
  View<Rest, X> rests;
  View<News, X> news;
  std::int32_t room, rest_room;

  /// What the caller does not use is not read.
  CLEAVE_HD Constraint operator[](std::int32_t item) const {
    const Standby standby = standbys[item];
    Constraint constraint = read_usual(item, standby);
    if (standby.is_usual()) return constraint;
    const Rest rest = rests[bits_as<std::int32_t>(bearings[item].along)];
    constraint.stencil = standby.stencil;
    constraint.pair = rest.pair;
    for (int side = 0; side < 2; ++side) constraint.along[side] = rest.along[side];
    for (int k = 0; k < 3; ++k) constraint.movers[3 + k] = rest.movers[k];
    return constraint;
  }

  /// Returns `use(constraint)`. A CPU compiles that once more for the usual kind.
  template <class Use>
  CLEAVE_HD auto with(std::int32_t item, const Use& use) const {
    if constexpr (kIsCpu<X>) {
      if (Standby standby = standbys[item]; standby.is_usual()) return use(read_usual(item, standby));
    }
    return use((*this)[item]);
  }

  /// With the status that it is likely to start with.
  CLEAVE_HD void put(std::int32_t item, std::int32_t rest, const Touch& touch, std::uint32_t friction,
                     const KeptForce& last) const {
    const std::int32_t* const movers = touch.movers;
    const Standby standby{{movers[0], movers[1], movers[2]},
                          friction,
                          touch.stencil,
                          last.force.x > 0 ? Constraint::Status::kPushing : Constraint::Status::kIdle};
    standbys[item] = standby;
    bearings[item] = {rough(touch.normal), rest == kNone ? rough(touch.along[1]) : bits_as<float>(rest), last.credit,
                      last.force, rough({touch.gap, touch.old_speed})};
    if (rest != kNone)
      rests[rest] = {{rough(touch.along[0]), rough(touch.along[1])}, {movers[3], movers[4], movers[5]}, touch.pair};
  }

  /// Stores what starting it has changed.
  CLEAVE_HD void put_started(std::int32_t item, const Constraint& found, const Constraint& started) const {
    if (started.status != found.status) standbys[item].status = started.status;
    if (started.pair.kind() >= PairKind::kStop) bearings[item].normal = rough(started.normal);
    if (started.force != found.force) bearings[item].force = rough(started.force);
    bearings[item].slack = rough(started.slack);
    news[item] = News::kNone;
  }

 private:
  [[nodiscard]] CLEAVE_HD Constraint read_usual(std::int32_t item, Standby standby) const {
    const Bearing bearing = bearings[item];
    const Vec2 slack = widened(bearing.slack);
    return {{widened(bearing.normal),
             {0, bearing.along},
             slack.x,
             slack.y,
             {standby.movers[0], standby.movers[1], standby.movers[2]},
             Pair::of(standby.movers[0], standby.movers[1], PairKind::kSegment),
             Stencil::kPointOnSegment},
            standby.status,
            widened(bearing.force),
            slack,
            friction_of(standby.friction),
            bearing.credit};
  }
};

template <class X>
class ConstraintList {
 public:
  ConstraintList() = default;
  ConstraintList(X& exec, std::size_t room, std::size_t rest_room)
      : standbys_(exec, room), bearings_(exec, room), rests_(exec, rest_room), news_(exec, room) {}

  [[nodiscard]] std::int32_t size() const { return standbys_.size(); }
  [[nodiscard]] std::int32_t rest_room() const { return rests_.size(); }
  [[nodiscard]] ConstraintsView<X> view() const {
    return {standbys_.view(), bearings_.view(), rests_.view(), news_.view(), size(), rest_room()};
  }

 private:
  Array<Standby, X> standbys_;
  Array<Bearing, X> bearings_;
  Array<Rest, X> rests_;
  Array<News, X> news_;
};

}  // namespace cleave::contact
