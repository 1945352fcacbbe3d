#pragma once

#include <limits>
#include <nlohmann/json.hpp>
#include <string>

#include "topology/exec/target.hpp"

namespace cleave::bench {

struct Settings {
  int scale = 1;
  int largest = std::numeric_limits<int>::max();  // problems of more unknowns are left out
  bool finite_kinematics = false;
  int solid_order = 0;  // of the tetrahedra that take the place of triangles, or 0
};

/// One set of figures, for programs and for people.
struct Figures {
  nlohmann::ordered_json json;
  std::string text;
};

struct Benchmark {
  const char* name;
  const char* purpose;  // one line of --help
  /// The last --scale whose problem can be numbered. 0 for a benchmark of several fixed sizes, which takes --largest.
  int max_scale;
  Figures (*measure)(const Settings& settings, const Target& target);
};

inline constexpr int kMaxSolidScale = 22;

// Each has a file in figures/.
Figures measure_step(const Settings& settings, const Target& target);
Figures measure_insertion(const Settings& settings, const Target& target);
Figures measure_fragmentation(const Settings& settings, const Target& target);
Figures measure_contact(const Settings& settings, const Target& target);
Figures measure_relaxation(const Settings& settings, const Target& target);
Figures measure_assembly(const Settings& settings, const Target& target);
Figures measure_solve(const Settings& settings, const Target& target);
Figures measure_direct(const Settings& settings, const Target& target);

inline constexpr Benchmark kBenchmarks[] = {
    {"step", "time steps of an intact strip of 36,864 elements, against the speed of a memory copy", 82, measure_step},
    {"insertion", "cutting every facet of a ring of 240,000 elements", 32, measure_insertion},
    {"fragmentation", "a plate of 16,384 elements that shatters, in four settings", 64, measure_fragmentation},
    {"contact", "a block of 16,384 elements, intact and being crushed, with and without contact", 64, measure_contact},
    {"relaxation", "10,000 iterations on cable nets of up to 2 million cables, beside one CPU core", 0,
     measure_relaxation},
    {"assembly", "filling the matrix of Poisson's equation and of convective heat, on 2 M prisms", 0, measure_assembly},
    {"solve", "BiCGSTAB on 11,220 to 8 million unknowns, beside cuSPARSE and cuBLAS, or Eigen", 0, measure_solve},
    {"direct", "Cholesky on frames and Gauss on dense systems; on the CPU, beside LAPACK", 0, measure_direct},
};

}  // namespace cleave::bench
