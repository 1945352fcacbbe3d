// Gmsh meshes each shape at an element size of 1, so that the unit of length makes no difference to it.

#include <fmt/format.h>

#include <numbers>

#include "meshes/gmsh/geometry.hpp"
#include "meshes/reading/files.hpp"
#include "meshes/reading/spatial.hpp"
#include "meshes/solid/generators.hpp"
#include "meshes/solid/peel.hpp"
#include "meshes/solid/sizes.hpp"
#include "meshes/solid/thicken.hpp"
#include "topology/core/random.hpp"

namespace cleave {
namespace {

constexpr double kTetrahedraPerVolume = 4.5;  // at an element size of 1, as measured with Gmsh 4.8
constexpr double kTetrahedraPerArea = 5.0;    // of the surface of a plate or a rod that is one element thick
constexpr double kLargestOverRadius = 0.5;    // which gives a circle over 12 edges
constexpr double kLargestOverThickness = 2.0;

struct BodySurface {
  const char* name;
  int tag;                            // that OpenCASCADE gives it
  std::function<Vec3(Vec3)> nearest;  // its nearest point
};

struct PlainBody {
  const char* name;
  double element_size;
  bool is_too_thin;  // for the element size that was asked for
  double volume;
  double area;
  std::string statement;  // that makes it in Gmsh, in element sizes
  std::vector<BodySurface> surfaces;
};

BodySurface flat_surface(const char* name, int tag, int axis, double place) {
  return {name, tag, [=](Vec3 point) {
            point[axis] = place;
            return point;
          }};
}

void check_body_length(const char* key, double length) {
  if (is_usable_length(length)) return;
  throw InputError({}, key, fmt::format("{} is out of range", length), "Use a positive length");
}

/// Rounded, so that every unit of length gives the same text.
std::string in_element_sizes(double length, double element_size) {
  return fmt::format("{:.12g}", length / element_size);
}

/// Gmsh's own seed only breaks ties. A slight ripple in the element size moves every node.
std::string seeded_ripple(std::uint64_t seed) {
  std::string ripple = "1";
  for (std::uint64_t wave = 0; wave < 3; ++wave) {
    const auto draw = [&](std::uint64_t k) { return uniform_draw(seed, 4 * wave + k); };
    ripple += fmt::format(" + 0.02 * Sin({:.6f} * x - {:.6f} * y + {:.6f} * z + {:.6f})", 2.0 * draw(0), 2.0 * draw(1),
                          2.0 * draw(2), 2.0 * std::numbers::pi * draw(3));
  }
  return ripple;
}

std::string script_of(const PlainBody& body, std::uint64_t seed) {
  std::string script = fmt::format(R"(SetFactory("OpenCASCADE");
{};
Field[1] = MathEval;
Field[1].F = "{}";
Background Field = 1;
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.LcIntegrationPrecision = 1e-4;
)",
                                   body.statement, seeded_ripple(seed));
  for (int number = 0; const BodySurface& surface : body.surfaces) {
    script += fmt::format("Physical Surface(\"{}\", {}) = {{{}}};\n", surface.name, ++number, surface.tag);
  }
  return script;
}

/// Its groups are the body's surfaces, in order.
SolidMesh mesh_in_element_sizes(const PlainBody& body, std::uint64_t seed) {
  const PrivateCopy script(script_of(body, seed), fmt::format("{}.geo", body.name));
  try {
    SolidMesh mesh = peel_surface_slivers(assemble_solid(
        gmsh::list_meshed_geometry(script.path(), std::nullopt, MeshKind::kSolid, MeshPattern::kIrregular)));
    // The user knows nothing of the script.
    mesh.files_read.clear();
    mesh.notes.clear();
    for (Group& group : mesh.groups) group.number = kNone;
    return mesh;
  } catch (const InputError& error) {
    throw InputError({}, "mesh", fmt::format("Gmsh could not mesh this {} ({})", body.name, error.what()),
                     "Try another seed or element_size");
  }
}

SolidMesh mesh_plain_body(const PlainBody& body, std::uint64_t seed) {
  const double size = body.element_size;
  check_generated_count(larger(tetrahedra_in(body.volume, size), kTetrahedraPerArea * body.area / size / size),
                        body.is_too_thin
                            ? "Make the body less slender, since its thickness limits the size of its elements"
                            : "Use a larger mesh.element_size");
  SolidMesh mesh = mesh_in_element_sizes(body, seed);
  CLEAVE_EXPECT(mesh.groups.size() == body.surfaces.size());

  std::vector<std::uint8_t> node_to_surfaces(mesh.points.size());  // a bit for each
  for (std::size_t k = 0; k < mesh.groups.size(); ++k) {
    for (const ElementId face : mesh.groups[k].elements) {
      for (const SiteId node : mesh.faces[face].corners()) node_to_surfaces[node] |= 1U << k;
    }
  }
  // The surfaces meet at right angles, so going to one never leaves another.
  const auto onto_surfaces = [&](SiteId node, Vec3 point) {
    for (std::size_t k = 0; k < body.surfaces.size(); ++k) {
      if ((node_to_surfaces[node] >> k & 1U) != 0) point = body.surfaces[k].nearest(point);
    }
    return point;
  };
  for (SiteId node = 0; node < std::ssize(mesh.points); ++node) {
    mesh.points[node] = onto_surfaces(node, size * mesh.points[node]);
  }
  thicken_tetrahedra(mesh, size, onto_surfaces);
  return mesh;
}

}  // namespace

