#include "src/ranks/deal.hpp"

#include "src/ranks/owners.hpp"
#include "src/ranks/reach.hpp"
#include "src/ranks/shares.hpp"
#include "topology/core/freed_memory.hpp"

namespace cleave::ranks {
namespace {

/// Each corner's next owner claims it too.
dynamics::State deal(dynamics::State share, const std::vector<std::int32_t>& corner_to_rank, std::vector<Claim> claims,
                     double leeway) {
  const Problem& part = *share.part;
  for (SiteId corner = 0; corner < count_corners(part); ++corner) {
    if (!part.part->mesh.is_ghost(corner)) claims.push_back({corner, corner_to_rank[corner]});
  }
  const Handover handover(part, deal_cards(part, claims), corner_to_rank, leeway);
  return hand_over(handover, std::move(share));
}

}  // namespace

dynamics::State deal_sites(dynamics::State share, double seconds) {
  const std::vector<std::int32_t> owners = choose_owners(share, seconds);
  return_freed_memory();
  return deal(std::move(share), owners, {}, 0);
}

dynamics::State deal_ghosts(dynamics::State share, double leeway) {
  const Problem& part = *share.part;
  const std::vector owners(count_corners(part), peers_of(part).own());
  std::vector<Claim> claims = part.contact.is_on() ? claims_in_reach(share, leeway) : std::vector<Claim>();
  return deal(std::move(share), owners, std::move(claims), leeway);
}

}  // namespace cleave::ranks
