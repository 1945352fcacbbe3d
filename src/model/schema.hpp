#pragma once

#include <vector>

#include "src/input/document.hpp"

namespace cleave {

struct TableLayout {
  std::string name;
  bool repeats = false;
  std::vector<std::string> keys;
  std::vector<std::string> refused;  // keys of another kind of case

  [[nodiscard]] std::string heading() const;
};

/// The tables and keys of one kind of case.
struct CaseLayout {
  std::vector<TableLayout> tables;  // the top level, named "", comes first
  std::string refusal;              // why the refused keys are
  std::string refusal_cure = "Remove it";

  /// Spaces part the keys.
  void add(const char* name, bool repeats, std::string_view keys, std::string_view refused = "");
};

CaseLayout body_case_layout();

/// Refuses unknown keys, before any slow work. Afterwards each table that may repeat is a list of tables, however
/// it was headed, and each other one a table.
void check_layout(Value& root, const CaseLayout& layout);

}  // namespace cleave
