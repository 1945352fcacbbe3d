#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "meshes/mesh_report.hpp"
#include "tests/support/scratch_folder.hpp"
#include "topology/core/errors.hpp"

namespace cleave {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The unit square as two triangles, in each format.

inline constexpr const char* kSquareMsh2 = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
3
1 1 "base"
2 1 "lower"
2 2 "upper"
$EndPhysicalNames
$Nodes
4
1 0 0 0
2 1 0 0
3 1 1 0
4 0 1 0
$EndNodes
$Elements
3
1 1 2 1 1 1 2
2 2 2 1 1 1 2 3
3 2 2 2 1 1 3 4
$EndElements
)";

inline constexpr const char* kSquareMsh41 = R"($MeshFormat
4.1 0 8
$EndMeshFormat
$PhysicalNames
1
2 7 "plate"
$EndPhysicalNames
$Entities
0 0 1 0
1 0 0 0 1 1 0 1 7 0
$EndEntities
$Nodes
1 4 1 8000000000
2 1 0 4
1
2
3
8000000000
0 0 0
1 0 0
1 1 0
0 1 0
$EndNodes
$Elements
1 2 1 2
2 1 2 2
1 1 2 3
2 1 3 8000000000
$EndElements
)";

inline constexpr const char* kSquareInp = R"(*Node
1, 0., 0.
2, 1., 0.
3, 1., 1.
4, 0., 1.
*Element, type=CPS3, elset=plate
1, 1, 2, 3
2, 1, 3, 4
)";

inline constexpr const char* kSquareVtk = R"(# vtk DataFile Version 4.2
points 999999
ASCII
DATASET UNSTRUCTURED_GRID
POINTS 4 double
0 0 0 1 0 0 1 1 0 0 1 0
CELLS 3 11
2 0 1
3 0 1 2
3 0 2 3
CELL_TYPES 3
3 5 5
CELL_DATA 3
SCALARS weight double
LOOKUP_TABLE default
0.5 0.5 0.5
SCALARS grain int
LOOKUP_TABLE default
0 7 9
)";

inline constexpr const char* kSquareVtu = R"(<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="0.1">
<UnstructuredGrid><Piece NumberOfPoints="4" NumberOfCells="2">
<Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">0 0 0 1 0 0 1 1 0 0 1 0</DataArray></Points>
<Cells>
<DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 0 2 3</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">3 6</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">5 5</DataArray>
</Cells>
<CellData><DataArray type="Int64" Name="grain" format="ascii">7 9007199254740993</DataArray></CellData>
</Piece></UnstructuredGrid>
</VTKFile>
)";

inline constexpr const char* kSlabNastran = R"(BEGIN BULK
$ each kind of field
GRID    1               0.      0.      0.
GRID,2,,2.,0.,0.
GRID*   3                               2.              1.5+0
*       0.
GRID    4       0       0.      15.-1   0.
CTRIA3  1       7       1       2       3
CTRIA3,2,8,1,3,4
CROD    3       9       1       2
CONM2   4       1               1.
ENDDATA
)";

inline constexpr const char* kSlabUnv = R"(    -1
  2411
         1         1         1        11
   0.0D+00   0.0D+00   0.0D+00
         2         1         1        11
   2.0D+00   0.0D+00   0.0D+00
        30         1         1        11
   0.0D+00   3.0D+00   0.0D+00
    -1
    -1
  2412
         5        11         2         1         7         2
         0         1         1
         1         2
         4        41         2         1         7         3
         1         2        30
    -1
    -1
  2467
         1         0         0         0         0         0         0         1
the base
         8         5         0         0
         2         0         0         0         0         0         0         3
body
         8         4         0         0         7        30         0         0
         7         2         0         0
    -1
)";

/// With the first `from` changed to `to`.
inline std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

inline MeshFile read_text(const std::string& name, const std::string& text, ReadOptions options = {}) {
  ScratchFolder folder;
  return read_mesh(folder.write(name, text), options);
}

/// The InputError that `action` throws, with the folder left out of its paths.
template <class Action>
std::string input_error_of(Action action, const std::filesystem::path& folder = {}) {
  try {
    action();
  } catch (const InputError& error) {
    const std::string message = error.what();
    return !folder.empty() && message.starts_with(folder.string()) ? message.substr(folder.string().size() + 1)
                                                                   : message;
  }
  return "no error";
}

inline std::string refusal_of(const std::string& name, const std::string& text, ReadOptions options = {}) {
  ScratchFolder folder;
  return input_error_of([&] { read_mesh(folder.write(name, text), options); }, folder.path());
}

/// Each as "name/dimension/count": the named groups, then those that share a name, then the numbered ones.
inline std::vector<std::string> group_list(const PartsReport& report) {
  std::vector<std::string> list;
  for (const auto* groups : {&report.groups, &report.groups_sharing_a_name, &report.unnamed_groups}) {
    for (const GroupReport& group : *groups) {
      const std::string name = group.name.empty() ? std::to_string(group.number) : group.name;
      list.push_back(name + '/' + std::to_string(group.dimension) + '/' + std::to_string(group.count));
    }
  }
  return list;
}

inline std::vector<std::string> group_list(const MeshFile& file) { return group_list(describe_mesh(file)); }

inline std::vector<std::string> group_list(const SpatialMesh& mesh) {
  return group_list(describe_parts(mesh.groups, {}, {}));
}

inline StructureMesh read_structure_text(const std::string& name, const std::string& text) {
  ScratchFolder folder;
  return read_structure_mesh(folder.write(name, text));
}

inline SolidMesh read_solid_text(const std::string& name, const std::string& text) {
  ScratchFolder folder;
  return read_solid_mesh(folder.write(name, text));
}

inline const Group& group_of(const Mesh& mesh, const std::string& name) {
  return mesh.groups.at(std::ranges::find(mesh.groups, name, &Group::name) - mesh.groups.begin());
}

/// Negative if some triangle is clockwise.
inline double least_height_of(const Mesh& mesh) {
  double least = 1e300;
  for (ElementId element = 0; element < mesh.element_count(); ++element) {
    for (int k = 0; k < 3; ++k) {
      const double base = norm(mesh.corner(element, next_corner(k)) - mesh.corner(element, k));
      least = std::min(least, 2.0 * mesh.area(element) / base);
    }
  }
  return least;
}

}  // namespace cleave
