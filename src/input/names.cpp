#include "src/input/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/input/text.hpp"

namespace cleave {
namespace {

bool is_fit_name(const std::string& name) {
  return !trimmed(name).empty() && name.size() <= kMaxNameLength && std::ranges::none_of(name, is_control);
}

/// The names that the user chose, of every kind, so that no default takes one.
std::map<std::string, std::string> chosen_names(const Entry& root) {
  std::map<std::string, std::string> names;
  for (const char* named_kind : {"boundary", "obstacle", "probe", "contact", "gauge"}) {
    for (const Entry& table : root.tables(named_kind)) {
      const auto name = table.find("name");
      if (!name) continue;
      if (!is_fit_name(name->text())) {
        name->refuse(fmt::format("{} cannot head a column", name->shown()),
                     fmt::format("Use one line of 1 to {} characters", kMaxNameLength));
      }
      const auto [owner, is_new] = names.emplace(name->text(), table.key());
      if (is_new) continue;
      name->refuse(fmt::format("{} is already the name of {}", name->shown(), owner->second),
                   "Give each boundary, obstacle, probe, gauge and contact a name of its own");
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> Names::claim(const Entry& root, std::string_view kind, const Fallback& fallback) {
  if (owners_.empty()) owners_ = chosen_names(root);
  std::vector<std::string> claimed;
  for (const Entry& table : root.tables(kind)) {
    std::string name;
    if (!table.has("name")) {
      if (fallback) name = fallback(table).value_or("");
      if (!is_fit_name(name) || owners_.contains(name)) name = fmt::format("{}_{}", kind, claimed.size());
      while (!owners_.emplace(name, table.key()).second) name += '_';
    }
    claimed.push_back(table.get_or("name", name).text());
  }
  return claimed;
}

}  // namespace cleave
