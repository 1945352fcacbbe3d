#include <bit>

#include "meshes/gmsh/msh_file.hpp"
#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

const char* const kPlateGeo = R"(SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 2, 1};
Transfinite Curve{4} = 4;
Physical Surface("plate") = {1};
Physical Curve("left") = {-4};
Physical Point(5) = {1};
)";

std::string geometry_refusal_of(const std::string& name, const std::string& text, std::optional<double> size = {}) {
  ScratchFolder folder;
  return input_error_of([&] { mesh_geometry(folder.write(name, text), size); }, folder.path());
}

TEST(Msh, KeepsGroupsApartThoughTheyShareAnEntityAndTagsStartAtZero) {
  const MeshFile file =
      read_text("a.msh", edited(edited(kSquareMsh2, "4 0 1 0", "0 0 1 0"), "3 2 2 2 1 1 3 4", "0 2 2 2 1 1 3 0"));
  EXPECT_THAT(group_list(file), ElementsAre("base/1/1", "lower/2/1", "upper/2/1"));
  EXPECT_THAT(group_of(file.mesh, "upper").elements, ElementsAre(1));
  EXPECT_EQ(file.mesh.corner(1, 2), (Vec2{0, 1}));
}

TEST(Msh, KeepsTheFilesOrderAndCountsARepeatedTriangleOnce) {
  const MeshFile file =
      read_text("a.msh", edited(kSquareMsh2, "3\n1 1 2 1 1 1 2\n", "4\n9 2 2 8 1 4 3 1\n1 1 2 1 1 1 2\n"));
  ASSERT_EQ(file.mesh.element_count(), 2);
  EXPECT_THAT(group_of(file.mesh, "upper").elements, ElementsAre(0));
  EXPECT_THAT(group_list(file), Contains("8/2/1"));
}

/// The bits of a result depend on this order. No tag, entity or name here is in the order of the file.
TEST(Msh, ListsNodesAndCellsAsTheFileDoesAndGroupsByDimensionThenTag) {
  const std::string names = "$PhysicalNames\n3\n2 9 \"a\"\n2 4 \"b\"\n1 6 \"c\"\n$EndPhysicalNames\n";
  const std::string version_2 = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + names + R"($Nodes
4
40 0 0 0
10 1 0 0
30 1 1 0
20 0 1 0
$EndNodes
$Elements
3
7 2 2 9 2 30 20 40
5 1 2 6 1 10 40
3 2 2 4 1 40 10 30
$EndElements
)";
  const std::string version_4 = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n" + names + R"($Entities
0 1 2 0
1 0 0 0 1 0 0 1 -6 0
2 0 0 0 1 1 0 1 9 0
1 0 0 0 1 1 0 1 4 0
$EndEntities
$Nodes
2 4 10 40
2 2 0 2
40
10
0 0 0
1 0 0
1 1 0 2
30
20
1 1 0
0 1 0
$EndNodes
$Elements
3 3 3 7
2 2 2 1
7 30 20 40
1 1 1 1
5 10 40
2 1 2 1
3 40 10 30
$EndElements
)";
  for (const std::string& text : {version_2, version_4}) {
    const Listing listing = gmsh::parse_msh(text, "a.msh", MeshKind::kPlane);
    EXPECT_THAT(listing.node_tags, ElementsAre(40, 10, 30, 20));
    EXPECT_THAT(listing.nodes, ElementsAre(Point3{0, 0, 0}, Point3{1, 0, 0}, Point3{1, 1, 0}, Point3{0, 1, 0}));
    EXPECT_THAT(listing.cell_nodes, ElementsAre(2, 3, 0, 1, 0, 0, 1, 2));
    std::vector<std::string> groups;
    for (const ListedGroup& group : listing.groups) {
      ASSERT_EQ(group.cells.size(), 1);
      groups.push_back(group.name + std::to_string(group.number) + " has " +
                       std::to_string(listing.cells[group.cells[0]].origin.tag));
    }
    EXPECT_THAT(groups, ElementsAre("c6 has 5", "b4 has 3", "a9 has 7"));
  }
}

