#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// The last step of decode_text, alone: for a file whose names go through decode_name.
std::string with_unix_line_ends(std::string_view text);

}  // namespace cleave
