#pragma once

#include "src/run/outset.hpp"
#include "topology/exec/peers.hpp"

namespace cleave::ranks {

/// Deals the first rank's body out to all of them. The others bring an empty model, and an outset that has only the
/// target which they wish for. Each is left with a hollow model, and with its share of the start.
void deal_out(Peers peers, Model& model, Outset& outset);

}  // namespace cleave::ranks
