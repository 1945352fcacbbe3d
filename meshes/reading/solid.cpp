#include <fmt/format.h>

#include <limits>

#include "meshes/limits.hpp"
#include "meshes/reading/cohesive_cells.hpp"
#include "meshes/reading/middle_nodes.hpp"
#include "meshes/reading/spatial.hpp"
#include "meshes/reading/text.hpp"
#include "topology/core/disjoint_sets.hpp"
#include "topology/core/distinct.hpp"

namespace cleave {
namespace {

/// A cell whose height is this fraction of its length has no volume worth the name.
constexpr double kLeastSolidHeight = 1e-10;
constexpr int kMostFaces = 5;

/// 1 if the edges from `apex` to a, b and c are right-handed, -1 if left-handed, 0 if flat to within rounding.
int handedness(Vec3 apex, Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 base = cross(a - apex, b - apex);
  const double length = std::max({norm(a - apex), norm(b - apex), norm(c - apex)});
  const double widest = std::max({norm(base), norm(cross(b - apex, c - apex)), norm(cross(c - apex, a - apex))});
  const double rounding = 2.0 * std::numeric_limits<double>::epsilon() * norm(apex);
  const double six_volumes = dot(base, c - apex);
  if (std::abs(six_volumes) <= widest * (kLeastSolidHeight * length + rounding)) return 0;
  return six_volumes > 0.0 ? 1 : -1;
}

/// The same for a whole cell: 0 also if a prism's corners disagree.
int handedness(const std::vector<Vec3>& points, const SolidCell& cell) {
  const auto at = [&](int k) { return points[cell.corner[k]]; };
  const int first = handedness(at(0), at(1), at(2), at(3));
  for (int k = 0; cell.is_prism() && k < 3; ++k) {
    const int next = (k + 1) % 3;
    const int last = (k + 2) % 3;
    if (handedness(at(k), at(next), at(last), at(3 + k)) != first) return 0;
    if (handedness(at(3 + k), at(3 + last), at(3 + next), at(k)) != first) return 0;
  }
  return first;
}

std::string place_of(Vec3 point) { return fmt::format("({:g}, {:g}, {:g})", point.x, point.y, point.z); }

/// Whether two listings of one face run around it the same way.
bool have_same_orientation(const SolidFace& a, const SolidFace& b) {
  const auto corners = b.corners();
  const auto start = static_cast<std::size_t>(std::ranges::find(corners, a.corner[0]) - corners.begin());
  return corners[(start + 1) % corners.size()] == a.corner[1];
}

class SolidAssembler {
 public:
  explicit SolidAssembler(const Listing& listing) : listing_(listing) {}

  SolidMesh assemble() && {
    node_to_site_ = start_spatial_mesh(
        listing_, [](const ListedCell& cell) { return cell.kind.is_volume() ? cell.kind.corners() : 0; }, mesh_);
    if (mesh_.points.empty()) {
      throw InputError({listing_.files[0]}, "", "the file has no tetrahedra and no prisms",
                       "Mesh the volumes and save them too. Once a Gmsh model has any physical group, it needs a "
                       "Physical Volume, or Mesh.SaveAll = 1");
    }
    if (mesh_.order > 1) {
      mesh_.notes.push_back(fmt::format("Of the elements of order {}, only the corners are used.", mesh_.order));
    }
    refuse_cohesive_cells(listing_, CellShape::kPrism);
    mesh_.pattern = listing_.pattern;
    add_cells();
    add_faces();
    note_seams();
    note_plane_part();
    for (const ListedGroup& listed : listing_.groups) add_groups(listed);
    for (const CellArray& listed : listing_.cell_arrays) {
      CellArray& array = mesh_.cell_arrays.emplace_back(CellArray{.name = listed.name});
      for (const std::int32_t cell : element_to_cell_) array.values.push_back(listed.values[cell]);
    }
    return std::move(mesh_);
  }

 private:
  /// False if one of the cell's corners is no point of the mesh.
  bool place_corners(const ListedCell& cell, std::span<SiteId> corners) const {
    const auto nodes = listing_.nodes_of(cell).first(cell.kind.corners());
    std::ranges::transform(nodes, corners.begin(), [&](std::int32_t node) { return node_to_site_[node]; });
    return std::ranges::min(corners.first(nodes.size())) >= 0;
  }

