#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "meshes/abaqus/names.hpp"
#include "meshes/abaqus/scope.hpp"
#include "meshes/limits.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/distinct.hpp"

namespace cleave::abaqus {
namespace {

std::int32_t checked_label(std::int64_t label, const Deck& deck) {
  if (label < 0 || label > std::numeric_limits<std::int32_t>::max()) {
    deck.refuse(fmt::format("this line would make the number {}, which is out of range", label),
                "Correct its increments");
  }
  return static_cast<std::int32_t>(label);
}

/// Defines nodes, and puts them in the set that the keyword names, if any.
class NodeMaker {
 public:
  NodeMaker(Scope& scope, const Keyword& keyword)
      : scope_(scope),
        set_(keyword.has("nset") ? &set_named(scope.block->node_sets, keyword.required("nset")) : nullptr) {}

  void define(std::int64_t label, Point3 position) {
    const std::int32_t checked = checked_label(label, scope_.deck);
    scope_.block->define_node(checked, position);
    if (set_ != nullptr) add_label(set_->nodes, checked);
  }

  /// Defines `first` to `last`, which exist, and the nodes on the line between them. Each interval is `1 / bias` times
  /// as long as the one before.
  void define_row(std::int64_t first, std::int64_t last, std::int64_t intervals, std::int64_t step, double bias) {
    const Point3 start = position_of(first);
    const Point3 end = position_of(last);
    scope_.totals.add({.generated = intervals}, scope_.deck);
    double whole = 0.0;
    for (std::int64_t i = 0; i < intervals; ++i) whole = whole / bias + 1.0;
    define(first, start);
    double part = 0.0;
    for (std::int64_t i = 1; i < intervals; ++i) {
      part = part / bias + 1.0;
      define(first + i * step, between(start, end, part / whole));
    }
    define(last, end);
  }

 private:
  [[nodiscard]] Point3 position_of(std::int64_t label) const {
    const std::int32_t node = scope_.block->node_index.find(label);
    if (node == kNone)
      scope_.deck.refuse(fmt::format("node {} is not defined yet", label), "Define it above this line");
    return scope_.block->nodes[node];
  }

  Scope& scope_;
  LabelSet* set_;
};

std::vector<std::int64_t> labels_of_node_set(const Scope& scope, std::string_view name) {
  const auto set = find_named(scope.block->node_sets, name);
  if (set == scope.block->node_sets.end()) {
    scope.deck.refuse(fmt::format("there is no node set {}", excerpt(name)), "Define it above this line");
  }
  std::vector<std::int64_t> labels;
  for (const LabelRun run : set->second.nodes) {
    scope.block->node_index.for_each_between(run.first, run.last, [&](std::int64_t label, std::int32_t /*node*/) {
      if (run.step <= 1 || (label - run.first) % run.step == 0) labels.push_back(label);
    });
  }
  make_distinct(labels);
  return labels;
}

void define_element(Scope& scope, CellKind kind, std::int32_t label, std::span<const std::int32_t> nodes) {
  Block& block = *scope.block;
  if (!block.cell_index.add(label, static_cast<std::int32_t>(block.cells.size()))) {
    scope.deck.refuse(fmt::format("element {} is defined twice", label), "Give each element a number of its own");
  }
  CellOrigin origin = scope.deck.origin();
  origin.tag = label;
  block.cells.push_back({kind, origin, block.cell_labels.size()});
  block.cell_labels.insert(block.cell_labels.end(), nodes.begin(), nodes.end());
}

/// The nodes of the element `label`, which is a copy of `master`.
std::vector<std::int32_t> shifted_nodes(const Scope& scope, const ListedCell& master, std::int64_t label,
                                        std::int64_t shift) {
  std::vector<std::int32_t> nodes(master.kind.nodes);
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    nodes[k] = checked_label(scope.block->cell_labels[master.first_node + k] + shift, scope.deck);
    // Checked now, so that a wrong count stops here and not after it has filled the memory.
    if (scope.block->node_index.find(nodes[k]) == kNone) refuse_missing_node(scope.deck.where(), label, nodes[k]);
  }
  return nodes;
}

/// An element goes on to the next line only while it lacks nodes.
void read_element_nodes(Deck& deck, const ElementType& type, std::vector<std::int32_t>& nodes) {
  const std::int32_t element = deck.label(0);
  nodes.clear();
  for (std::size_t first = 1;; first = 0) {
    for (std::size_t i = first; i < deck.field_count(); ++i) nodes.push_back(deck.label(i));
    if (nodes.size() >= type.kind.nodes || !deck.ends_with_comma() || !deck.next_data_line()) break;
  }
  const bool line = type.kind.shape == CellShape::kLine;
  if (line && nodes.size() == type.kind.nodes + 1U) nodes.pop_back();  // it orients a beam's section
  if (nodes.size() != type.kind.nodes) {
    deck.refuse(fmt::format("element {} has {}, and its type {} has {}", element, count_of(std::ssize(nodes), "node"),
                            excerpt(type.name), type.kind.nodes),
                nodes.size() < type.kind.nodes ? "It is incomplete: check that the file is not truncated"
                                               : "Correct the element or its type");
  }
  if (line && nodes.size() == 3) std::swap(nodes[1], nodes[2]);  // Abaqus lists the middle between the ends
}

char system_of(const Keyword& keyword) {
  if (!keyword.has("system")) return 'r';
  for (const std::string_view system : {"rectangular", "cylindrical", "spherical"}) {
    if (keyword.chooses("system", system)) return system[0];
  }
  throw InputError(keyword.where, "*node",
                   fmt::format("the system {} is unknown", excerpt(folded(keyword.value("system")))), "Use R, C or S");
}

LabelSet* element_set_of(Scope& scope, const Keyword& keyword) {
  return keyword.has("elset") ? &set_named(scope.block->element_sets, keyword.required("elset")) : nullptr;
}

}  // namespace

