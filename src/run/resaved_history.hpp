#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// Turns a history.csv that a spreadsheet has saved, with its own delimiters, quotes and decimal marks, back into our
/// spelling. Empty if it has other columns than `header`. Throws InputError, naming `file`, for a cell that is no
/// number.
std::string respell_history(std::string_view text, const std::string& file, const std::string& header);

}  // namespace cleave
