#include <cmath>

#include "outputs/solid/camera.hpp"
#include "tests/outputs/readers.hpp"
#include "tests/outputs/solid_samples.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

using Quantity = ColorScale::Quantity;

/// In the plane of the frame's pictures.
Vec2 seen_at(const Frame& frame, Vec3 point) {
  return xy_of(render::camera_for(render::box_around(frame.solid->points)).seen(point));
}

float redness(const Rgb& color) { return color[0] - color[2]; }

TEST(SolidCamera, HasZUpButForASlabAndMirrorsNothing) {
  for (const Vec3 size : {Vec3{1, 1, 1}, Vec3{1, 9, 1}, Vec3{1, 1, 9}, Vec3{9, 9, 1}}) {
    const render::Camera camera = render::camera_for({{0, 0, 0}, size});
    const Vec2 upright = camera.axes()[size.x == 9 ? 1 : 2];
    EXPECT_NEAR(upright.x, 0, 1e-15);  // round-off
    EXPECT_GT(upright.y, 0.9);
    EXPECT_NEAR(dot(cross(camera.right, camera.up), camera.toward), 1, 1e-15);
  }
}

TEST(SolidCrackPicture, ShowsBrokenFacetsThroughTheShellByTheirTime) {
  for (const int order : {1, 2}) {
    const Frame frame = sample_solid({.order = order, .fragment_at = half_at});
    const Picture picture = draw_cracks(frame);
    EXPECT_EQ(picture.legend.colors->quantity, Quantity::kBreakingTime);
    EXPECT_GT(redness(color_at(picture, seen_at(frame, {1, 0.7, 0.3}))), 80);   // the first to break
    EXPECT_LT(redness(color_at(picture, seen_at(frame, {1, 0.3, 0.7}))), -80);  // the last
    EXPECT_THAT(color_at(picture, seen_at(frame, {0.3, 0, 0.6})),
                testing::Each(AllOf(testing::Gt(200), testing::Lt(255))));
    EXPECT_LT(color_at(picture, seen_at(frame, {2, 0, 0.5}))[0], 190);  // a sharp edge
  }
}

TEST(SolidCrackPicture, ShowsTheStressUntilAFacetBreaksWithDamageShowingThrough) {
  Frame frame = sample_solid({.fragment_at = half_at});
  std::ranges::fill(frame.fragment, 0);
  frame.cracks.assign(2, {.damage = 0.5});
  const Picture damaged = draw_cracks(frame), intact = draw_cracks(sample_solid());
  EXPECT_EQ(damaged.legend.colors->quantity, Quantity::kStress);
  EXPECT_GT(redness(color_at(intact, seen_at(frame, {1.9, 0, 0.5}))),
            redness(color_at(intact, seen_at(frame, {0.1, 0, 0.5}))) + 100);
  const Vec2 inside = seen_at(frame, {1, 0.5, 0.4});
  EXPECT_LT(color_at(damaged, inside)[0], color_at(intact, inside)[0] - 40);
}

TEST(SolidDeformedPicture, ShowsTheNearestFragmentAndLightsEachSideDifferently) {
  Frame frame = sample_solid({.fragment_at = half_at});
  for (std::size_t node = 0; node < frame.node_count(); ++node) frame.principal_stress[node] = 1;
  for (std::size_t k = 24; k < 48; ++k) frame.principal_stress[frame.element_to_nodes[k]] = -1;  // fragment 1
  for (const double y : {-1.5, 1.5}) {
    const Vec3 shift{-1 - 0.613 * y, y, -0.487 * y};  // from fragment 0 along the line of sight
    move_fragment(frame, 1, shift);
    const Picture picture = draw_deformed(frame);
    EXPECT_EQ(redness(color_at(picture, seen_at(frame, {0.5, 0, 0.5}))) < 0, y < 0);
    EXPECT_NE(color_at(picture, seen_at(frame, {0.5, 0, 0.5})), color_at(picture, seen_at(frame, {1, 0.5, 0.5})));
  }
}

TEST(SolidDeformedPicture, ExplodesOnlyFragmentsThatBrokeApartAndHaveHardlyMoved) {
  Frame frame = sample_solid({.fragment_at = half_at});
  const Picture exploded = draw_deformed(frame);
  EXPECT_THAT(notes_of(exploded), HasSubstr("exploded, with fragments 1.5 times as far from the center"));
  move_fragment(frame, 1, {0.5, 0, 0});  // which parts them just as far
  const Picture parted = draw_deformed(frame);
  EXPECT_EQ(notes_of(parted), "true displacements;t = 0;");
  EXPECT_NEAR(exploded.view.scale.x / parted.view.scale.x, 1, 1e-12);

  Frame two_bodies = sample_solid({.fragment_at = half_at});
  two_bodies.cracks.clear();
  two_bodies.solid->cracks.clear();
  EXPECT_THAT(notes_of(draw_deformed(two_bodies)), HasSubstr("true displacements"));
}

