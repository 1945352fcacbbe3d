#pragma once

#include <optional>

#include "src/ranks/cards.hpp"

namespace cleave::ranks {

/// A rank's part of the problem.
struct Hand {
  Hand(Problem without_part, Part own) : problem(std::move(without_part)), part(std::move(own)) {
    problem.part = &part;
  }
  Hand(const Hand&) = delete;
  Hand& operator=(const Hand&) = delete;
  ~Hand() = default;

  Problem problem;
  Part part;
};

/// Before the first deal, the first rank's part is the whole, and the others' have no tables.
std::shared_ptr<const Problem> first_hand(Peers peers, Problem problem);

/// Makes a rank's next part. It fetches each row from the rank that has owned it so far, which is its *keeper*.
class Handover {
 public:
  /// `corner_to_rank` has the next owner of each corner that this rank has owned.
  Handover(const Problem& old, const std::vector<Card>& cards, const std::vector<std::int32_t>& corner_to_rank,
           double leeway);

  [[nodiscard]] const Problem& old() const { return old_; }
  [[nodiscard]] std::shared_ptr<const Problem> next() const { return {hand_, &hand_->problem}; }
  [[nodiscard]] std::int32_t keeper_at(ElementNode at) const { return site_to_keeper_[site_of(own_, at)]; }

  /// For `count` rows of the next part. Each lies at the node that `at(row)` gives, and is asked for by `key_of(row)`.
  template <class At, class KeyOf, class RowOf>
  [[nodiscard]] Fetcher fetcher(std::size_t count, const At& at, const KeyOf& key_of, std::size_t old_count,
                                const RowOf& old_row_of) const {
    std::vector<Wanted> wanted(count);
    for (std::int32_t row = 0; row < std::ssize(wanted); ++row) wanted[row] = {row, keeper_at(at(row)), key_of(row)};
    return {peers_of(old_), wanted, old_count, old_row_of};
  }
  [[nodiscard]] const Fetcher& elements() const { return *elements_; }
  [[nodiscard]] const Fetcher& facets() const { return *facets_; }
  [[nodiscard]] const Fetcher& sites() const { return *sites_; }

 private:
  void take_mesh(const std::vector<Card>& cards);
  void take_owners(const std::vector<std::int32_t>& corner_to_rank);
  [[nodiscard]] Fetcher site_fetcher(SiteId count, std::size_t old_count) const;
  void take_element_tables();
  void take_facet_tables();
  void take_site_tables();
  void take_drives();

  const Problem& old_;
  std::shared_ptr<Hand> hand_;
  Problem& own_;
  Part& part_;
  std::vector<std::int32_t> site_to_keeper_;
  std::optional<Fetcher> corners_, sites_, elements_, facets_;
};

}  // namespace cleave::ranks
