#include "meshes/abaqus/element_types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "meshes/abaqus/names.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::abaqus {
namespace {

using Families = std::initializer_list<std::string_view>;

/// The digit that follows one of the families at the start of `name`, or 0.
int digit_after(std::string_view name, Families families) {
  for (const std::string_view family : families) {
    if (name.size() > family.size() && name.starts_with(family) && is_digit(name[family.size()])) {
      return name[family.size()] - '0';
    }
  }
  return 0;
}

bool starts_with_any(std::string_view name, Families families) {
  return std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); });
}

int face_nodes(std::string_view name) {
  return digit_after(name, {"cps", "cpe", "cpeg", "cax", "cgax", "dc2d", "dcc2d", "dcax", "ac2d", "acax", "emc2d",
                            "m3d", "sfm3d", "r3d", "s", "ds", "stri", "warp2d"});
}

int line_nodes(std::string_view name) {
  // These are named for their order, where 3 is a cubic between two nodes.
  if (const int order = digit_after(name, {"b2", "b3", "pipe2", "pipe3", "sax", "max", "dsax"}))
    return order == 2 ? 3 : 2;
  return digit_after(name, {"t2d", "t3d", "r2d", "rb2d", "rb3d", "rax", "dc1d", "ac1d"});
}

std::optional<CellKind> solid_kind(std::string_view name) {
  if (name.starts_with('d')) name.remove_prefix(1);
  if (name.starts_with("c3d4")) return CellKind{CellShape::kTetrahedron, 1, 4};
  if (name.starts_with("c3d10")) return CellKind{CellShape::kTetrahedron, 2, 10};
  if (name.starts_with("c3d6")) return CellKind{CellShape::kPrism, 1, 6};
  if (name.starts_with("c3d15") && !name.starts_with("c3d15v")) return CellKind{CellShape::kPrism, 2, 15};
  return std::nullopt;
}

}  // namespace

ElementType element_type(const std::string& name, MeshKind mesh_kind) {
  const std::string key = folded(name);
  ElementType type{.name = name, .axisymmetric = starts_with_any(key, {"cax", "cgax", "dcax", "acax"})};
  const auto face = static_cast<std::uint8_t>(face_nodes(key));
  const auto line = static_cast<std::uint8_t>(line_nodes(key));
  if (face == 3 || face == 4 || face == 6 || face == 8 || face == 9) {
    type.role = ElementRole::kCell;
    type.kind = {face == 3 || face == 6 ? CellShape::kTriangle : CellShape::kQuad,
                 static_cast<std::uint8_t>(face < 6 ? 1 : 2), face};
  } else if (line == 2 || line == 3) {
    type.role = ElementRole::kCell;
    type.kind = {CellShape::kLine, static_cast<std::uint8_t>(line - 1), line};
  } else if (const auto solid = solid_kind(key); solid && mesh_kind == MeshKind::kSolid) {
    type.role = ElementRole::kCell;
    type.kind = *solid;
  } else if (starts_with_any(key, {"c3d", "dc3d", "ac3d", "ec3d", "sc6", "sc8", "css8", "ccl"})) {
    type.role = ElementRole::kSolid;
  } else if (digit_after(key, {"u", "vu"}) > 0) {
    type.role = ElementRole::kUser;
  } else if (key.starts_with("coh")) {
    type.role = ElementRole::kCohesive;
  } else if (starts_with_any(key,
                             {"mass", "rotaryi", "heatcap", "spring", "dashpot", "conn", "dcoup", "gap", "joint"})) {
    type.role = ElementRole::kIgnored;
  }
  return type;
}

void check_usable(const ElementType& type, MeshKind mesh_kind, const Location& where) {
  const std::string name = excerpt(type.name);
  if (type.role == ElementRole::kSolid) {
    const std::string key = lowercased(type.name);
    const bool tetrahedra = key.find("3d4") != std::string::npos || key.find("3d10") != std::string::npos;
    refuse_solids(where, fmt::format("{} of type {}", tetrahedra ? "tetrahedra" : "volume elements", name), mesh_kind);
  }
  if (type.role == ElementRole::kCohesive) {
    throw InputError(where, "", fmt::format("the mesh already has cohesive elements, of type {}", name),
                     "Export it without them, and give a [[cohesive]] law: they are inserted as cracks grow");
  }
  if (type.role == ElementRole::kUnknown) {
    throw InputError(where, "", fmt::format("the element type {} is not supported", name),
                     mesh_kind == MeshKind::kStructure
                         ? "Use lines and triangles, such as T3D2, B31 or M3D3"
                         : "Use triangles, such as CPS3, CPE3, CPS6 or CPE6, or the tetrahedra C3D4 or C3D10");
  }
}

}  // namespace cleave::abaqus
