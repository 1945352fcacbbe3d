#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

TEST(Vtk, KeepsIntegerCellArraysForTheTrianglesAlone) {
  const Mesh legacy = read_text("a.vtk", kSquareVtk).mesh;
  ASSERT_EQ(legacy.cell_arrays.size(), 1U);
  EXPECT_EQ(legacy.cell_arrays[0].name, "grain");
  EXPECT_THAT(legacy.cell_arrays[0].values, ElementsAre(7, 9));
  const MeshReport xml = describe_mesh(read_text("a.vtu", kSquareVtu));
  ASSERT_EQ(xml.cell_arrays.size(), 1U);
  EXPECT_EQ(xml.cell_arrays[0].highest, 9007199254740993);  // no double holds it
  EXPECT_EQ(xml.cell_arrays[0].distinct_values, 2);
}

TEST(Vtk, TakesWholeNumbersStoredAsRealsForLabels) {
  const auto with_values = [](const char* values) {
    return read_text("a.vtu", edited(edited(kSquareVtu, "Int64", "Float32"), "7 9007199254740993", values));
  };
  EXPECT_THAT(with_values("1.0 -2e0").mesh.cell_arrays.at(0).values, ElementsAre(1, -2));
  EXPECT_THAT(with_values("1.0 2.5").mesh.cell_arrays, IsEmpty());
  EXPECT_THAT(with_values("3e10 7e10").mesh.cell_arrays, IsEmpty());  // moduli, which are whole only by rounding
  const MeshFile partial = with_values("nan 4");
  EXPECT_THAT(partial.mesh.cell_arrays, IsEmpty());
  EXPECT_THAT(group_list(partial), ElementsAre("grain=4/2/1"));
}

TEST(Vtk, MakesGroupsOfTheLabelsOnLinesPointsAndFaces) {
  EXPECT_THAT(group_list(read_text("a.vtk", kSquareVtk)), ElementsAre("grain=0/1/1"));
  EXPECT_THAT(group_list(read_text("a.vtk", edited(kSquareVtk, "3 5 5", "2 5 5"))), ElementsAre("grain=0/0/2"));
  const std::string chain = edited(edited(kSquareVtk, "3 11\n2 0 1", "3 12\n3 0 1 2"), "3 5 5", "4 5 5");
  EXPECT_THAT(group_list(read_text("a.vtk", chain)), ElementsAre("grain=0/1/2"));
  const MeshFile shared = read_text("a.vtk", edited(kSquareVtk, "0 7 9", "7 7 9"));
  EXPECT_THAT(group_list(shared), ElementsAre("grain.lines=7/1/1"));
  EXPECT_THAT(shared.notes, ElementsAre(HasSubstr("as in \"grain.lines=7\"")));
  EXPECT_THAT(group_list(read_text("a.vtk", edited(kSquareVtk, "0 7 9", "7 7 7"))), IsEmpty());
  EXPECT_THAT(group_list(read_structure_text("a.vtk", kSquareVtk)),
              ElementsAre("grain=0/1/1", "grain=7/2/1", "grain=9/2/1"));
  const std::string solid =
      edited(edited(edited(edited(kSquareVtk, "0 1 0\n", "0 1 1\n"), "3 11", "3 12"), "3 0 2 3", "4 0 1 2 3"), "3 5 5",
             "3 5 10");
  EXPECT_THAT(group_list(read_solid_text("a.vtk", solid)), ElementsAre("grain=0/1/1", "grain=7/2/1"));
}

TEST(Vtk, ReadsAWedgeInEitherSense) {
  for (const std::string corners : {"0 1 2 3 4 5", "0 2 1 3 5 4"}) {
    const SolidMesh mesh = read_solid_text("a.vtk",
                                           "# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                                           "POINTS 6 float\n0 0 0 1 0 0 0 1 0 0 0 2 1 0 2 0 1 2\nCELLS 1 7\n6 " +
                                               corners + "\nCELL_TYPES 1\n13\n");
    EXPECT_DOUBLE_EQ(volume_of(mesh.points, mesh.cells.at(0)), 1.0);
  }
}

