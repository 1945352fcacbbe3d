// The formats that Gmsh reads for us.

#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

const char* const kSlabNastran = R"(BEGIN BULK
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

const char* const kSlabUnv = R"(    -1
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

TEST(Nastran, HasAGroupForEachProperty) {
  const MeshFile file = read_text("a.bdf", kSlabNastran);
  EXPECT_EQ(describe_mesh(file).area, 3.0);
  EXPECT_THAT(group_list(file), ElementsAre("9/1/1", "7/2/1", "8/2/1"));
  EXPECT_THAT(file.notes, IsEmpty());
  EXPECT_THAT(read_text("a.nas", edited(kSlabNastran, "ENDDATA", "")).notes, ElementsAre(HasSubstr("no ENDDATA")));
}

TEST(Nastran, RefusesWhatGmshWouldSkipOrMisread) {
  const auto fault = [](const char* from, const char* to) {
    return refusal_of("a.bdf", edited(kSlabNastran, from, to));
  };
  EXPECT_THAT(fault("GRID,2,,", "GRID,2,5,"), HasSubstr("a.bdf:4: nodes in the local coordinate system \"5\""));
  EXPECT_THAT(fault("ENDDATA", "GRDSET,,5"), HasSubstr("local coordinate system"));
  EXPECT_THAT(fault(",2.,", ",+2.,"), HasSubstr(":4: a plus sign"));
  EXPECT_THAT(fault("ENDDATA", "INCLUDE 'b.bdf'"), HasSubstr(":12: INCLUDE is not supported"));
  EXPECT_THAT(fault("CTRIA3,", "CTRIAR,"), HasSubstr("Gmsh read 2 of the file's 3 elements"));
  EXPECT_THAT(fault("1,3,4", "1,3,44"), HasSubstr("Gmsh"));
}

TEST(Unv, HasGroupsOfElementsAndOfNodes) {
  const MeshFile file = read_text("a.unv", kSlabUnv);
  EXPECT_EQ(describe_mesh(file).area, 3.0);
  EXPECT_THAT(group_list(file), ElementsAre("body/2/1", "the base/1/1", "body/0/2"));
}

TEST(Unv, RefusesAFileThatGmshReadsOnlyInPart) {
  const std::string text = kSlabUnv;
  EXPECT_THAT(refusal_of("a.unv", text.substr(0, text.find("         4        41"))),
              HasSubstr("a.unv:10: the data set"));
  EXPECT_THAT(refusal_of("a.unv", edited(text, "        41", "        43")), HasSubstr("Gmsh read 1 of the file's 2"));
}

TEST(ImportedFile, IsNeverRunAsAScript) {
  ScratchFolder folder;
  const std::string script = R"(Printf("ran") > ")" + (folder / "ran").string() + "\";\n";
  EXPECT_EQ(read_text("a.bdf", script + kSlabNastran).mesh.element_count(), 2);
  EXPECT_EQ(read_text("a.unv", script + kSlabUnv).mesh.element_count(), 1);
  // Which of these depends on how Gmsh was built.
  EXPECT_THAT(refusal_of("a.med", script), testing::ContainsRegex("without MED support.*-save -o|Gmsh cannot read it"));
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
}

}  // namespace
}  // namespace cleave
