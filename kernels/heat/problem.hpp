#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "kernels/algebra/solver_options.hpp"
#include "kernels/dynamics/problem.hpp"
#include "topology/core/vec3.hpp"

namespace cleave::heat {

/// A triangle's nodes are as in Mesh::node_position, and a solid's as in Gmsh.
enum class CellType { kT3, kT6, kTetrahedron, kPrism };

constexpr int nodes_per_cell(CellType type) {
  return type == CellType::kT3 ? 3 : type == CellType::kTetrahedron ? 4 : 6;
}

/// The cells of one type.
struct Cells {
  CellType type = CellType::kT3;
  std::vector<SiteId> nodes;  // end to end
  std::vector<std::int32_t> material;

  [[nodiscard]] ElementId count() const { return static_cast<ElementId>(material.size()); }
  [[nodiscard]] std::span<const SiteId> nodes_of(std::size_t cell) const {
    return std::span(nodes).subspan(cell * nodes_per_cell(type), nodes_per_cell(type));
  }
};

/// Where, and in what state, a coefficient is wanted.
struct Point {
  Vec3 position{};
  Vec3 normal{};  // on a face, outward
  double temperature = 0;
  double time = 0;
};

/// A number, or a formula that one thread at a time evaluates on the host.
struct Coefficient {
  double constant = 0;
  std::function<double(const Point&)> formula;
  bool uses_temperature = false;
  bool uses_time = false;

  [[nodiscard]] double at(const Point& point) const { return formula ? formula(point) : constant; }
  [[nodiscard]] bool is_zero() const { return !formula && constant == 0; }
};

struct Material {
  Coefficient conductivity;
  Coefficient heat_capacity;  // per unit mass
  double density = 0;
};

/// In a plane, a side's two ends and then, in T6, its middle. In a solid, a triangle or a quadrilateral. It runs
/// counter-clockwise: around its triangle, or as seen from outside the solid.
struct Face {
  std::array<SiteId, 4> nodes{};
  int count = 0;
};

struct HeldTemperature {
  SiteId site;
  double value;
};

/// The amplitude scales the held temperatures, the flux and the ambient temperature, but not the film coefficient.
/// Where several boundaries hold one site at once, the last one counts.
struct Boundary {
  int boundary = 0;  // its place among all the case's boundaries
  Drive drive;
  std::vector<HeldTemperature> held;
  std::vector<Face> faces;  // for the three below
  Coefficient flux;         // inward
  Coefficient film;
  Coefficient ambient;
};

/// A value at a point, as a weighted sum over sites.
struct SiteWeight {
  SiteId site;
  double weight;
};

/// A checked problem of conduction and convection, on a plane mesh or a solid.
struct Problem {
  /// Of each site. On a plane mesh they are its corner points, and in T6 then the middle of each facet.
  std::vector<Vec3> points;
  std::vector<Cells> cells;  // the triangles in the mesh's order; or tetrahedra, then prisms, and none empty
  double thickness = 1;      // of a plane body
  std::vector<Material> materials;
  std::vector<Boundary> boundaries;
  std::vector<std::vector<SiteWeight>> probes;

  std::vector<double> initial;  // at each site; also the stress-free temperature
  Coefficient source;           // per unit volume
  std::array<Coefficient, 3> velocity;
  bool supg = true;

  double end = 0;  // 0: steady
  Step steps = 0;  // of equal length; 0 if steady
  algebra::SolverKind solver = algebra::SolverKind::kAuto;
  double tolerance = 1e-10;
  bool repeatable = false;  // `auto` must pick a solver with the same bits everywhere

  [[nodiscard]] bool is_steady() const { return steps == 0; }
  [[nodiscard]] bool is_solid() const { return cells[0].type >= CellType::kTetrahedron; }
  [[nodiscard]] bool has_convection() const {
    return !velocity[0].is_zero() || !velocity[1].is_zero() || !velocity[2].is_zero();
  }
  [[nodiscard]] double time_at(Step step) const { return step == steps ? end : end * step / steps; }
  [[nodiscard]] std::int64_t cell_count() const {
    std::int64_t count = 0;
    for (const Cells& block : cells) count += block.count();
    return count;
  }
};

inline double interpolate(std::span<const SiteWeight> weights, std::span<const double> at_sites) {
  double sum = 0;
  for (const auto [site, weight] : weights) sum = mul_add(weight, at_sites[site], sum);
  return sum;
}

}  // namespace cleave::heat
