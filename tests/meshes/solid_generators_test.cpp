#include <cmath>
#include <numbers>

#include "meshes/reading/spatial.hpp"
#include "meshes/solid/alignment.hpp"
#include "meshes/solid/generators.hpp"
#include "tests/meshes/solid_samples.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

/// Negative if some tetrahedron is inside out.
double least_solid_height(const SolidMesh& mesh) {
  const std::vector<Vec3> areas = faces_of_cells(mesh);
  double least = HUGE_VAL;
  for (std::size_t k = 0; k < areas.size(); ++k)
    least = std::min(least, 3 * volume_of(mesh.points, mesh.cells[k / 4]) / norm(areas[k]));
  return least;
}

/// The readers refuse cells that are folded or that crowd a face, and find the faces for themselves.
void expect_what_a_reader_finds(const SolidMesh& mesh) {
  Listing listing{.files = {"generated"}};
  for (const Vec3 point : mesh.points) listing.nodes.push_back({point.x, point.y, point.z});
  for (const SolidCell& cell : mesh.cells) listing.add_cell({CellShape::kTetrahedron, 1, 4}, {}, cell.corners());
  const SolidMesh read = assemble_solid(listing);
  EXPECT_EQ(read.points, mesh.points);
  EXPECT_EQ(mesh.node_tags.size(), mesh.points.size());
  EXPECT_TRUE(std::ranges::equal(read.cells, mesh.cells, {}, &SolidCell::corner, &SolidCell::corner));
  EXPECT_TRUE(std::ranges::equal(read.faces, mesh.faces, {}, &SolidFace::corner, &SolidFace::corner));
  EXPECT_TRUE(std::ranges::equal(read.faces, mesh.faces, {}, &SolidFace::cell, &SolidFace::cell));
  EXPECT_EQ(std::tuple(read.boundary_faces, read.interior_faces, read.pieces),
            std::tuple(mesh.boundary_faces, mesh.interior_faces, mesh.pieces));
  EXPECT_EQ(mesh.pieces, 1);
  EXPECT_THAT(mesh.notes, IsEmpty());
  EXPECT_THAT(mesh.files_read, IsEmpty());
  std::size_t named = 0;
  for (const Group& group : mesh.groups) named += group.elements.size();
  EXPECT_EQ(named, mesh.faces.size());
}

template <class Check>
void for_points_of(const SolidMesh& mesh, const std::string& name, Check check) {
  for (const ElementId face : spatial_group(mesh, name).elements) {
    for (const SiteId corner : mesh.faces[face].corners()) check(mesh.points[corner]);
  }
}

void expect_box(const SolidMesh& mesh, Vec3 size) {
  expect_what_a_reader_finds(mesh);
  const double volume = size.x * size.y * size.z;
  EXPECT_NEAR(whole_volume(mesh) / volume, 1, 1e-12);
  for (int side = 0; const char* name : {"left", "right", "bottom", "top", "back", "front"}) {
    const int axis = side / 2;
    const bool is_high = side++ % 2 == 1;
    EXPECT_NEAR(outward_area(mesh, name)[axis] * size[axis] / volume, is_high ? 1 : -1, 1e-12) << name;
    for_points_of(mesh, name, [&](Vec3 point) { EXPECT_EQ(point[axis], is_high ? size[axis] : 0.0) << name; });
  }
}

TEST(BoxMesh, HasSixEqualTetrahedraInEachCell) {
  for (const std::array cells : {std::array{1, 1, 1}, std::array{4, 3, 2}, std::array{1, 7, 1}}) {
    const SolidMesh mesh = box_mesh({0.3, 0.7, 1.1}, cells);
    expect_box(mesh, {0.3, 0.7, 1.1});
    const int count = 6 * cells[0] * cells[1] * cells[2];
    EXPECT_EQ(std::ssize(mesh.cells), count);
    for (const SolidCell& cell : mesh.cells) EXPECT_NEAR(volume_of(mesh.points, cell), 0.231 / count, 1e-16);
  }
}

