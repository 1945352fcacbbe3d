#pragma once

#include <array>
#include <string>

#include "topology/mesh.hpp"

// Cells that share a value of an array make a group "tag=7". Below the body's dimension it is also "tag.lines=7".

namespace cleave {

inline bool is_label(const Group& group) { return group.number == kNone && group.name.find('=') != std::string::npos; }

/// By dimension.
inline constexpr std::array kLabelQualifiers{".points=", ".lines=", ".faces="};

inline std::string plain_label(std::string name, int dimension) {
  const std::size_t at = name.rfind(kLabelQualifiers.at(dimension));
  return at == std::string::npos ? name : name.erase(at, name.rfind('=') - at);
}

inline std::string qualified_label(const std::string& name, int dimension) {
  std::string plain = plain_label(name, dimension);
  return plain.replace(plain.rfind('='), 1, kLabelQualifiers.at(dimension));
}

}  // namespace cleave
