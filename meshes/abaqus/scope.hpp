#pragma once

#include "meshes/abaqus/coordinate_system.hpp"
#include "meshes/abaqus/deck.hpp"
#include "meshes/abaqus/model.hpp"

namespace cleave::abaqus {

/// Counts all that a file defines, copies included, since a few lines can ask for any amount.
struct Totals {
  std::int64_t nodes = 0;
  std::int64_t elements = 0;
  std::int64_t members = 0;    // copied from one set to another
  std::int64_t generated = 0;  // nodes and elements

  void add(const Totals& more, const Deck& deck);
};

/// What the reader of a keyword works on.
struct Scope {
  Deck deck;
  Model model;
  Block* block = &model.assembly;  // takes the definitions
  Block* only_part = nullptr;      // while the file has one part and no assembly, its sets can be named from outside
  std::map<std::string, std::int32_t, std::less<>> name_to_instance;  // by name_key
  CoordinateSystem system;
  Totals totals;
};

// Each reads its keyword's data into the scope's block.

void read_nodes(Scope& scope, const Keyword& keyword);
void read_elements(Scope& scope, const Keyword& keyword);
void generate_nodes(Scope& scope, const Keyword& keyword);     // *Ngen
void fill_nodes(Scope& scope, const Keyword& keyword);         // *Nfill
void generate_elements(Scope& scope, const Keyword& keyword);  // *Elgen

void read_node_set(Scope& scope, const Keyword& keyword);
void read_element_set(Scope& scope, const Keyword& keyword);
void read_surface(Scope& scope, const Keyword& keyword);

/// The set with this name, as it was typed. It is made if it is new.
LabelSet& set_named(LabelSets& sets, const std::string& name);

/// Adds a label that is known to exist.
void add_label(std::vector<LabelRun>& runs, std::int32_t label);

}  // namespace cleave::abaqus
