#include <numbers>

#include "meshes/alignment.hpp"
#include "meshes/generators.hpp"
#include "meshes/irregular/rectangle.hpp"
#include "tests/meshes/samples.hpp"
#include "topology/core/hasher.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

double alignment_of(const Mesh& mesh) {
  Alignment alignment;
  for (const Facet& facet : find_facets(mesh).list) {
    if (facet.interior()) alignment.add(facet_vector(mesh, facet));
  }
  return alignment.value();
}

double shortest_edge_of(const Mesh& mesh) {
  double shortest = HUGE_VAL;
  for (const Facet& facet : find_facets(mesh).list) shortest = std::min(shortest, norm(facet_vector(mesh, facet)));
  return shortest;
}

/// The length of the facets that lie on a line, to within `slack`.
double length_along(const Mesh& mesh, const Facets& facets, const Segment& line, double slack) {
  const Vec2 span = line[1] - line[0];
  const auto is_on = [&](SiteId site) {
    const double along = std::clamp(dot(mesh.points[site] - line[0], span) / dot(span, span), 0.0, 1.0);
    return norm(line[0] + along * span - mesh.points[site]) <= slack;
  };
  double length = 0;
  for (const Facet& facet : facets.list) {
    if (std::ranges::all_of(facet_corners(mesh, facet), is_on)) length += norm(facet_vector(mesh, facet));
  }
  return length;
}

void expect_filled(const Mesh& mesh, Vec2 size) {
  const MeshReport report = describe_mesh({mesh});
  EXPECT_THAT(report.bounds, ElementsAre(0.0, 0.0, size.x, size.y));
  EXPECT_NEAR(report.area / (size.x * size.y), 1, 1e-12);
  EXPECT_GT(least_height_of(mesh), 0.0);
  EXPECT_EQ(report.triangles, 2 * std::ssize(mesh.points) - report.boundary_facets - 2);  // Euler: no point is unused
  std::int64_t grouped = 0;
  for (const char* side : {"left", "right", "top", "bottom"}) grouped += std::ssize(group_of(mesh, side).edges);
  EXPECT_EQ(grouped, report.boundary_facets);
}

TEST(Alignment, IsOneOnLatticesAtAnyAngleAndZeroForEvenlySpreadDirections) {
  for (const int directions : {1, 2, 3, 4, 5, 36}) {
    Alignment alignment;
    for (int k = 0; k < directions; ++k) {
      const double angle = 0.3 + k * std::numbers::pi / directions;
      alignment.add(Vec2{2 * std::cos(angle), 2 * std::sin(angle)});
    }
    EXPECT_NEAR(alignment.value(), directions <= 4 ? 1 : 0, 1e-14) << directions;
  }
  EXPECT_EQ(Alignment{}.value(), 0);
}

TEST(Alignment, WeighsFacetsByLength) {
  // Five directions cancel, which leaves the added length of one of them.
  Alignment alignment;
  for (int k = 0; k < 5; ++k) {
    const double angle = k * std::numbers::pi / 5;
    alignment.add((k == 0 ? 4.0 : 1.0) * Vec2{std::cos(angle), std::sin(angle)});
  }
  EXPECT_NEAR(alignment.value(), 3.0 / 8, 1e-14);
}

TEST(Alignment, FindsTheRowsOfARingByNeighborhoodsThoughTheyCancelInTheWhole) {
  const Mesh ring = ring_mesh(0.9, 1.0, 600, 10);
  EXPECT_LT(alignment_of(ring), 1e-9);
  const Facets facets = find_facets(ring);
  std::int64_t counted = 0;
  for (const Neighborhood& here : neighborhoods_of(ring, facets, std::vector<bool>(facets.list.size(), true))) {
    EXPECT_GT(here.alignment.value(), 0.75);
    counted += here.alignment.facets();
  }
  EXPECT_EQ(counted, facets.count());
}

TEST(IrregularRectangle, HasEvenTrianglesOfTheAskedSizeAndNoFavoredDirection) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const Mesh mesh = irregular_rectangle_mesh({8, 5}, 0.1, seed, {});
    expect_filled(mesh, {8, 5});
    EXPECT_NEAR(mesh.element_count() / (40 / (std::numbers::sqrt3 / 4 * 0.01)), 1, 0.05);
    EXPECT_GT(shortest_edge_of(mesh), 0.06);
    EXPECT_LT(alignment_of(mesh), 0.05);
    for (const Edge edge : group_of(mesh, "top").edges) EXPECT_EQ(mesh.points[edge[0]].y, 5.0);
    EXPECT_EQ(group_of(mesh, "left").edges.size(), 50U);
  }
}

// Checkpoints and hashes rest on these bits, so they may change with no machine, library or release.
TEST(IrregularRectangle, HasTheSameBitsEverywhereAndOthersForAnotherSeed) {
  const auto digest = [](std::uint64_t seed) {
    const Mesh mesh = irregular_rectangle_mesh({0.016, 0.004}, 2e-4, seed, {{{{0, 0.002}, {0.002, 0.0025}}}});
    Hasher hasher;
    for (const Vec2 point : mesh.points) hasher.add(point);
    for (const auto& triangle : mesh.triangles) {
      for (const SiteId corner : triangle) hasher.add_word(corner);
    }
    return hasher.value();
  };
  EXPECT_EQ(digest(1), 12203012280516466529U);
  EXPECT_NE(digest(2), digest(1));
}

TEST(IrregularRectangle, IsSoundAtAnyScaleAndHoweverThin) {
  for (const double unit : {1e-35, 1.0, 1e35}) {
    for (const Vec2 size : {Vec2{1, 1}, Vec2{30, 0.01}, Vec2{0.7, 9}, Vec2{1e-3, 1e-3}}) {
      for (const double element_size : {0.3, 0.77, 100.0}) {
        expect_filled(irregular_rectangle_mesh(unit * size, unit * element_size, 1, {}), unit * size);
      }
    }
  }
}

