#include "src/ranks/owners.hpp"

#include <numeric>

#include "kernels/dynamics/engine/ownership.hpp"
#include "src/ranks/partition.hpp"
#include "topology/core/space_box.hpp"

// Each rank groups its corners into clusters, and the first divides the graph of those. That graph is bounded, whatever
// the mesh.
namespace cleave::ranks {
namespace {

/// The work of a crack at one of its corners, over that of an element.
constexpr double kCrackToElement = 12;

/// A guess, which the times that the ranks have taken then correct.
std::vector<double> work_at_corners(const dynamics::State& share) {
  const Problem& part = *share.part;
  std::vector<double> work(count_corners(part));
  for (ElementId element = 0; element < part.element_count(); ++element) {
    for (int k = 0; k < corners_per_element(part); ++k) ++work[site_of(part, {element, k})];
  }
  for (const dynamics::CohesiveElement& crack : share.cohesive) {
    const Facet& facet = part.facets.list[crack.facet];
    for (int point = 0; point < part.dimension(); ++point)
      work[site_of(part, {facet.element[0], side_node(part, facet.side[0], point)})] += kCrackToElement;
  }
  return work;
}

/// Halves them until none has over `most`, so clusters that follow each other lie near each other.
void add_clusters(const Problem& part, std::span<SiteId> corners, std::size_t most, Labels& clusters) {
  if (corners.empty()) return;
  if (corners.size() <= most) {
    for (const SiteId corner : corners) clusters.of[corner] = clusters.count;
    ++clusters.count;
    return;
  }
  SpaceBox box;
  for (const SiteId corner : corners) box.add(corner_point(part, corner));
  const std::size_t half = corners.size() / 2;
  std::ranges::nth_element(corners, corners.begin() + half, {},
                           [&, axis = box.longest_axis()](SiteId corner) { return corner_point(part, corner)[axis]; });
  add_clusters(part, corners.first(half), most, clusters);
  add_clusters(part, corners.subspan(half), most, clusters);
}

/// Those of the clusters from `first` to before `end`, out of `count`. Each weighs as many pairs of corners as share an
/// element. Bodies that are meshed apart would be scattered over the ranks, each of which would then need ghosts
/// everywhere, so links of no weight chain all the clusters together.
std::vector<GraphLink> links_of(const Problem& part, const std::vector<std::int32_t>& corner_to_cluster,
                                std::int32_t first, std::int32_t end, std::int32_t count) {
  std::vector<std::vector<GraphLink>> by_cluster(end - first);
  const auto link = [&](std::int32_t from, std::int32_t to, std::int32_t weight) {
    if (from == to || from < first || from >= end || to < 0 || to >= count) return;
    std::vector<GraphLink>& links = by_cluster[from - first];
    const auto known = std::ranges::find(links, to, &GraphLink::to);
    (known != links.end() ? *known : links.emplace_back(GraphLink{from, to, 0})).weight += weight;
  };
  const int corners = corners_per_element(part);
  for (ElementId element = 0; element < part.element_count(); ++element) {
    std::array<std::int32_t, solids::kCorners> at{};
    for (int k = 0; k < corners; ++k) at[k] = corner_to_cluster[site_of(part, {element, k})];
    for (int pair = 0; pair < corners * corners; ++pair) link(at[pair / corners], at[pair % corners], 1);
  }
  std::vector<GraphLink> all;
  for (std::int32_t cluster = first; cluster < end; ++cluster) {
    link(cluster, cluster - 1, 0);
    link(cluster, cluster + 1, 0);
    std::ranges::copy(by_cluster[cluster - first], std::back_inserter(all));
  }
  return all;
}

/// The sums of the weights must fit an int.
std::vector<std::int32_t> divide_clusters(const std::vector<double>& work, std::vector<GraphLink> links, int ranks) {
  constexpr double kTotal = 0x1p29;
  const double scale = kTotal / std::reduce(work.begin(), work.end());
  std::vector<std::int32_t> weights(work.size());
  std::ranges::transform(work, weights.begin(), [&](double own) { return 1 + static_cast<std::int32_t>(scale * own); });
  double pairs = 1;
  for (const GraphLink& link : links) pairs += link.weight;
  for (GraphLink& link : links) link.weight = 1 + static_cast<std::int32_t>(link.weight * smaller(kTotal / pairs, 4));
  std::vector<std::int32_t> cluster_to_rank = partition_graph(weights, links, ranks);

  std::vector<std::int32_t> counts(ranks);
  for (const std::int32_t rank : cluster_to_rank) ++counts[rank];
  for (int rank = 0; rank < ranks; ++rank) {
    if (counts[rank] > 0) continue;
    const auto fullest = std::ranges::max_element(counts);
    *std::ranges::find(cluster_to_rank, fullest - counts.begin()) = rank;
    --*fullest;
    counts[rank] = 1;
  }
  return cluster_to_rank;
}

}  // namespace

double guess_work(const Problem& part, std::size_t cracks) {
  return static_cast<double>(part.element_count()) * corners_per_element(part) +
         kCrackToElement * part.dimension() * static_cast<double>(cracks);
}

std::vector<std::int32_t> choose_owners(const dynamics::State& share, double seconds) {
  const Problem& part = *share.part;
  const Peers peers = peers_of(part);
  std::vector<SiteId> own;
  for (SiteId corner = 0; corner < count_corners(part); ++corner) {
    if (!part.part->mesh.is_ghost(corner)) own.push_back(corner);
  }
  // Smaller clusters give smoother borders. The first rank has room for many only while it still holds the whole mesh.
  const bool is_first_deal = peers.any(own.empty());
  const std::size_t enough_clusters = std::max(is_first_deal ? 1 << 18 : 1 << 15, 256 * peers.count());
  Labels clusters{std::vector<std::int32_t>(count_corners(part))};
  add_clusters(part, own, 1 + peers.total(own.size()) / enough_clusters, clusters);

  const std::vector<double> guessed = work_at_corners(share);
  std::vector<double> work(clusters.count);
  for (const SiteId corner : own) work[clusters.of[corner]] += guessed[corner];
  const double scale = peers.lowest(seconds) > 0 ? seconds / std::reduce(work.begin(), work.end()) : 1;
  for (double& each : work) each *= scale;

  const std::int32_t first = peers.total_before(clusters.count), count = peers.total(clusters.count);
  for (std::int32_t& cluster : clusters.of) cluster += first;
  ghost_corners(part).fill(clusters.of);
  std::vector<GraphLink> links = peers.to_first(links_of(part, clusters.of, first, first + clusters.count, count));
  work = peers.to_first(std::move(work));
  const std::vector<std::int32_t> cluster_to_rank = peers.of_first(
      peers.is_first() ? divide_clusters(work, std::move(links), peers.count()) : std::vector<std::int32_t>());
  for (std::int32_t& cluster : clusters.of) cluster = cluster_to_rank[cluster];
  return std::move(clusters.of);
}

}  // namespace cleave::ranks
