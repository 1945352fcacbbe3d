#include "meshes/exodus/database.hpp"

#ifdef CLEAVE_EXODUS_LIBRARY
#include <vtk_exodusII.h>
#endif

#include "meshes/formats.hpp"
#include "meshes/limits.hpp"
#include "topology/core/shared_library.hpp"

namespace cleave::exodus {

#ifdef CLEAVE_EXODUS_LIBRARY

/// Calls a function of the library. Two steps, so that VTK's macros can rename it first.
#define CLEAVE_EXODUS(name, ...) CLEAVE_EXODUS_RENAMED(name, __VA_ARGS__)
#define CLEAVE_EXODUS_RENAMED(name, ...) checked(library_.find<decltype(name)>(#name)(__VA_ARGS__))

namespace {

class DatabaseReader {
 public:
  explicit DatabaseReader(const ChildTask& task)
      : file_{task.file},
        library_(CLEAVE_EXODUS_LIBRARY, CLEAVE_EXODUS_FOLDER, "this file needs VTK's Exodus library",
                 conversion_advice(task.file), SharedLibrary::Search::kFolderFirst) {
    int real_size = sizeof(double);
    int stored_size = 0;
    float version = 0;
    id_ = CLEAVE_EXODUS(ex_open_int, task.copy.c_str(), EX_READ, &real_size, &stored_size, &version, EX_API_VERS_NODOT);
    CLEAVE_EXODUS(ex_set_max_name_length, id_, kLongestName);
  }

  [[nodiscard]] Database read() const {
    ex_init_params counts{};
    CLEAVE_EXODUS(ex_get_init_ext, id_, &counts);
    check_listed_count(counts.num_nodes, kMaxListedNodes, "nodes", file_);
    check_listed_count(counts.num_elem, kMaxListedCells, "elements", file_);
    Database data{.dimension = static_cast<int>(counts.num_dim),
                  .nodes = positions(counts.num_nodes),
                  .node_ids = std::vector<int>(counts.num_nodes),
                  .element_ids = std::vector<int>(counts.num_elem)};
    if (counts.num_nodes > 0) CLEAVE_EXODUS(ex_get_id_map, id_, EX_NODE_MAP, data.node_ids.data());
    if (counts.num_elem > 0) CLEAVE_EXODUS(ex_get_id_map, id_, EX_ELEM_MAP, data.element_ids.data());
    for (const NumberedPart& part : parts(EX_ELEM_BLOCK, counts.num_elem_blk)) data.blocks.push_back(block(part));
    for (const NumberedPart& part : parts(EX_NODE_SET, counts.num_node_sets))
      data.node_sets.push_back(set(EX_NODE_SET, part));
    for (const NumberedPart& part : parts(EX_SIDE_SET, counts.num_side_sets))
      data.side_sets.push_back(set(EX_SIDE_SET, part));
    return data;
  }

 private:
  static constexpr int kLongestName = 255;

  int checked(int status) const {  // NOLINT(modernize-use-nodiscard): most calls give only a status
    if (status >= 0) return status;
    throw InputError(file_, "", "VTK cannot read it as an Exodus file",
                     "The file is truncated or damaged: copy or export it again");
  }

  [[nodiscard]] std::vector<Point3> positions(std::size_t count) const {
    std::vector<double> x(count), y(count), z(count);
    if (count > 0) CLEAVE_EXODUS(ex_get_coord, id_, x.data(), y.data(), z.data());
    std::vector<Point3> nodes(count);
    for (std::size_t i = 0; i < count; ++i) nodes[i] = {x[i], y[i], z[i]};
    return nodes;
  }

  [[nodiscard]] std::vector<NumberedPart> parts(ex_entity_type type, std::size_t count) const {
    std::vector<int> ids(count);
    if (count > 0) CLEAVE_EXODUS(ex_get_ids, id_, type, ids.data());
    std::vector<NumberedPart> found;
    for (const int id : ids) {
      std::array<char, kLongestName + 1> name{};
      CLEAVE_EXODUS(ex_get_name, id_, type, id, name.data());
      found.push_back({id, name.data()});
    }
    return found;
  }

  [[nodiscard]] ElementBlock block(const NumberedPart& part) const {
    ex_block header{.id = part.id, .type = EX_ELEM_BLOCK};
    CLEAVE_EXODUS(ex_get_block_param, id_, &header);
    ElementBlock block{part, header.topology, static_cast<int>(header.num_nodes_per_entry)};
    block.nodes.resize(header.num_entry * header.num_nodes_per_entry);
    if (!block.nodes.empty())
      CLEAVE_EXODUS(ex_get_conn, id_, EX_ELEM_BLOCK, part.id, block.nodes.data(), nullptr, nullptr);
    return block;
  }

  [[nodiscard]] MemberSet set(ex_entity_type type, const NumberedPart& part) const {
    int count = 0;
    CLEAVE_EXODUS(ex_get_set_param, id_, type, part.id, &count, nullptr);
    MemberSet set{part, std::vector<int>(count), std::vector<int>(type == EX_SIDE_SET ? count : 0)};
    if (count > 0)
      CLEAVE_EXODUS(ex_get_set, id_, type, part.id, set.members.data(), set.sides.empty() ? nullptr : set.sides.data());
    return set;
  }

  Location file_;
  SharedLibrary library_;
  int id_ = 0;
};

}  // namespace

Database read_database(const ChildTask& task) { return DatabaseReader(task).read(); }

#else

Database read_database(const ChildTask& task) {
  throw InputError({task.file}, "", "the VTK that cleave was built with cannot read Exodus files",
                   conversion_advice(task.file));
}

#endif

}  // namespace cleave::exodus