TEST(SolidDeformedPicture, IsColoredByFragmentOnceShatteredElseByPlasticStrainIfAny) {
  Frame frame = sample_solid();
  frame.plastic_strain.resize(frame.node_count());
  EXPECT_EQ(draw_deformed(frame).legend.colors->quantity, Quantity::kStress);
  frame.plastic_strain = frame.principal_stress;
  EXPECT_EQ(draw_deformed(frame).legend.colors->quantity, Quantity::kPlasticStrain);
  const auto quarter_at = [](Vec3 at) { return static_cast<int>(2 * at.x); };
  EXPECT_FALSE(draw_deformed(sample_solid({.cells = {4, 1, 1}, .fragment_at = quarter_at})).legend.colors);
}

TEST(SolidDeformedPicture, LeavesOutWhatHasFlownFarOrIsNotFiniteAndSaysSo) {
  Frame frame = sample_solid({.cells = {5, 1, 1}, .fragment_at = [](Vec3 at) { return at.x < 1.6 ? 0 : 1; }});
  for (const double far : {1e4, 1e300, double{NAN}}) {
    move_fragment(frame, 1, {far, 0, 0});
    const Picture picture = draw_deformed(frame);
    EXPECT_LT(picture.view.bounds().longest_side(), 3);
    EXPECT_THAT(notes_of(picture), HasSubstr("20% of the body is out of view"));
  }
  move_fragment(frame, 0, {NAN, INFINITY, 0});
  EXPECT_THAT(notes_of(draw_deformed(frame)), HasSubstr("100% of the body is out of view"));
  EXPECT_EQ(preview_of(frame).at("deformed").at("unseen"), 1);
  EXPECT_EQ(notes_of(draw_deformed({.solid = SolidFields{}})), "the run stopped before any frame was kept;");
}

TEST(SolidDeformedPicture, AnObstacleInFrontDoesNotHideTheBody) {
  Frame frame = sample_solid();
  frame.solid->obstacles = {{.point = {0, -0.1, 0}, .direction = {0, 1, 0}}, {.point = {0, 0, 1.8}, .radius = 0.5}};
  const Picture picture = draw_deformed(frame);
  EXPECT_GT(redness(color_at(picture, seen_at(frame, {1.9, 0, 0.5}))), 100);
  EXPECT_THAT(color_at(picture, seen_at(frame, {0, 0, 2.2})), testing::Each(testing::Lt(230)));
  EXPECT_THAT(notes_of(picture), HasSubstr("obstacle"));
}

TEST(SolidDeformedPicture, MagnifiesAStaticResultUnlessANotchWouldClose) {
  Frame frame = sample_solid({.fragment_at = half_at});
  frame.cracks.clear();
  frame.solid->notches = std::exchange(frame.solid->cracks, {});
  move_fragment(frame, 1, {9e-5, 0, 0});
  EXPECT_EQ(notes_of(draw_deformed(frame, LastStage::kStatic)), "displacements magnified 1000 times;notch;");
  move_fragment(frame, 1, {-9e-5, 0, 0});
  EXPECT_EQ(notes_of(draw_deformed(frame, LastStage::kStatic)), "true displacements;notch;");
}

TEST(SolidPreview, HoldsTheFieldsOfTheSurfaceWithItsShadeAndItsCracks) {
  Frame frame = sample_solid({.order = 2, .fragment_at = half_at});
  move_fragment(frame, 1, {1, 0, 0});
  const nlohmann::json preview = preview_of(frame);
  const auto levels = [&](const char* shape, Vec3 point) {
    return levels_at(preview.at(shape), seen_at(frame, point));
  };
  const std::vector<int> front = levels("deformed", {2.5, 0, 0.5});
  EXPECT_NEAR(front.at(0), 1 + 0.75 * (Preview::kShadingLevels - 1), 1);  // 1.5 of 2
  EXPECT_NEAR(front.at(2), 1 + 0.75 * (Preview::kSpeedLevels - 1), 1);
  EXPECT_EQ(front.at(3) / 16, 1);
  EXPECT_LT(front.at(1), levels("deformed", {3, 0.5, 0.5}).at(1));
  EXPECT_GT(levels("undeformed", {1, 0, 0.5}).at(1), front.at(1) + Preview::kSolidLineLevels / 4);
  EXPECT_EQ(preview.at("axes").size(), 3);
}

TEST(SolidPictures, AreTheSameOnAnyNumberOfThreads) {
  int elements = 0;  // each is a fragment, which makes enough faces to be worth sharing
  const Frame frame = sample_solid({.cells = {13, 11, 9}, .order = 2, .fragment_at = [&](Vec3) { return elements++; }});
  const auto draw = [&](int count) {
    const ThreadLimit threads(count);
    return std::tuple(draw_cracks(frame).image.bytes, draw_deformed(frame).image.bytes, draw_preview(frame).json);
  };
  EXPECT_TRUE(draw(1) == draw(3));
}

}  // namespace
}  // namespace cleave