double tetrahedra_in(double volume, double element_size) {
  return kTetrahedraPerVolume * volume / element_size / element_size / element_size;
}

SolidMesh irregular_box_mesh(Vec3 size, double element_size, std::uint64_t seed) {
  check_box_size(size);
  check_body_length("mesh.element_size", element_size);
  const double unit = smaller(element_size, kLargestOverThickness * std::min({size.x, size.y, size.z}));
  PlainBody box{.name = "box",
                .element_size = unit,
                .is_too_thin = unit < element_size,
                .volume = size.x * size.y * size.z,
                .area = 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x),
                .statement = fmt::format("Box(1) = {{0, 0, 0, {}, {}, {}}}", in_element_sizes(size.x, unit),
                                         in_element_sizes(size.y, unit), in_element_sizes(size.z, unit))};
  for (int side = 0; side < 6; ++side) {
    box.surfaces.push_back(flat_surface(kSidesOfBox[side], side + 1, side / 2, side % 2 == 0 ? 0.0 : size[side / 2]));
  }
  return mesh_plain_body(box, seed);
}

SolidMesh cylinder_mesh(double radius, double height, double element_size, std::uint64_t seed) {
  check_body_length("mesh.radius", radius);
  check_body_length("mesh.height", height);
  check_body_length("mesh.element_size", element_size);
  const double unit = std::min({element_size, kLargestOverRadius * radius, kLargestOverThickness * height});
  const auto onto_mantle = [=](Vec3 point) {
    const double factor = radius / norm(Vec2{point.x, point.y});
    return Vec3{factor * point.x, factor * point.y, point.z};
  };
  return mesh_plain_body(
      {.name = "cylinder",
       .element_size = unit,
       .is_too_thin = unit < element_size,
       .volume = std::numbers::pi * radius * radius * height,
       .area = 2.0 * std::numbers::pi * radius * (radius + height),
       .statement = fmt::format("Cylinder(1) = {{0, 0, 0, 0, 0, {}, {}}}", in_element_sizes(height, unit),
                                in_element_sizes(radius, unit)),
       .surfaces = {flat_surface("bottom", 3, 2, 0.0), flat_surface("top", 2, 2, height), {"outer", 1, onto_mantle}}},
      seed);
}

SolidMesh sphere_mesh(double radius, double element_size, std::uint64_t seed) {
  check_body_length("mesh.radius", radius);
  check_body_length("mesh.element_size", element_size);
  const double unit = smaller(element_size, kLargestOverRadius * radius);
  const double area = 4.0 * std::numbers::pi * radius * radius;
  return mesh_plain_body({.name = "sphere",
                          .element_size = unit,
                          .is_too_thin = unit < element_size,
                          .volume = area * radius / 3.0,
                          .area = area,
                          .statement = fmt::format("Sphere(1) = {{0, 0, 0, {}}}", in_element_sizes(radius, unit)),
                          .surfaces = {{"outer", 1, [=](Vec3 point) { return (radius / norm(point)) * point; }}}},
                         seed);
}

}  // namespace cleave