void Totals::add(const Totals& more, const Deck& deck) {
  nodes += more.nodes;
  elements += more.elements;
  members += more.members;
  generated += more.generated;
  const bool within_limits = nodes <= kMaxListedNodes && elements <= kMaxListedCells &&
                             members <= kMaxCopiedSetEntries && generated <= kMaxGeneratedItems;
  if (within_limits) return;  // without making a Location for each line
  check_listed_count(generated, kMaxGeneratedItems, "generated nodes and elements", deck.where());
  check_listed_count(nodes, kMaxListedNodes, "nodes", deck.where());
  check_listed_count(elements, kMaxListedCells, "elements", deck.where());
  check_listed_count(members, kMaxCopiedSetEntries, "entries copied between sets", deck.where());
}

void read_nodes(Scope& scope, const Keyword& keyword) {
  Deck& deck = scope.deck;
  const char system = system_of(keyword);
  NodeMaker maker(scope, keyword);
  if (keyword.has("input")) deck.include(keyword);
  while (deck.next_data_line()) {
    scope.totals.add({.nodes = 1}, deck);
    maker.define(deck.label(0), scope.system.to_global(to_cartesian(deck.point(1), system)));
  }
}

void generate_nodes(Scope& scope, const Keyword& keyword) {
  if (keyword.has("line") && !keyword.chooses("line", "line")) {
    throw InputError(keyword.where, "*ngen", "only straight lines are supported", "List the curve's nodes under *Node");
  }
  Deck& deck = scope.deck;
  NodeMaker maker(scope, keyword);
  while (deck.next_data_line()) {
    const std::int64_t span = std::int64_t{deck.label(1)} - deck.label(0);
    const std::int64_t step = deck.whole(2, 1);
    if (step == 0 || span % step != 0 || span / step < 1) {
      deck.refuse("this increment does not lead from the first node to the last", "Correct it");
    }
    maker.define_row(deck.label(0), deck.label(1), span / step, step, 1.0);
  }
}