TEST(Msh, ReadsAGroupThatMixesLinearAndQuadraticTriangles) {
  const std::string text = edited(kSquareMsh2, "$Nodes\n4\n", "$Nodes\n7\n5 0.5 0.5 0\n6 0.5 1 0\n7 0 0.5 0\n");
  const MeshFile file = read_text("a.msh", edited(text, "3 2 2 2 1 1 3 4", "3 9 2 1 1 1 3 4 5 6 7"));
  EXPECT_THAT(group_list(file), ElementsAre("base/1/1", "lower/2/2"));
  EXPECT_THAT(file.notes, ElementsAre(HasSubstr("mixes elements of order 1 and 2")));
}

TEST(Msh, KeepsEveryTagOfANameAndEveryNameOfATag) {
  EXPECT_THAT(group_list(read_text("a.msh", edited(kSquareMsh2, "upper", "lower"))),
              ElementsAre("base/1/1", "lower/2/2"));
  EXPECT_THAT(group_list(read_text("a.msh", edited(kSquareMsh2, "2 2 \"upper", "2 1 \"again"))),
              ElementsAre("again/2/1", "base/1/1", "lower/2/1", "2/2/1"));
}

TEST(Msh, MakesAGroupOfTagZeroOnlyIfItHasAName) {
  const std::string untagged = edited(kSquareMsh2, "3 2 2 2 1", "3 2 2 0 1");
  EXPECT_THAT(group_list(read_text("a.msh", untagged)), ElementsAre("base/1/1", "lower/2/1"));
  const MeshFile file =
      read_text("a.msh", edited(untagged, "2 1 \"lower\"\n2 2 \"upper\"", "2 0 \"upper\"\n2 1 \"lower\""));
  EXPECT_THAT(group_of(file.mesh, "lower").elements, ElementsAre(0));
  EXPECT_THAT(group_of(file.mesh, "upper").elements, ElementsAre(1));
}

TEST(Msh, ReadsNamesThatAreBareOrPaddedOrLackADimension) {
  const auto groups_with = [](const char* line) {
    return group_list(read_text("a.msh", edited(kSquareMsh2, "2 2 \"upper\"", line)));
  };
  for (const char* line : {"2 2 upper", "2\t2\tupper ", "2 2 \"upper   \"", "2 \"upper\""}) {
    EXPECT_THAT(groups_with(line), ElementsAre("base/1/1", "lower/2/1", "upper/2/1")) << line;
  }
  EXPECT_THAT(groups_with("2 2 7 up"), Contains("7 up/2/1"));
  EXPECT_THAT(refusal_of("a.msh", edited(kSquareMsh2, " \"upper\"", "")),
              HasSubstr(":8: \"2 2\" should be a dimension"));
}

TEST(Msh, SkipsTheParametricCoordinatesOfAVolumesNodes) {
  for (const char* parameters : {" 7 8 9\n", "\n"}) {
    std::string text = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 4 1 4\n3 1 1 4\n1\n2\n3\n4\n";
    for (const char* position : {"0 0 0", "1 0 0", "0 2 0", "0 0 3"}) text.append(position).append(parameters);
    const SolidMesh mesh =
        read_solid_text("a.msh", text + "$EndNodes\n$Elements\n1 1 1 1\n3 1 4 1\n1 1 2 3 4\n$EndElements\n");
    EXPECT_DOUBLE_EQ(volume_of(mesh.points, mesh.cells.at(0)), 1.0);
  }
}

TEST(Msh, NeedsNoEntitiesSection) {
  const std::string bare = edited(kSquareMsh41, "$Entities\n0 0 1 0\n1 0 0 0 1 1 0 1 7 0\n$EndEntities\n", "");
  EXPECT_EQ(read_text("a.msh", edited(bare, "2 1 0 4", "0 3 0 4")).mesh.element_count(), 2);
}