  void add_cells() {
    std::vector<SolidCell> cells;
    std::vector<std::int32_t> origins;
    for (std::int32_t id = 0; id < listing_.cell_count(); ++id) {
      const ListedCell& listed = listing_.cells[id];
      if (!listed.kind.is_volume()) continue;
      SolidCell& cell = cells.emplace_back();
      place_corners(listed, cell.corner);
      origins.push_back(id);
      const int hand = handedness(mesh_.points, cell);
      if (hand == 0) {
        throw InputError(listing_.where(listed), "",
                         fmt::format("element {}, at {}, is degenerate: it has zero volume, or is twisted",
                                     listed.origin.tag, place_of(middle_of(mesh_.points, cell.corners()))),
                         "Repair the geometry there, and mesh again");
      }
      if (hand > 0) continue;
      std::swap(cell.corner[1], cell.corner[2]);
      std::swap(cell.corner[4], cell.corner[5]);
    }
    check_listed_count(std::ssize(cells), kMaxElements, "elements", {listing_.files[0]});
    const auto first = first_with_same_corners(static_cast<std::int32_t>(cells.size()), mesh_.points.size(),
                                               [&](std::int32_t item) { return cells[item].corner; });
    cell_to_item_.assign(listing_.cells.size(), kNone);
    for (std::int32_t item = 0; item < std::ssize(cells); ++item) {
      if (first[item] == item) {
        cell_to_item_[origins[item]] = static_cast<ElementId>(mesh_.cells.size());
        mesh_.cells.push_back(cells[item]);
        element_to_cell_.push_back(origins[item]);
      }
      cell_to_item_[origins[item]] = cell_to_item_[origins[first[item]]];
    }
  }

  /// `side` is kMostFaces times the cell, plus the face's number there.
  [[nodiscard]] SolidFace face_at(std::int32_t side) const {
    SolidFace face{.cell = side / kMostFaces};
    const SolidCell& cell = mesh_.cells[face.cell];
    const auto& corners = faces_of_cell(cell.is_prism())[side % kMostFaces];
    for (int k = 0; k < 4 && corners[k] != kNone; ++k) face.corner[k] = cell.corner[corners[k]];
    return face;
  }

  [[noreturn]] void refuse_face(const SolidFace& face, const char* fault) const {
    const ListedCell& cell = listing_.cells[element_to_cell_[face.cell]];
    throw InputError(
        listing_.where(cell), "",
        fmt::format("element {} {} at {}", cell.origin.tag, fault, place_of(middle_of(mesh_.points, face.corners()))),
        "Look for volumes that overlap, and mesh again");
  }

  /// Matches the cells' faces with each other, and then the listed triangles and quadrilaterals with them.
  void add_faces() {
    std::vector<std::int32_t> sides;
    for (ElementId cell = 0; cell < std::ssize(mesh_.cells); ++cell) {
      for (int k = 0; k < (mesh_.cells[cell].is_prism() ? 5 : 4); ++k) sides.push_back(kMostFaces * cell + k);
    }
    std::vector<SolidFace> listed;  // each with its place in the listing for a cell
    for (std::int32_t id = 0; id < listing_.cell_count(); ++id) {
      SolidFace face{.cell = id};
      if (listing_.cells[id].kind.is_face() && place_corners(listing_.cells[id], face.corner)) listed.push_back(face);
    }
    const auto count = static_cast<std::int32_t>(sides.size());
    const auto first = first_with_same_corners(
        count + static_cast<std::int32_t>(listed.size()), mesh_.points.size(),
        [&](std::int32_t item) { return item < count ? face_at(sides[item]).corner : listed[item - count].corner; });

    std::vector<bool> is_shared(count);
    DisjointSets pieces(mesh_.cells.size());
    mesh_.pieces = std::ssize(mesh_.cells);
    for (std::int32_t item = 0; item < count; ++item) {
      if (first[item] == item) continue;
      const SolidFace face = face_at(sides[item]);
      const SolidFace other = face_at(sides[first[item]]);
      if (is_shared[first[item]]) refuse_face(face, "is the third on one face,");
      if (have_same_orientation(face, other)) refuse_face(face, "is folded over its neighbor,");
      is_shared[item] = is_shared[first[item]] = true;
      ++mesh_.interior_faces;
      if (pieces.join(face.cell, other.cell)) --mesh_.pieces;
    }
    std::vector<std::int32_t> item_to_face(count, kNone);
    const auto keep = [&](std::int32_t item) {
      if (item_to_face[item] == kNone) {
        item_to_face[item] = static_cast<std::int32_t>(mesh_.faces.size());
        mesh_.faces.push_back(face_at(sides[item]));
      }
      return item_to_face[item];
    };
    for (std::int32_t item = 0; item < count; ++item) {
      if (!is_shared[item]) keep(item);
    }
    mesh_.boundary_faces = static_cast<std::int32_t>(mesh_.faces.size());
    for (std::size_t k = 0; k < listed.size(); ++k) {
      if (first[count + k] < count) cell_to_item_[listed[k].cell] = keep(first[count + k]);
    }
  }

