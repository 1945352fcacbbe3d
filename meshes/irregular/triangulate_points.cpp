#include "meshes/irregular/triangulate_points.hpp"

#include <algorithm>
#include <boost/polygon/voronoi_builder.hpp>
#include <boost/polygon/voronoi_diagram.hpp>

namespace cleave {

void triangulate_points(Mesh& mesh, double extent) {
  boost::polygon::voronoi_diagram<double> diagram;
  {
    // Boost's predicates are exact, on whole numbers.
    const auto whole = [&](double coordinate) { return static_cast<std::int32_t>(coordinate / extent * 0x1p30); };
    boost::polygon::default_voronoi_builder builder;
    for (const Vec2 point : mesh.points) builder.insert_point(whole(point.x), whole(point.y));
    builder.construct(&diagram);
  }
  // Each Voronoi vertex is the center of an empty circle, which as a rule has three points on it.
  mesh.triangles.clear();
  mesh.triangles.reserve(diagram.num_vertices());
  std::vector<SiteId> circle;
  for (const auto& vertex : diagram.vertices()) {
    circle.clear();
    const auto* edge = vertex.incident_edge();
    do {
      circle.push_back(static_cast<SiteId>(edge->cell()->source_index()));
      edge = edge->rot_next();
    } while (edge != vertex.incident_edge());
    std::ranges::rotate(circle, std::ranges::min_element(circle));
    for (std::size_t k = 2; k < circle.size(); ++k) mesh.triangles.push_back({circle[0], circle[k - 1], circle[k]});
  }
  std::ranges::sort(mesh.triangles);  // so that nothing is left of the order in which Boost found them
}

}  // namespace cleave