TEST(Msh, GivesOneMeshFromEveryWayThatGmshSavesIt) {
  ScratchFolder folder;
  const MeshFile made = mesh_geometry(folder.write("plate.geo", std::string(kPlateGeo) + R"(Mesh 2;
Mesh.MshFileVersion = 4.0; Save "text_40.msh";
Mesh.Binary = 1; Mesh.SaveParametric = 1;
Mesh.MshFileVersion = 2.2; Save "parametric_22.msh";
Mesh.MshFileVersion = 4.1; SetOrder 2; Save "parametric_t6.msh";
Mesh.Binary = 0; Mesh.SaveParametric = 0; PartitionMesh 3; Save "partitioned_t6.msh";
)"),
                                      0.4);
  EXPECT_THAT(made.notes, Contains(HasSubstr("makes its own mesh")));
  const MeshReport expected = describe_mesh(made);
  for (const std::string name : {"text_40", "parametric_22", "parametric_t6", "partitioned_t6"}) {
    SCOPED_TRACE(name);
    const MeshFile file = read_mesh(folder / (name + ".msh"));
    EXPECT_EQ(file.order, name.ends_with("t6") ? 2 : 1);
    EXPECT_NEAR(describe_mesh(file).area, 2.0, 1e-12);
    EXPECT_EQ(describe_mesh(file).interior_facets, expected.interior_facets);
    EXPECT_THAT(group_list(file), ElementsAre("left/1/3", "plate/2/" + std::to_string(expected.triangles), "5/0/1"));
  }
}

TEST(Msh, RefusesOnePartitionWithItsGhostCells) {
  ScratchFolder folder;
  mesh_geometry(folder.write("plate.geo", std::string(kPlateGeo) + R"(Mesh 2;
Mesh.PartitionCreateGhostCells = 1; Mesh.PartitionSplitMeshFiles = 1; PartitionMesh 2; Save "part.msh";
)"),
                0.4);
  EXPECT_THAT(input_error_of([&] { read_mesh(folder / "part_1.msh"); }), HasSubstr("with ghost cells"));
}

/// Typed out, since Gmsh can no longer write version 4.0 in binary.
TEST(Msh, ReadsBinaryVersion40InEitherByteOrder) {
  for (const bool swapped : {false, true}) {
    std::string bytes = "$MeshFormat\n4 1 8\n";
    const auto put = [&](auto... values) {
      const auto put_one = [&](auto value) {
        const auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
        bytes += swapped ? std::string(raw.rbegin(), raw.rend()) : std::string(raw.begin(), raw.end());
      };
      (put_one(values), ...);
    };
    put(1);
    bytes += "\n$EndMeshFormat\n$Entities\n";
    put(0L, 0L, 1L, 0L, 1, 0.0, 0.0, 0.0, 2.0, 3.0, 0.0, 1L, 6, 0L);
    bytes += "\n$EndEntities\n$Nodes\n";
    put(1L, 3L, 1, 2, 0, 3L, 1, 0.0, 0.0, 0.0, 2, 2.0, 0.0, 0.0, 3, 0.0, 3.0, 0.0);
    bytes += "\n$EndNodes\n$Elements\n";
    put(1L, 1L, 1, 2, 2, 1L, 1, 1, 2, 3);
    const MeshFile file = read_text("a.msh", bytes + "\n$EndElements\n");
    EXPECT_EQ(file.mesh.area(0), 3.0);
    EXPECT_THAT(group_list(file), ElementsAre("6/2/1"));
  }
}

