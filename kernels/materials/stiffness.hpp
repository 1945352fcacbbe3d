#pragma once

#include <array>
#include <optional>

#include "kernels/materials/elastic.hpp"
#include "topology/core/vec3.hpp"

// Hooke's law for a material with one of its axes across the plane.
namespace cleave {

/// Along the material's axes 1, 2 and 3. The pairs are 12, 13 and 23, and a stress along i strains j by -nu_ij / E_i.
struct Orthotropy {
  std::array<double, 3> young, poisson, shear;
};

/// Each row multiplies a strain in the plane: xx, yy and the engineering shear.
struct Stiffness {
  Vec3 xx, yy, xy, zz;  // the rows of those stresses. The last is also the column of the strain across the plane
  double across;        // the stress zz for a unit of that strain

  /// The stresses xx, yy and xy.
  [[nodiscard]] CLEAVE_HD Vec3 in_plane(Vec3 strain, double strain_across) const {
    return Vec3{dot(xx, strain), dot(yy, strain), dot(xy, strain)} + strain_across * zz;
  }
  /// The strain across the plane that leaves no stress there.
  [[nodiscard]] CLEAVE_HD double thinning(Vec3 strain) const { return -dot(zz, strain) / across; }
  /// Of an isotropic one.
  [[nodiscard]] CLEAVE_HD Lame<double> lame() const { return {zz.x, xy.z}; }
};

Stiffness isotropic_stiffness(double young, double poisson);

/// Whether every strain takes energy. Some Poisson's ratios do not fit their moduli.
bool is_stable(const Orthotropy& constants);
/// With axis 1 at `degrees` counter-clockwise from x.
Stiffness orthotropic_stiffness(const Orthotropy& constants, double degrees);

/// For a sheet, which is free to thin.
Stiffness condensed(const Stiffness& stiffness);

/// Isotropic constants that store at least as much energy in any strain of the plane.
Lame<double> bounding_constants(const Stiffness& stiffness);

/// The strain that gives a stress. If `has_across` is false, there is no strain across the plane, whatever `stress.zz`.
PlaneTensor strain_under(const Stiffness& stiffness, const PlaneTensor& stress, bool has_across);

/// The traction of a plane wave that leaves through a face, for each unit of its particle velocity.
Symmetric2<double> impedance(const Stiffness& stiffness, double density, Vec2 normal);

}  // namespace cleave
