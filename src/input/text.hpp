#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "meshes/reading/text.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {

// Nothing here depends on the locale.

inline bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// `*` stands for any text and `?` for any one byte.
bool matches_glob(std::string_view pattern, std::string_view text);

/// The user's text in double quotes, cut short and kept to one line, for a message.
std::string in_quotes(std::string_view text);

/// "a, b or c". A long list ends with a count of the rest.
std::string listed(const std::vector<std::string>& words, std::string_view last_joint = "or");

/// `Did you mean "young"? ` if one of `known` is close to `word`, else nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace cleave