TEST(Vtk, ReadsOtherSpellingsOfTrianglesAndQuadrilaterals) {
  EXPECT_EQ(describe_mesh(read_text("a.vtu", edited(kSquareVtu, "5 5", "69 7"))).area, 1.0);
  const std::string head = "# vtk DataFile Version 3.0\n\nASCII\nDATASET ";
  const std::string strip = "POLYDATA\nPOINTS 4 float\n0 0 0 1 0 0 0 1 0 1 1 0\nTRIANGLE_STRIPS 1 5\n4 0 1 2 3";
  EXPECT_EQ(describe_mesh(read_text("a.vtk", head + strip)).area, 1.0);
  const std::string image = "STRUCTURED_POINTS\nDIMENSIONS 3 2 1\nORIGIN 0 0 0\nSPACING 1 2 1\n";
  EXPECT_THAT(refusal_of("a.vtk", head + image), HasSubstr("2 quadrilaterals"));
  EXPECT_EQ(describe_mesh(read_text("a.vtk", head + image, {.split_quads = true})).area, 4.0);
}

TEST(Vtk, ReadsWhatMeshioAndParaViewAdd) {
  const std::string remark = "METADATA\nINFORMATION 1\nNAME SHADE LOCATION vtkUnknown\nDATA 1\n\nCELLS";
  const Mesh mesh =
      read_text("a.vtk", edited(edited(kSquareVtk, "grain int", "grain vtktypeuint16"), "CELLS", remark)).mesh;
  EXPECT_THAT(mesh.cell_arrays.at(0).values, ElementsAre(7, 9));
  const std::string key = R"(<InformationKey name="SHADE" location="vtkUnknown">1</InformationKey></DataArray>)";
  EXPECT_EQ(read_text("a.vtu", edited(kSquareVtu, "</DataArray>", key)).mesh.element_count(), 2);
}

TEST(Vtk, RefusesADamagedLegacyFile) {
  const auto fault = [](const char* from, const char* to) { return refusal_of("a.vtk", edited(kSquareVtk, from, to)); };
  EXPECT_THAT(fault("POINTS 4", "POINTS 2000000000"), HasSubstr("a.vtk:5: the file announces 2000000000"));
  EXPECT_THAT(fault("3 0 2 3", "3 0 2 8"), HasSubstr("element 2 uses node 8"));
  EXPECT_THAT(fault("3 5 5", "3 5 10"), HasSubstr("tetrahedra"));
  EXPECT_THAT(fault("3 5 5", "3 5 22"), HasSubstr("VTK type 22, with 3 nodes"));
  EXPECT_THAT(fault("0 7 9", "0 7"), HasSubstr("truncated"));
  const std::string text = kSquareVtk;
  for (std::size_t size = text.find("POINTS"); size < text.find("\nCELL_DATA"); size += 3) {
    EXPECT_NE(refusal_of("a.vtk", text.substr(0, size)), "no error") << size;
  }
}

TEST(Vtk, RefusesADamagedXmlFile) {
  const auto fault = [](const char* from, const std::string& to) {
    return refusal_of("a.vtu", edited(kSquareVtu, from, to));
  };
  EXPECT_THAT(fault("</VTKFile>", ""), HasSubstr("truncated"));
  EXPECT_THAT(fault("NumberOfCells=\"2\"", "NumberOfCells=\"4000000000\""), HasSubstr("its size cannot hold"));
  EXPECT_THAT(fault("NumberOfPoints=\"4\"", "NumberOfPoints=\"5\""), HasSubstr("VTK cannot read it"));
  EXPECT_THAT(fault("0 2 3<", "0 2 -3<"), HasSubstr("uses node -3"));
  EXPECT_THAT(fault("3 6<", "6 3<"), HasSubstr("damaged"));
  EXPECT_THAT(fault("\"UnstructuredGrid\"", "\"PUnstructuredGrid\""), HasSubstr("Merge Blocks"));
  EXPECT_THAT(fault("<VTKFile", "<!DOCTYPE a [<!ENTITY b \"c\">]><VTKFile"),
              HasSubstr("a.vtu:2: a VTK file has no use"));
  std::string nested;
  for (int depth = 0; depth < 100; ++depth) nested += "<a>";
  EXPECT_THAT(fault("<Cells>", nested), HasSubstr("deeper than the limit of 64"));
}

}  // namespace
}  // namespace cleave