TEST(IrregularBox, FillsTheBoxWithoutSlivers) {
  const SolidMesh mesh = irregular_box_mesh({1.2, 1.0, 0.9}, 0.1, 1);
  expect_box(mesh, {1.2, 1.0, 0.9});
  EXPECT_GT(least_solid_height(mesh), 0.035);  // a regular tetrahedron has 0.082, and Gmsh alone leaves under 0.03
  // The finer mesh of the surface adds a tenth at this size.
  EXPECT_NEAR(static_cast<double>(mesh.cells.size()) / tetrahedra_in(1.08, 0.1), 1.1, 0.15);
}

TEST(IrregularBox, IsChosenByItsSeedInAnyUnit) {
  const SolidMesh mesh = irregular_box_mesh({4, 3, 5}, 1, 7);
  EXPECT_EQ(irregular_box_mesh({4, 3, 5}, 1, 7).points, mesh.points);
  EXPECT_NE(irregular_box_mesh({4, 3, 5}, 1, 8).points, mesh.points);
  for (const double unit : {1e-6, 1e6}) {
    const SolidMesh scaled = irregular_box_mesh(unit * Vec3{4, 3, 5}, unit, 7);
    expect_box(scaled, unit * Vec3{4, 3, 5});
    EXPECT_TRUE(std::ranges::equal(scaled.cells, mesh.cells, {}, &SolidCell::corner, &SolidCell::corner));
  }
}

TEST(IrregularBox, HasElementsThatFitAThinPlate) {
  const SolidMesh mesh = irregular_box_mesh({1, 1, 0.05}, 10, 1);
  expect_box(mesh, {1, 1, 0.05});
  EXPECT_GT(least_solid_height(mesh), 0.3 * 0.05);
}

// Chords of length h cut about h² / 6 r² from a disc, and twice that from a ball.
TEST(CylinderMesh, StandsOnTheOriginAlongZ) {
  const SolidMesh mesh = cylinder_mesh(0.5, 0.7, 0.1, 1);
  expect_what_a_reader_finds(mesh);
  EXPECT_NEAR(whole_volume(mesh) / (std::numbers::pi * 0.25 * 0.7), 0.995, 0.005);
  for_points_of(mesh, "bottom", [](Vec3 point) { EXPECT_EQ(point.z, 0.0); });
  for_points_of(mesh, "top", [](Vec3 point) { EXPECT_EQ(point.z, 0.7); });
  for_points_of(mesh, "outer", [](Vec3 point) { EXPECT_NEAR(std::hypot(point.x, point.y), 0.5, 1e-15); });
  EXPECT_GT(least_solid_height(mesh), 0.035);
}

TEST(CylinderMesh, HasNoSliverOnItsMantle) {
  const SolidMesh mesh = cylinder_mesh(5, 10, 1, 5);  // on which Gmsh 4.8 leaves one
  expect_what_a_reader_finds(mesh);
  EXPECT_GT(least_solid_height(mesh), 0.35);
}

TEST(SphereMesh, LiesAroundTheOrigin) {
  const SolidMesh mesh = sphere_mesh(5e-3, 1e-3, 1);
  expect_what_a_reader_finds(mesh);
  EXPECT_NEAR(whole_volume(mesh) / (4 * std::numbers::pi / 3 * 125e-9), 0.99, 0.01);
  for_points_of(mesh, "outer", [](Vec3 point) { EXPECT_NEAR(norm(point), 5e-3, 1e-17); });
  EXPECT_GT(least_solid_height(mesh), 0.35e-3);
}

TEST(SphereMesh, StaysRoundAtAnyElementSize) {
  EXPECT_GT(whole_volume(sphere_mesh(1, 100, 1)), 0.9 * 4 * std::numbers::pi / 3);
}