TEST(IrregularRectangle, FollowsLinesThatCrossTouchOverlapAndRunClose) {
  const std::vector<Segment> lines{{{{0, 1}, {4, 1}}},
                                   {{{1, 1}, {2.5, 1}}},
                                   {{{2, 0}, {2, 2}}},
                                   {{{0, 0}, {4, 2}}},
                                   {{{3, 1}, {3, 0.333}}},
                                   {{{0.2, 1.6}, {1.7, 1.6}}},
                                   {{{0.25, 1.61}, {1.6, 1.61}}},
                                   {{{3, 0.2}, {4, 0.2}}},
                                   {{{3, 0.2}, {4, 0.23}}},
                                   {{{0.5, 0}, {1.5, 0}}}};
  const Mesh mesh = irregular_rectangle_mesh({4, 2}, 0.2, 1, lines);
  expect_filled(mesh, {4, 2});
  const Facets facets = find_facets(mesh);
  for (const Segment& line : lines) EXPECT_NEAR(length_along(mesh, facets, line, 1e-12), norm(line[1] - line[0]), 1e-9);
}

TEST(IrregularRectangle, FollowsRandomLines) {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    std::uint64_t drawn = 0;
    const auto point = [&] { return Vec2{3 * uniform_draw(seed, drawn++), 2 * uniform_draw(seed, drawn++)}; };
    std::vector<Segment> lines(seed % 12 + 1);
    for (Segment& line : lines) line = {point(), point()};
    const Mesh mesh = irregular_rectangle_mesh({3, 2}, 0.2, seed, lines);
    expect_filled(mesh, {3, 2});
    const Facets facets = find_facets(mesh);
    const double gap = kJoiningGap * 0.2;
    for (const Segment& line : lines) {
      EXPECT_GE(length_along(mesh, facets, line, 2 * gap), norm(line[1] - line[0]) - 2 * gap) << "seed " << seed;
    }
  }
}

TEST(IrregularRectangle, RefusesTooManyTrianglesAndLengthsThatAreNone) {
  EXPECT_THROW(irregular_rectangle_mesh({1, 1}, 1e-5, 1, {}), InputError);
  EXPECT_THROW(irregular_rectangle_mesh({1, 1e-10}, 1, 1, {}), InputError);
  EXPECT_THROW(irregular_rectangle_mesh({1, 1}, std::nan(""), 1, {}), InputError);
}

const char* const kSlabGeo = R"(SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 2, 1};
Point(11) = {0.5, 0.3, 0}; Point(12) = {1.5, 0.3, 0}; Point(13) = {1, 0.7, 0};
Line(11) = {11, 12};
Curve{11} In Surface{1};
Point{13} In Surface{1};
)";

MeshFile meshed_slab(const std::string& more, MeshPattern pattern) {
  ScratchFolder folder;
  return mesh_geometry(folder.write("slab.geo", kSlabGeo + more), 0.04, {.pattern = pattern});
}

TEST(IrregularPattern, HasNoFavoredDirectionAndKeepsTheShortestEdgeAndWhatIsEmbedded) {
  const MeshFile lattice = meshed_slab("", MeshPattern::kGmsh);
  const MeshFile irregular = meshed_slab("", MeshPattern::kIrregularUnlessScripted);
  EXPECT_EQ(irregular.pattern, MeshPattern::kIrregular);
  EXPECT_GT(alignment_of(lattice.mesh), 0.4);
  EXPECT_LT(alignment_of(irregular.mesh), 0.1);
  EXPECT_GT(shortest_edge_of(irregular.mesh), 0.85 * shortest_edge_of(lattice.mesh));
  EXPECT_NEAR(describe_mesh(irregular).area, 2, 1e-12);
  EXPECT_NEAR(length_along(irregular.mesh, find_facets(irregular.mesh), {{{0.5, 0.3}, {1.5, 0.3}}}, 1e-12), 1, 1e-9);
  EXPECT_THAT(irregular.mesh.points, Contains(Vec2{1, 0.7}));
}

TEST(IrregularPattern, YieldsToAScriptsAlgorithmUnlessItIsAskedFor) {
  for (const char* choice : {"Mesh.Algorithm = 6;\n", "Mesh.Algorithm = 5;\n"}) {
    const MeshFile scripted = meshed_slab(choice, MeshPattern::kIrregularUnlessScripted);
    EXPECT_EQ(scripted.pattern, MeshPattern::kGmsh);
    EXPECT_TRUE(scripted.mesh.points == meshed_slab(choice, MeshPattern::kGmsh).mesh.points);
  }
  EXPECT_LT(alignment_of(meshed_slab("Mesh.Algorithm = 6;\n", MeshPattern::kIrregular).mesh), 0.1);
  for (const char* more : {"// Mesh.Algorithm = 6;\n", "Mesh 2;\n"})
    EXPECT_LT(alignment_of(meshed_slab(more, MeshPattern::kIrregularUnlessScripted).mesh), 0.1) << more;
}

TEST(IrregularPattern, LeavesAGradedGridAsTheScriptLaysIt) {
  ScratchFolder folder;
  const auto script = folder.write("grid.geo", R"(SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 2, 1};
Transfinite Curve{1:4} = 9 Using Progression 1.3;
Transfinite Surface{1};
)");
  EXPECT_TRUE(mesh_geometry(script, {}, {.pattern = MeshPattern::kIrregular}).mesh.points ==
              mesh_geometry(script, {}).mesh.points);
}

}  // namespace
}  // namespace cleave
