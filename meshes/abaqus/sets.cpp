#include <fmt/format.h>

#include "meshes/abaqus/names.hpp"
#include "meshes/abaqus/scope.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/distinct.hpp"

namespace cleave::abaqus {
namespace {

using SetsOfBlock = LabelSets Block::*;

/// What a field of a set's data names: a label or an earlier set, perhaps with an instance's name before it.
struct Reference {
  std::int32_t instance = kNone;
  std::int32_t label = kNone;
  LabelSet* set = nullptr;
};

std::optional<Reference> find_in(Scope& scope, std::int32_t instance, std::string_view key, SetsOfBlock sets) {
  const auto label = integer_in(key);
  if (label && *label >= 0 && whole_number_in(key)) return Reference{instance, *label};
  for (Block* block : {instance == kNone ? scope.block : &scope.model.instances[instance], scope.only_part}) {
    if (block == nullptr) continue;
    const auto found = (block->*sets).find(key);
    if (found != (block->*sets).end()) return Reference{instance, kNone, &found->second};
  }
  // Only now, since the name of a set such as 2D1 also spells a real number.
  if (label && *label >= 0) return Reference{instance, *label};
  return std::nullopt;
}

std::optional<Reference> find_anywhere(Scope& scope, std::int32_t instance, std::string_view key, SetsOfBlock sets) {
  if (const auto found = find_in(scope, instance, key, sets)) return found;
  const bool in_assembly = scope.block == &scope.model.assembly;
  for (auto dot = key.find('.'); in_assembly && dot != std::string_view::npos; dot = key.find('.', dot + 1)) {
    const auto named = find_named(scope.name_to_instance, fmt::format("\"{}\"", key.substr(0, dot)));
    if (named == scope.name_to_instance.end()) continue;
    if (const auto found = find_in(scope, named->second, key.substr(dot + 1), sets)) return found;
  }
  return std::nullopt;
}

Reference resolve(Scope& scope, std::int32_t instance, std::string_view field, SetsOfBlock sets) {
  if (const auto label = whole_number_in(field); label && *label >= 0 && *label <= INT32_MAX) {
    return {instance, static_cast<std::int32_t>(*label)};  // nearly every field
  }
  for (const std::string& key : keys_to_try(field)) {
    // "1 2" lacks a comma, and is not 12.
    if (integer_in(key) && !integer_in(unquoted(field))) continue;
    if (const auto found = find_anywhere(scope, instance, key, sets)) return *found;
  }
  // The sets of elements that cannot be used are never made; that is the fault to report.
  for (const auto& [type, where] : scope.block->types) check_usable(type, scope.model.kind, where);
  scope.deck.refuse(fmt::format("{} is neither a number nor a set that is defined above", excerpt(field)),
                    "Correct it, or define that set first");
}

/// `from` may be `to` itself. Repeats are dropped first, or sets of sets could double at each line.
void append(Scope& scope, std::vector<LabelRun>& from, std::int32_t instance, std::vector<LabelRun>& to) {
  if (&from == &to) return;
  make_distinct(from);
  scope.totals.add({.members = std::ssize(from)}, scope.deck);
  for (LabelRun run : from) {
    if (run.instance == kNone) run.instance = instance;
    to.push_back(run);
  }
}

void add_whole_set(Scope& scope, const Reference& from, LabelSet& to) {
  append(scope, from.set->nodes, from.instance, to.nodes);
  for (auto& [part, runs] : from.set->elements) append(scope, runs, from.instance, to.elements[part]);
}

void add_nodes(Scope& scope, const Reference& from, LabelSet& to) {
  if (from.set != nullptr) {
    add_whole_set(scope, from, to);
  } else {
    to.nodes.push_back({from.instance, from.label, from.label});
  }
}

void add_elements(Scope& scope, const Reference& from, std::vector<LabelRun>& to) {
  if (from.set != nullptr) {
    append(scope, from.set->elements[kWholeElements], from.instance, to);
  } else {
    to.push_back({from.instance, from.label, from.label});
  }
}

std::int32_t instance_of(const Scope& scope, const Keyword& keyword) {
  if (!keyword.has("instance")) return kNone;
  const auto found = find_named(scope.name_to_instance, keyword.value("instance"));
  if (found == scope.name_to_instance.end() || scope.block != &scope.model.assembly) {
    throw InputError(keyword.where, "*" + keyword.name,
                     fmt::format("there is no instance {} here", excerpt(unquoted(keyword.value("instance")))),
                     "Correct its name, or define the set after the instance, in the assembly");
  }
  return found->second;
}

LabelRun read_generated_run(const Deck& deck, std::int32_t instance) {
  const LabelRun run{instance, deck.label(0), deck.label(1), deck.whole(2, 1)};
  if (run.last < run.first || run.step < 1 || deck.field_count() > 3) {
    deck.refuse("this is not a range to generate", "Give the first number, the last, and a positive increment");
  }
  return run;
}

LabelSet& open_set(LabelSets& sets, const Keyword& keyword, std::string_view parameter) {
  LabelSet& set = set_named(sets, keyword.required(parameter));
  if (keyword.has("internal")) set.internal = true;
  return set;
}

/// Reads a set's data lines. `add` takes each Reference, and `generated` the ranges.
template <class Add>
void read_members(Scope& scope, const Keyword& keyword, SetsOfBlock sets, std::vector<LabelRun>& generated, Add add) {
  Deck& deck = scope.deck;
  const std::int32_t instance = instance_of(scope, keyword);
  while (deck.next_data_line()) {
    if (keyword.has("generate")) {
      generated.push_back(read_generated_run(deck, instance));
      continue;
    }
    for (std::size_t i = 0; i < deck.field_count(); ++i) {
      if (!deck.field(i).empty()) add(resolve(scope, instance, deck.field(i), sets));
    }
  }
}

int part_named(const Deck& deck, std::string_view field) {
  const std::string side = folded(field);
  if (side.empty()) return kFreeSides;
  if (side == "edge") return kFreeEdges;
  if (side == "interior") return kInteriorSides;
  if (side == "end1" || side == "end2") return side == "end1" ? kFirstEnd : kSecondEnd;
  if (side == "spos" || side == "sneg") return kWholeElements;
  if (side.size() == 2 && (side[0] == 's' || side[0] == 'e') && side[1] >= '1' && side[1] <= '6') return side[1] - '1';
  deck.refuse(fmt::format("{} is not a side of an element", excerpt(field)),
              "Use S1 to S5, E1 to E4, SPOS, SNEG, EDGE, INTERIOR, END1 or END2");
}

/// A line of a surface of elements. One that names no elements means them all.
void add_sides(Scope& scope, LabelSet& surface) {
  auto& runs = surface.elements[part_named(scope.deck, scope.deck.field(1))];
  if (!scope.deck.field(0).empty()) {
    add_elements(scope, resolve(scope, kNone, scope.deck.field(0), &Block::element_sets), runs);
    return;
  }
  const auto instances = scope.block == &scope.model.assembly ? std::ssize(scope.model.instances) : 0;
  scope.totals.add({.members = instances}, scope.deck);
  runs.push_back({kNone, 0, INT32_MAX, 1});
  for (std::int32_t instance = 0; instance < instances; ++instance) runs.push_back({instance, 0, INT32_MAX, 1});
}

}  // namespace

LabelSet& set_named(LabelSets& sets, const std::string& name) {
  return sets.try_emplace(name_key(name), LabelSet{.name = unquoted(name)}).first->second;
}

void add_label(std::vector<LabelRun>& runs, std::int32_t label) {
  if (!runs.empty() && runs.back().instance == kNone && runs.back().step == 1 && runs.back().last == label - 1) {
    runs.back().last = label;
  } else {
    runs.push_back({kNone, label, label, 1});
  }
}

void read_node_set(Scope& scope, const Keyword& keyword) {
  LabelSet& set = open_set(scope.block->node_sets, keyword, "nset");
  if (keyword.has("elset")) {
    const Reference from = resolve(scope, instance_of(scope, keyword), keyword.value("elset"), &Block::element_sets);
    add_elements(scope, from, set.elements[kElementNodes]);
  }
  read_members(scope, keyword, &Block::node_sets, set.nodes,
               [&](const Reference& from) { add_nodes(scope, from, set); });
}

void read_element_set(Scope& scope, const Keyword& keyword) {
  auto& runs = open_set(scope.block->element_sets, keyword, "elset").elements[kWholeElements];
  read_members(scope, keyword, &Block::element_sets, runs,
               [&](const Reference& from) { add_elements(scope, from, runs); });
}

void read_surface(Scope& scope, const Keyword& keyword) {
  Deck& deck = scope.deck;
  const bool of_elements = !keyword.has("type") || keyword.chooses("type", "element");
  const bool combined = keyword.has("combine");
  LabelSet& surface = open_set(scope.block->surfaces, keyword, "name");
  if ((!of_elements && !keyword.chooses("type", "node")) || keyword.has("crop") ||
      (combined && !keyword.chooses("combine", "union"))) {
    scope.model.notes.push_back(
        fmt::format("The surface {} is left out: it is not a list of sides or nodes.", excerpt(surface.name)));
    return;
  }
  while (deck.next_data_line(of_elements ? Deck::LoneComma::kKept : Deck::LoneComma::kSkipped)) {
    if (combined) {
      for (std::size_t i = 0; i < deck.field_count(); ++i) {
        const Reference from = resolve(scope, kNone, deck.field(i), &Block::surfaces);
        if (from.set == nullptr) deck.refuse(excerpt(deck.field(i)) + " is not a surface", "Name one defined above");
        add_whole_set(scope, from, surface);
      }
    } else if (of_elements) {
      add_sides(scope, surface);
    } else {
      add_nodes(scope, resolve(scope, kNone, deck.field(0), &Block::node_sets), surface);
    }
  }
}

}  // namespace cleave::abaqus
