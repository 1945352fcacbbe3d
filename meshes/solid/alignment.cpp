// Q_l² is the mean of Legendre's P_l(a · b) over all pairs of normals a and b. The addition theorem turns that into
// Σ_m |mean of Y_lm|², with harmonics Y_lm scaled so that Σ_m |Y_lm|² = 1, and this takes only one pass.

#include "meshes/solid/alignment.hpp"

#include <array>
#include <utility>

#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

constexpr int kHighestDegree = 8;

template <class T>
using ByOrderAndDegree = std::array<std::array<T, kHighestDegree + 1>, kHighestDegree + 1>;

/// Y_lm = R_lm(z) (x + i y)^m, and R_lm = of_last z R_(l-1)m - of_earlier R_(l-2)m. For l = m, `of_last` is R_mm.
struct LegendreStep {
  double of_last = 0.0;
  double of_earlier = 0.0;
};

ByOrderAndDegree<LegendreStep> legendre_steps() {
  ByOrderAndDegree<LegendreStep> steps;
  for (int m = 0; m <= kHighestDegree; ++m) {
    steps[m][m].of_last = m == 0 ? 1.0 : steps[m - 1][m - 1].of_last * std::sqrt((2.0 * m - 1.0) / (2.0 * m));
    const auto root = [m](double l) { return std::sqrt(l * l - m * m); };
    for (int l = m + 1; l <= kHighestDegree; ++l) steps[m][l] = {(2 * l - 1) / root(l), root(l - 1) / root(l)};
  }
  return steps;
}

/// Σ area Y_lm, as complex numbers. So [0][0] holds the whole area.
ByOrderAndDegree<Vec2> sum_harmonics(std::span<const Vec3> area_vectors) {
  const auto steps = legendre_steps();
  ByOrderAndDegree<Vec2> sums{};
  for (const Vec3 face : area_vectors) {
    const double area = norm(face);
    if (area == 0.0) continue;
    const Vec3 normal = (1.0 / area) * face;
    Vec2 power{area, 0.0};
    for (int m = 0; m <= kHighestDegree; ++m) {
      double earlier = 0.0;
      double last = steps[m][m].of_last;
      for (int l = m; l <= kHighestDegree; ++l) {
        if (l > m)
          earlier = std::exchange(last, steps[m][l].of_last * normal.z * last - steps[m][l].of_earlier * earlier);
        if (l % 2 == 0) sums[m][l] += last * power;
      }
      power = {power.x * normal.x - power.y * normal.y, power.x * normal.y + power.y * normal.x};
    }
  }
  return sums;
}

}  // namespace

double face_alignment(std::span<const Vec3> area_vectors) {
  const auto pieces = in_pieces(area_vectors.size(), 16384, [&](std::size_t first, std::size_t end) {
    return sum_harmonics(area_vectors.subspan(first, end - first));
  });
  const auto total = [&](int m, int l) {
    Vec2 sum{};
    for (const auto& piece : pieces) sum += piece[m][l];
    return sum;
  };
  const double area = total(0, 0).x;
  if (area == 0.0) return 0.0;
  double largest = 0.0;
  for (int l = 2; l <= kHighestDegree; l += 2) {
    double squared = 0.0;
    for (int m = 0; m <= l; ++m) {
      const Vec2 mean = (1.0 / area) * total(m, l);
      squared += (m == 0 ? 1.0 : 2.0) * dot(mean, mean);  // the order -m counts as much as m
    }
    largest = larger(largest, squared);
  }
  return smaller(std::sqrt(largest), 1.0);
}

}  // namespace cleave
