#pragma once

#include "src/ranks/cards.hpp"

namespace cleave::ranks {

/// What the ranks need for contact, beside their own corners: those of each element whose faces may touch the elements
/// at their sites, until two faces have moved by `leeway` against each other. Each gets the claims on its own corners.
std::vector<Claim> claims_in_reach(const dynamics::State& share, double leeway);

/// In some rank's part, nine in ten elements have no edge as short.
double short_edge_of(const Problem& part);

}  // namespace cleave::ranks
