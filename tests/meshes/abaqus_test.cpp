#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

std::string square_and(const std::string& more) { return kSquareInp + more; }

TEST(Abaqus, PlacesInstancesAndNamesTheirSets) {
  ScratchFolder folder;
  const auto included = folder.write("parts/my square.inc", kSquareInp);
  const auto path = folder.write("a.inp", R"(*Heading
** *Node
*PART, NAME=Square
*include, input="parts\my square.inc"
*End Part
*Part, name=unused
*Element, type=C3D4
1, 1, 2, 3, 4
*End Part
*Assembly, name=all
*Instance, name=One, part=square
*End Instance
*Instance, name="Two, v1.0", part=square
3, 0, 0
1, 0, 0, 1, 0, 2, 90
*End Instance
*Elset, elset=_top, internal, instance=one
2,
*Surface, name=Top
_TOP, s2
"Two, v1.0".2, S2
*Nset, nset=top,
 instance=one, generate
3, 400
*Elset, elset=both
one.PLATE, "Two, v1.0.1"
*End Assembly
*Step
*Node Output
U
*End Step
)");
  const MeshFile file = read_mesh(path);
  EXPECT_THAT(describe_mesh(file).bounds, ElementsAre(0.0, 0.0, 1.0, 3.0));
  EXPECT_EQ(file.mesh.points[5], (Vec2{1, 3}));  // (1, 0) moves to (4, 0), and then turns about (1, 0)
  EXPECT_THAT(group_list(file), ElementsAre("One.plate/2/2", "Two, v1.0.plate/2/2", "both/2/3", "top/1/2", "top/0/2"));
  EXPECT_THAT(file.files_read, ElementsAre(path, included));
}

TEST(Abaqus, GivesALonePartsSetsTheirPlainNames) {
  const MeshFile file = read_text(
      "a.inp", "*Part, name=p\n" + square_and("*End Part\n*Nset, nset=base\n1, 2\n*Elset, elset=all\nplate\n"));
  EXPECT_THAT(group_list(file), ElementsAre("all/2/2", "base/0/2", "plate/2/2"));
  EXPECT_THAT(file.notes, IsEmpty());
}

TEST(Abaqus, ReadsEveryKindOfSetAndSurface) {
  const MeshFile file = read_text("a.inp", square_and("*Element, type=MASS, elset=lump\n9, 1\n"
                                                      "*Elset, elset=tr\xe4ger\n1, 9\n"
                                                      "*Nset, nset=of_plate, elset=plate\n"
                                                      "*Nset, nset=odd, generate\n1, 2000000001, 2\n"
                                                      "*Surface, name=free\nplate,\n"
                                                      "*Surface, name=diagonal\n1, S3\n"
                                                      "*Surface, name=pins, type=node\nodd, 1.\n"
                                                      "*Surface, name=union, combine=union\nfree, diagonal\n"));
  EXPECT_THAT(group_list(file), ElementsAre("diagonal/1/1", "free/1/4", "odd/0/2", "of_plate/0/4", "pins/0/2",
                                            "plate/2/2", "träger/2/1", "union/1/5"));
  EXPECT_THAT(group_of(file.mesh, "diagonal").edges, ElementsAre(testing::UnorderedElementsAre(0, 2)));
  EXPECT_THAT(file.notes, ElementsAre("Elements of type \"MASS\" are left out."));
}

TEST(Abaqus, GeneratesNodesAndElements) {
  const MeshFile file = read_text("a.inp", R"(*Node
1
4, 6.D0
21, , +3
24, 6, 3
*Ngen, nset=bottom
1, 4
*Ngen, nset=top
21, 24, 1
*Nfill, bias=0.5
bottom, top, 2, 10
*Element, type=CPE4,
1, 1, 2,
12, 11,
*Elgen, elset=all
1, 3, 1, 1, 2, 10, 3
)",
                                  {.split_quads = true});
  EXPECT_EQ(describe_mesh(file).area, 18.0);
  EXPECT_THAT(group_list(file), ElementsAre("all/2/12", "bottom/0/4", "top/0/4"));
  EXPECT_EQ(std::ranges::count(file.mesh.points, Vec2{2, 1}), 1);  // the second interval is twice the first
}

TEST(Abaqus, AppliesLocalAndCylindricalCoordinates) {
  const MeshFile file = read_text("a.inp",
                                  "*System\n10, 0, 0, 10, 5, 0\n*Node, system=C\n1, 2, 0\n2, 3, 90\n"
                                  "*System\n*Node\n3, 1, 1\n*Element, type=CPS3\n1, 1, 2, 3");
  EXPECT_THAT(file.mesh.points, ElementsAre(Vec2{10, 2}, Vec2{7, 0}, Vec2{1, 1}));
}

