#include "meshes/limits.hpp"

#include <fmt/format.h>

#include <cmath>

namespace cleave {

void check_triangle_count(double triangles, const Location& where, const char* cure) {
  if (triangles <= static_cast<double>(kMaxElements)) return;
  throw InputError(
      where, "",
      fmt::format("the mesh would have {:.10g} triangles, over the limit of {}", std::ceil(triangles), kMaxElements),
      cure);
}

void check_listed_count(std::int64_t count, std::int64_t limit, const char* items, const Location& where) {
  if (count <= limit) return;
  throw InputError(where, "", fmt::format("{} {} are over the limit of {}", count, items, limit),
                   "Correct the file, or use a coarser mesh");
}

void check_announced_count(std::int64_t count, std::int64_t least_bytes_each, std::size_t room, const char* items,
                           const Location& where) {
  if (count >= 0 && count <= static_cast<std::int64_t>(room) / least_bytes_each) return;
  throw InputError(
      where, "",
      fmt::format("the file announces {} {}, which its size cannot hold, so it is truncated or damaged", count, items),
      "Copy or export it again");
}

}  // namespace cleave
