#include <fmt/format.h>

#include "tests/meshes/solid_samples.hpp"

namespace cleave {
namespace {

/// Two unit cubes that share the face x = 1.
constexpr const char* kTwinCubesGeo = R"(SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1}; Box(2) = {1, 0, 0, 1, 1, 1};
BooleanFragments{ Volume{1, 2}; Delete; }{}
Physical Volume("near") = {1}; Physical Volume("far") = {2}; Physical Volume("both") = {1, 2};
Physical Surface("left") = Surface In BoundingBox{-0.1, -1, -1, 0.1, 2, 2};
Physical Surface("joint") = Surface In BoundingBox{0.9, -1, -1, 1.1, 2, 2};
Physical Point("origin") = Point In BoundingBox{-0.1, -0.1, -0.1, 0.1, 0.1, 0.1};
Mesh.MeshSizeMax = 0.7;
)";

/// A ten-node tetrahedron, whose base is z = 0.
constexpr const char* kTenNodeInp = R"(*Node
1, 0, 0, 0
2, 2, 0, 0
3, 0, 2, 0
4, 0, 0, 3
5, 1, 0, 0
6, 1, 1, 0
7, 0, 1, 0
8, 0, 0, 1.5
9, 1, 0, 1.5
10, 0, 1, 1.5
*Element, type=C3D10, elset=body
1, 1, 2, 3, 4, 5, 6, 7,
8, 9, 10
*Nset, nset=rim
1, 2, 3, 4, 5, 9
*Surface, name=base
body, S1
*Surface, name=wall
body, S4
)";

/// The same, with a triangle on its base.
constexpr const char* kTenNodeVtu = R"(<VTKFile type="UnstructuredGrid" version="0.1">
<UnstructuredGrid><Piece NumberOfPoints="10" NumberOfCells="2">
<Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">
0 0 0 2 0 0 0 2 0 0 0 3 1 0 0 1 1 0 0 1 0 0 0 1.5 1 0 1.5 0 1 1.5</DataArray></Points>
<Cells>
<DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 3 4 5 6 7 8 9 0 1 2 4 5 6</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">10 16</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">24 22</DataArray>
</Cells>
<CellData><DataArray type="Int32" Name="tag" format="ascii">7 9</DataArray></CellData>
</Piece></UnstructuredGrid>
</VTKFile>
)";

/// Has Gmsh write the twin cubes, after `statements`.
SolidMesh twin_cubes_saved_as(const std::string& name, const std::string& statements) {
  ScratchFolder folder;
  const auto path = folder.path() / name;
  const std::string script = fmt::format("{}{}\nSave \"{}\";\n", kTwinCubesGeo, statements, path.string());
  mesh_plane_or_solid(folder.write("twins.geo", script), std::nullopt);
  return std::get<SolidMesh>(name.ends_with(".step")
                                 ? mesh_plane_or_solid(path, 0.5, {.pattern = MeshPattern::kIrregular})
                                 : read_plane_or_solid(path));
}

double volume_of_group(const SolidMesh& mesh, const std::string& name) {
  double volume = 0;
  for (const ElementId cell : spatial_group(mesh, name).elements) volume += volume_of(mesh.points, mesh.cells[cell]);
  return volume;
}

TEST(SolidFiles, KeepTheirGroupsInEachVariantOfGmshsFormat) {
  for (const double version : {2.2, 4.1}) {
    for (const int variant : {0, 1, 2, 3}) {
      const int order = 1 + variant / 2;
      const std::string statements = fmt::format(
          "Mesh.MshFileVersion = {}; Mesh.Binary = {}; Mesh.ElementOrder = {}; Mesh 3;", version, variant % 2, order);
      SCOPED_TRACE(statements);
      const SolidMesh mesh = twin_cubes_saved_as("a.msh", statements);
      EXPECT_EQ(mesh.order, order);
      EXPECT_EQ(mesh.pieces, 1);
      EXPECT_NEAR(volume_of_group(mesh, "far"), 1, 1e-12);
      EXPECT_NEAR(volume_of_group(mesh, "both"), 2, 1e-12);
      EXPECT_NEAR(outward_area(mesh, "left").x, -1, 1e-12);
      EXPECT_THAT(spatial_group(mesh, "joint").elements, testing::Each(testing::Ge(mesh.boundary_faces)));
      EXPECT_EQ(mesh.points[spatial_group(mesh, "origin").points.at(0)], (Vec3{0, 0, 0}));
    }
  }
}

