#pragma once

#include <string>

#include "kernels/algebra/solver_options.hpp"
#include "kernels/structures/structure.hpp"
#include "src/input/case_source.hpp"

namespace cleave::structures {

struct Boundary {
  struct Hold {
    NodeId node;
    int component;
  };
  struct Pressure {
    std::int32_t triangle;
    double value;
  };
  std::string name;
  std::vector<Hold> holds;  // those that no earlier boundary has
  std::vector<Pressure> pressures;
  Vec3 center{};  // the mean of its nodes
  Six load;       // the resultant of its other loads, about the center
};

/// A point of a line or of a triangle.
struct Probe {
  std::string name;
  std::int32_t line = kNone;
  double along = 0;  // from 0 at the line's start to 1 at its end
  std::int32_t triangle = kNone;
  std::array<double, 3> weights{};  // of its corners
};

/// A case with members, checked and ready to solve.
struct StructureModel {
  std::string name;
  std::string title;
  Location source;
  Structure structure;
  /// As the user knows them: the mesh file's, or else counted from 1.
  std::vector<std::int64_t> node_numbers, line_numbers, triangle_numbers;
  std::vector<bool> is_used;  // of each node: whether a member has it
  std::vector<Boundary> boundaries;
  std::vector<Probe> probes;

  bool relaxes = true;
  algebra::SolverOptions solver;
  bool writes_frame = true;
  std::int64_t history_rows = 0;

  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::string resolved_case;

  /// "node 7 at (1, 0, 2.5)".
  [[nodiscard]] std::string describe_node(NodeId node) const;
  [[nodiscard]] std::int64_t count(MemberKind kind) const;
  [[nodiscard]] std::int64_t member_count() const {
    return std::ssize(structure.lines) + std::ssize(structure.triangles);
  }
  [[nodiscard]] std::int64_t used_nodes() const;
  [[nodiscard]] std::int64_t unknowns() const;
};

/// "(1, 0, 2.5)".
std::string shown(Vec3 point);

/// Throws InputError, and writes nothing.
StructureModel read_structure(CaseSource source);

}  // namespace cleave::structures
