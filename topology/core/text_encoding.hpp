#pragma once

#include <string>
#include <string_view>

namespace cleave {

// The one decoder for cases, tables and meshes. Nothing here depends on the locale. Text that is not plain ASCII needs
// the system's iconv tables, and a RunError says so if they are missing.

/// A whole text file as UTF-8 with \n line ends, from what editors and spreadsheets save: UTF-8, UTF-16 with a
/// byte-order mark, or Windows-1252, with any kind of line end.
std::string decode_text(std::string_view bytes);

/// A name or a message from a mesh file as UTF-8. Such a file may be binary or mix its encodings, so the choice is made
/// byte by byte: one that is not part of a UTF-8 character is taken for Windows-1252.
std::string decode_name(std::string_view bytes);

bool has_utf16_mark(std::string_view bytes);

/// What follows any UTF-8 byte-order marks.
std::string_view without_utf8_mark(std::string_view bytes);

}  // namespace cleave