TEST(Msh, NamesTheLineOfEachFault) {
  const auto fault = [](const char* text, const char* from, const char* to) {
    return refusal_of("a.msh", edited(text, from, to));
  };
  EXPECT_EQ(
      fault(kSquareMsh2, "1 1 3 4\n", "1 1 3 44\n"),
      "a.msh:21: element 3 uses node 44, which is never defined. Define the node, or export the whole mesh again.");
  EXPECT_THAT(fault(kSquareMsh2, "$Nodes\n4", "$Nodes\n4000000000000"), HasSubstr(":11: the file announces"));
  EXPECT_THAT(fault(kSquareMsh2, "$Nodes\n4", "$Nodes\n5"), HasSubstr(":16: the \"Nodes\" section ends before"));
  EXPECT_THAT(fault(kSquareMsh2, "$Elements\n3", "$Elements\n2"),
              HasSubstr(":21: the \"Elements\" section holds more"));
  EXPECT_THAT(fault(kSquareMsh2, "4 0 1 0", "3 0 1 0"), HasSubstr(":15: node 3 is defined twice"));
  EXPECT_THAT(fault(kSquareMsh2, "4 0 1 0", "4 0 1,5 0"), HasSubstr(":15: \"1,5\" should be a number"));
  EXPECT_THAT(fault(kSquareMsh2, "3 2 2 2 1 1 3 4", "3 4 2 2 1 1 2 3 4"), HasSubstr("tetrahedra"));
  EXPECT_THAT(fault(kSquareMsh2, "2.2 0 8", "3 0 8"), HasSubstr(":2: version 3"));
  EXPECT_THAT(fault(kSquareMsh41, "1 2 1 2\n", "1 3 1 2\n"), HasSubstr("announces 3 elements but has 2"));
  EXPECT_THAT(fault(kSquareMsh41, "\n0 1 0\n", "\n2 2 0\n"), HasSubstr(":28: element 2 is degenerate"));
  EXPECT_THAT(fault(kSquareMsh41, "2 1 2 2\n", "2 5 2 2\n"),
              HasSubstr("a.msh:26: these elements lie on surface 5, which the file's list of entities does not have"));
  EXPECT_THAT(fault(kSquareMsh41, "2 1 2 2\n", "1 1 2 2\n"),
              HasSubstr(":26: elements of type 2 have dimension 2, so they cannot lie on curve 1"));
}

TEST(Msh, IsRefusedWhereverItIsCutShort) {
  for (const std::string text : {kSquareMsh2, kSquareMsh41}) {
    for (std::size_t size = text.find('\n'); size + 1 < text.size(); ++size) {
      EXPECT_THAT(refusal_of("a.msh", text.substr(0, size)), testing::ContainsRegex("truncated|count of names"))
          << size;
    }
  }
}

TEST(Msh, NeverRunsAScriptInItOrBesideIt) {
  ScratchFolder folder;
  const std::string script = R"(Printf("ran") > ")" + (folder / "ran").string() + "\";\nPoint(1) = {0, 0, 0};\n";
  EXPECT_THAT(refusal_of("a.msh", script), HasSubstr("geometry script"));
  folder.write("a.msh.opt", script);
  EXPECT_EQ(read_mesh(folder.write("a.msh", kSquareMsh41 + script)).mesh.element_count(), 2);
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
}

TEST(Geometry, IsMeshedAtTheAskedSizeSilentlyAndRepeatablyBesideOpenMp) {
  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  ++threads;
  ASSERT_GE(threads, 1);
  ScratchFolder folder;
  const auto included = folder.write("é è/parts/plate.geo", kPlateGeo);
  const auto script = folder.write("é è/main.geo", R"(Include "parts/plate.geo";
General.Terminal = 1; General.Verbosity = 5; General.NumThreads = 4; Printf("hello");
Rectangle(2) = {5, 0, 0, 1, 1};
)");
  testing::internal::CaptureStdout();
  const MeshFile file = mesh_geometry(script, 0.1);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_NEAR(describe_mesh(file).area, 2.0, 1e-12);
  EXPECT_NEAR(file.mesh.element_count(), 2.0 / (0.433 * 0.1 * 0.1), 120);  // coarser near the left side
  EXPECT_THAT(file.notes, ElementsAre("Left out 1 surface that no Physical Surface names.",
                                      HasSubstr("Edges are up to 0.333 long")));
  EXPECT_THAT(file.files_read, ElementsAre(script, included));
  EXPECT_TRUE(mesh_geometry(script, 0.1).mesh.points == file.mesh.points);
}

MeshFile meshed_slab(const std::string& more, std::optional<double> size) {
  ScratchFolder folder;
  return mesh_geometry(
      folder.write("a.geo", "SetFactory(\"OpenCASCADE\");\nRectangle(1) = {0, 0, 0, 20, 10};\n" + more), size);
}

