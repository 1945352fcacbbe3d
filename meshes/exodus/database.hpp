#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "meshes/child/child_task.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::exodus {

struct NumberedPart {
  int id = 0;
  std::string name;
};

struct ElementBlock : NumberedPart {
  std::string type;  // such as "TRI3"
  int nodes_each = 0;
  std::vector<int> nodes;
};

struct MemberSet : NumberedPart {
  std::vector<int> members;  // nodes, or elements
  std::vector<int> sides;    // one for each element
};

/// The mesh of an Exodus II file. Nodes, elements and sides are counted from 1, and elements run through the blocks.
struct Database {
  int dimension = 0;
  std::vector<Point3> nodes;
  std::vector<int> node_ids;
  std::vector<int> element_ids;
  std::vector<ElementBlock> blocks;
  std::vector<MemberSet> node_sets;
  std::vector<MemberSet> side_sets;
};

/// Reads the task's private copy with the Exodus library that comes with VTK. Only for a child process.
Database read_database(const ChildTask& task);

}  // namespace cleave::exodus
