#include "meshes/gmsh/element_types.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleave::gmsh {
namespace {

struct KnownType {
  int number;
  CellKind kind;
};

constexpr std::array<KnownType, 23> kPlaneTypes{{
    {2, {CellShape::kTriangle, 1, 3}},   {9, {CellShape::kTriangle, 2, 6}},   {20, {CellShape::kTriangle, 3, 9}},
    {21, {CellShape::kTriangle, 3, 10}}, {22, {CellShape::kTriangle, 4, 12}}, {23, {CellShape::kTriangle, 4, 15}},
    {24, {CellShape::kTriangle, 5, 15}}, {25, {CellShape::kTriangle, 5, 21}}, {1, {CellShape::kLine, 1, 2}},
    {8, {CellShape::kLine, 2, 3}},       {26, {CellShape::kLine, 3, 4}},      {27, {CellShape::kLine, 4, 5}},
    {28, {CellShape::kLine, 5, 6}},      {3, {CellShape::kQuad, 1, 4}},       {16, {CellShape::kQuad, 2, 8}},
    {10, {CellShape::kQuad, 2, 9}},      {39, {CellShape::kQuad, 3, 12}},     {36, {CellShape::kQuad, 3, 16}},
    {40, {CellShape::kQuad, 4, 16}},     {37, {CellShape::kQuad, 4, 25}},     {41, {CellShape::kQuad, 5, 20}},
    {38, {CellShape::kQuad, 5, 36}},     {15, {CellShape::kPoint, 1, 1}},
}};

constexpr std::array<KnownType, 6> kSolidTypes{{
    {4, {CellShape::kTetrahedron, 1, 4}},
    {11, {CellShape::kTetrahedron, 2, 10}},
    {29, {CellShape::kTetrahedron, 3, 20}},
    {6, {CellShape::kPrism, 1, 6}},
    {18, {CellShape::kPrism, 2, 15}},
    {13, {CellShape::kPrism, 2, 18}},
}};

}  // namespace

CellKind cell_kind(std::int64_t type, MeshKind kind, const Location& where) {
  const auto* found = std::ranges::find(kPlaneTypes, type, &KnownType::number);
  if (found != kPlaneTypes.end()) return found->kind;
  const auto* solid = std::ranges::find(kSolidTypes, type, &KnownType::number);
  if (kind == MeshKind::kSolid && solid != kSolidTypes.end()) return solid->kind;
  const auto among = [&](std::initializer_list<int> types) { return std::ranges::count(types, type) > 0; };
  if (among({4, 11, 29, 30, 31, 32, 33, 137})) refuse_solids(where, "tetrahedra", kind);
  if (among({5, 12, 17, 92, 93, 94, 99})) refuse_solids(where, "hexahedra", kind);
  if (among({6, 13, 18, 90, 91, 106})) refuse_solids(where, "prisms", kind);
  if (among({7, 14, 19, 118, 119, 120})) refuse_solids(where, "pyramids", kind);
  throw InputError(where, "", fmt::format("Gmsh's element type {} is not supported", type),
                   "Mesh with triangles or tetrahedra of order 1 or 2");
}

}  // namespace cleave::gmsh