  void note_seams() {
    std::vector<SiteId> boundary;
    for (const SolidFace& face : std::span(mesh_.faces).first(mesh_.boundary_faces)) {
      boundary.insert(boundary.end(), face.corners().begin(), face.corners().end());
    }
    make_distinct(boundary);
    std::vector<Point3> places;
    places.reserve(boundary.size());
    for (const SiteId site : boundary)
      places.push_back({mesh_.points[site].x, mesh_.points[site].y, mesh_.points[site].z});
    make_distinct(places);
    if (places.size() == boundary.size()) return;
    mesh_.notes.push_back(
        fmt::format("Coincident nodes are not merged: the mesh is open along a seam, at {}. In Gmsh, BooleanFragments "
                    "joins volumes.",
                    count_of(std::ssize(boundary) - std::ssize(places), "doubled node")));
  }

  /// A plane mesh with a few stray volumes is read as those alone.
  void note_plane_part() {
    std::int64_t loose = 0;
    for (std::int32_t id = 0; id < listing_.cell_count(); ++id) {
      if (listing_.cells[id].kind.is_face() && cell_to_item_[id] == kNone) ++loose;
    }
    if (loose <= std::ssize(mesh_.cells)) return;
    mesh_.notes.push_back(
        fmt::format("The file is read as a solid of {}, which leaves out {}. For a plane mesh, remove its volumes.",
                    count_of(std::ssize(mesh_.cells), "element"), count_of(loose, "surface element")));
  }

  /// As in a plane mesh, a set of nodes has the edges whose mid-side nodes it lists.
  void add_halved_edges(const ListedGroup& listed, Group& group) {
    if (mesh_.order != 2 || listed.nodes.empty()) return;
    if (node_to_edge_.empty()) node_to_edge_ = edges_of_middle_nodes(listing_, node_to_site_);
    for (const std::int32_t node : listed.nodes) {
      if (node_to_edge_[node][0] != kNone) group.edges.push_back(node_to_edge_[node]);
    }
  }

  void add_groups(const ListedGroup& listed) {
    std::array groups{group_of_nodes(listing_, listed, node_to_site_), Group{.dimension = 1}, Group{.dimension = 2},
                      Group{.dimension = 3}};
    add_halved_edges(listed, groups[0]);
    for (const std::int32_t id : listed.cells) {
      const ListedCell& cell = listing_.cells[id];
      if (cell.kind.shape == CellShape::kPoint) continue;
      Group& group = groups[cell.kind.dimension()];
      if (Edge ends{}; group.dimension == 1 && place_corners(cell, ends)) {
        group.points.insert(group.points.end(), ends.begin(), ends.end());
        group.edges.push_back({std::min(ends[0], ends[1]), std::max(ends[0], ends[1])});
      } else if (cell_to_item_[id] != kNone) {
        group.elements.push_back(cell_to_item_[id]);
      } else {
        ++group.stray_members;
      }
    }
    if (!listed.boundary_of_cells.empty()) {
      std::vector<bool> is_selected(mesh_.cells.size());
      for (const std::int32_t id : listed.boundary_of_cells) {
        if (listing_.cells[id].kind.is_volume()) is_selected[cell_to_item_[id]] = true;
      }
      for (std::int32_t face = 0; face < mesh_.boundary_faces; ++face) {
        if (is_selected[mesh_.faces[face].cell]) groups[2].elements.push_back(face);
      }
    }
    for (Group& group : groups) add_spatial_group(std::move(group), listed, mesh_);
  }

  const Listing& listing_;
  SolidMesh mesh_;
  std::vector<SiteId> node_to_site_;
  std::vector<Edge> node_to_edge_;          // made when a set first needs it
  std::vector<std::int32_t> cell_to_item_;  // the mesh's cell or face for each listed cell, or kNone
  std::vector<std::int32_t> element_to_cell_;
};

}  // namespace

SolidMesh assemble_solid(const Listing& listing) { return SolidAssembler(listing).assemble(); }

}  // namespace cleave
