#include <gmock/gmock.h>

#include "meshes/mesh_report.hpp"
#include "tests/meshes/solid_samples.hpp"

namespace cleave {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A unit prism, listed upside down, under a tetrahedron of height 3.
const std::string kTowerMsh = R"($MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
4
1 4 "hip"
2 1 "wall"
2 2 "ceiling"
3 3 "roof"
$EndPhysicalNames
$Nodes
8
11 0 0 0
12 1 0 0
13 0 1 0
14 0 0 1
15 1 0 1
16 0 1 1
17 0 0 4
18 0.2 0.2 2
$EndNodes
$Elements
5
1 3 2 1 1 11 12 15 14
2 2 2 2 2 14 15 16
3 1 2 4 1 15 17
4 6 2 0 1 14 15 16 11 12 13
5 4 2 3 2 14 15 16 17
$EndElements
)";

const std::string kTowerInp = R"(*Node
11, 0, 0, 0
12, 1, 0, 0
13, 0, 1, 0
14, 0, 0, 1
15, 1, 0, 1
16, 0, 1, 1
17, 0, 0, 4
*Element, type=DC3D6, elset=house
1, 11, 12, 13, 14, 15, 16
*Element, type=C3D4, elset=roof
2, 14, 15, 16, 17
*Surface, name=wall
house, S3
*Surface, name=tiles
roof,
)";

SolidMesh solid_from(const std::string& name, const std::string& text) {
  ScratchFolder folder;
  return read_solid_mesh(folder.write(name, text));
}

TEST(SolidMesh, TurnsItsCellsAndFindsTheFacesOfItsGroups) {
  for (const SolidMesh& mesh : {solid_from("a.msh", kTowerMsh), solid_from("a.inp", kTowerInp)}) {
    EXPECT_THAT(mesh.node_tags, ElementsAre(11, 12, 13, 14, 15, 16, 17));
    EXPECT_NEAR(whole_volume(mesh), 0.5 + 0.5, 1e-15);
    EXPECT_EQ(mesh.boundary_faces, 7);
    EXPECT_EQ(mesh.interior_faces, 1);
    EXPECT_EQ(mesh.pieces, 1);
    const SolidFace& wall = mesh.faces[spatial_group(mesh, "wall").elements.at(0)];
    EXPECT_EQ(area_vector(mesh.points, wall.corners()), (Vec3{0, -1, 0}));
    EXPECT_THAT(spatial_group(mesh, "roof").elements, ElementsAre(1));
  }
  EXPECT_THAT(spatial_group(solid_from("a.msh", kTowerMsh), "ceiling").elements, ElementsAre(7));
  EXPECT_THAT(spatial_group(solid_from("a.msh", kTowerMsh), "hip").points, ElementsAre(4, 6));
  EXPECT_EQ(spatial_group(solid_from("a.inp", kTowerInp), "tiles").elements.size(), 3U);
}

TEST(SolidMesh, RefusesCellsThatMakeNoBody) {
  const auto fault = [](const std::string& from, const std::string& to) {
    return input_error_of([&] { solid_from("a.msh", edited(kTowerMsh, from, to)); });
  };
  EXPECT_THAT(fault("17 0 0 4", "17 2 2 1"), HasSubstr(":28: element 5, at (0.75, 0.75, 1), is degenerate"));
  EXPECT_THAT(fault("16 11 12 13", "16 12 11 13"), HasSubstr("twisted"));
  EXPECT_THAT(fault("17 0 0 4", "17 0 0 0.5"), HasSubstr("element 5 is folded over its neighbor"));
  EXPECT_THAT(fault("3 1 2 4 1 15 17", "3 4 2 3 2 14 15 16 18"), HasSubstr("the third on one face"));
  EXPECT_THAT(fault("17 0 0 4", "17 0 0 nan"), HasSubstr("not a finite position"));
  EXPECT_THAT(fault("5 4 2 3 2 14", "5 7 2 3 2 18 14"), HasSubstr("pyramids. Mesh a solid with tetrahedra of order"));
  EXPECT_THAT(input_error_of([] { solid_from("a.msh", kSquareMsh2); }), HasSubstr("no tetrahedra and no prisms"));
}

