// The format is described in Gmsh's reference manual, under "MSH file format".

#include "meshes/gmsh/msh_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "meshes/gmsh/element_types.hpp"
#include "meshes/gmsh/entity_table.hpp"
#include "meshes/gmsh/msh_cursor.hpp"
#include "meshes/gmsh/physical_name.hpp"
#include "meshes/limits.hpp"
#include "meshes/reading/tag_index.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::gmsh {
namespace {

enum class Layout { kVersion2, kVersion40, kVersion41 };

[[noreturn]] void refuse_other_file(std::string_view bytes, const Location& file) {
  const std::string_view start = trimmed(bytes.substr(0, 1 << 16));
  if (start.empty()) throw InputError(file, "", "the file is empty", "Export the mesh again");
  if (start.starts_with("$NOD")) {
    throw InputError(file, "", "version 1 of Gmsh's format is not supported", "Save the mesh as version 4.1");
  }
  for (const char* word : {"Point", "SetFactory", "Include", "Merge", "Rectangle", "Surface", "SystemCall"}) {
    if (start.starts_with('(') || start.starts_with('$') || start.find(word) == std::string_view::npos) continue;
    throw InputError(file, "", "this is a Gmsh geometry script, not a mesh",
                     "Rename it to .geo, and give it as `geometry` under [mesh]");
  }
  throw InputError(file, "", "this is not a Gmsh mesh: it does not start with $MeshFormat",
                   start.starts_with('(') ? "It looks like Fluent's .msh format; export an Abaqus .inp file instead"
                                          : "Give the file the extension of its format");
}

/// For a count that the file announces, and that its size allows. Many small blocks still grow it by doubling.
template <class T>
void make_room(std::vector<T>& items, std::int64_t more) {
  if (more > std::ssize(items)) items.reserve(items.size() + more);
}

class MshParser {
 public:
  MshParser(std::string_view bytes, const std::string& file, MeshKind kind)
      : bytes_(bytes), in_(bytes, file), kind_(kind), listing_{.files = {file}} {}

  Listing parse() && {
    read_header();
    for (auto section = in_.enter_section(); !section.empty(); section = in_.enter_section()) {
      read_section(section);
      in_.leave_section();
    }
    if (!has_elements_) {
      throw InputError({in_.where().file}, "", "the file has no $Elements section, so no triangles",
                       "It is truncated, or was saved before meshing: mesh the model and save it again");
    }
    if (has_entities_) check_entities_are_declared();  // other programs leave the whole section out
    listing_.groups = entities_.groups();
    return std::move(listing_);
  }

 private:
  void read_header() {
    const Location file{in_.where().file};
    if (!trimmed(bytes_).starts_with('$') || bytes_.starts_with("$NOD")) refuse_other_file(bytes_, file);
    std::string_view section = in_.enter_section();
    for (; section == "Comments"; section = in_.enter_section()) {
      in_.skip_section();
      in_.leave_section();
    }
    if (section != "MeshFormat") refuse_other_file(bytes_, file);
    const double version = in_.float64();
    if (!(version >= 2.0 && version < 3.0) && version != 4.0 && version != 4.1) {
      throw InputError(in_.where(), "", fmt::format("version {} of Gmsh's format is not supported", version),
                       "Save the mesh as version 4.1 or 2.2");
    }
    layout_ = version < 3.0 ? Layout::kVersion2 : version == 4.0 ? Layout::kVersion40 : Layout::kVersion41;
    const bool binary = in_.int32() != 0;
    if (in_.int32() != 8 && binary) {
      throw InputError(in_.where(), "", "this binary file has 32-bit numbers", "Save the mesh as text");
    }
    in_.line();
    if (binary) in_.start_binary();
    in_.leave_section();
  }

  void read_section(std::string_view section) {
    const bool old = layout_ == Layout::kVersion2;
    if (section == "MeshFormat") in_.refuse("a second $MeshFormat starts another mesh");
    if (section == "PhysicalNames") {
      read_names();
    } else if (!old && (section == "Entities" || section == "PartitionedEntities")) {
      read_entities(section != "Entities");
    } else if (section == "Nodes" || (old && section == "ParametricNodes")) {
      old ? read_nodes_2(section != "Nodes") : read_blocks("nodes", &MshParser::read_node_block);
    } else if (section == "Elements") {
      has_elements_ = true;
      old ? read_elements_2() : read_blocks("elements", &MshParser::read_element_block);
    } else {
      in_.skip_section();
    }
  }

  void read_names() {
    const std::int64_t count = in_.count_line(1, "names");
    for (std::int64_t i = 0; i < count; ++i) {
      const Location where = in_.where();
      const PhysicalName named = parse_physical_name(in_.line(), where);
      for (int dimension = 0; dimension < 4; ++dimension) {
        if (named.dimension.value_or(dimension) == dimension) entities_.name_group({dimension, named.tag}, named.name);
      }
    }
  }

