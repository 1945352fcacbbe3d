#pragma once

#include "src/ranks/hand.hpp"

// The forces of contact, on their way between the ranks' engines. Every rank that moves either element of a pair has
// its force, and between the deals it belongs to the owner of the first.
namespace cleave::ranks {

/// From an engine's state.
void give_forces_to_owners(const Problem& part, dynamics::State& state);

/// Each rank gets those whose first element is in its next part.
void hand_over_forces(const Handover& handover, const dynamics::State& old, dynamics::State& own);

/// Of those, for an engine.
void keep_forces_that_act(const Problem& part, dynamics::State& state);

}  // namespace cleave::ranks
