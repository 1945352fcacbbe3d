#include "tests/kernels/contact/support.hpp"

// Faces whose nodes lie exactly opposite, so that rounding alone decides which segment a node is nearest to.
namespace cleave {
namespace {

/// With which two like blocks first push each other, once they have met head-on.
double first_push(double angle, int order) {
  Mesh mesh;
  const Mesh block = rectangle_mesh({12, 1}, 12, 1);
  add_body(mesh, block, "lower", [&](Vec2 point) { return turned(point - Vec2{0, 1}, angle); });
  add_body(mesh, block, "upper", [&](Vec2 point) { return turned(point + Vec2{0, 1e-4}, angle); });
  const Vec2 velocity = turned({0, 0.01}, angle);
  const RunResult run =
      run_on_cpu(model_of(mesh, kUnitMaterial + fmt::format(R"(
    mesh = {{ order = {} }}
    model = {{ kinematics = "finite" }}
    initial = [{{ on = "lower", velocity = [{}, {}] }}, {{ on = "upper", velocity = [{}, {}] }}]
    contact = [{{ name = "face", between = ["lower", "upper"], friction = 0 }}]
    time = {{ step = 0.05, end = 0.1 }}
    output = {{ history = 2 }})",
                                                            order, velocity.x, velocity.y, -velocity.x, -velocity.y)));
  return std::hypot(column_of(run, run.history[0], "face.fx"), column_of(run, run.history[0], "face.fy"));
}

TEST(FlatFaces, PushAlikeAtAnyAngle) {
  for (const int order : {1, 2}) {
    const double level = first_push(0, order);
    ASSERT_GT(level, 0.01);
    for (int k = 1; k < 600; ++k)
      ASSERT_NEAR(first_push(0.01 * k, order) / level, 1, 0.02) << "order " << order << ", angle " << 0.01 * k;
  }
}

}  // namespace
}  // namespace cleave
