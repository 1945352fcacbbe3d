#pragma once

#include "kernels/heat/system.hpp"

namespace cleave::heat {

/// A quadrature point of a face.
struct FacePoint {
  std::array<double, 4> value{};  // of each node's shape function
  Vec3 position{};
  Vec3 normal{};
  double area = 0;  // that it stands for
};

std::vector<FacePoint> face_points(const Problem& problem, const Face& face);

/// Whether a boundary acts in the step that ends at `time`: it does if it acts in the step's middle.
bool acts_at(const Problem& problem, const Boundary& boundary, double time);

inline double amplitude_of(const Boundary& boundary, double time) {
  return boundary.drive.amplitude ? boundary.drive.amplitude(time) : 1;
}

/// What the boundaries do to the system, worked out on the host: they are few beside the cells, and full of formulas.
class Surfaces {
 public:
  explicit Surfaces(const Problem& problem);

  /// Sets the held temperatures of the step that ends at `time`. True if other sites are held than before.
  bool hold(double time, std::span<double> temperature);
  /// Works out the faces' shares. True if their share of the matrix may have changed.
  bool update(double time, std::span<const double> temperature);

  [[nodiscard]] const std::vector<std::uint8_t>& held() const { return held_; }
  [[nodiscard]] const FacesByCount& faces() const { return faces_; }
  /// The lowest and the highest of the held and ambient temperatures so far.
  [[nodiscard]] std::array<double, 2> range() const { return range_; }

  /// A site of a piece that no held temperature and no film reaches, or kNone. Steady, its level is not determined.
  [[nodiscard]] SiteId floating_site() const;

  /// The heat per unit time through each boundary. `residual` is the load less the matrix times the temperatures.
  [[nodiscard]] std::vector<double> inflow(std::span<const double> temperature, std::span<const double> residual) const;

 private:
  algebra::ElementSystem<4> share_of(const Boundary& boundary, const Face& face, double amplitude,
                                     std::span<const double> temperature);
  void widen_range(double temperature);

  const Problem* problem_;
  std::vector<std::uint8_t> held_;
  std::vector<std::int32_t> site_to_holder_;  // among the problem's boundaries, or kNone
  std::vector<bool> is_acting_;               // of each boundary, at the last update; empty before the first
  FacesByCount faces_;                        // boundary by boundary
  std::array<double, 2> range_{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
};

}  // namespace cleave::heat
