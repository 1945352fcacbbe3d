#pragma once

#include <gmock/gmock.h>

#include "meshes/given_mesh.hpp"
#include "meshes/solid/generators.hpp"
#include "src/run/run.hpp"
#include "src/run/simulation.hpp"
#include "tests/kernels/dynamics/balance.hpp"
#include "tests/support/targets.hpp"
#include "topology/core/random.hpp"
#include "topology/solid/tet_overlap.hpp"

namespace cleave::solids {

inline Vec3 turned_about(Vec3 axis, double angle, Vec3 vector) {
  axis = 1 / norm(axis) * axis;
  return std::cos(angle) * vector + std::sin(angle) * cross(axis, vector) +
         (1 - std::cos(angle)) * dot(axis, vector) * axis;
}

/// Several bodies, which share no node.
class SolidBodies {
 public:
  /// Its cells become the group `name`, and a group "top" of its own becomes "name.top".
  void add(const SolidMesh& body, const std::string& name, const std::function<Vec3(Vec3)>& place) {
    const auto first = static_cast<std::int32_t>(listing_.nodes.size());
    for (const Vec3 point : body.points) listing_.nodes.push_back({place(point).x, place(point).y, place(point).z});
    const auto add_cell = [&](CellShape shape, std::span<const SiteId> corners) {
      std::vector<std::int32_t> nodes;
      for (const SiteId corner : corners) nodes.push_back(first + corner);
      listing_.groups.back().cells.push_back(listing_.cell_count());
      listing_.add_cell({shape, 1, static_cast<std::uint8_t>(nodes.size())}, {.tag = listing_.cell_count()}, nodes);
    };
    listing_.groups.push_back({.name = name});
    for (const SolidCell& cell : body.cells) add_cell(CellShape::kTetrahedron, cell.corners());
    for (const Group& group : body.groups) {
      if (group.dimension != 2) continue;
      listing_.groups.push_back({.name = name + '.' + group.name});
      for (const ElementId face : group.elements) add_cell(CellShape::kTriangle, body.faces[face].corners());
    }
  }

  void add_box(const std::string& name, Vec3 corner, Vec3 size, std::array<int, 3> cells) {
    add(box_mesh(size, cells), name, [&](Vec3 point) { return corner + point; });
  }

  void add_loose(const std::array<Vec3, kCorners>& corners, const std::string& name) {
    SolidMesh body;
    body.points.assign(corners.begin(), corners.end());
    body.cells.push_back({{0, 1, 2, 3, kNone, kNone}});
    add(body, name, std::identity());
  }

  /// Waves along a bar run at 1.
  [[nodiscard]] Model model(int order, const std::string& text, std::vector<std::string> overrides = {}) const {
    overrides.push_back(fmt::format("mesh.order={}", order));
    CaseSource source =
        parse_case_source("material = [{ young = 1, poisson = 0.25, density = 1 }]\n" + text, "bodies", overrides);
    source.mesh = listing_;
    return build_model(std::move(source));
  }

