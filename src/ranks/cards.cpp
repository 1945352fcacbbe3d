#include "src/ranks/cards.hpp"

#include "topology/core/distinct.hpp"

namespace cleave::ranks {

Card card_of(const Problem& part, ElementId element) {
  Card card{whole_element(part, element), {}, {}};
  for (int k = 0; k < corners_per_element(part); ++k) {
    card.corners[k] = whole_site(part, site_of(part, {element, k}));
    card.keepers[k] = owner_at(part, {element, k});
  }
  return card;
}

std::vector<Card> deal_cards(const Problem& part, const std::vector<Claim>& claims) {
  const auto corner_to_ranks = sort_into_buckets<std::int32_t>(count_corners(part), [&](auto put) {
    for (const auto [corner, rank] : claims) put(corner, rank);
  });
  const auto address = [&](auto put) {
    std::vector<std::int32_t> takers;
    for (ElementId element = 0; element < part.element_count(); ++element) {
      takers.clear();
      for (int k = 0; k < corners_per_element(part); ++k)
        std::ranges::copy(corner_to_ranks[site_of(part, {element, k})], std::back_inserter(takers));
      make_distinct(takers);
      for (const std::int32_t rank : takers) put(rank, card_of(part, element));
    }
  };
  std::vector<Card> cards = peers_of(part).deliver<Card>(address).items;
  std::ranges::sort(cards, {}, &Card::element);
  cards.erase(std::ranges::unique(cards, {}, &Card::element).begin(), cards.end());
  return cards;
}

}  // namespace cleave::ranks