  /// A node's or an element's number in the file.
  std::int64_t read_tag() { return layout_ == Layout::kVersion41 || !in_.binary() ? in_.int64() : in_.int32(); }

  void read_node_tag() {
    const std::int64_t tag = read_tag();
    const std::int64_t node = std::ssize(listing_.node_tags);
    check_listed_count(node + 1, kMaxListedNodes, "nodes", in_.where());
    if (!nodes_.add(tag, static_cast<std::int32_t>(node))) in_.refuse(fmt::format("node {} is defined twice", tag));
    listing_.node_tags.push_back(tag);
  }

  void read_position() { listing_.nodes.push_back({in_.float64(), in_.float64(), in_.float64()}); }

  /// Adds a cell to the listing, with the nodes that follow, and gives its index.
  std::int32_t read_cell(CellKind kind, std::int64_t tag) {
    const std::int32_t cell = listing_.cell_count();
    check_listed_count(cell + 1, kMaxListedCells, "elements", in_.where());
    listing_.cells.push_back({kind, {tag, in_.where().line}, listing_.cell_nodes.size()});
    for (int k = 0; k < kind.nodes; ++k) {
      const std::int64_t node_tag = read_tag();
      const std::int32_t node = nodes_.find(node_tag);
      if (node == kNone) refuse_missing_node(in_.where(), tag, node_tag);
      listing_.cell_nodes.push_back(node);
    }
    in_.end_record();
    return cell;
  }

  void skip_reals(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) in_.float64();
  }

  /// A node's coordinates within its entity. Version 4.1 gives three for a volume, which other writers leave out.
  void skip_parameters(int dimension) {
    const bool has_three = in_.binary() ? layout_ == Layout::kVersion41 : in_.record_goes_on();
    if (dimension < 3 || has_three) skip_reals(dimension);
  }

  // Version 2 has one list of nodes and one of elements.

  void read_nodes_2(bool parametric) {
    if (!listing_.nodes.empty()) in_.refuse("there is a second section of nodes");
    const std::int64_t count = in_.count_line(4, "nodes");
    for (std::int64_t i = 0; i < count; ++i) {
      read_node_tag();
      read_position();
      if (parametric) {
        const int dimension = in_.int32();
        in_.int32();  // the entity
        skip_parameters(dimension);
      }
      in_.end_record();
    }
  }

  void read_elements_2() {
    for (std::int64_t left = in_.count_line(2, "elements"); left > 0;) {
      // Text has (number, type, tags) on each line; binary has (type, run, tags) before each run of elements.
      const std::int64_t first = read_tag();
      const std::int64_t second = in_.int32();
      const std::int64_t tags = in_.count(in_.int32(), 1, "tags");
      const std::int64_t run = in_.binary() ? second : 1;
      if (run < 1 || run > left) in_.refuse("the elements do not add up to the count that is announced");
      for (std::int64_t i = 0; i < run; ++i) {
        read_element_2(in_.binary() ? in_.int32() : first, in_.binary() ? first : second, tags);
      }
      left -= run;
    }
  }

  /// An element names its own physical group. Its entity is ignored, since other programs put elements of different
  /// groups on one entity.
  void read_element_2(std::int64_t number, std::int64_t type, std::int64_t tags) {
    const CellKind kind = cell_kind(type, kind_, in_.where());
    const DimensionAndTag group{kind.dimension(), tags > 0 ? group_number(in_.int32()) : 0};
    for (std::int64_t i = 1; i < tags; ++i) in_.int32();
    const std::int32_t cell = read_cell(kind, number);
    if (tags > 0) entities_.cells_of_group(group).push_back(cell);
  }

  // Version 4 lists its entities, and then has a block of nodes or of elements for each.

  std::vector<int> read_list(int numbers_each, const char* items) {
    std::vector<int> numbers(in_.count(in_.int64(), numbers_each, items) * numbers_each);
    for (int& number : numbers) number = in_.int32();
    return numbers;
  }

