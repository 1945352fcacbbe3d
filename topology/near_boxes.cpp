#include "topology/near_boxes.hpp"

#include <memory>

#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

/// It branches only where it is searched, which is near the borders between ranks.
class BoxTree {
 public:
  explicit BoxTree(std::span<NumberedBox> items) : items_(items) {
    for (const NumberedBox& item : items) all_ = all_.with(item.box);
  }

  /// Calls `visit(item)` for those that meet the box, until it returns true. Returns whether it did.
  template <class Visit>
  bool search(const SpaceBox& box, const Visit& visit) {
    if (!all_.meets(box)) return false;
    if (branch()) return first_->search(box, visit) || second_->search(box, visit);
    return std::ranges::any_of(items_, [&](const NumberedBox& item) { return item.box.meets(box) && visit(item); });
  }

  /// Adds up to `most` boxes that hold all its items between them.
  void cover(int most, std::int32_t number, std::vector<NumberedBox>& list) {
    if (most >= 2 && branch()) {
      first_->cover(most / 2, number, list);
      second_->cover(most / 2, number, list);
    } else if (!items_.empty()) {
      list.push_back({all_, number});
    }
  }

 private:
  /// False for a leaf.
  bool branch() {
    constexpr std::size_t kLeaf = 8;
    if (first_ || items_.size() <= kLeaf) return first_ != nullptr;
    const std::size_t half = items_.size() / 2;
    std::ranges::nth_element(items_, items_.begin() + half, {},
                             [axis = all_.longest_axis()](const NumberedBox& item) { return item.box.low[axis]; });
    first_ = std::make_unique<BoxTree>(items_.first(half));
    second_ = std::make_unique<BoxTree>(items_.subspan(half));
    return true;
  }

  std::span<NumberedBox> items_;
  SpaceBox all_;
  std::unique_ptr<BoxTree> first_, second_;
};

/// Each rank's cover is coarse, so it is sent more than it needs.
Buckets<NumberedBox> send_to_covers(Peers peers, BoxTree& own, std::vector<NumberedBox>& offered) {
  std::vector<NumberedBox> covers;
  own.cover(std::max(64, 16384 / peers.count()), peers.own(), covers);
  BoxTree tree(offered);
  std::vector<std::vector<const NumberedBox*>> near(peers.count());
  for (const auto& [box, rank] : peers.to_all(std::move(covers))) {
    if (rank == peers.own()) continue;
    tree.search(box, [&list = near[rank]](const NumberedBox& item) {
      list.push_back(&item);  // the items of a leaf stay where they are
      return false;
    });
  }
  for (auto& list : near) make_distinct(list);
  return peers.deliver<NumberedBox>([&](auto put) {
    for (int rank = 0; rank < peers.count(); ++rank) {
      for (const NumberedBox* item : near[rank]) put(rank, *item);
    }
  });
}

}  // namespace

Fetcher find_near_boxes(Peers peers, std::vector<NumberedBox> own, std::vector<NumberedBox> offered) {
  for (auto* const list : {&own, &offered})
    std::erase_if(*list, [](const NumberedBox& item) { return !std::isfinite(norm(item.box.high - item.box.low)); });
  BoxTree tree(own);
  const Buckets<NumberedBox> sent = send_to_covers(peers, tree, offered);
  std::vector<Wanted> wanted;
  for (int rank = 0; rank < peers.count(); ++rank) {
    for (const auto& [box, number] : sent[rank]) {
      if (tree.search(box, [](const NumberedBox& /*item*/) { return true; }))
        wanted.push_back({static_cast<std::int32_t>(wanted.size()), rank, number});
    }
  }
  return {peers, wanted, 0, std::identity{}};
}

}  // namespace cleave
