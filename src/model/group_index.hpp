#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "src/input/entry.hpp"
#include "topology/facets.hpp"

namespace cleave {

/// The dimensions of group that a key can use, the preferred one first.
using Dimensions = std::vector<int>;

/// Finds groups by name, number or glob. Each value of a cell array is a group too, named as in "grain=7".
class GroupIndex {
 public:
  /// With a `dimension` of 3, `mesh` holds only a solid's groups and cell arrays.
  GroupIndex(const Mesh& mesh, const Facets& facets, int dimension = 2);

  /// The groups that `on`, a pattern or a list of them, names. Throws InputError if a pattern names none.
  std::vector<const Group*> match(const Entry& on, const Dimensions& dimensions);
  std::vector<const Group*> match(const std::string& pattern, const Dimensions& dimensions, const Location& where,
                                  const std::string& key);

  /// The same for one pattern, but it refuses nothing.
  std::vector<const Group*> find(const std::string& pattern, const Dimensions& dimensions);

  /// The facet on each of a group's edges, or kNone. In a solid, those that set_facets has given a group of faces.
  const std::vector<FacetId>& facets_of(const Group& group);

  void set_facets(const Group& group, std::vector<FacetId> facets) { facets_of_[&group] = std::move(facets); }

  [[nodiscard]] bool has_name(const std::string& name) const;
  void add_facet_group(const std::string& name, const std::vector<FacetId>& facets);

  /// "The mesh's groups are ...", for a message.
  [[nodiscard]] std::string inventory() const;

 private:
  void add(const Group& group);
  void add_values_of(const std::string& array_name);
  [[nodiscard]] std::vector<const Group*> look_up(const std::string& pattern, const Dimensions& dimensions) const;

  const Mesh* mesh_;
  const Facets* facets_;
  int dimension_;
  std::array<const char*, 4> members_;  // what groups of each dimension hold
  std::deque<Group> made_;              // from cell arrays and notches
  std::set<std::string> arrays_made_;
  std::multimap<std::string, const Group*> by_lower_name_;
  std::multimap<std::string, const Group*> by_number_;
  std::map<const Group*, std::vector<FacetId>> facets_of_;
};

/// Whether `on` is the plain name of one group: no number, glob, cell value or longer list.
std::optional<std::string> plain_group_name(const Entry& on);

}  // namespace cleave
