#include "kernels/dynamics/stable_step.hpp"

#include <algorithm>
#include <bit>

#include "kernels/dynamics/bulk.hpp"
#include "kernels/elements/lumped_mass.hpp"
#include "kernels/elements/triangle.hpp"
#include "kernels/math/simd_pack.hpp"
#include "topology/core/parallel.hpp"
#include "topology/core/prepared_loop.hpp"

// The automatic step is part of a run's bits, so it is found with our own arithmetic and not a library's eigensolver.
namespace cleave {
namespace {

/// What an element's frequencies depend on.
struct Sample {
  Shape<double> shape{};
  Lame<double> lame{};
  double density = 0;

  /// Alike to well within the spacing of the frequency grid, as a generated mesh's elements are.
  [[nodiscard]] bool resembles(const Sample& other) const {
    const Vec2 a = shape.g1 - other.shape.g1;
    const Vec2 b = shape.g2 - other.shape.g2;
    return lame.lambda == other.lame.lambda && lame.mu == other.lame.mu && density == other.density &&
           dot(a, a) + dot(b, b) <= 1e-20 * cross(shape.g1, shape.g2);
  }

  /// Grows with the highest frequency, roughly.
  [[nodiscard]] double roughness() const {
    const Vec2 g0 = shape.gradient(0);
    return (dot(g0, g0) + dot(shape.g1, shape.g1) + dot(shape.g2, shape.g2)) * (lame.lambda + 2 * lame.mu) / density;
  }
};

/// Squared frequencies are rounded up to doubles with 20 bits of fraction, whose upper halves count up with them.
double on_grid(std::uint32_t level) { return std::bit_cast<double>(std::uint64_t{level} << 32); }
constexpr std::uint32_t kInfiniteLevel = 0x7ff00000;

using Four = Pack<4>;
bool all_negative(double value) { return value < 0; }
bool all_negative(const Four& values) {
  const auto negative = values.lanes < 0;
  return (negative[0] & negative[1] & negative[2] & negative[3]) != 0;
}

/// One element, or with Four as many at once.
template <int kOrder, class Real = double>
class FreeElement {
 public:
  FreeElement(const Shape<Real>& shape, const Lame<Real>& lame, const Real& density)
      : mass_(shape.area_times(density)) {
    for (int column = 0; column < kSize; ++column) {
      NodalVectors<kOrder, Real> u;
      u.fill({0.0, 0.0});
      (column % 2 == 0 ? u[column / 2].x : u[column / 2].y) = -1.0;
      const auto force = triangle_forces<kOrder, false>(shape, lame, Real(1.0), u).force;
      for (int row = 0; row < kSize; ++row)
        stiffness_[column][row] = row % 2 == 0 ? force[row / 2].x : force[row / 2].y;
    }
  }

  /// Every squared frequency is below `bound` if bound M - K is positive definite.
  [[nodiscard]] bool is_below(double bound) const {
    auto a = stiffness_;
    for (int i = 0; i < kSize; ++i) a[i][i] = a[i][i] - bound * mass_ * mass_share(kOrder, i / 2);
    for (int pivot = 0; pivot < kSize; ++pivot) {
      if (!all_negative(a[pivot][pivot])) return false;
      const Real inverse = 1.0 / a[pivot][pivot];
      for (int i = pivot + 1; i < kSize; ++i) {
        for (int j = i; j < kSize; ++j) a[i][j] = a[i][j] - a[pivot][i] * inverse * a[pivot][j];
      }
    }
    return true;
  }

  /// The lowest level from `level` up that bounds its squared frequencies.
  [[nodiscard]] std::uint32_t raise(std::uint32_t level) const {
    if (is_below(on_grid(level))) return level;
    // It climbs before it bisects, so that no trial overflows.
    std::uint32_t high = level;
    while (high < kInfiniteLevel && !is_below(on_grid(high))) high = std::min(high + (8U << 20), kInfiniteLevel);
    while (level + 1 < high) {
      const std::uint32_t middle = level + (high - level) / 2;
      (is_below(on_grid(middle)) ? high : level) = middle;
    }
    return high;
  }

