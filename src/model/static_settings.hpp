#pragma once

#include "src/input/entry.hpp"

namespace cleave {

/// The keys of [static].
struct StaticSettings {
  std::string solver = "auto";      // or "cg", "bicgstab", "cholesky", "gauss", "relaxation"
  double tolerance = 1e-10;         // of the out-of-balance force, beside the forces that act
  std::int64_t max_iterations = 0;  // 0: by the size of the problem
  bool viscous = false;             // relaxation's damping, else kinetic
};

inline constexpr const char* kStaticKeys = "solver tolerance max_iterations damping";

StaticSettings read_static_settings(const Entry& table);

}  // namespace cleave
