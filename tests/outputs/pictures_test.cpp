#include "outputs/pictures.hpp"

#include <cmath>
#include <numbers>

#include "outputs/lettering.hpp"
#include "outputs/lines.hpp"
#include "outputs/raster.hpp"
#include "tests/outputs/readers.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

constexpr PictureSize kTestPicture{.longest_side = 400, .area = 1e6, .margin = 4};

Viewport test_view(const Frame& frame) { return fit_viewport(bounds_of(frame.points), kTestPicture); }

constexpr Rgb kNeutral = kStressColors[2];

std::ptrdiff_t pixels_inside(const BodyRaster& body) {
  return std::ssize(body.fragment) - std::count(body.fragment.begin(), body.fragment.end(), BodyRaster::kOutside);
}

TEST(Raster, FillsTheBodyWithoutGapsAndInterpolatesALinearField) {
  for (const SampleGrid grid : {SampleGrid{.order = 1}, SampleGrid{.order = 2}, SampleGrid{40, 10}}) {
    const Frame frame = sample_frame(0, grid);
    const Viewport view = test_view(frame);
    const BodyRaster body = rasterize_body({frame}, view);
    EXPECT_EQ(pixels_inside(body), 400 * 100);
    for (int column = 0; column < 400; ++column) {
      ASSERT_NEAR(body.shading[view.index(4 + column, 37)], (column + 0.5) / 100,
                  1e-6);  // a float's round-off
    }
  }
}

TEST(Raster, AMidsideValueFadesLinearlyToTheOtherNodes) {
  Frame frame = sample_frame(0, {.columns = 1, .rows = 1, .size = {1, 1}});
  frame.principal_stress.assign(frame.points.size(), 0);
  frame.principal_stress[1] = 1;  // at (0.5, 0)
  const Viewport view = test_view(frame);
  const BodyRaster body = rasterize_body({frame}, view);
  for (int column = 0; column < 400; column += 7) {
    for (int row = 0; row < 400; row += 7) {
      const double x = (column + 0.5) / 400, y = (row + 0.5) / 400;
      const double hat = std::max(0.0, std::min({2 * (x - y), 2 * (1 - x), 1 - 2 * y}));
      ASSERT_NEAR(body.shading[view.index(4 + column, 4 + row)], hat, 1e-6) << x << ", " << y;  // a float's round-off
    }
  }
}

TEST(Raster, ACurvedSideIsDrawnCurved) {
  Frame frame = sample_frame(0, {.columns = 1, .rows = 1, .size = {1, 1}});
  frame.displacement[1] = {0, 0.1};  // at (0.5, 0), which takes away a triangle of 400 by 40 pixels
  EXPECT_NEAR(pixels_inside(rasterize_body({frame, 1}, test_view(frame))), 400 * 400 - 8000, 40);  // a pixel a row
}

TEST(Raster, ThreadsShareALargeBodyWithoutChangingAPixel) {
  Frame frame = sample_frame(0.1, {.columns = 360, .rows = 90, .order = 1});
  add_body(frame, {.order = 1}, {4, 0}, {-1, 0.3});
  for (std::int32_t node = 0; node < 60'000; ++node) {
    const std::int32_t start = node / 2, end = start + (node % 2 == 0 ? 1 : 361);
    frame.cracks.push_back({.damage = 0.5, .broken_at = node % 5 - 4.0, .faces = {{{start, end}, {start, end}}}});
  }
  const auto paint = [&](int count) {
    const ThreadLimit threads(count);
    const BodyRaster body = rasterize_body({frame, 1}, test_view(frame), true);
    return std::tuple(body.fragment, body.shading, body.speed, body.overlap, body.unseen,
                      rasterize_lines({frame, 1}, test_view(frame), 1).cracks);
  };
  EXPECT_TRUE(paint(1) == paint(3));
}

TEST(Raster, APartThinnerThanAPixelStaysUnbroken) {
  Frame frame = sample_frame(0, {.size = {4, 1e-4}});
  frame.points.push_back({0, 1});  // as if the rest of the body reached there
  const BodyRaster body = rasterize_body({frame}, test_view(frame));
  EXPECT_EQ(pixels_inside(body), 400);
}

TEST(Raster, AThinBarIsStretchedUntilItShows) {
  const Viewport lying = test_view(sample_frame(0, {.size = {1, 1e-3}}));
  const Viewport standing = test_view(sample_frame(0, {.size = {1e-3, 1}}));
  EXPECT_THAT((std::array{lying.width, lying.height, standing.width, standing.height}), ElementsAre(408, 28, 28, 408));
}

TEST(Raster, ALineCoversItsOwnAreaAtAnyAngle) {
  for (const double angle : {0.0, 0.3, 0.785, 1.5}) {
    Frame frame = sample_frame(0, {.size = {4, 4}});
    frame.cracks = {{.ends = {{{1, 1}, {1 + 2 * std::cos(angle), 1 + 2 * std::sin(angle)}}}, .broken_at = 0}};
    double ink = 0;
    for (const float opacity : rasterize_lines({frame}, test_view(frame), 2).cracks) ink += opacity;
    EXPECT_NEAR(ink, 200 * 2 + std::numbers::pi, 10) << angle;  // with round ends; coverage by distance errs by 2%
  }
}