void fill_nodes(Scope& scope, const Keyword& keyword) {
  const double bias = keyword.has("bias") ? real_number_in(folded(keyword.value("bias"))).value_or(0.0) : 1.0;
  if (keyword.has("singular") || keyword.has("twostep") || !(bias > 0.0)) {
    throw InputError(keyword.where, "*nfill", "only even spacing, or a positive bias, is supported",
                     "List these nodes under *Node");
  }
  Deck& deck = scope.deck;
  NodeMaker maker(scope, keyword);
  while (deck.next_data_line()) {
    const auto from = labels_of_node_set(scope, deck.field(0));
    const auto to = labels_of_node_set(scope, deck.field(1));
    const std::int64_t intervals = deck.label(2);
    const std::int64_t step = deck.whole(3, 1);
    for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
      if (step == 0 || intervals == 0 || from[i] + intervals * step != to[i]) {
        deck.refuse(fmt::format("these increments do not lead from node {} to node {}", from[i], to[i]),
                    "Correct them");
      }
      maker.define_row(from[i], to[i], intervals, step, bias);
    }
  }
}

void read_elements(Scope& scope, const Keyword& keyword) {
  Deck& deck = scope.deck;
  const ElementType type = element_type(unquoted(keyword.required("type")), scope.model.kind);
  if (keyword.has("offset") || keyword.has("file")) {
    throw InputError(keyword.where, "*element", "offset and file are not supported", "List each element's nodes");
  }
  LabelSet* set = element_set_of(scope, keyword);
  if (keyword.has("input")) deck.include(keyword);
  if (!deck.next_data_line()) return;
  // Refused only once it is placed, since a part that is never used may be of any kind.
  scope.block->types.emplace_back(type, keyword.where);
  if (type.role != ElementRole::kCell && !type.is_left_out()) return;
  std::vector<std::int32_t> nodes;
  do {
    const std::int32_t label = deck.label(0);
    scope.totals.add({.elements = 1}, deck);
    if (type.is_left_out()) {
      scope.block->ignored_elements.add(label, 0);
      continue;
    }
    read_element_nodes(deck, type, nodes);
    define_element(scope, type.kind, label, nodes);
    if (set != nullptr) add_label(set->elements[kWholeElements], label);
  } while (deck.next_data_line());
}

void generate_elements(Scope& scope, const Keyword& keyword) {
  Deck& deck = scope.deck;
  Block& block = *scope.block;
  LabelSet* set = element_set_of(scope, keyword);
  while (deck.next_data_line()) {
    const std::int32_t master = block.cell_index.find(deck.label(0));
    if (master == kNone && block.ignored_elements.find(deck.label(0)) == kNone) {
      for (const auto& [type, where] : block.types) check_usable(type, scope.model.kind, where);
      deck.refuse(fmt::format("element {} is not defined yet", deck.label(0)), "Define it above this line");
    }
    // Along a row, from row to row, and from layer to layer.
    struct Direction {
      std::int64_t count, node_step, element_step;
    };
    std::array<Direction, 3> directions{};
    std::int64_t total = 1;
    for (std::size_t d = 0; d < 3; ++d) {
      directions[d] = {std::max(deck.whole(1 + 3 * d, 1), 1), deck.whole(2 + 3 * d, 1), deck.whole(3 + 3 * d, 1)};
      total *= directions[d].count;
      check_listed_count(total, kMaxGeneratedItems, "generated elements", deck.where());
    }
    scope.totals.add({.generated = total}, deck);

    for (std::int64_t copy = 0; copy < total; ++copy) {
      std::int64_t label = deck.label(0);
      std::int64_t shift = 0;
      for (std::int64_t rest = copy; const Direction& direction : directions) {
        label += rest % direction.count * direction.element_step;
        shift += rest % direction.count * direction.node_step;
        rest /= direction.count;
      }
      if (master == kNone) {
        block.ignored_elements.add(checked_label(label, deck), 0);
        continue;
      }
      const ListedCell cell = block.cells[master];
      const std::vector<std::int32_t> nodes = shifted_nodes(scope, cell, label, shift);
      if (copy > 0) define_element(scope, cell.kind, checked_label(label, deck), nodes);
      if (set != nullptr) add_label(set->elements[kWholeElements], checked_label(label, deck));
    }
  }
}

}  // namespace cleave::abaqus