  void read_entities(bool partitioned) {
    has_entities_ = true;
    if (partitioned) {
      in_.count(in_.int64(), 1, "partitions");
      const std::vector<int> ghosts = read_list(2, "ghost entities");  // a tag and a partition for each
      for (std::size_t i = 0; i < ghosts.size(); i += 2) ghosts_.emplace(model_dimension_, ghosts[i]);
    }
    std::array<std::int64_t, 4> counts{};
    for (std::int64_t& count : counts) count = in_.count(in_.int64(), 5, "entities");
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::int64_t i = 0; i < counts[dimension]; ++i) read_entity(dimension, partitioned);
    }
  }

  void read_entity(int dimension, bool partitioned) {
    model_dimension_ = std::max(model_dimension_, dimension);
    const int tag = in_.int32();
    std::optional<DimensionAndTag> parent;
    if (partitioned) {
      parent = DimensionAndTag{in_.int32(), in_.int32()};
      read_list(1, "partitions");
    }
    skip_reals(dimension == 0 && layout_ == Layout::kVersion41 ? 3 : 6);  // its position, or the box around it
    entities_.declare({dimension, tag}, read_list(1, "physical tags"), parent);
    if (dimension > 0) read_list(1, "bounding entities");
  }

  struct BlockHeader {
    int dimension;
    int entity;
    int kind;  // the element type, or for nodes whether they are parametric
    std::int64_t size;
  };

  void read_blocks(const char* items, void (MshParser::*read_block)(BlockHeader)) {
    const std::int64_t blocks = in_.count(in_.int64(), 4, "blocks");
    const std::int64_t announced = in_.count(in_.int64(), 2, items);
    if (layout_ == Layout::kVersion41) {
      in_.int64();  // the lowest tag, then the highest
      in_.int64();
    }
    std::int64_t total = 0;
    for (std::int64_t i = 0; i < blocks; ++i) {
      BlockHeader block{in_.int32(), in_.int32(), in_.int32(), in_.count(in_.int64(), 2, items)};
      if (layout_ == Layout::kVersion40) std::swap(block.dimension, block.entity);
      if (block.dimension < 0 || block.dimension > 3) in_.refuse(fmt::format("{} is no dimension", block.dimension));
      (this->*read_block)(block);
      total += block.size;
    }
    if (total != announced) in_.refuse(fmt::format("the file announces {} {} but has {}", announced, items, total));
  }

  void read_node_block(BlockHeader block) {
    const DimensionAndTag entity{block.dimension, block.entity};
    if (!ghosts_.contains(entity)) entities_.declare(entity);  // to Gmsh, having nodes declares an entity
    make_room(listing_.nodes, block.size);
    const bool tags_first = layout_ == Layout::kVersion41;
    for (std::int64_t i = 0; tags_first && i < block.size; ++i) read_node_tag();
    for (std::int64_t i = 0; i < block.size; ++i) {
      if (!tags_first) read_node_tag();
      read_position();
      if (block.kind != 0) skip_parameters(block.dimension);
      in_.end_record();
    }
  }

  void read_element_block(BlockHeader block) {
    const CellKind kind = cell_kind(block.kind, kind_, in_.where());
    if (block.size == 0) return;
    if (kind.dimension() != block.dimension) {
      in_.refuse(fmt::format("elements of type {} have dimension {}, so they cannot lie on {} {}", block.kind,
                             kind.dimension(), kEntityNames[block.dimension], block.entity));
    }
    const DimensionAndTag entity{block.dimension, block.entity};
    entity_to_first_line_.emplace(entity, in_.where().line);
    std::vector<std::int32_t>& cells = entities_.cells_of(entity);
    make_room(listing_.cells, block.size);
    for (std::int64_t i = 0; i < block.size; ++i) cells.push_back(read_cell(kind, read_tag()));
  }

  void check_entities_are_declared() const {
    for (const auto& [entity, line] : entity_to_first_line_) {
      const Location where{in_.where().file, line};
      const auto [dimension, tag] = entity;
      if (entities_.is_declared(entity)) continue;
      if (ghosts_.contains(entity)) {
        throw InputError(where, "", "this file is one partition of a mesh, with ghost cells from its neighbors",
                         "Save the whole mesh in one file, with Mesh.PartitionSplitMeshFiles = 0");
      }
      throw InputError(where, "",
                       fmt::format("these elements lie on {} {}, which the file's list of entities does not have",
                                   kEntityNames[dimension], tag),
                       "The file is damaged: export it again");
    }
  }

  static constexpr std::array kEntityNames{"point", "curve", "surface", "volume"};

  std::string_view bytes_;
  MshCursor in_;
  MeshKind kind_;
  Listing listing_;
  Layout layout_ = Layout::kVersion41;
  TagIndex nodes_;
  EntityTable entities_;
  std::map<DimensionAndTag, int> entity_to_first_line_;  // of those that have elements
  std::set<DimensionAndTag> ghosts_;                     // they hold copies of the elements of other partitions
  int model_dimension_ = -1;
  bool has_entities_ = false;
  bool has_elements_ = false;
};

}  // namespace

Listing parse_msh(std::string_view bytes, const std::string& file, MeshKind kind) {
  return MshParser(bytes, file, kind).parse();
}

}  // namespace cleave::gmsh
