#pragma once

#include <functional>

#include "meshes/generators.hpp"
#include "meshes/given_mesh.hpp"
#include "src/model/model.hpp"
#include "topology/core/random.hpp"

// Meshes of several bodies, which share no node.
namespace cleave {

/// Its triangles become the group `name`, and a group "top" of its own becomes "name.top".
inline void add_body(Mesh& mesh, const Mesh& body, const std::string& name, const std::function<Vec2(Vec2)>& place) {
  const auto first_point = static_cast<SiteId>(mesh.points.size());
  for (const Vec2 point : body.points) mesh.points.push_back(place(point));
  Group whole{.name = name, .dimension = 2};
  for (const auto& [a, b, c] : body.triangles) {
    whole.elements.push_back(mesh.element_count());
    mesh.triangles.push_back({first_point + a, first_point + b, first_point + c});
  }
  mesh.groups.push_back(std::move(whole));
  for (const Group& group : body.groups) {
    Group& own = mesh.groups.emplace_back(Group{.name = name + '.' + group.name, .dimension = 1});
    for (const auto& [start, end] : group.edges) own.edges.push_back({first_point + start, first_point + end});
  }
}

inline void add_block(Mesh& mesh, const std::string& name, Vec2 corner, Vec2 size, int across, int up) {
  add_body(mesh, rectangle_mesh(size, across, up), name, [&](Vec2 point) { return corner + point; });
}

inline Vec2 turned(Vec2 vector, double angle) {
  return std::cos(angle) * vector - std::sin(angle) * turn_right(vector);
}

/// `side` x `side` triangles and small blocks of two sizes, at random turns, about the origin and 1.25 apart.
inline Mesh random_heap(int side, std::uint64_t seed) {
  Mesh mesh;
  for (int k = 0; k < side * side; ++k) {
    const auto draw = [&](int which) { return uniform_draw(seed, 8 * k + which); };
    const int row = k / side;
    const Vec2 center{1.25 * (k % side - 0.5 * (side - 1)), 1.25 * (row - 0.5 * (side - 1))};
    Mesh body = rectangle_mesh({0.84, 0.84}, draw(0) < 0.1 ? 2 : 1, 1);
    for (Vec2& point : body.points) point -= {0.42, 0.42};
    if (draw(0) > 0.3) {
      body = {.triangles = {{0, 1, 2}}};
      for (int corner = 0; corner < 3; ++corner)
        body.points.push_back(turned({0.6, 0}, 2.1 * corner + 0.8 * draw(1 + corner)));
    }
    body.groups.clear();
    add_body(mesh, body, (k % 2 == 0 ? "even" : "odd") + std::to_string(k),
             [&](Vec2 point) { return center + turned(point, 6.3 * draw(4)); });
  }
  return mesh;
}

inline Model model_of(const Mesh& mesh, const std::string& text, const std::vector<std::string>& overrides = {}) {
  CaseSource source = parse_case_source(text, "bodies", overrides);
  source.mesh = list_given_mesh(mesh);
  return build_model(std::move(source));
}

}  // namespace cleave