TEST(SolidFiles, AreReadAsGmshWritesThemForAbaqusAndVtk) {
  for (const int order : {1, 2}) {
    const std::string statements = fmt::format("Mesh.ElementOrder = {}; Mesh 3;", order);
    const SolidMesh inp = twin_cubes_saved_as("a.inp", statements);
    EXPECT_NEAR(volume_of_group(inp, "far"), 1, 1e-12);
    EXPECT_NEAR(outward_area(inp, "left").x, -1, 1e-12);
    const SolidMesh vtk = twin_cubes_saved_as("a.vtk", statements);
    EXPECT_NEAR(whole_volume(vtk), 2, 1e-12);
    EXPECT_EQ(std::pair(inp.order, vtk.order), std::pair(order, order));
  }
}

TEST(SolidFiles, AreMeshedFromStep) {
  const SolidMesh mesh = twin_cubes_saved_as("a.step", "");
  EXPECT_NEAR(whole_volume(mesh), 2, 1e-9);
  EXPECT_THAT(mesh.notes, Contains(HasSubstr("millimeters")));
}

TEST(SolidFiles, KeepTheSurfacesAndMidSideNodesOfAbaqussTenNodeElements) {
  for (const char* type : {"C3D10", "C3D10M", "C3D10MH", "c3d10hs"}) {
    const SolidMesh mesh = read_solid_text("a.inp", edited(kTenNodeInp, "C3D10", type));
    EXPECT_NEAR(volume_of_group(mesh, "body"), 2, 1e-15);
    EXPECT_EQ(outward_area(mesh, "base"), (Vec3{0, 0, -2}));
    EXPECT_EQ(outward_area(mesh, "wall"), (Vec3{-3, 0, 0}));
    EXPECT_THAT(spatial_group(mesh, "rim").points, ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(spatial_group(mesh, "rim").edges, ElementsAre(Edge{0, 1}, Edge{1, 3}));
  }
  EXPECT_THAT(input_error_of([] { read_solid_text("a.inp", edited(kTenNodeInp, "C3D10", "COH3D6")); }),
              HasSubstr("already has cohesive elements"));
}

TEST(SolidFiles, KeepTheLabelsOfVtksQuadraticAndLagrangeTetrahedra) {
  for (const char* types : {"24 22", "71 69"}) {
    const SolidMesh mesh = read_solid_text("a.vtu", edited(kTenNodeVtu, "24 22", types));
    EXPECT_NEAR(whole_volume(mesh), 2, 1e-15);
    EXPECT_THAT(mesh.cell_arrays.at(0).values, ElementsAre(7));
    EXPECT_EQ(outward_area(mesh, "tag=9"), (Vec3{0, 0, -2}));
  }
}

TEST(PlaneOrSolid, GivesAPlaneFileAsThePlanesReaderDoes) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.msh", kSquareMsh2}, {"b.msh", kSquareMsh41}, {"a.inp", kSquareInp}, {"a.vtk", kSquareVtk},
      {"a.vtu", kSquareVtu},  {"a.bdf", kSlabNastran}, {"a.unv", kSlabUnv}};
  ScratchFolder folder;
  for (const auto& [name, text] : files) {
    const auto path = folder.write(name, text);
    const MeshFile plane = read_mesh(path);
    const auto either = std::get<MeshFile>(read_plane_or_solid(path));
    EXPECT_EQ(either.mesh.triangles, plane.mesh.triangles) << name;
    EXPECT_EQ(group_list(either), group_list(plane)) << name;
    EXPECT_EQ(either.notes, plane.notes) << name;
    folder.write(name, text.substr(0, text.size() / 2));
    EXPECT_EQ(input_error_of([&] { read_plane_or_solid(path); }), input_error_of([&] { read_mesh(path); }));
  }
  const auto script = folder.write("a.geo", "Point(1) = ;\n");
  EXPECT_EQ(input_error_of([&] { mesh_plane_or_solid(script, 1.0); }),
            input_error_of([&] { mesh_geometry(script, 1.0); }));
}

TEST(PlaneOrSolid, SaysWhenAStrayVolumeDisplacesAPlaneMesh) {
  const std::string stray = "*Node\n5, 0, 0, 1\n*Element, type=C3D4\n3, 1, 2, 4, 5\n";
  EXPECT_THAT(read_solid_text("a.inp", kSquareInp + stray).notes,
              Contains(HasSubstr("read as a solid of 1 element, which leaves out 2 surface elements")));
}

TEST(PlaneOrSolid, AsksForTheVolumeInsideASkin) {
  EXPECT_THAT(input_error_of([] { twin_cubes_saved_as("a.msh", "Mesh 2;"); }), HasSubstr("Physical Volume"));
}

}  // namespace
}  // namespace cleave
