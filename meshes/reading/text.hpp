#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cleave {

// Nothing here depends on the locale.

constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view trimmed(std::string_view text);

/// Changes A to Z alone.
std::string lowercased(std::string_view text);

/// Empty unless all of `text` is the number.
std::optional<std::int64_t> whole_number_in(std::string_view text);

/// Also takes Fortran's 1.5D-3, and nan and inf.
std::optional<double> real_number_in(std::string_view text);

/// The start of some text from a file, in quotes and safe to print.
std::string excerpt(std::string_view text);

/// A file's name as one word of a shell command, whatever it holds.
std::string shell_word(std::string_view file);

/// "1 node", "2 nodes".
std::string count_of(std::int64_t count, std::string_view noun);

/// The line, from 1, that holds the byte at `offset`.
int line_at(std::string_view text, std::size_t offset);

}  // namespace cleave
