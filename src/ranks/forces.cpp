#include "src/ranks/forces.hpp"

#include <numeric>

#include "kernels/contact/tables.hpp"
#include "kernels/solids/contact/names.hpp"

namespace cleave::ranks {
namespace {

using dynamics::State;

auto name_of(const contact::LastForce& last) {
  return std::tuple(last.side, last.place, last.kind, last.target_side, last.target_place);
}
auto name_of(const solids::LastForce& last) { return std::tuple(last.name.cell, last.name.other, last.name.feature); }

/// The ids in a force's name that are `per_element` times an element, and more.
struct Touching {
  std::int32_t *first, *second;  // the second is null for an obstacle
  int per_element;

  Touching(const Problem& /*part*/, contact::LastForce& last)
      : first(&last.side),
        second(last.kind == contact::PairKind::kObstacle ? nullptr : &last.target_side),
        per_element(3) {}
  Touching(const Problem& part, solids::LastForce& last)
      : first(&last.name.cell),
        second(solids::is_on_obstacle(last.name) ? nullptr : &last.name.other),
        per_element(solids::element_cells(part.order)) {}
};

/// The force must name the whole's elements.
ElementId first_element_in(const Problem& part, auto last) {
  const Touching pair(part, last);
  return element_in(part, *pair.first / pair.per_element);
}

void renumber_forces(const Problem& part, const std::vector<ElementId>& element_map, State& state) {
  state.contact = contact::renumbered(std::move(state.contact), element_map);
  state.solid.contact_forces = solids::renumbered(std::move(state.solid.contact_forces), part.order, element_map);
}

}  // namespace

void give_forces_to_owners(const Problem& part, State& state) {
  renumber_forces(part, part.part->element_to_whole, state);
  const auto give = [&]<class Force>(std::vector<Force>& forces) {
    const auto address = [&](auto put) {
      for (const Force& last : forces) put(owner_at(part, {first_element_in(part, last), 0}), last);
    };
    forces = peers_of(part).deliver<Force>(address).items;
    const auto name = [](const Force& last) { return name_of(last); };
    std::ranges::sort(forces, {}, name);
    forces.erase(std::ranges::unique(forces, {}, name).begin(), forces.end());
  };
  part.is_solid() ? give(state.solid.contact_forces) : give(state.contact.forces);
}

void hand_over_forces(const Handover& handover, const State& old, State& own) {
  const auto take = [&](const auto& from, auto& into) {
    const auto row_of = [&](const auto& last) { return first_element_in(handover.old(), last); };
    for (const auto& placed : handover.elements().items_of(from, row_of)) into.push_back(placed.item);
  };
  own.part->is_solid() ? take(old.solid.contact_forces, own.solid.contact_forces)
                       : take(old.contact.forces, own.contact.forces);
}

void keep_forces_that_act(const Problem& part, State& state) {
  const auto keep = [&](auto& forces) {
    std::size_t kept = 0;
    for (auto last : forces) {
      const Touching pair(part, last);
      bool is_held = true, moves_own = false;
      for (std::int32_t* const id : {pair.first, pair.second}) {
        if (id == nullptr) continue;
        const ElementId element = element_in(part, *id / pair.per_element);
        is_held = is_held && element != kNone;
        moves_own = moves_own || (element != kNone && owns_any_corner(part, element));
        *id = pair.per_element * element + *id % pair.per_element;
      }
      if (is_held && moves_own) forces[kept++] = last;
    }
    forces.resize(kept);
  };
  part.is_solid() ? keep(state.solid.contact_forces) : keep(state.contact.forces);
  std::vector<ElementId> same(part.element_count());
  std::iota(same.begin(), same.end(), 0);
  renumber_forces(part, same, state);  // which puts them in order
}

}  // namespace cleave::ranks
