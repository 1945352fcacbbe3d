#include "src/model/group_index.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "meshes/cell_labels.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

std::string label(const Group& group) { return group.name.empty() ? std::to_string(group.number) : group.name; }

bool is_glob(const std::string& pattern) { return pattern.find_first_of("*?") != std::string::npos; }

/// A file may use one name or number in several dimensions; the first that the key can use is meant.
std::vector<const Group*> of_best_dimension(std::vector<const Group*> groups, const Dimensions& dimensions) {
  for (const int dimension : dimensions) {
    const auto is_other = [&](const Group* group) { return group->dimension != dimension; };
    if (std::ranges::all_of(groups, is_other)) continue;
    std::erase_if(groups, is_other);
    return groups;
  }
  return {};
}

std::vector<const Group*> under(const std::multimap<std::string, const Group*>& index, const std::string& key) {
  std::vector<const Group*> groups;
  for (auto [at, end] = index.equal_range(key); at != end; ++at) groups.push_back(at->second);
  return groups;
}

/// "Grain = 7" as "Grain=7".
std::string without_padding(const std::string& pattern) {
  const std::size_t equals = pattern.rfind('=');
  if (equals == std::string::npos) return std::string(trimmed(pattern));
  return fmt::format("{}={}", trimmed(pattern.substr(0, equals)), trimmed(pattern.substr(equals + 1)));
}

}  // namespace

GroupIndex::GroupIndex(const Mesh& mesh, const Facets& facets, int dimension)
    : mesh_(&mesh),
      facets_(&facets),
      dimension_(dimension),
      members_{"nodes", "lines", dimension == 2 ? "triangles" : "faces", "elements"} {
  for (const Group& group : mesh.groups) add(group);
}

void GroupIndex::add(const Group& group) {
  if (!group.name.empty()) by_lower_name_.emplace(lowercased(group.name), &group);
  if (group.number != kNone) by_number_.emplace(std::to_string(group.number), &group);
}

void GroupIndex::add_values_of(const std::string& array_name) {
  for (const CellArray& array : mesh_->cell_arrays) {
    if (lowercased(array.name) != lowercased(array_name) || !arrays_made_.insert(array.name).second) continue;
    std::map<std::int64_t, std::vector<ElementId>> members;
    for (ElementId element = 0; element < std::ssize(array.values); ++element) {
      members[array.values[element]].push_back(element);
    }
    for (auto& [value, elements] : members) {
      add(made_.emplace_back(Group{
          .name = fmt::format("{}={}", array.name, value), .dimension = dimension_, .elements = std::move(elements)}));
    }
  }
}

bool GroupIndex::has_name(const std::string& name) const { return by_lower_name_.contains(lowercased(name)); }

void GroupIndex::add_facet_group(const std::string& name, const std::vector<FacetId>& facets) {
  add(made_.emplace_back(Group{.name = name, .dimension = dimension_ - 1}));
  facets_of_[&made_.back()] = facets;
}

std::vector<const Group*> GroupIndex::look_up(const std::string& pattern, const Dimensions& dimensions) const {
  const auto any_case = under(by_lower_name_, lowercased(pattern));
  auto exact = any_case;
  std::erase_if(exact, [&](const Group* group) { return group->name != pattern; });
  for (const auto& named : {exact, any_case, under(by_number_, pattern)}) {
    if (auto groups = of_best_dimension(named, dimensions); !groups.empty()) return groups;
  }
  std::vector<const Group*> groups;
  const std::string glob = lowercased(pattern);
  const bool has_value = glob.find('=') != std::string::npos;
  const auto consider = [&](const Group& group, std::initializer_list<std::string> names) {
    const auto matches = [&](const std::string& name) { return matches_glob(glob, lowercased(name)); };
    if (std::ranges::count(dimensions, group.dimension) > 0 && std::ranges::any_of(names, matches))
      groups.push_back(&group);
  };
  if (is_glob(pattern)) {
    for (const Group& group : mesh_->groups) {
      if (!is_label(group)) consider(group, {label(group)});
    }
    for (const Group& group : made_) {
      if (group.dimension != dimension_ || has_value) consider(group, {label(group)});
    }
  }
  if (!groups.empty() || !has_value) return groups;
  // Last, so that "tag=*" means the elements wherever they have such an array.
  for (const Group& group : mesh_->groups) {
    if (!is_label(group)) continue;
    if (group.dimension >= dimension_) {
      consider(group, {group.name});
    } else {
      consider(group, {plain_label(group.name, group.dimension), qualified_label(group.name, group.dimension)});
    }
  }
  return groups;
}

