#include "src/ranks/deal.hpp"

#include "src/ranks/owners.hpp"
#include "src/ranks/reach.hpp"
#include "src/ranks/shares.hpp"

namespace cleave::ranks {
namespace {

/// Each corner's next owner claims it too.
dynamics::State deal(const dynamics::State& share, const std::vector<std::int32_t>& corner_to_rank,
                     std::vector<Claim> claims, double leeway) {
  const Problem& part = *share.part;
  for (SiteId corner = 0; corner < count_corners(part); ++corner) {
    if (!part.part->mesh.is_ghost(corner)) claims.push_back({corner, corner_to_rank[corner]});
  }
  const Handover handover(part, deal_cards(part, claims), corner_to_rank, leeway);
  return hand_over(handover, share);
}

}  // namespace

dynamics::State deal_sites(const dynamics::State& share, double seconds) {
  return deal(share, choose_owners(share, seconds), {}, 0);
}

dynamics::State deal_ghosts(const dynamics::State& share, double leeway) {
  const Problem& part = *share.part;
  return deal(share, std::vector(count_corners(part), peers_of(part).own()),
              part.contact.is_on() ? claims_in_reach(share, leeway) : std::vector<Claim>(), leeway);
}

}  // namespace cleave::ranks