TEST(CrackPicture, ShowsStressCracksAndNotchesWhereTheyAre) {
  Frame frame = sample_frame(0);
  frame.notches = {{.ends = {{{0, 0.5}, {1, 0.5}}}}};
  frame.cracks = {{.ends = {{{1, 0.5}, {1.9, 0.5}}}, .damage = 1, .broken_at = 0},
                  {.ends = {{{2, 0}, {2, 0.3}}}, .damage = 0.3}};
  const Picture picture = draw_cracks(frame);
  EXPECT_TRUE(picture.legend.colors);
  EXPECT_EQ(color_at(picture, {0.4, 0.5}), kNotchColor);
  EXPECT_EQ(color_at(picture, {1.6, 0.5}), kCrackColor);
  const float intact = color_at(picture, {2, 0.8})[0];
  EXPECT_THAT(color_at(picture, {2, 0.2})[0], AllOf(testing::Lt(intact - 30), testing::Gt(intact / 2)));
  const Rgb high = color_at(picture, {3.9, 0.8});
  EXPECT_GT(high[0], high[2] + 100);
}

TEST(CrackPicture, AShatteredBodyIsShadedByFragment) {
  Frame frame = sample_frame(0, {.rows = 1});
  frame.fragment = {0, 0, 1, 1, 2, 2, 3, 3};
  const Picture picture = draw_cracks(frame);
  EXPECT_FALSE(picture.legend.colors);
  EXPECT_EQ(color_at(picture, {0.2, 0.5}), color_at(picture, {0.8, 0.5}));
  EXPECT_NE(color_at(picture, {0.8, 0.5}), color_at(picture, {1.2, 0.5}));
}

TEST(CrackPicture, MarksWhatIsNotFiniteInAValidPng) {
  Frame frame = sample_frame(0);
  for (std::size_t node = 0; node < frame.points.size(); ++node) {
    frame.displacement[node] = {NAN, INFINITY};
    if (frame.points[node].y > 0.6) frame.principal_stress[node] = node % 2 == 0 ? NAN : INFINITY;
  }
  frame.cracks = {{.ends = {{{1, 0}, {1, 1}}}, .damage = NAN}};
  const ScratchFolder scratch;
  ResultFolder results(scratch.path(), Mode::kNew, {});
  results.add_frame(frame);
  results.finish({.status = "unstable"}, frame, {});

  const vtkNew<vtkPNGReader> reader;
  reader->SetFileName((scratch / "cracks.png").c_str());
  reader->Update();
  const int* size = reader->GetOutput()->GetDimensions();
  const Picture picture = draw_cracks(frame);
  ASSERT_THAT((std::array{size[0], size[1]}), ElementsAre(1632, picture.image.height));
  const auto* bytes = static_cast<const std::uint8_t*>(reader->GetOutput()->GetScalarPointer());
  EXPECT_TRUE(std::equal(picture.image.bytes.begin(), picture.image.bytes.end(), bytes));
  EXPECT_EQ(color_at(picture, {2, 0.9}), kNotFiniteColor);
  EXPECT_NE(color_at(picture, {2, 0.1}), kNotFiniteColor);
  EXPECT_THAT(notes_of(draw_deformed(frame)), HasSubstr("100% of the body is out of view"));
}

TEST(CrackPicture, OfNoFrameSaysSoAndHasNoScales) {
  for (const Picture& picture : {draw_cracks({}), draw_deformed({})}) {
    EXPECT_EQ(notes_of(picture), "the run stopped before any frame was kept;");
    EXPECT_FALSE(picture.legend.colors || picture.legend.pixels_per_length);
  }
}

TEST(ColorScale, ZeroStressIsNeutralWhateverTheRange) {
  for (const ValueRange range : {ValueRange{0, 5}, ValueRange{-5, 0}, ValueRange{-1, 9}, ValueRange{0, 0}})
    EXPECT_EQ(ColorScale{range}.color_of(0), kNeutral);
  EXPECT_EQ((ColorScale{{-5, 10}}.color_of(-5)), kStressColors[1]);  // half as strong as the tension
  EXPECT_EQ((ColorScale{{-5, 10}}.color_of(5)), kStressColors[3]);
  EXPECT_EQ((ColorScale{{290, 300}, ColorScale::Quantity::kTemperature}.color_of(290)), kStressColors[0]);
}