TEST(SolidGenerators, RefuseSizesThatMakeNoMesh) {
  EXPECT_EQ(input_error_of([] {
              box_mesh({1, 0, 1}, {1, 1, 1});
            }),
            "mesh.size: [1, 0, 1] makes no box. Give three positive lengths.");
  EXPECT_EQ(input_error_of([] {
              box_mesh({1, 1, 1}, {1, 1, -2});
            }),
            "mesh.cells: [1, 1, -2] makes no box. Use at least one cell each way.");
  EXPECT_EQ(input_error_of([] {
              box_mesh({1, 1, 1}, {2000, 2000, 2000});
            }),
            "the mesh would have about 4.8e+10 tetrahedra, over the limit of 120000000. Use fewer mesh.cells.");
  EXPECT_THAT(input_error_of([] { irregular_box_mesh({1, 1, NAN}, 1, 1); }), HasSubstr("makes no box"));
  EXPECT_THAT(input_error_of([] { irregular_box_mesh({1, 1, 1}, 0, 1); }), HasSubstr("mesh.element_size: 0 is out of"));
  EXPECT_THAT(input_error_of([] { irregular_box_mesh({1, 1, 1e-5}, 0.1, 1); }), HasSubstr("less slender"));
  EXPECT_THAT(input_error_of([] { cylinder_mesh(1, -1, 1, 1); }), HasSubstr("mesh.height: -1 is out of range"));
  EXPECT_THAT(input_error_of([] { cylinder_mesh(1e-9, 1, 1, 1); }), HasSubstr("less slender"));
  EXPECT_THAT(input_error_of([] { sphere_mesh(HUGE_VAL, 1, 1); }), HasSubstr("mesh.radius: inf is out of range"));
  EXPECT_THAT(input_error_of([] { sphere_mesh(1, 1e-3, 1); }), HasSubstr("Use a larger mesh.element_size"));
}

TEST(FaceAlignment, IsOneForParallelFacesOfEitherSense) {
  EXPECT_NEAR(face_alignment(std::vector<Vec3>{{1, 2, 3}, {-2, -4, -6}, {0, 0, 0}}), 1, 1e-14);
  EXPECT_EQ(face_alignment({}), 0.0);
}

TEST(FaceAlignment, IsSteinhardtsQ4ForACubeHoweverItIsTurned) {
  EXPECT_NEAR(face_alignment(std::vector<Vec3>{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}), std::sqrt(7.0 / 12), 1e-14);
  EXPECT_NEAR(face_alignment(std::vector<Vec3>{{2, 3, 6}, {3, -6, 2}, {6, 2, -3}}), std::sqrt(7.0 / 12), 1e-14);
}

TEST(FaceAlignment, IsTheLargestMeanOfLegendresPolynomialsOverPairsOfFaces) {
  std::vector<Vec3> faces;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    faces.push_back({uniform_draw(seed, 0) - 0.5, uniform_draw(seed, 1) - 0.5, uniform_draw(seed, 2) - 0.5});
    double largest = 0;
    for (const unsigned degree : {2, 4, 6, 8}) {
      double sum = 0;
      double weight = 0;
      for (const Vec3 a : faces) {
        for (const Vec3 b : faces) {
          sum += norm(a) * norm(b) * std::legendre(degree, std::clamp(dot(a, b) / norm(a) / norm(b), -1.0, 1.0));
          weight += norm(a) * norm(b);
        }
      }
      largest = std::max(largest, std::sqrt(sum / weight));
    }
    EXPECT_NEAR(face_alignment(faces), largest, 1e-13);
  }
}

TEST(FaceAlignment, TellsAGridFromAnIrregularMesh) {
  EXPECT_GT(face_alignment(faces_of_cells(box_mesh({1, 1, 1}, {10, 10, 10}))), 0.5);
  EXPECT_LT(face_alignment(faces_of_cells(sphere_mesh(5, 1, 2))), 0.05);
}

}  // namespace
}  // namespace cleave
