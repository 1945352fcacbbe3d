#include "kernels/heat/surfaces.hpp"

#include <algorithm>

#include "topology/core/disjoint_sets.hpp"

namespace cleave::heat {
namespace {

/// `area` runs along the outward normal.
FacePoint face_point(const Problem& problem, const Face& face, std::array<double, 4> value, Vec3 area) {
  const double size = norm(area);
  FacePoint point{value, {}, {area.x / size, area.y / size, area.z / size}, size};
  for (int a = 0; a < face.count; ++a)
    point.position = mul_add(value[a], problem.points[face.nodes[a]], point.position);
  return point;
}

std::vector<FacePoint> side_points(const Problem& problem, const Face& face) {
  const Vec3 along = problem.points[face.nodes[1]] - problem.points[face.nodes[0]];
  const Vec3 area = problem.thickness * Vec3{along.y, -along.x, 0};
  constexpr double kLow = 0.11270166537925831148;  // of the three Gauss points of the unit interval
  std::vector<FacePoint> points;
  for (const double s : {kLow, 0.5, 1 - kLow}) {
    const std::array<double, 4> linear{1 - s, s};
    const std::array<double, 4> quadratic{(1 - s) * (1 - 2 * s), s * (2 * s - 1), 4 * s * (1 - s)};
    points.push_back(
        face_point(problem, face, face.count == 2 ? linear : quadratic, (s == 0.5 ? 8.0 : 5.0) / 18 * area));
  }
  return points;
}

/// How fast a film's loss grows with the temperature. With that in the matrix, radiation converges as by Newton's
/// method, where the coefficient alone would swing without end. It is bounded, since the formula may jump.
double film_stiffness(const Coefficient& formula, Point point, double film, double ambient) {
  const double excess = point.temperature - ambient;
  if (!formula.uses_temperature || excess == 0) return film;
  constexpr double kNudge = 1e-6;
  point.temperature -= kNudge * excess;
  return std::clamp(film + (film - formula.at(point)) / kNudge, film, 10 * film);
}

/// Calls `visit(boundary, face, share)` for every face of every boundary.
template <class Faces, class Visit>
void for_each_share(const Problem& problem, Faces& faces, const Visit& visit) {
  std::array<std::size_t, 3> next{};
  for (std::size_t boundary = 0; boundary < problem.boundaries.size(); ++boundary) {
    for (const Face& face : problem.boundaries[boundary].faces) {
      visit(boundary, face, faces[face.count - 2].shares[next[face.count - 2]++]);
    }
  }
}

}  // namespace

std::vector<FacePoint> face_points(const Problem& problem, const Face& face) {
  if (!problem.is_solid()) return side_points(problem, face);
  const auto edge = [&](int from, int to) { return problem.points[face.nodes[to]] - problem.points[face.nodes[from]]; };
  std::vector<FacePoint> points;
  for (int q = 0; q < face.count; ++q) {
    if (face.count == 3) {
      const PerNode<3> l = T3Shape::values(q);
      points.push_back(face_point(problem, face, {l[0], l[1], l[2]}, (1.0 / 6.0) * cross(edge(0, 1), edge(0, 2))));
      continue;
    }
    const double r = q % 2 == 0 ? kLowGaussPoint : 1 - kLowGaussPoint;
    const double s = q < 2 ? kLowGaussPoint : 1 - kLowGaussPoint;
    const Vec3 area = 0.25 * cross((1 - s) * edge(0, 1) + s * edge(3, 2), (1 - r) * edge(0, 3) + r * edge(1, 2));
    points.push_back(face_point(problem, face, {(1 - r) * (1 - s), r * (1 - s), r * s, (1 - r) * s}, area));
  }
  return points;
}

bool acts_at(const Problem& problem, const Boundary& boundary, double time) {
  const double middle = problem.is_steady() ? 0 : time - 0.5 * problem.time_at(1);
  return middle >= boundary.drive.begin && middle < boundary.drive.end;
}

Surfaces::Surfaces(const Problem& problem) : problem_(&problem), site_to_holder_(problem.points.size(), kNone) {
  for (const Boundary& boundary : problem.boundaries) {
    for (const Face& face : boundary.faces) {
      FaceShares& alike = faces_[face.count - 2];
      alike.nodes.insert(alike.nodes.end(), face.nodes.begin(), face.nodes.begin() + face.count);
      alike.shares.emplace_back();
    }
  }
}

void Surfaces::widen_range(double temperature) {
  range_ = {smaller(range_[0], temperature), larger(range_[1], temperature)};
}

bool Surfaces::hold(double time, std::span<double> temperature) {
  std::vector<std::uint8_t> held(temperature.size());
  for (std::int32_t index = 0; const Boundary& boundary : problem_->boundaries) {
    const std::int32_t holder = index++;
    if (boundary.held.empty() || !acts_at(*problem_, boundary, time)) continue;
    const double amplitude = amplitude_of(boundary, time);
    for (const auto [site, value] : boundary.held) {
      widen_range(temperature[site] = amplitude * value);
      held[site] = 1;
      site_to_holder_[site] = holder;
    }
  }
  held.swap(held_);
  return held != held_;
}

algebra::ElementSystem<4> Surfaces::share_of(const Boundary& boundary, const Face& face, double amplitude,
                                             std::span<const double> temperature) {
  algebra::ElementSystem<4> share{};
  for (const FacePoint& point : face_points(*problem_, face)) {
    Point sample{point.position, point.normal};
    for (int a = 0; a < face.count; ++a) sample.temperature += point.value[a] * temperature[face.nodes[a]];
    const double film = boundary.film.at(sample);
    const double ambient = amplitude * boundary.ambient.at(sample);
    if (film > 0) widen_range(ambient);
    const double stiffness = film_stiffness(boundary.film, sample, film, ambient);
    const double supply =
        film * ambient + (stiffness - film) * sample.temperature + amplitude * boundary.flux.at(sample);
    for (int a = 0; a < face.count; ++a) {
      share.load[a] += point.area * supply * point.value[a];
      for (int b = 0; b < face.count; ++b)
        share.matrix[a][b] += point.area * stiffness * (point.value[a] * point.value[b]);
    }
  }
  return share;
}

bool Surfaces::update(double time, std::span<const double> temperature) {
  const auto& boundaries = problem_->boundaries;
  const bool is_first = is_acting_.empty();
  is_acting_.resize(boundaries.size());
  bool matrix_changed = false;
  std::vector<std::optional<double>> amplitudes(boundaries.size());  // of those that act, and may have changed
  std::vector<bool> has_stopped(boundaries.size());
  for (std::size_t k = 0; k < boundaries.size(); ++k) {
    const Boundary& boundary = boundaries[k];
    const bool acts = acts_at(*problem_, boundary, time);
    const bool is_new = is_first || acts != is_acting_[k] || boundary.film.uses_temperature;
    matrix_changed = matrix_changed || (is_new && !boundary.film.is_zero());
    if (acts && (is_new || boundary.drive.amplitude)) amplitudes[k] = amplitude_of(boundary, time);
    has_stopped[k] = is_acting_[k] && !acts;
    is_acting_[k] = acts;
  }
  for_each_share(*problem_, faces_, [&](std::size_t k, const Face& face, algebra::ElementSystem<4>& share) {
    if (const auto amplitude = amplitudes[k]) share = share_of(boundaries[k], face, *amplitude, temperature);
    if (has_stopped[k]) share = {};
  });
  return matrix_changed;
}

SiteId Surfaces::floating_site() const {
  const auto sites = static_cast<SiteId>(held_.size());
  DisjointSets pieces(sites + 1);  // the last stands for the surroundings
  for (const Cells& cells : problem_->cells) {
    for (ElementId cell = 0; cell < cells.count(); ++cell) {
      for (const SiteId site : cells.nodes_of(cell)) pieces.join(site, cells.nodes_of(cell)[0]);
    }
  }
  for (SiteId site = 0; site < sites; ++site) {
    if (held_[site] != 0) pieces.join(site, sites);
  }
  for_each_share(*problem_, faces_,
                 [&](std::size_t /*boundary*/, const Face& face, const algebra::ElementSystem<4>& share) {
                   if (share.matrix[0][0] > 0) pieces.join(face.nodes[0], sites);
                 });
  for (SiteId site = 0; site < sites; ++site) {
    if (pieces.root(site) != pieces.root(sites)) return site;
  }
  return kNone;
}

std::vector<double> Surfaces::inflow(std::span<const double> temperature, std::span<const double> residual) const {
  std::vector<double> inflow(problem_->boundaries.size());
  for (std::size_t site = 0; site < held_.size(); ++site) {
    if (held_[site] != 0) inflow[site_to_holder_[site]] -= residual[site];
  }
  for_each_share(*problem_, faces_,
                 [&](std::size_t boundary, const Face& face, const algebra::ElementSystem<4>& share) {
                   for (int a = 0; a < face.count; ++a) {
                     double entering = share.load[a];
                     for (int b = 0; b < face.count; ++b) entering -= share.matrix[a][b] * temperature[face.nodes[b]];
                     inflow[boundary] += entering;
                   }
                 });
  return inflow;
}

}  // namespace cleave::heat
