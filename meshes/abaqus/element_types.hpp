#pragma once

#include <string>

#include "meshes/reading/listing.hpp"

namespace cleave::abaqus {

enum class ElementRole {
  kCell,     // a triangle, a quadrilateral or a line; in a solid, also a tetrahedron or a prism
  kIgnored,  // a spring, a point mass or the like
  kUser,     // its shape is known only to the user's subroutine
  kSolid,
  kCohesive,
  kUnknown,
};

struct ElementType {
  std::string name;
  ElementRole role = ElementRole::kUnknown;
  CellKind kind;  // of a cell
  bool axisymmetric = false;

  [[nodiscard]] bool is_left_out() const { return role == ElementRole::kIgnored || role == ElementRole::kUser; }
};

ElementType element_type(const std::string& name, MeshKind mesh_kind);

/// Throws InputError unless the type is a cell, or can be left out.
void check_usable(const ElementType& type, MeshKind mesh_kind, const Location& where);

}  // namespace cleave::abaqus