TEST(Abaqus, NamesTheLineOfEachFault) {
  const auto fault = [](const std::string& more) { return refusal_of("a.inp", square_and(more)); };
  EXPECT_EQ(
      fault("3, 1, 2, 77"),
      "a.inp:9: element 3 uses node 77, which is never defined. Define the node, or export the whole mesh again.");
  EXPECT_THAT(fault("3, 1, 2"), HasSubstr(":9: element 3 has 2 nodes, and its type \"CPS3\" has 3"));
  EXPECT_THAT(fault("3, 1, 2,"), HasSubstr("truncated"));
  EXPECT_THAT(fault("3, 1, 2, 3, 4"), HasSubstr(":9: element 3 has 4 nodes"));
  EXPECT_THAT(fault("2, 2, 3, 4"), HasSubstr(":9: element 2 is defined twice"));
  EXPECT_THAT(fault("*Node\n5, <width>, 0"), HasSubstr(":10: \"<width>\" should be a number"));
  EXPECT_THAT(fault("*Element, type=C3D10\n3, 1"),
              HasSubstr(":9: this is a three-dimensional mesh: it has tetrahedra"));
  EXPECT_THAT(fault("*Element, type=COH2D4, elset=a\n3, 1\n*Elset, elset=b\na"), HasSubstr("already has cohesive"));
  EXPECT_THAT(fault("*Element, type=Z1\n3, 1"), HasSubstr("type \"Z1\" is not supported"));
  EXPECT_THAT(fault("*Element\n3, 1"), HasSubstr(":9: *element: it has no type"));
  EXPECT_THAT(fault("*Ncopy, old set=a"), HasSubstr(":9: *ncopy: this way of making"));
  EXPECT_THAT(fault("*Nset, nset=a\nb"), HasSubstr(":10: \"b\" is neither a number nor a set"));
  EXPECT_THAT(fault("*Nset, nset=a, generate\n1, 4, 0"), HasSubstr(":10: this is not a range"));
  EXPECT_THAT(fault("*Surface, name=a\n1, S4"), HasSubstr("uses side 4 of element 1, which has only 3"));
  EXPECT_THAT(fault("*Instance, name=a, part=b"), HasSubstr("there is no part \"b\""));
  EXPECT_THAT(fault("*Part, name=a"), HasSubstr(":9: the file ends before this *part does"));
  EXPECT_THAT(fault("*Include, input=gone.inp"), HasSubstr(":9: the included file \"gone.inp\" does not exist"));
  EXPECT_THAT(fault("*Include, input=./a.inp"), HasSubstr("includes itself"));
}

TEST(Abaqus, RefusesAtOnceWhatAFewLinesWouldBlowUp) {
  EXPECT_THAT(refusal_of("a.inp", square_and("*Node\n900000000\n*Ngen\n1, 900000000")), HasSubstr("over the limit"));
  EXPECT_THAT(refusal_of("a.inp", square_and("*Elgen\n1, 9999, 0, 2, 9999, 0, 20000")), HasSubstr("over the limit"));
  ScratchFolder folder;
  for (int depth = 0; depth < 40; ++depth) {
    folder.write(std::to_string(depth) + ".inp", "*Include, input=" + std::to_string(depth + 1) + ".inp");
  }
  EXPECT_THAT(input_error_of([&] { read_mesh(folder / "0.inp"); }), HasSubstr("deeper than the limit of 32"));
  std::string doubling = square_and("*Elset, elset=other\nplate\n");
  for (int i = 0; i < 100; ++i) doubling += "*Elset, elset=plate\nother, plate\n*Elset, elset=other\nplate, plate\n";
  EXPECT_THAT(group_list(read_text("a.inp", doubling)), ElementsAre("other/2/2", "plate/2/2"));
}

TEST(Abaqus, TakesAUniquePrefixOfAKeywordAParameterOrAValue) {
  const MeshFile sets = read_text("a.inp", square_and("*NSET, NS=all, GEN\n1, 4, 1\n*Els, e=both,\ngene\n1, 2\n"
                                                      "*Nset, n=hidden, int\n1\n*Surf, na=pin, ty=no\n1\n"
                                                      "*Surface, name=side, t y p e=ELEM\n1, S1\n"
                                                      "*Surface, name=joined, com=u\nside\n"));
  EXPECT_THAT(group_list(sets), ElementsAre("all/0/4", "both/2/2", "joined/1/1", "pin/0/1", "plate/2/2", "side/1/1"));
  for (const std::string system : {"SYS=C", "s=cyl"}) {
    const std::string sector = "*NODE," + system + "\n1,1,0\n2,2,0\n3,2,90\n4,1,90\n*ELEM,T=CPS3\n1,1,2,3\n2,1,3,4\n";
    EXPECT_NEAR(describe_mesh(read_text("a.inp", sector)).area, 1.5, 1e-14);
  }
}

TEST(Abaqus, RefusesUnknownParametersOnlyWhereTheyCouldChangeTheMesh) {
  EXPECT_EQ(refusal_of("a.inp", square_and("*Node, scale=2\n")),
            "a.inp:9: *node: the parameter \"scale\" is unknown, and might change the mesh. Remove it, or use one of "
            "these: input, nset, system.");
  EXPECT_THAT(refusal_of("a.inp", square_and("*Nset, nset=a, in\n1")), HasSubstr("could be instance or internal"));
  EXPECT_THAT(refusal_of("a.inp", square_and("*Ncop, old set=a")), HasSubstr("this way of making"));
  const MeshFile file = read_text("a.inp", square_and("*Nset,, nset=a,\n1, 2\n*Step, any=1\n*Node Print, any\n*End\n"));
  EXPECT_THAT(group_list(file), ElementsAre("a/0/2", "plate/2/2"));
}

