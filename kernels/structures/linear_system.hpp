#pragma once

#include "kernels/algebra/host_system.hpp"
#include "kernels/structures/structure.hpp"

namespace cleave::structures {

/// The stiffness equations of a structure's lines under small displacements, held unknowns included.
struct LinearSystem : algebra::HostSystem {
  std::vector<int> components;  // of a Six, that each node has an unknown for: three or six
};

/// `weights` scales each line's stiffness and prestress, unless it is empty.
LinearSystem assemble_system(const Structure& structure, const std::vector<double>& weights = {});

}  // namespace cleave::structures
