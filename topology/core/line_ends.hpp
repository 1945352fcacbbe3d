#pragma once

#include <string>

namespace cleave {

/// The last step of decode_text, alone: for a file whose names go through decode_name.
std::string with_unix_line_ends(std::string whole);

}  // namespace cleave