 private:
  static constexpr int kSize = 2 * nodes_per_element(kOrder);
  std::array<std::array<Real, kSize>, kSize> stiffness_{};
  Real mass_;
};

template <int kOrder>
std::uint32_t raise_for(const Sample& sample, std::uint32_t level) {
  return FreeElement<kOrder>(sample.shape, sample.lame, sample.density).raise(level);
}

template <int kOrder>
[[gnu::flatten]] bool are_below(const std::array<Sample, 4>& samples, std::uint32_t level) {
  const auto pairs = [&](auto of) { return Four::gather([&](int lane) { return of(samples[lane]); }); };
  const auto lame = pairs([](const Sample& sample) { return Vec2{sample.lame.lambda, sample.lame.mu}; });
  return FreeElement<kOrder, Four>({pairs([](const Sample& sample) { return sample.shape.g1; }),
                                    pairs([](const Sample& sample) { return sample.shape.g2; })},
                                   {lame.x, lame.y}, pairs([](const Sample& sample) {
                                                       return Vec2{sample.density, 0};
                                                     }).x)
      .is_below(on_grid(level));
}

struct Limit {
  std::uint32_t level = 0;
  ElementId element = kNone;
};

Sample sample_of(const Problem& problem, ElementId element) {
  return {shape_of(problem.mesh, element), lame_of(problem, element), problem.inertial_density(element)};
}

template <int kOrder>
Limit find_limit(const Problem& problem) {
  const auto sample = [&](ElementId element) { return sample_of(problem, element); };
  const ElementId count = problem.mesh.element_count();
  Limit start;
  double roughest = 0;
  const auto roughness_of = [&](ElementId element) { return sample(element).roughness(); };
  for_each_prepared(count, roughness_of, [&](ElementId element, double roughness) {
    if (start.element != kNone && !(roughness > roughest)) return;
    roughest = roughness;
    start.element = element;
  });
  start.level = raise_for<kOrder>(sample(start.element), 0);

  // Chunks of a fixed size, so that the thread count changes nothing.
  constexpr ElementId kChunk = 4096;
  std::vector<Limit> limits((count + kChunk - 1) / kChunk, start);
  parallel_for(static_cast<ElementId>(limits.size()), 1, [&](ElementId chunk) {
    const ElementId first = chunk * kChunk;
    Limit& limit = limits[chunk];
    std::array<Sample, 4> recent{};
    for (ElementId next = first; next < std::min(first + kChunk, count); next += 4) {
      const int size = std::min(4, count - next);
      std::array<bool, 4> is_new{};
      for (int k = 0; k < size; ++k) {
        const Sample here = sample(next + k);
        is_new[k] = !here.resembles(recent[k]);
        if (is_new[k]) recent[k] = here;
      }
      if (std::ranges::count(is_new, true) > 1 && size == 4 && are_below<kOrder>(recent, limit.level)) continue;
      for (int k = 0; k < size; ++k) {
        const std::uint32_t level = is_new[k] ? raise_for<kOrder>(recent[k], limit.level) : 0;
        if (level > limit.level) limit = {level, next + k};
      }
    }
  });
  return *std::ranges::max_element(limits, {}, &Limit::level);
}

}  // namespace

double share_left_by_damping(const Problem& problem) {
  const double critical = problem.viscosity.linear;
  return (std::sqrt(1 + critical * critical) - critical) / std::sqrt(1 + problem.local_damping);
}

StableStep stable_step(const Problem& problem) {
  const Limit limit = problem.order == 1 ? find_limit<1>(problem) : find_limit<2>(problem);
  return {share_left_by_damping(problem) * 2 / std::sqrt(on_grid(limit.level)), limit.element};
}

std::vector<double> densities_for_step(const Problem& problem, double step) {
  const double frequency = share_left_by_damping(problem) * 2 / step;
  // Two levels lower, so that rounding up cannot leave the stable step short.
  const auto highest = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(frequency * frequency) >> 32) - 2;
  std::vector<double> densities(problem.mesh.triangles.size());
  parallel_for(problem.mesh.element_count(), [&](ElementId element) {
    const Sample sample = sample_of(problem, element);
    const std::uint32_t level = problem.order == 1 ? raise_for<1>(sample, highest) : raise_for<2>(sample, highest);
    densities[element] = sample.density * (on_grid(level) / on_grid(highest));
  });
  return densities;
}

}  // namespace cleave