TEST(Geometry, TakesTheFinerOfTheScriptsSizeAndTheCases) {
  const auto boundary_edges = [](const char* options, double size) {
    return describe_mesh(meshed_slab(options, size)).boundary_facets;
  };
  EXPECT_EQ(boundary_edges("Mesh.MeshSizeMax = 1;\n", 5), 60);
  EXPECT_EQ(boundary_edges("Mesh.CharacteristicLengthMax = 5;\n", 1), 60);
  EXPECT_EQ(boundary_edges("Mesh.MeshSizeMin = 5;\n", 1), 60);
  EXPECT_EQ(boundary_edges("Mesh.MeshSizeFactor = 4;\n", 1), 60);
  EXPECT_EQ(boundary_edges("Mesh.MeshSizeFactor = 0.5;\n", 2), 60);
  EXPECT_EQ(boundary_edges("Mesh.MeshSizeFactor = 4;\nMesh.MeshSizeMax = 0.25;\n", 5), 60);
}

TEST(Geometry, IsScaledAndSelectedAsGmshWouldSaveIt) {
  const MeshFile scaled = meshed_slab("Mesh.ScalingFactor = 0.25;\n", 1);
  EXPECT_THAT(describe_mesh(scaled).bounds, ElementsAre(0, 0, 5, 2.5));
  EXPECT_EQ(describe_mesh(scaled).boundary_facets, 60);
  EXPECT_THAT(scaled.notes, ElementsAre(HasSubstr("Mesh.ScalingFactor multiplies all lengths by 0.25")));
  const MeshFile all =
      meshed_slab("Rectangle(2) = {30, 0, 0, 10, 10};\nPhysical Surface(\"a\") = {1};\nMesh.SaveAll = 1;\n", 5);
  EXPECT_NEAR(describe_mesh(all).area, 300.0, 1e-10);
  EXPECT_THAT(all.notes, IsEmpty());
}

TEST(Geometry, SaysWhichWayOfSavingGmshCannotTake) {
  EXPECT_THAT(geometry_refusal_of("a.geo", "// a\rPoint(1) = {0, 0, 0};\r"), HasSubstr("carriage returns"));
  EXPECT_THAT(geometry_refusal_of("a.geo", "\xFF\xFEP"), HasSubstr("UTF-16"));
  EXPECT_THAT(geometry_refusal_of("a.geo", "Point(1) =\u00A0{0, 0, 0};\n"), HasSubstr("no-break space"));
}

TEST(Geometry, NamesTheVersionOfGmshThatRefusesAScript) {
  EXPECT_THAT(geometry_refusal_of("a.geo", "Field[1] = Distance;\nField[1].Unheard = 1;\n"),
              testing::ContainsRegex("a.geo:2: .*newer Gmsh than 4\\.[0-9]+.*pip install"));
}

TEST(Geometry, MeshesStepAndBrepFiles) {
  ScratchFolder folder;
  mesh_geometry(folder.write("a.geo", std::string(kPlateGeo) + "Save \"a.step\"; Save \"a.brep\";\n"), std::nullopt);
  for (const char* name : {"a.step", "a.brep"}) {
    const MeshReport report = describe_mesh(mesh_geometry(folder / name, 0.5));
    EXPECT_NEAR(report.area, 2.0, 1e-9);
    EXPECT_EQ(report.boundary_facets, 12);
  }
  EXPECT_THAT(geometry_refusal_of("b.step", file_text(folder / "a.step").substr(0, 2000)), HasSubstr("truncated"));
}

TEST(Geometry, RefusesWhatGivesNoPlaneMesh) {
  EXPECT_THAT(geometry_refusal_of("a.geo", "Point(1) = {0, 0, 0};\nLine(1) = {1, ;\n"),
              testing::StartsWith("a.geo:2: Gmsh reports: syntax error"));
  EXPECT_THAT(geometry_refusal_of("a.geo", "Point(1) = {0, 0, 0};\n"), HasSubstr("has no surface"));
  EXPECT_THAT(geometry_refusal_of("a.geo", std::string(kPlateGeo) + "Box(1) = {0, 0, 1, 1, 1, 1};\n"),
              HasSubstr("three-dimensional"));
  EXPECT_THAT(geometry_refusal_of("a.geo", kPlateGeo, 1e-6), HasSubstr("over the limit of 250000000"));
  EXPECT_THAT(geometry_refusal_of("a.geo", kPlateGeo, -1.0), HasSubstr("mesh.element_size: -1 is out of range"));
  EXPECT_THAT(geometry_refusal_of("a.msh", kSquareMsh2), HasSubstr("give it as `file`"));
}

}  // namespace
}  // namespace cleave
