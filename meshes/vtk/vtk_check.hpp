#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cleave::vtk {

struct CheckedFile {
  bool xml = false;
  std::int64_t cells = 0;  // that an XML file announces
};

/// Refuses a file that is not VTK's, is cut short, nests too deeply, or announces more than it can hold. VTK would
/// allocate whatever is announced.
CheckedFile check_vtk(std::string_view bytes, const std::string& file);

}  // namespace cleave::vtk
