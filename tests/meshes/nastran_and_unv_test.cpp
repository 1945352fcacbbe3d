#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

TEST(Nastran, HasAGroupForEachProperty) {
  const MeshFile file = read_text("a.bdf", kSlabNastran);
  EXPECT_EQ(describe_mesh(file).area, 3.0);
  EXPECT_THAT(group_list(file), ElementsAre("7/2/1", "8/2/1", "9/1/1"));
  EXPECT_THAT(file.notes, ElementsAre("Elements of type \"conm2\" are left out."));
  EXPECT_THAT(read_text("a.nas", edited(kSlabNastran, "ENDDATA", "")).notes, Contains(HasSubstr("no ENDDATA")));
}

TEST(Nastran, ReadsCardsHoweverTheyAreLaidOut) {
  for (const char* grid : {"GRID\t2\t\t2.", "grid, 2, 0, +2.E0 $ a comment", "GRID*,2,,.2+1,0.,*A\n*A,0.",
                           "GRID           2        2.0000000.0000000.000000"}) {
    const std::string text = "SOL 101\nCEND\nTITLE = a, b\n" + edited(kSlabNastran, "GRID,2,,2.,0.,0.", grid);
    EXPECT_EQ(describe_mesh(read_text("a.bdf", text)).area, 3.0) << grid;
  }
  // Elements before their nodes, with no property, and with mid-side nodes over two lines, on one, or left out.
  std::string grids = "GRID,1\nGRID,2,,1.\nGRID,3,,,2.\nGRID,4,,,,3.\n";
  for (int node = 5; node <= 10; ++node) grids += "GRID," + std::to_string(node) + '\n';
  for (const auto& [rest, order] :
       {std::pair{",5,6,+T\n+T,7,8,9,10", 2}, {",5,6\n,7,8,9,10", 2}, {",5,6,7,8,9,10", 2}, {"", 1}}) {
    const SolidMesh mesh = read_solid_text("a.bdf", std::string("CTETRA,1,,1,2,3,4") + rest + '\n' + grids);
    EXPECT_DOUBLE_EQ(volume_of(mesh.points, mesh.cells.at(0)), 1.0);
    EXPECT_EQ(mesh.order, order) << rest;
  }
}

TEST(Nastran, RefusesWhatWouldGiveAnotherMesh) {
  const auto fault = [](const char* from, const char* to) {
    return refusal_of("a.bdf", edited(kSlabNastran, from, to));
  };
  EXPECT_THAT(fault("GRID,2,,", "GRID,2,5,"), HasSubstr("a.bdf:4: grid: nodes in the local coordinate system 5"));
  EXPECT_THAT(fault("ENDDATA", "GRDSET,,5"), HasSubstr("local coordinate system"));
  EXPECT_THAT(fault("ENDDATA", "INCLUDE 'b.bdf'"), HasSubstr(":12: INCLUDE"));
  EXPECT_THAT(fault("GRID,2,,2.,0.,0.", "GRID 2 0 2. 0. 0."), HasSubstr(":4: grid: its fields are parted by blanks"));
  EXPECT_THAT(fault("CTRIA3,", "CTRIAX6,"), HasSubstr(":9: ctriax6: this type of element is not supported"));
  EXPECT_THAT(fault("CTRIA3,", "CHEXA,"), HasSubstr("three-dimensional"));
  EXPECT_THAT(fault("GRID,2,", "GRID,1,"), HasSubstr(":4: node 1 is defined twice"));
  EXPECT_THAT(fault("1,3,4", "1,3,44"), HasSubstr(":9: element 2 uses node 44"));
}

constexpr const char* kNastranCorners = "GRID,1\nGRID,2,,1.\nGRID,3,,1.,1.\nGRID,4,,0.,1.\n";

TEST(Nastran, DropsNoElementSilently) {
  const std::string half = kNastranCorners + std::string("CTRIA3,1,1,1,2,3\n");
  EXPECT_EQ(describe_mesh(read_text("a.bdf", half + "CTPSTN,2,1,1,3,4")).area, 1.0);
  EXPECT_EQ(
      describe_mesh(read_text("a.bdf", kNastranCorners + std::string("CQPSTN,1,1,1,2,3,4"), {.split_quads = true}))
          .area,
      1.0);
  for (const char* card : {"CTAXI,2,1,1,3,4", "CQAXI,2,1,1,2,3,4"})
    EXPECT_THAT(refusal_of("a.bdf", half + card), HasSubstr("not supported"));
  EXPECT_THAT(read_text("a.bdf", half + "CSEAM,2,1\nCORD2R,1\nENDDATA").notes,
              ElementsAre(HasSubstr("\"cseam\" are left out")));
  for (const char* indent : {"      ", "        ", "            ", "                ", "\t", "+       "}) {
    EXPECT_THAT(refusal_of("a.bdf", half + indent + "CTRIA3  2       1       1       3       4"),
                HasSubstr(":6: ctria3: the card's name is not within the first field"));
  }
}

TEST(Nastran, TakesAnElementsNumberForABlankProperty) {
  const std::string half = kNastranCorners + std::string("CTRIA3,1,,1,2,3\n");
  EXPECT_THAT(group_list(read_text("a.bdf", half + "CTRIA3,2,1,1,3,4")), ElementsAre("1/2/2"));
  EXPECT_THAT(group_list(read_text("a.bdf", half + "PSHELL,1")), ElementsAre("1/2/1"));
  EXPECT_THAT(group_list(read_text("a.bdf", half)), IsEmpty());
}

TEST(Unv, HasGroupsOfElementsAndOfNodes) {
  const MeshFile file = read_text("a.unv", kSlabUnv);
  EXPECT_EQ(describe_mesh(file).area, 3.0);
  EXPECT_THAT(group_list(file), ElementsAre("body/2/1", "the base/1/1", "body/0/2"));
  EXPECT_THAT(read_text("a.unv", edited(kSlabUnv, "8         5", "8         6")).notes,
              ElementsAre(HasSubstr("\"the base\" is left out")));
}

TEST(Unv, TakesEveryOtherNodeOfAQuadraticElementForACorner) {
  std::string text = edited(kSlabUnv, "  2411\n", "  2411\n6 1 1 1\n1 0 0\n7 1 1 1\n1 1.5 0\n8 1 1 1\n0 1.5 0\n");
  text = edited(text, "41         2         1         7         3\n         1         2        30",
                "42 2 1 7 6\n1 6 2 7 30 8");
  const MeshFile file = read_text("a.unv", text);
  EXPECT_EQ(describe_mesh(file).area, 3.0);
  EXPECT_EQ(file.order, 2);
  EXPECT_THAT(file.notes, testing::Not(Contains(HasSubstr("curved"))));
}

TEST(Unv, RefusesAFileThatIsCutShortOrHasOtherElements) {
  const std::string text = kSlabUnv;
  EXPECT_THAT(refusal_of("a.unv", text.substr(0, text.find("         4        41"))),
              HasSubstr("a.unv:15: the file ends within a data set"));
  EXPECT_THAT(refusal_of("a.unv", edited(text, "        41", "       115")), HasSubstr("hexahedra"));
  EXPECT_THAT(refusal_of("a.unv", edited(text, "        41", "       171")), HasSubstr(":15: type 171 with 3 nodes"));
}

}  // namespace
}  // namespace cleave
