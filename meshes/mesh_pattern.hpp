#pragma once

namespace cleave {

/// How Gmsh fills a geometry's surfaces.
enum class MeshPattern : char {
  kGmsh,                    // as it would by itself, which is nearly a lattice unless the script chooses otherwise
  kIrregular,               // with no favored direction
  kIrregularUnlessScripted  // kGmsh if the script sets Mesh.Algorithm
};

}  // namespace cleave
