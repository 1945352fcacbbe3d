#include "meshes/abaqus/names.hpp"

#include "meshes/reading/text.hpp"

namespace cleave::abaqus {

std::string unquoted(std::string_view typed) {
  std::string bare(trimmed(typed));
  std::erase(bare, '"');
  return bare;
}

std::string folded(std::string_view typed) {
  std::string key = lowercased(typed);
  std::erase_if(key, [](char c) { return is_blank(c) || c == '"'; });
  return key;
}

std::string name_key(std::string_view typed) {
  std::string key;
  bool in_quotes = false;
  for (const char c : lowercased(typed)) {
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (in_quotes || !is_blank(c)) {
      key += c;
    }
  }
  return key;
}

std::array<std::string, 3> keys_to_try(std::string_view typed) {
  return {name_key(typed), lowercased(unquoted(typed)), folded(typed)};
}

}  // namespace cleave::abaqus
