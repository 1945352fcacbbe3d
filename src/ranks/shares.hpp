#pragma once

#include "src/ranks/hand.hpp"

namespace cleave::ranks {

/// Makes what a rank's engine has given into its share of the state, as State::part describes it.
void settle(std::shared_ptr<const Problem> part, dynamics::State& state);

/// The rank's share in its next part. The rows that it does not own are right too.
dynamics::State hand_over(const Handover& handover, dynamics::State old);

/// Turns such a share into what an engine starts from.
void make_ready_to_step(dynamics::State& state);

}  // namespace cleave::ranks