std::vector<const Group*> GroupIndex::find(const std::string& pattern, const Dimensions& dimensions) {
  const std::string bare = without_padding(pattern);
  if (const std::size_t equals = bare.rfind('='); equals != std::string::npos) add_values_of(bare.substr(0, equals));
  const auto groups = look_up(pattern, dimensions);
  return groups.empty() ? look_up(bare, dimensions) : groups;
}

std::vector<const Group*> GroupIndex::match(const std::string& pattern, const Dimensions& dimensions,
                                            const Location& where, const std::string& key) {
  auto groups = find(pattern, dimensions);
  for (const Group* group : groups) {
    const auto strays = group->stray_members +
                        (group->edges.empty() || dimension_ == 3 ? 0 : std::ranges::count(facets_of(*group), kNone));
    if (strays == 0) continue;
    throw InputError(where, key,
                     fmt::format("{} of the {} in group {} belong to no {}", strays, members_[group->dimension],
                                 in_quotes(label(*group)), dimension_ == 2 ? "triangle" : "element"),
                     dimension_ == 2
                         ? "Embed them in the surface (in Gmsh: Curve{..} In Surface{..}) and mesh again"
                         : "Embed them in a meshed volume (in Gmsh: Surface{..} In Volume{..}) and mesh again");
  }
  if (!groups.empty()) return groups;

  if (const auto unfit = find(pattern, {0, 1, 2, 3}); !unfit.empty()) {
    std::vector<std::string> fit;
    for (const int dimension : dimensions) fit.emplace_back(members_[dimension]);
    throw InputError(where, key, fmt::format("{} is a group of {}", in_quotes(pattern), members_[unfit[0]->dimension]),
                     fmt::format("Name a group of {}. {}", listed(fit), inventory()));
  }
  std::vector<std::string> names;
  for (const auto& named : by_lower_name_) names.push_back(named.second->name);
  throw InputError(where, key, fmt::format("no group matches {}", in_quotes(pattern)),
                   suggestion(pattern, names) + inventory());
}

std::vector<const Group*> GroupIndex::match(const Entry& on, const Dimensions& dimensions) {
  const auto patterns = on.value().is<Value::List>() ? on.items() : std::vector<Entry>{on};
  if (patterns.empty()) on.refuse("the list is empty", "Name a group. " + inventory());
  std::vector<const Group*> groups;
  std::set<const Group*> seen;
  for (const Entry& pattern : patterns) {
    const bool is_number = pattern.value().is<std::int64_t>() || pattern.value().is<double>();
    const std::string text = is_number ? std::to_string(pattern.integer(0, INT32_MAX)) : pattern.text();
    for (const Group* group : match(text, dimensions, pattern.value().where, pattern.key())) {
      if (seen.insert(group).second) groups.push_back(group);
    }
  }
  return groups;
}

const std::vector<FacetId>& GroupIndex::facets_of(const Group& group) {
  if (!facets_of_.contains(&group)) {
    // For all groups at once: each search takes a pass over the mesh.
    std::vector<Edge> edges;
    for (const Group& each : mesh_->groups) edges.insert(edges.end(), each.edges.begin(), each.edges.end());
    const auto found = facets_on_edges(*mesh_, *facets_, edges);
    auto next = found.begin();
    for (const Group& each : mesh_->groups) {
      facets_of_[&each].assign(next, next + std::ssize(each.edges));
      next += std::ssize(each.edges);
    }
  }
  return facets_of_.at(&group);
}

std::string GroupIndex::inventory() const {
  std::array<std::vector<std::string>, 4> names;
  std::set<std::pair<int, std::string>> seen;  // several groups may share a name
  for (const Group& group : mesh_->groups) {
    if (seen.emplace(group.dimension, label(group)).second) names[group.dimension].push_back(label(group));
  }
  for (const Group& group : made_) {
    if (group.dimension < dimension_) names[group.dimension].push_back(group.name);
  }
  for (const CellArray& array : mesh_->cell_arrays) {
    const auto [low, high] = std::ranges::minmax(array.values);
    names[dimension_].push_back(fmt::format("{0}={1} to {0}={2}", array.name, low, high));
  }
  std::string text;
  for (const int dimension : {3, 2, 1, 0}) {
    if (names[dimension].empty()) continue;
    text += fmt::format("{} {} ({})", text.empty() ? "The mesh's groups are" : ";", listed(names[dimension], "and"),
                        members_[dimension]);
  }
  return text.empty() ? "The mesh has no groups; select with where" : text;
}

std::optional<std::string> plain_group_name(const Entry& on) {
  const Value& value =
      on.value().is<Value::List>() && on.value().items.size() == 1 ? on.value().items.front() : on.value();
  const auto* name = std::get_if<std::string>(&value.content);
  if (name == nullptr || name->find_first_of("*?=") != std::string::npos || std::ranges::all_of(*name, is_digit)) {
    return std::nullopt;
  }
  return *name;
}

}  // namespace cleave
