#include "meshes/reading/triangulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "meshes/limits.hpp"
#include "meshes/reading/cohesive_cells.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/buckets.hpp"
#include "topology/core/prepared_loop.hpp"

namespace cleave {
namespace {

using Triangle = std::array<SiteId, 3>;

/// How far out of plane a mesh may reach, for its width. Allows for single precision.
constexpr double kFlatness = 1e-5;
/// A triangle whose height is this fraction of its length has no area worth the name.
constexpr double kLeastHeight = 1e-10;

std::string cure_for_no_triangles(const Listing& listing) {
  std::string cure = "Mesh the surfaces and save them too";
  if (lowercased(listing.files[0]).ends_with(".msh"))
    cure += ". Once a Gmsh model has any physical group, it needs a Physical Surface, or Mesh.SaveAll = 1";
  if (std::ranges::any_of(listing.cells, [](const ListedCell& cell) { return cell.kind.dimension() == 1; }))
    cure += ". If its lines are beams or bars, give the case a [[member]], or give `cleave mesh` --kind structure";
  return cure;
}

void check_face_kinds(const Listing& listing, ReadOptions options, Triangulation& triangulation) {
  std::int64_t triangles = 0;
  std::int64_t quads = 0;
  int lowest_order = std::numeric_limits<int>::max();
  for (const ListedCell& cell : listing.cells) {
    if (!cell.kind.is_face()) continue;
    ++(cell.kind.shape == CellShape::kQuad ? quads : triangles);
    triangulation.order = std::max<int>(triangulation.order, cell.kind.order);
    lowest_order = std::min<int>(lowest_order, cell.kind.order);
  }
  const Location file{listing.files[0]};
  if (triangles + quads == 0) throw InputError(file, "", "the file has no triangles", cure_for_no_triangles(listing));
  if (quads > 0) refuse_cohesive_cells(listing, CellShape::kQuad);
  if (quads > 0 && !options.split_quads) {
    throw InputError(file, "",
                     fmt::format("the mesh has {} and {}, and only triangles can be used",
                                 count_of(quads, "quadrilateral"), count_of(triangles, "triangle")),
                     "Set split_quads = true under [mesh] to cut each quadrilateral in two");
  }
  check_triangle_count(static_cast<double>(triangles + 2 * quads), file, "Use a coarser mesh");
  if (quads > 0) triangulation.notes.push_back(fmt::format("Cut {} into triangles.", count_of(quads, "quadrilateral")));
  if (lowest_order != triangulation.order) {
    triangulation.notes.push_back(
        fmt::format("The file mixes elements of order {} and {}; they are joined by their corners.", lowest_order,
                    triangulation.order));
  } else if (triangulation.order > 2) {
    triangulation.notes.push_back(
        fmt::format("The elements are of order {}; only their corners are used.", triangulation.order));
  }
}

bool is_in_range(const Point3& point) {
  return std::ranges::all_of(point, [](double x) { return std::abs(x) <= kMaxCoordinate; });
}

/// The corners, in the file's order of nodes.
std::vector<Point3> number_corners(const Listing& listing, Triangulation& triangulation) {
  triangulation.node_to_site.assign(listing.nodes.size(), kNone);
  const bool are_all_in_range = std::ranges::all_of(listing.nodes, is_in_range);
  for (const ListedCell& cell : listing.cells) {
    if (!cell.kind.is_face()) continue;
    const auto nodes = listing.nodes_of(cell);
    if (!are_all_in_range) check_positions(listing, cell);
    for (const std::int32_t node : nodes.first(cell.kind.corners())) triangulation.node_to_site[node] = 0;
  }
  std::vector<Point3> corners;
  corners.reserve(std::ranges::count(triangulation.node_to_site, 0));
  for (std::size_t node = 0; node < listing.nodes.size(); ++node) {
    if (triangulation.node_to_site[node] == kNone) continue;
    triangulation.node_to_site[node] = static_cast<SiteId>(corners.size());
    corners.push_back(listing.nodes[node]);
  }
  return corners;
}

void project_to_plane(const std::vector<Point3>& corners, const Location& file, Triangulation& triangulation) {
  Point3 extent{};
  int normal = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(corners, {}, [&](const Point3& p) { return p[axis]; });
    extent[axis] = high[axis] - low[axis];
    if (extent[axis] <= extent[normal]) normal = axis;
  }
  const int first = normal == 0 ? 1 : 0;
  const int second = normal == 2 ? 1 : 2;
  if (extent[normal] > kFlatness * std::min(extent[first], extent[second])) {
    throw InputError(file, "",
                     fmt::format("the triangles do not lie in one plane of constant x, y or z: they span {:.6g} by "
                                 "{:.6g} by {:.6g}",
                                 extent[0], extent[1], extent[2]),
                     "Use a flat mesh, turned into the xy plane. If this is the skin of a solid, mesh its volume too; "
                     "Gmsh saves that only if it is in a Physical Volume");
  }
  if (normal != 2) {
    constexpr std::string_view kAxes = "xyz";
    triangulation.notes.push_back(
        fmt::format("The mesh lies in a plane of constant {}, so its {} and {} are used as x and y.", kAxes[normal],
                    kAxes[first], kAxes[second]));
  }
  triangulation.mesh.points.reserve(corners.size());
  for (const Point3& p : corners) triangulation.mesh.points.push_back({p[first], p[second]});
}

/// 1 if counter-clockwise, -1 if clockwise, 0 if flat to within the rounding of its coordinates.
int orientation_of(const std::vector<Vec2>& points, Triangle triangle) {
  const Vec2 a = points[triangle[0]];
  const Vec2 ab = points[triangle[1]] - a;
  const Vec2 ac = points[triangle[2]] - a;
  const double length = std::sqrt(std::max({dot(ab, ab), dot(ac, ac), dot(ac - ab, ac - ab)}));
  const double rounding = 2.0 * std::numeric_limits<double>::epsilon() * std::max(std::abs(a.x), std::abs(a.y));
  const double twice_area = cross(ab, ac);
  if (std::abs(twice_area) <= length * (kLeastHeight * length + rounding)) return 0;
  return twice_area > 0.0 ? 1 : -1;
}

struct OrientedTriangle {
  Triangle corners;
  int orientation;
};

OrientedTriangle oriented(const std::vector<Vec2>& points, Triangle corners) {
  return {corners, orientation_of(points, corners)};
}

void add_triangle(const Listing& listing, std::int32_t cell, OrientedTriangle listed, Triangulation& triangulation) {
  const auto& points = triangulation.mesh.points;
  Triangle& triangle = listed.corners;
  const int orientation = listed.orientation;
  if (orientation == 0) {
    const auto at = [&](int k) { return fmt::format("({}, {})", points[triangle[k]].x, points[triangle[k]].y); };
    throw InputError(listing.where(listing.cells[cell]), "",
                     fmt::format("element {} is degenerate, with zero area: its corners {}, {} and {} are collinear",
                                 listing.cells[cell].origin.tag, at(0), at(1), at(2)),
                     "Repair the geometry there, and mesh again");
  }
  if (orientation < 0) std::swap(triangle[1], triangle[2]);
  triangulation.cell_to_elements[cell][triangulation.cell_to_elements[cell][0] == kNone ? 0 : 1] =
      triangulation.mesh.element_count();
  triangulation.mesh.triangles.push_back(triangle);
  triangulation.element_to_cell.push_back(cell);
}

/// Cuts along the shorter of the diagonals that lie inside it. The choice ignores which corner is listed first.
void add_quad(const Listing& listing, std::int32_t cell, std::array<SiteId, 4> quad, Triangulation& triangulation) {
  const auto& points = triangulation.mesh.points;
  const auto half = [&](int k) { return Triangle{quad[k % 4], quad[(k + 1) % 4], quad[(k + 2) % 4]}; };
  for (int k = 0; k < 4; ++k) {
    // Some programs write a triangle as a quadrilateral with a repeated corner.
    if (quad[k] != quad[(k + 1) % 4]) continue;
    add_triangle(listing, cell, oriented(points, half(k + 1)), triangulation);
    return;
  }
  const auto inside = [&](int k) { return orientation_of(points, half(k)) * orientation_of(points, half(k + 2)) > 0; };
  const auto diagonal = [&](int k) {
    return std::pair(norm(points[quad[k]] - points[quad[k + 2]]), std::min(quad[k], quad[k + 2]));
  };
  if (!inside(0) && !inside(1)) {
    throw InputError(listing.where(listing.cells[cell]), "",
                     fmt::format("element {} is a degenerate quadrilateral: it is twisted, or has zero area",
                                 listing.cells[cell].origin.tag),
                     "List its corners in order around it, or mesh again");
  }
  const int k = inside(0) && (!inside(1) || diagonal(0) < diagonal(1)) ? 0 : 1;
  add_triangle(listing, cell, oriented(points, half(k)), triangulation);
  add_triangle(listing, cell, oriented(points, half(k + 2)), triangulation);
}

void add_faces(const Listing& listing, Triangulation& triangulation) {
  triangulation.cell_to_elements.assign(listing.cells.size(), {kNone, kNone});
  triangulation.mesh.triangles.reserve(listing.cells.size());
  triangulation.element_to_cell.reserve(listing.cells.size());
  const auto site = [&](std::int32_t cell, int k) {
    return triangulation.node_to_site[listing.nodes_of(listing.cells[cell])[k]];
  };
  const auto as_triangle = [&](std::int32_t cell) {
    if (listing.cells[cell].kind.shape != CellShape::kTriangle) return OrientedTriangle{};
    return oriented(triangulation.mesh.points, {site(cell, 0), site(cell, 1), site(cell, 2)});
  };
  for_each_prepared(listing.cell_count(), as_triangle, [&](std::int32_t cell, const OrientedTriangle& triangle) {
    const CellShape shape = listing.cells[cell].kind.shape;
    if (shape == CellShape::kTriangle) add_triangle(listing, cell, triangle, triangulation);
    if (shape == CellShape::kQuad)
      add_quad(listing, cell, {site(cell, 0), site(cell, 1), site(cell, 2), site(cell, 3)}, triangulation);
  });
}

/// For each triangle, the first that has the same corners.
std::vector<ElementId> first_listings(const Mesh& mesh) {
  using Entry = std::array<std::int32_t, 3>;  // under its lowest corner: the other two, then the element
  auto buckets = sort_into_buckets<Entry>(mesh.points.size(), [&](auto put) {
    for (ElementId element = 0; element < mesh.element_count(); ++element) {
      Triangle corners = mesh.triangles[element];
      std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
      put(corners[0], Entry{corners[1], corners[2], element});
    }
  });
  std::vector<ElementId> first(mesh.triangles.size());
  parallel_for(buckets.count(), [&](SiteId site) {
    std::sort(buckets.items.begin() + buckets.first[site], buckets.items.begin() + buckets.first[site + 1]);
    Entry original{kNone, kNone, kNone};
    for (const Entry& item : buckets[site]) {
      if (item[0] != original[0] || item[1] != original[1]) original = item;
      first[item[2]] = original[2];
    }
  });
  return first;
}

/// Gmsh 2 lists a triangle once for each group that it is in.
void drop_repeats(Triangulation& triangulation) {
  std::vector<ElementId> renumbered = first_listings(triangulation.mesh);
  ElementId kept = 0;
  for (ElementId element = 0; element < std::ssize(renumbered); ++element) {
    if (renumbered[element] != element) {
      renumbered[element] = renumbered[renumbered[element]];
      continue;
    }
    triangulation.mesh.triangles[kept] = triangulation.mesh.triangles[element];
    triangulation.element_to_cell[kept] = triangulation.element_to_cell[element];
    renumbered[element] = kept++;
  }
  triangulation.mesh.triangles.resize(kept);
  triangulation.element_to_cell.resize(kept);
  for (auto& elements : triangulation.cell_to_elements) {
    for (ElementId& element : elements) {
      if (element != kNone) element = renumbered[element];
    }
  }
}

}  // namespace

void check_positions(const Listing& listing, const ListedCell& cell) {
  for (const std::int32_t node : listing.nodes_of(cell)) {
    const Point3& p = listing.nodes[node];
    if (is_in_range(p)) continue;
    throw InputError(listing.where(cell), "",
                     fmt::format("element {} has a node at ({}, {}, {}), which is not a finite position within {:g}",
                                 cell.origin.tag, p[0], p[1], p[2], kMaxCoordinate),
                     "Correct the node's coordinates, or export the mesh again");
  }
}

Triangulation triangulate(const Listing& listing, ReadOptions options) {
  Triangulation triangulation;
  check_face_kinds(listing, options, triangulation);
  project_to_plane(number_corners(listing, triangulation), {listing.files[0]}, triangulation);
  add_faces(listing, triangulation);
  drop_repeats(triangulation);
  for (const CellArray& listed : listing.cell_arrays) {
    CellArray& array = triangulation.mesh.cell_arrays.emplace_back(CellArray{.name = listed.name});
    array.values.reserve(triangulation.element_to_cell.size());
    for (const std::int32_t cell : triangulation.element_to_cell) array.values.push_back(listed.values[cell]);
  }
  return triangulation;
}

}  // namespace cleave
