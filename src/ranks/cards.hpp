#pragma once

#include "kernels/dynamics/engine/ownership.hpp"

namespace cleave::ranks {

/// An element, as one rank tells another of it. Its ids are the whole's.
struct Card {
  ElementId element;
  std::array<SiteId, solids::kCorners> corners;
  std::array<std::int32_t, solids::kCorners> keepers;  // the ranks that have owned those so far
};

Card card_of(const Problem& part, ElementId element);

/// A rank is to hold all the elements at a corner.
struct Claim {
  SiteId corner;
  std::int32_t rank;
};

/// Each rank brings the claims on the corners that it owns. Returns the elements that it is to hold, in order.
std::vector<Card> deal_cards(const Problem& part, const std::vector<Claim>& claims);

}  // namespace cleave::ranks