TEST(Abaqus, LeavesOutUserElementsBesideOrdinaryOnes) {
  const MeshFile file = read_text("a.inp", square_and("*Element, type=U12, elset=field\n11, 1, 2, 3\n"
                                                      "*Elgen\n11, 2, 0, 1\n*Elset, elset=mixed\nfield, 12, 1\n"));
  EXPECT_THAT(group_list(file), ElementsAre("mixed/2/1", "plate/2/2"));
  EXPECT_THAT(file.notes, ElementsAre(HasSubstr("User elements of type \"U12\" are left out")));
  EXPECT_THAT(refusal_of("a.inp", edited(kSquareInp, "CPS3", "VU1")), HasSubstr(":6: the mesh has only user elements"));
}

TEST(Abaqus, TakesWholeNumbersThatAreWrittenAsReals) {
  const MeshFile file = read_text("a.inp", edited(square_and("*Elset, elset=2D1\n1.0\n*Elset, elset=b\n2D1, 2.e0\n"
                                                             "*Nset, nset=c, generate\n1., 3., 1.\n"),
                                                  "2, 1, 3, 4", "2.0, 1.0, 3.0, 4.0"));
  EXPECT_THAT(group_list(file), ElementsAre("2D1/2/1", "b/2/2", "c/0/3", "plate/2/2"));
  EXPECT_THAT(refusal_of("a.inp", square_and("*Elset, elset=a\n1.5")), HasSubstr("neither a number nor a set"));
  EXPECT_THAT(refusal_of("a.inp", square_and("*Elset, elset=a\n1 2")), HasSubstr("neither a number nor a set"));
}

TEST(Abaqus, IgnoresBlanksInNamesUnlessTheyAreQuoted) {
  const MeshFile flat = read_text("a.inp", square_and("*Nset, nset=top edge\n3\n*Nset, nset=TOPEDGE\n4\n"
                                                      "*Nset, nset=\"a b\"\n1\n*Nset, nset=ab\n1, 2\n"
                                                      "*Nset, nset=both\nTopEdge, \"a b\"\n"));
  EXPECT_THAT(group_list(flat), ElementsAre("a b/0/1", "ab/0/2", "both/0/3", "plate/2/2", "top edge/0/2"));
  const MeshFile placed = read_text(
      "a.inp", "*Part, name=my part\n" + square_and("*End Part\n*Assembly\n"
                                                    "*Instance, name=first one, part=MyPart\n*End Instance\n*Elset, "
                                                    "elset=all\nfirst one.plate, FirstOne.1\n*End Assembly\n"));
  EXPECT_THAT(group_list(placed), ElementsAre("all/2/2", "first one.plate/2/2"));
}

TEST(Abaqus, ReadsInteriorSurfacesAndThoseOfTheWholeModel) {
  const MeshFile file =
      read_text("a.inp", square_and("*Element, type=CPS3\n3, 2, 3, 1\n*Surface, name=inner\nplate, INTERIOR\n"
                                    "*Surface, name=outer\n,\n*Surface, name=every\n,\n, interior\n"));
  EXPECT_THAT(group_list(file), ElementsAre("every/1/5", "inner/1/1", "outer/1/4", "plate/2/2"));
  const SolidMesh solid = read_solid_text("a.inp",
                                          "*Node\n1\n2, 1\n3, 0, 1\n4, 0, 0, 1\n5, 0, 0, -1\n"
                                          "*Element, type=C3D4\n1, 1, 2, 3, 4\n2, 1, 3, 2, 5\n*Surface, name=inner\n1, "
                                          "INTERIOR\n*Surface, name=outer\n,\n");
  EXPECT_THAT(group_list(solid), ElementsAre("inner/2/1", "outer/2/6"));
}

TEST(Abaqus, ReadsTheFacesAndEdgesOfShellsAndTheEndsOfBeams) {
  const StructureMesh mesh = read_structure_text(
      "a.inp",
      edited(square_and("*Node\n5, 2, 0\n6, 3, 0\n*Element, type=B32\n3, 2, 5, 6\n*Surface, name=faces\nplate,\n"
                        "*Surface, name=rim\n1, EDGE\n*Surface, name=root\n3, END1\n*Surface, name=tip\n3, END2\n"),
             "CPS3", "S3"));
  EXPECT_THAT(group_list(mesh), ElementsAre("faces/2/2", "plate/2/2", "rim/0/3", "root/0/1", "tip/0/1"));
  EXPECT_EQ(mesh.node_tags[std::ranges::find(mesh.groups, "tip", &Group::name)->points.at(0)], 6);
  EXPECT_THAT(refusal_of("a.inp", square_and("*Surface, name=a\n1, END1")), HasSubstr("which is not a line"));
}

}  // namespace
}  // namespace cleave
