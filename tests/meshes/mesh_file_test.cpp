// The rules that all formats share, shown on the one that is quickest to type.

#include <locale>

#include "meshes/formats.hpp"
#include "tests/meshes/samples.hpp"
#include "topology/core/text_encoding.hpp"

namespace cleave {
namespace {

const char* const kSquareT6 = R"(*Node
1, 0, 0
2, 1, 0
3, 1, 1
4, 0, 1
5, .5, 0
6, 1, .5
7, .5, .5
8, .5, 1
9, 0, .5
10, .5, .5
*Element, type=CPS6
1, 1, 2, 3, 5, 6, 7
2, 1, 4, 3, 9, 8, 7
)";

TEST(MeshFile, TurnsClockwiseTrianglesAndDropsRepeatsAndUnusedNodes) {
  const MeshFile file =
      read_text("a.inp", edited(kSquareInp, "2, 1, 3, 4",
                                "2, 4, 3, 1\n*Element, type=CPS3, elset=again\n3, 3, 4, 1\n*Node\n9, 5, 5, nan"));
  EXPECT_EQ(file.mesh.points.size(), 4U);
  ASSERT_EQ(file.mesh.element_count(), 2);
  EXPECT_EQ(file.mesh.area(1), 0.5);
  EXPECT_THAT(group_of(file.mesh, "again").elements, ElementsAre(1));
  EXPECT_THAT(file.notes, IsEmpty());
}

TEST(MeshFile, NeverMergesCoincidentNodes) {
  const MeshFile file = read_text("a.inp", edited(kSquareInp, "2, 1, 3, 4", "2, 5, 3, 4\n*Node\n5, 0, 0"));
  const MeshReport report = describe_mesh(file);
  EXPECT_EQ(report.corner_nodes, 5);
  EXPECT_EQ(report.pieces, 2);
  EXPECT_THAT(file.notes, ElementsAre(HasSubstr("1 doubled node")));
}

TEST(MeshFile, TakesADoubledMidSideNodeForASeam) {
  EXPECT_THAT(read_text("a.inp", kSquareT6).mesh.seams, IsEmpty());
  const Mesh mesh = read_text("a.inp", edited(kSquareT6, "9, 8, 7", "9, 8, 10")).mesh;
  EXPECT_THAT(mesh.seams, ElementsAre(testing::UnorderedElementsAre(0, 2)));
}

TEST(MeshFile, StraightensCurvedSidesWithANote) {
  EXPECT_THAT(read_text("a.inp", kSquareT6).notes, IsEmpty());
  const MeshFile file = read_text("a.inp", edited(kSquareT6, "8, .5, 1", "8, .5, 1.1"));
  EXPECT_EQ(file.order, 2);
  EXPECT_EQ(describe_mesh(file).area, 1.0);
  EXPECT_THAT(file.notes, ElementsAre("Straightened 1 curved side."));
}

TEST(MeshFile, KeepsAMidSideMemberOnItsEdgeWhenTheTriangleIsTurned) {
  const Mesh mesh = read_text("a.inp", std::string(kSquareT6) + "*Nset, nset=top\n4, 8, 10, 99").mesh;
  const Group& top = group_of(mesh, "top");
  EXPECT_THAT(top.points, ElementsAre(3));
  EXPECT_THAT(top.edges, ElementsAre(testing::UnorderedElementsAre(2, 3)));
  EXPECT_EQ(top.stray_members, 2);  // one that no triangle uses, and one that is not defined
}

TEST(MeshFile, JoinsMixedOrdersByTheirCorners) {
  const MeshFile file = read_text("a.inp", edited(kSquareT6, "2, 1, 4, 3, 9, 8, 7", "*Element, type=CPS3\n2, 1, 3, 4"));
  EXPECT_EQ(describe_mesh(file).interior_facets, 1);
  EXPECT_THAT(file.mesh.seams, IsEmpty());
  EXPECT_THAT(file.notes, ElementsAre(HasSubstr("mixes elements of order 1 and 2")));
}

TEST(MeshFile, CountsLinesThatAreNoFacetsAsStrays) {
  const MeshFile file =
      read_text("a.inp", std::string(kSquareInp) + "*Element, type=T2D2, elset=cut\n3, 2, 4\n4, 3, 1");
  EXPECT_EQ(group_of(file.mesh, "cut").edges.size(), 1U);
  EXPECT_EQ(group_of(file.mesh, "cut").stray_members, 1);
  EXPECT_THAT(file.notes,
              ElementsAre("Group \"cut\" lists 1 line that the triangles do not have, so it cannot be used."));
}

TEST(MeshFile, ReadsAnyCoordinatePlaneFarFromTheOrigin) {
  const MeshFile file = read_text(
      "a.inp", "*Node\n1, 3, 4e5, 6e6\n2, 3, 400000.001, 6e6\n3, 3, 4e5, 6000000.002\n*Element, type=S3\n1, 1, 2, 3");
  EXPECT_NEAR(file.mesh.area(0), 1e-6, 1e-12);  // a coordinate there is rounded to 1e-9
  EXPECT_THAT(file.notes, ElementsAre("The mesh lies in a plane of constant x, so its y and z are used as x and y."));
}

TEST(MeshFile, SplitsQuadrilateralsOnlyWhenAskedAndAlongAnInsideDiagonal) {
  // A dart whose shorter diagonal lies outside it.
  const std::string dart = "*Node\n1, 0, 0\n2, 9, -1\n3, 8, 0\n4, 9, 1\n*Element, type=CPS4R, elset=all\n1, 1, 2, 3, 4";
  EXPECT_EQ(refusal_of("a.inp", dart),
            "a.inp: the mesh has 1 quadrilateral and 0 triangles, and only triangles can be used. Set split_quads = "
            "true under [mesh] to cut each quadrilateral in two.");
  const MeshFile file = read_text("a.inp", dart, {.split_quads = true});
  EXPECT_EQ(describe_mesh(file).area, 8.0);
  EXPECT_THAT(group_list(file), ElementsAre("all/2/2"));
  EXPECT_EQ(read_text("a.inp", edited(dart, "2, 3, 4", "2, 4, 4"), {true}).mesh.element_count(), 1);
  EXPECT_THAT(refusal_of("a.inp", edited(edited(dart, "3, 8, 0", "3, 10, 0"), "2, 3, 4", "2, 4, 3"), {true}),
              HasSubstr("twisted"));
}

TEST(MeshFile, RefusesGeometryThatIsNoBody) {
  const auto with_last_node = [](const char* node) {
    return refusal_of("a.inp", edited(kSquareInp, "4, 0., 1.", node));
  };
  EXPECT_EQ(with_last_node("4, 2, 2"),
            "a.inp:8: element 2 is degenerate, with zero area: its corners (0, 0), (1, 1) and (2, 2) are collinear. "
            "Repair the geometry there, and mesh again.");
  EXPECT_THAT(with_last_node("4, nan, 1"), HasSubstr("a.inp:8: element 2 has a node at (nan, "));
  EXPECT_THAT(with_last_node("4, 0, 1e300"), HasSubstr("not a finite position"));
  EXPECT_THAT(with_last_node("4, 0, 1, 0.01"), HasSubstr("do not lie in one plane"));
  EXPECT_THAT(with_last_node("4, 2, 1"), HasSubstr("overlap"));
  EXPECT_THAT(refusal_of("a.inp", std::string(kSquareInp) + "3, 1, 3, 5\n*Node\n5, 0, 2"), HasSubstr("non-manifold"));
  EXPECT_THAT(refusal_of("a.inp", edited(kSquareInp, "1, 3, 4", "1, 3, 3")), HasSubstr("degenerate"));
}

TEST(MeshFile, SaysWhatAFileIsWhenItIsNoMesh) {
  for (const char* name : {"a.msh", "a.inp", "a.vtu", "a.vtk"}) {
    EXPECT_THAT(refusal_of(name, ""), HasSubstr("empty"));
    EXPECT_THAT(refusal_of(name, "version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
    EXPECT_THAT(refusal_of(name, "\x1f\x8b\x08"), HasSubstr("Unpack"));
    EXPECT_THAT(refusal_of(name, "\n<!DOCTYPE html>"), HasSubstr("web page"));
  }
  EXPECT_THAT(refusal_of("a.geo", "Point(1) = {0, 0, 0};"), HasSubstr("Give it as `geometry`"));
  EXPECT_THAT(refusal_of("a.stl", "solid"), testing::ContainsRegex("meshio convert '.*a.stl' '.*a.vtu'"));
  EXPECT_THAT(conversion_advice("-Ann's $(x).cgns"), HasSubstr(R"(gmsh './-Ann'\''s $(x).cgns' -save )"));
  EXPECT_THAT(refusal_of("a.pvtu", ""), HasSubstr("ParaView"));
  const ScratchFolder folder;
  EXPECT_EQ(input_error_of([&] { read_mesh(folder / "a.msh"); }, folder.path()),
            "a.msh: there is no such file. Check its name and folder.");
  std::filesystem::create_directory(folder / "b.msh");
  EXPECT_THAT(input_error_of([&] { read_mesh(folder / "b.msh"); }), HasSubstr("this is a folder"));
}

TEST(MeshFile, ReadsWhatAWindowsEditorSavesUnderAnyNameAndLocale) {
  struct DecimalComma : std::numpunct<char> {
   protected:
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  for (const auto& [extension, text] :
       std::vector<std::pair<std::string, std::string>>{{"MSH", edited(kSquareMsh41, "\n1 1 0\n", "\n1 1.5 0\n")},
                                                        {"INP", edited(kSquareInp, "1., 1.", "1, 1.5")},
                                                        {"VTK", edited(kSquareVtk, "1 1 0", "1 1.5 0")},
                                                        {"VTU", edited(kSquareVtu, "1 1 0", "1 1.5 0")}}) {
    std::string saved = "\xef\xbb\xbf";
    for (const char c : text.substr(0, text.size() - 1)) saved += c == '\n' ? "\r\n" : std::string(1, c);
    EXPECT_EQ(describe_mesh(read_text("mes données/pièce 1." + extension, saved)).area, 1.25) << extension;
  }
  std::locale::global(before);
}

TEST(MeshFile, ReadsUtf16AndOldLineEnds) {
  for (const auto& [name, text] : {std::pair<const char*, std::string>{"a.msh", kSquareMsh41},
                                   {"a.inp", kSquareInp},
                                   {"a.vtk", kSquareVtk},
                                   {"a.vtu", kSquareVtu},
                                   {"a.bdf", "GRID,1\nGRID,2,,2.\nGRID,3,,0.,1.\nCTRIA3,1,1,1,2,3\n"}}) {
    std::string wide = "\xFF\xFE";
    for (const char c : text) wide += {c, '\0'};
    std::string mac = text;
    std::ranges::replace(mac, '\n', '\r');
    for (const std::string& saved : {wide, mac, mac + '\n', text + '\x1A'})
      EXPECT_EQ(describe_mesh(read_text(name, saved)).area, 1.0) << name;
  }
  EXPECT_THAT(refusal_of("a.inp", edited(kSquareInp, ", ", ",\u00A0")), HasSubstr("<no-break space>"));
}

TEST(MeshFile, LeavesTheBytesOfABinaryImageAlone) {
  const std::string image =
      "# vtk DataFile Version 3.0\nimage\nBINARY\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 1\n"
      "ORIGIN 0 0 0\nSPACING 1 1 1\nCELL_DATA 2\nSCALARS grain char\nLOOKUP_TABLE default\n\r\n\n";
  EXPECT_THAT(read_text("a.vtk", image, {.split_quads = true}).mesh.cell_arrays.at(0).values,
              ElementsAre(13, 13, 10, 10));
}

TEST(MeshFile, ReadsTheMedFileThatGmshSaves) {
  if (refusal_of("a.med", "nothing").find("without MED support") != std::string::npos) GTEST_SKIP() << "Gmsh lacks MED";
  ScratchFolder folder;
  const auto script = folder.write("a.geo", R"(SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 2, 1};
Transfinite Curve{1:4} = 3;
Transfinite Surface{1};
Physical Surface("body") = {1};
Physical Curve("base") = {1};
Mesh 2;
Save "a.med";
)");
  mesh_geometry(script, std::nullopt);
  const MeshFile file = read_mesh(folder / "a.med");
  EXPECT_NEAR(describe_mesh(file).area, 2.0, 1e-12);
  EXPECT_THAT(group_list(file), testing::UnorderedElementsAre("base/1/2", "body/2/8"));
}

TEST(MeshFile, NeverRunsAMedFileAsAScript) {
  ScratchFolder folder;
  const std::string script = R"(Printf("ran") > ")" + (folder / "ran").string() + "\";\n";
  // Which of these depends on how Gmsh was built.
  EXPECT_THAT(refusal_of("a.med", script),
              testing::ContainsRegex("without MED support.*-save_all -o|Gmsh cannot read it"));
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
}

TEST(MeshFile, RecognizesCohesiveElementsByTheirZeroThickness) {
  const std::string nodes = std::string(kSquareInp) + "*Node\n5, 1, 0\n6, 1, 1\n*Element, type=CPS4\n";
  for (const char* quad : {"3, 2, 3, 6, 5", "3, 2, 5, 6, 3", "3, 2, 3, 5, 6", "3, 2, 3, 3, 5"}) {
    for (const bool split : {false, true}) {
      EXPECT_THAT(refusal_of("a.inp", nodes + quad, {split}), HasSubstr(":13: the mesh already has cohesive elements"));
    }
  }
  const std::string prism = "*Node\n1\n2, 1\n3, 0, 1\n4\n5, 1\n6, 0, 1\n*Element, type=C3D6\n1, 1, 2, 3, 4, 5, 6";
  EXPECT_THAT(input_error_of([&] { read_solid_text("a.inp", prism); }), HasSubstr("prism of zero thickness"));
}

TEST(MeshFile, DecodesANameAsACaseWould) {
  const std::string saved = "c\x9cur \x80";  // Windows-1252, where it differs from Latin-1
  ASSERT_EQ(decode_text(saved), "cœur €");
  EXPECT_THAT(group_list(read_text("a.inp", edited(kSquareInp, "plate", saved))), ElementsAre("cœur €/2/2"));
  EXPECT_THAT(group_list(read_text("a.msh", edited(kSquareMsh41, "plate", saved))), ElementsAre("cœur €/2/2"));
}

}  // namespace
}  // namespace cleave
