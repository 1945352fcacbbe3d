#pragma once

#include "kernels/contact/tables.hpp"
#include "kernels/solids/contact/records.hpp"
#include "kernels/solids/step/views.hpp"

// What the launches of contact see, beside the step's view.
namespace cleave::solids {

/// The free sides of the mesh as it is cut, and the pairs of their cells that are near each other.
template <class X>
struct SurfaceView {
  View<std::uint32_t, X> free_sides;  // for each element; see kSlitShift
  View<std::uint32_t, X> is_parted;   // for each site, whether a notch or a free crack reaches it
  View<Cell, X> cells;                // in the order of their ids
  View<MovingCell, X> moving;         // this and the next are for each of those
  View<std::uint32_t, X> is_paired;
  View<CellPair, X> pairs;
  View<PartingSide, X> parting_sides;  // for each of those, the one that last kept it apart
  View<std::int32_t, X> close_pairs;   // the places of those that it no longer does
  std::int32_t pair_room;
  double skin;  // a node may move so far before the pairs are listed again
  ContactCounters* counters;
};

/// Each step's iterations start from the last step's forces, which a hash table of chains holds.
template <class X>
struct LastForcesView {
  View<LastForce, X> forces;
  View<std::int32_t, X> heads, next;  // places are counted from 1, so that an empty table is all zeros
  std::uint32_t mask;

  /// With no force, if there was none.
  [[nodiscard]] CLEAVE_HD LastForce find(LastForce::Name name) const {
    for (std::int32_t place = heads[bucket_of(name)]; place != 0; place = next[place - 1]) {
      const LastForce& last = forces[place - 1];
      if (last.name.cell == name.cell && last.name.other == name.other && last.name.feature == name.feature)
        return last;
    }
    return {name};
  }

  /// Lets `find` see the force at that place.
  CLEAVE_HD void chain(std::int32_t place) const {
    if (forces[place].push > 0) next[place] = atomic_swap(heads[bucket_of(forces[place].name)], place + 1);
  }

 private:
  [[nodiscard]] CLEAVE_HD std::uint32_t bucket_of(LastForce::Name name) const {
    const auto bits = [](std::int32_t number) { return static_cast<std::uint32_t>(number); };
    return (bits(name.cell) * 40503U + bits(name.other) * 31U + bits(name.feature)) & mask;
  }
};

/// What gives two sides their friction.
template <class X>
struct ContactRulesView {
  View<const contact::Rule, X> rules;
  View<const ContactRoles, X> roles;
  View<const ClosedNotch, X> closed_notches;
  std::int32_t count, closed_notch_count;

  /// The rules that have `a` among their first groups and `b` among their second, a bit each.
  [[nodiscard]] CLEAVE_HD std::uint64_t from(ElementId a, ElementId b) const {
    return roles.empty() ? ~std::uint64_t{0} : roles[a].first & roles[b].second;
  }
};

/// The constraints of one step, and their nodes.
template <class X>
struct ConstraintsView {
  View<Constraint, X> list;
  View<ForceNews, X> news;
  std::int32_t room;
  View<std::int32_t, X> node_to_mover;  // plus one, so 0 is none
  View<TouchedNode, X> nodes;           // this and the next two are for each mover
  View<Mover, X> movers;
  View<NodeMotion, X> before;
  LastForcesView<X> last;
  ContactRulesView<X> rules;
  contact::Scales scales;
  bool has_one_thread;  // so its sums need no atomics
  ContactCounters* counters;
};

template <class X>
CLEAVE_HD ElementId element_of_cell(const StepView<X>& s, std::int32_t id) {
  return s.mesh.order == 1 ? id : id / element_cells(2);
}

template <class X>
CLEAVE_HD NodeId node_of_cell(const StepView<X>& s, std::int32_t id, int corner) {
  const int node = cell_node(s.mesh.order, id % element_cells(2), corner);
  return s.mesh.element_to_nodes[element_nodes(s.mesh.order) * element_of_cell(s, id) + node];
}

template <class X>
CLEAVE_HD Vec3 corner_of_cell(const StepView<X>& s, const Cell& cell, int corner) {
  return s.sites.position[cell.sites[corner]] + s.nodes.displacement[node_of_cell(s, cell.id, corner)];
}

/// Two cells touch only at places that are this near each other, on either side. The search relies on it.
CLEAVE_HD double range_of(const Cell& a, const Cell& b) {
  return contact::kDeepest * larger(double{a.size}, double{b.size});
}

/// The next place in a list. The count stops short of overflowing, at a length that the host refuses.
CLEAVE_HD std::int32_t take_place(std::int32_t& count) {
  return atomic_peek(count) > contact::kLongestList ? INT32_MAX : atomic_add(count, 1);
}

/// Raises a flag that many threads may raise.
CLEAVE_HD void raise_flag(std::uint32_t& flags, std::uint32_t flag = 1) {
  if ((atomic_peek(flags) & flag) == 0) atomic_or(flags, flag);
}

}  // namespace cleave::solids