TEST(SolidMesh, ComesFromAGeometryWithVolumes) {
  ScratchFolder folder;
  const auto script = folder.write("a.geo", R"(SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 2, 3}; Box(2) = {5, 0, 0, 1, 1, 1};
Physical Volume("body") = {1}; Physical Surface("left") = {1};
)");
  const auto mesh = std::get<SolidMesh>(mesh_plane_or_solid(script, 0.6));
  EXPECT_NEAR(whole_volume(mesh), 6, 1e-12);
  EXPECT_NEAR(outward_area(mesh, "left").x, -6, 1e-12);
  EXPECT_THAT(input_error_of([&] { mesh_plane_or_solid(script, 1e-4); }), HasSubstr("Use a larger mesh.element_size"));
  EXPECT_TRUE(std::holds_alternative<MeshFile>(read_plane_or_solid(folder.write("a.msh", kSquareMsh2))));
}

TEST(StructureMesh, KeepsLinesWithTheirMiddlesAndTrianglesInSpace) {
  ScratchFolder folder;
  const StructureMesh mesh = read_structure_mesh(folder.write("a.inp", R"(*Node
5, 0, 0, 0
6, 1, 0, 1
7, 2, 0, 2
8, 0, 1, 0
9, 9, 9, 9
*Element, type=T3D3, elset=bar
21, 5, 6, 7
*Element, type=B31, elset=beam
22, 7, 8, 9
*Element, type=M3D3, elset=sail
23, 5, 7, 8
*Surface, name=hem
sail, E1
)"));
  EXPECT_THAT(mesh.node_tags, ElementsAre(5, 6, 7, 8));
  EXPECT_THAT(mesh.lines, ElementsAre(ElementsAre(0, 2, 1), ElementsAre(2, 3, kNone)));
  EXPECT_THAT(mesh.line_tags, ElementsAre(21, 22));
  EXPECT_THAT(mesh.triangles, ElementsAre(ElementsAre(0, 2, 3)));
  EXPECT_THAT(spatial_group(mesh, "beam").elements, ElementsAre(1));
  EXPECT_THAT(spatial_group(mesh, "hem").points, ElementsAre(0, 2));
  EXPECT_EQ(count_pieces(mesh), 1);
  EXPECT_THAT(input_error_of([&] { read_structure_mesh(folder.write("a.msh", kTowerMsh)); }),
              HasSubstr("Mesh a structure with lines and triangles only"));
}

TEST(StructureMesh, RefusesAScriptWhoseLastStatementsGmshWouldSkip) {
  ScratchFolder folder;
  const auto fault = [&](const std::string& last) {
    const auto script = folder.write("a.geo", "Point(1) = {0, 0, 0};\n" + last);
    return input_error_of([&] { mesh_structure_geometry(script, 1.0); }, folder.path());
  };
  EXPECT_THAT(fault("Point(2) = {1, 0, 0}; Line(1) = {1, 2};"), HasSubstr("a.geo:2: the last line has several"));
  EXPECT_EQ(fault("Extrude {1, 0, 0} { Point{1}; Layers{2}; }\n// a; b;"), "no error");
}

TEST(StructureMesh, ComesFromAGeometryOfCurves) {
  ScratchFolder folder;
  const StructureMesh mesh = mesh_structure_geometry(folder.write("a.geo", R"(
Point(1) = {0, 0, 0}; Point(2) = {0, 0, 2}; Point(3) = {3, 0, 2};
Line(1) = {1, 2}; Line(2) = {2, 3}; Transfinite Curve{1} = 5;
Physical Curve("post") = {1}; Physical Point("foot") = {1}; Mesh.ElementOrder = 2;
)"),
                                                     std::nullopt);
  EXPECT_EQ(mesh.lines.size(), 4U);
  EXPECT_EQ(mesh.points.size(), 9U);
  EXPECT_EQ(mesh.points[spatial_group(mesh, "foot").points.at(0)], (Vec3{0, 0, 0}));
  EXPECT_THAT(mesh.notes, ElementsAre("Left out 1 curve that no Physical Curve names."));
}

}  // namespace
}  // namespace cleave