TEST(Legend, TheScaleBarIsARoundLengthAtThePicturesScale) {
  const Image image = draw_legend({.pixels_per_length = 9e4}, 800);
  std::ptrdiff_t longest = 0;
  std::ptrdiff_t run = 0;
  for (std::size_t at = 0; at < image.bytes.size(); at += 3) {
    run = image.bytes[at] == nearest_byte(kCrackColor[0]) ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  EXPECT_EQ(longest, 180);  // 0.002
}

TEST(Legend, WritesNumbersShortlyAndHasAStrokeForEachSign) {
  EXPECT_THAT((std::array{short_number(3e8), short_number(-2.504e-6), short_number(0.01), short_number(-0.0)}),
              ElementsAre("3e8", "-2.5e-6", "0.01", "0"));
  for (const char sign : std::string_view("abcdefghijklmnopqrstuvwxyz0123456789.,-=%"))
    EXPECT_THAT(letter({&sign, 1}).strokes, Not(IsEmpty())) << sign;
}

TEST(DeformedPicture, ShowsAFragmentWhereItHasFlownWithItsCrackFaces) {
  Frame frame = sample_frame(0, {.columns = 1, .rows = 1, .size = {1, 1}, .order = 1});
  add_body(frame, {.columns = 1, .rows = 1, .size = {1, 1}, .order = 1}, {1, 0}, {1, 0});
  frame.cracks = {{.ends = {{{1, 0}, {1, 1}}}, .broken_at = 0, .faces = {{{1, 3}, {4, 6}}}}};
  const Picture picture = draw_deformed(frame);
  EXPECT_EQ(color_at(picture, {2.5, 0.5}), kNeutral);
  EXPECT_EQ(color_at(picture, {1.5, 0.5}), kBackgroundColor);  // the mean of the faces
  for (const double face : {1.0, 2.0}) EXPECT_LT(color_at(picture, {face, 0.5})[0], 100);
  EXPECT_EQ(notes_of(picture), "true displacements;t = 0;");
  EXPECT_EQ(color_at(draw_cracks(frame), {1.5, 0.5}), kNeutral);
}

TEST(DeformedPicture, MarksTheAreaThatOverlapsButNotFacesThatTouch) {
  for (const double depth : {0.0, 1e-4, 0.5}) {
    Frame frame = sample_frame(0, {.order = 1});
    add_body(frame, {.order = 1}, {4, 0}, {-depth, 1e-4});
    const BodyRaster body = rasterize_body({frame, 1}, fit_viewport({{0, 0}, {8, 1}}, kTestPicture));
    EXPECT_EQ(std::ranges::count(body.overlap, 1), std::floor(50 * depth) * 50);  // 50 pixels to a unit
    const Picture picture = draw_deformed(frame);
    EXPECT_EQ(color_at(picture, {3.7, 0.4}) == kOverlapColor, depth == 0.5);
    EXPECT_EQ(notes_of(picture).find("overlap") != std::string::npos, depth == 0.5);
  }
}

TEST(DeformedPicture, LeavesOutAFarFlungChipAndSaysSo) {
  Frame frame = sample_frame(0);
  add_body(frame, {.size = {1, 1}}, {4, 0}, {1e4, 0});
  const Picture picture = draw_deformed(frame);
  EXPECT_LT(picture.view.bounds().longest_side(), 5);
  EXPECT_THAT(notes_of(picture), HasSubstr("20% of the body is out of view"));
}

TEST(DeformedPicture, KeepsBothHalvesInViewHoweverFarApart) {
  Frame frame = sample_frame(0);
  add_body(frame, {}, {4, 0}, {100, 0});
  EXPECT_NEAR(main_bounds({frame, 1}).longest_side(), 108, 1e-12);
}

TEST(DeformedPicture, LeavesOutElementsThatAnInstabilityTore) {
  Frame frame = sample_frame(0, {.order = 1});
  frame.displacement[0] = {1e200, -1e30};
  const Picture picture = draw_deformed(frame);
  EXPECT_LT(picture.view.bounds().longest_side(), 5);
  EXPECT_THAT(notes_of(picture), HasSubstr("12.5% of the body"));  // 2 elements of 16
}

TEST(DeformedPicture, ShowsTheObstaclesNearTheBody) {
  Frame frame = sample_frame(0);
  frame.obstacles = {{.point = {50, -1}, .normal = {0, 1}}, {.point = {2, 2}, .radius = 0.5}};
  const Picture picture = draw_deformed(frame);
  for (const Vec2 inside : {Vec2{0, -1.05}, Vec2{2, 2.45}}) EXPECT_EQ(color_at(picture, inside), kObstacleColor);
  for (const Vec2 outside : {Vec2{0, -0.95}, Vec2{2.4, 2.4}}) EXPECT_EQ(color_at(picture, outside), kBackgroundColor);
}

TEST(DeformedPicture, MagnifiesOnlyAStaticResultAndNeverIntoOverlap) {
  Frame frame = sample_frame(0);
  add_body(frame, {}, {4.01, 0}, {3e-4, 0});
  const Picture parting = draw_deformed(frame, LastStage::kStatic);
  EXPECT_EQ(notes_of(parting), "displacements magnified 1000 times;");
  EXPECT_EQ(color_at(parting, {4.28, 0.5}), kBackgroundColor);
  EXPECT_EQ(color_at(parting, {4.34, 0.5}), kNeutral);
  EXPECT_THAT(notes_of(draw_deformed(frame)), HasSubstr("true displacements"));
  for (Vec2& displacement : frame.displacement) displacement = -displacement;
  EXPECT_EQ(notes_of(draw_deformed(frame, LastStage::kStatic)), "true displacements;");
}

}  // namespace
}  // namespace cleave