 private:
  Listing listing_{.files = {kGivenMesh}};
};

/// `side` cubed tetrahedra of uneven shapes, at random turns, about the origin and 1.25 apart.
inline SolidBodies scattered_tetrahedra(int side, std::uint64_t seed) {
  SolidBodies bodies;
  for (int k = 0; k < side * side * side; ++k) {
    const auto draw = [&](int which) { return uniform_draw(seed, 32 * k + which) - 0.5; };
    const auto drawn = [&](int which) { return Vec3{draw(3 * which), draw(3 * which + 1), draw(3 * which + 2)}; };
    const auto at = [&](int index) { return 1.25 * (index % side - 0.5 * (side - 1)); };
    std::array<Vec3, kCorners> corners{{{1, 1, 1}, {1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}}};
    for (int corner = 0; corner < kCorners; ++corner) {
      const Vec3 way = corners[corner] + drawn(corner);
      corners[corner] = Vec3{at(k), at(k / side), at(k / side / side)} +
                        turned_about(drawn(4), 6.3 * draw(15), 0.6 / norm(way) * way);
    }
    bodies.add_loose(corners, fmt::format("piece{}", k));
  }
  return bodies;
}

/// The tetrahedra of a cube about the origin, all loose and lying flush.
inline SolidBodies flush_tetrahedra(int side) {
  const SolidMesh cube = box_mesh(side * Vec3{1, 1, 1}, {side, side, side});
  SolidBodies bodies;
  for (int k = 0; const SolidCell& cell : cube.cells) {
    const auto corner = [&](int which) { return cube.points[cell.corner[which]] - 0.5 * side * Vec3{1, 1, 1}; };
    bodies.add_loose({corner(0), corner(1), corner(2), corner(3)}, fmt::format("piece{}", k++));
  }
  return bodies;
}

/// A support under the block, which holds only the normal component.
inline constexpr const char* kOnASupport =
    R"(boundary=[{ on = "block.bottom", displacement_y = 0 }, { on = "platen.top", velocity_y = -0.01 }])";

/// A brittle block between a meshed platen and a wall. It has a part of everything that contact books.
inline Model crushed_block(int order, int cells, const std::vector<std::string>& overrides) {
  SolidBodies bodies;
  bodies.add(box_mesh({4, 4, 4}, {cells, cells, cells}), "block", [](Vec3 point) {
    const auto wobble = [](double along, double phase) { return 0.03 * along * (4 - along) * std::sin(phase); };
    return point + Vec3{wobble(point.x, 2 * point.y + point.z), wobble(point.y, 3 * point.z + point.x),
                        wobble(point.z, 2 * point.x - point.y)};
  });
  bodies.add_box("platen", {-2, 4, -2}, {8, 1.5, 8}, {3, 1, 3});
  return bodies.model(order, R"(
    cohesive = [{ on = "block", strength = 0.004, fracture_energy = 2e-5, friction = 0.3, scatter = 0.2 }]
    contact = [{ friction = 0.3 }, { name = "load", between = ["block", "platen"], friction = 0.1 }]
    boundary = [{ on = "platen.top", velocity_x = 0, velocity_y = -0.01, velocity_z = 0 }]
    obstacle = [{ shape = "wall", point = [0, 0, 0], normal = [0, 1, 0], friction = 0.2 }])",
                      overrides);
}

/// The mean of a nodal field over the mass of the first elements, which have one density.
inline Vec3 mean_over(const Problem& problem, const Frame& frame, const std::vector<Vec3>& field, ElementId elements) {
  Vec3 sum{};
  double volume = 0;
  for (ElementId element = 0; element < elements; ++element) {
    volume += problem.solid.volume(element);
    for (int k = 0; k < frame.nodes_per_element; ++k) {
      sum += node_mass_share(problem.order, k) * problem.solid.volume(element) *
             field[frame.element_to_nodes[frame.nodes_per_element * element + k]];
    }
  }
  return 1 / volume * sum;
}

/// A run whose overlap is measured in some frames, among all its elements.
struct WatchedSolid {
  explicit WatchedSolid(const Model& model, int frames = 40, DepthScale scale = {}) {
    Simulation simulation(model, cpu_target());
    const Problem& problem = model.problem;
    if (!scale) scale = in_mean_edges(problem.solid);
    const auto look = [&](const Frame& frame) {
      const auto place = [&](ElementId element, int k) {
        const NodeId node = frame.element_to_nodes[frame.nodes_per_element * element + k];
        return frame.solid->points[node] + frame.solid->displacement[node];
      };
      const std::vector<bool> all(problem.element_count(), true);
      depth = std::max(depth, measure_overlap({problem.solid, problem.order, place}, all, scale).depth);
      velocity = mean_over(problem, frame, frame.solid->velocity, problem.element_count());
      if (frame.time == 0) first_velocity = velocity;
    };
    while (!simulation.is_at_end()) {
      look(simulation.advance_observed().get());
      simulation.advance(model.steps / frames);
    }
    EXPECT_EQ(simulation.instability(), std::nullopt);
    if (!simulation.instability()) look(last = simulation.finish().get().frame);
    history = simulation.history();
    substeps = simulation.substeps();
  }

  [[nodiscard]] const Energy& energy() const { return history.back().energy; }

  double depth = 0;               // in edges
  Vec3 first_velocity, velocity;  // of the center of mass
  int substeps = 1;
  Frame last;
  std::vector<HistoryRow> history;
};

}  // namespace cleave::solids
