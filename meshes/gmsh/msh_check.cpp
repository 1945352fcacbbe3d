#include "meshes/gmsh/msh_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "meshes/gmsh/element_types.hpp"
#include "meshes/gmsh/msh_cursor.hpp"
#include "meshes/limits.hpp"
#include "meshes/reading/tag_index.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::gmsh {
namespace {

enum class Layout { kVersion2, kVersion40, kVersion41 };

using Entity = std::pair<std::int64_t, std::int64_t>;  // its dimension and tag

/// The longest name that Gmsh reads whole.
constexpr std::size_t kMaxNameBytes = 128;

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

class MshChecker {
 public:
  MshChecker(std::string_view bytes, const std::string& file, MeshKind kind)
      : bytes_(bytes), in_(bytes, file), kind_(kind) {}

  CheckedMsh check() && {
    check_header();
    for (auto section = in_.enter_section(); !section.empty(); section = in_.enter_section()) {
      check_section(section);
      in_.leave_section();
    }
    if (!has_elements_) {
      throw InputError({in_.where().file}, "", "the file has no $Elements section, so no triangles",
                       "It is truncated, or was saved before meshing: mesh the model and save it again");
    }
    if (!has_entities_) declare_entities();
    return std::move(checked_);
  }

 private:
  void check_header() {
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

    checked_.copy = layout_ == Layout::kVersion2 ? "$MeshFormat\n2.2 1 8\n" : "$MeshFormat\n4.1 1 8\n";
    put_ints(1);
    checked_.copy += "\n$EndMeshFormat\n";
    header_size_ = checked_.copy.size();
  }

  void check_section(std::string_view section) {
    const bool old = layout_ == Layout::kVersion2;
    if (section == "MeshFormat") in_.refuse("a second $MeshFormat starts another mesh");
    if (section == "PhysicalNames") {
      copy_names();
    } else if (!old && (section == "Entities" || section == "PartitionedEntities")) {
      copy_entities(section);
    } else if (section == "Nodes" || (old && section == "ParametricNodes")) {
      old ? copy_nodes_2(section != "Nodes") : copy_blocks(section, "nodes", node_count_, &MshChecker::copy_node_block);
    } else if (section == "Elements") {
      has_elements_ = true;
      old ? copy_elements_2() : copy_blocks(section, "elements", element_count(), &MshChecker::copy_element_block);
    } else {
      in_.skip_section();
    }
  }

  void copy_names() {
    const std::int64_t count = in_.count_line(1, "names");
    checked_.copy += fmt::format("$PhysicalNames\n{}\n", count);
    for (std::int64_t i = 0; i < count; ++i) {
      const Location where = in_.where();
      const std::string_view text = in_.line();
      const std::size_t open = text.find('"');
      const std::string_view numbers = trimmed(text.substr(0, open));
      const std::size_t gap = std::min(numbers.find_first_of(" \t"), numbers.size());
      const auto dimension = whole_number_in(numbers.substr(0, gap));
      const auto tag = whole_number_in(trimmed(numbers.substr(gap)));
      if (!dimension || !tag || open >= text.size() - 1 || text.find('"', open + 1) != text.size() - 1) {
        throw InputError(where, "", fmt::format("{} should be a dimension, a tag and a name in quotes", excerpt(text)),
                         "Correct the line or the count of names, or export the file again");
      }
      if (text.size() - open - 2 > kMaxNameBytes) {
        throw InputError(where, "", fmt::format("this name is over the limit of {} bytes", kMaxNameBytes),
                         "Shorten it");
      }
      checked_.copy += fmt::format("{} {} {}\n", *dimension, *tag, text.substr(open));
    }
    checked_.copy += "$EndPhysicalNames\n";
  }

  // These three take a tag of the file, and give that of the copy.

  std::int64_t define_node(std::int64_t tag) {
    check_listed_count(node_count_ + 1, kMaxListedNodes, "nodes", in_.where());
    if (!nodes_.add(tag, node_count_++)) in_.refuse(fmt::format("node {} is defined twice", tag));
    checked_.node_tags.push_back(tag);
    return node_count_;
  }

  std::int64_t use_node(std::int64_t tag) {
    const std::int32_t node = nodes_.find(tag);
    if (node == kNone) refuse_missing_node(in_.where(), checked_.elements.back().tag, tag);
    return node + 1;
  }

  std::int64_t define_element(std::int64_t tag) {
    check_listed_count(element_count() + 1, kMaxListedCells, "elements", in_.where());
    checked_.elements.push_back({tag, in_.where().line});
    return element_count();
  }

  void copy_nodes_2(bool parametric) {
    if (node_count_ > 0) in_.refuse("there is a second section of nodes");
    const std::int64_t count = in_.count_line(4, "nodes");
    checked_.copy += fmt::format("$Nodes\n{}\n", count);
    for (std::int64_t i = 0; i < count; ++i) {
      put_ints(define_node(tag()));
      copy_reals(3);
      if (parametric) {
        const std::int64_t dimension = in_.int32();
        in_.int32();
        if (dimension == 1 || dimension == 2) skip_reals(dimension);
      }
      in_.end_record();
    }
    checked_.copy += "\n$EndNodes\n";
  }

  void copy_elements_2() {
    const std::int64_t count = in_.count_line(2, "elements");
    checked_.copy += fmt::format("$Elements\n{}\n", count);
    for (std::int64_t left = count; left > 0;) {
      // Text has (number, type, tags) on each line; binary has (type, run, tags) before each run of elements.
      const std::int64_t first = tag();
      const std::int64_t second = in_.int32();
      const std::int64_t tags = in_.count(in_.int32(), 1, "tags");
      const std::int64_t run = in_.binary() ? second : 1;
      if (run < 1 || run > left) in_.refuse("the elements do not add up to the count that is announced");
      for (std::int64_t i = 0; i < run; ++i) {
        copy_element_2(in_.binary() ? in_.int32() : first, in_.binary() ? first : second, tags);
      }
      left -= run;
    }
    checked_.copy += "\n$EndElements\n";
  }

  /// Version 2 gives each element its own physical tag, but Gmsh keeps groups by entity. Where an entity's elements
  /// differ, as in files from other programs, it would put them all in every group. So the copy has an entity for each
  /// physical tag.
  void copy_element_2(std::int64_t number, std::int64_t type, std::int64_t tags) {
    const CellKind kind = gmsh_cell_kind(type, kind_, in_.where());
    const std::int64_t element = define_element(number);
    const std::int64_t physical = tags > 0 ? std::abs(in_.int32()) : 0;
    for (std::int64_t i = 1; i < tags; ++i) in_.int32();
    const auto entity = physical_to_entity_.try_emplace(physical, std::ssize(physical_to_entity_) + 1).first->second;
    put_ints(type, /*run=*/1, /*tags=*/2, element, physical, entity);
    for (int k = 0; k < kind.nodes; ++k) put_ints(use_node(tag()));
    in_.end_record();
  }

  void copy_entities(std::string_view section) {
    has_entities_ = true;
    checked_.copy += fmt::format("${}\n", section);
    const bool partitioned = section == "PartitionedEntities";
    if (partitioned) {
      put(in_.count(in_.int64(), 1, "partitions"));
      copy_list(2, "ghost entities");
    }
    std::array<std::int64_t, 4> counts{};
    for (std::int64_t& count : counts) put(count = in_.count(in_.int64(), 5, "entities"));
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::int64_t i = 0; i < counts[dimension]; ++i) {
        copy_ints(partitioned ? 3 : 1);  // its tag, then its parent's dimension and tag
        if (partitioned) copy_list(1, "partitions");
        copy_reals(dimension == 0 ? 3 : 6);
        if (dimension == 0 && layout_ == Layout::kVersion40) skip_reals(3);
        copy_list(1, "physical tags");
        if (dimension > 0) copy_list(1, "bounding entities");
      }
    }
    checked_.copy += fmt::format("\n$End{}\n", section);
  }

  /// Other programs leave $Entities out, and Gmsh then knows only the entities that have nodes of their own.
  void declare_entities() {
    if (used_entities_.empty()) return;
    const std::string rest = checked_.copy.substr(header_size_);
    checked_.copy.replace(header_size_, rest.size(), "$Entities\n");
    for (const std::int64_t dimension : {0, 1, 2, 3}) {
      put<std::int64_t>(std::ranges::count(used_entities_, dimension, &Entity::first));
    }
    for (const auto& [dimension, entity] : used_entities_) {
      put_ints(entity);
      // Zeros for its place or box, and its counts of physical tags and of bounding entities.
      checked_.copy.append(sizeof(double) * (dimension == 0 ? 3 + 1 : 6 + 2), '\0');
    }
    checked_.copy.append("\n$EndEntities\n").append(rest);
  }

  /// `kind` is the element type, or for nodes whether they are parametric.
  struct BlockHeader {
    std::int64_t dimension, entity, kind, size;
  };

  /// `before` is the count of such items in earlier sections.
  void copy_blocks(std::string_view section, const char* items, std::int64_t before,
                   void (MshChecker::*copy_block)(BlockHeader)) {
    const std::int64_t blocks = in_.count(in_.int64(), 4, "blocks");
    const std::int64_t announced = in_.count(in_.int64(), 2, items);
    if (layout_ == Layout::kVersion41) {
      in_.int64();  // the lowest tag, then the highest
      in_.int64();
    }
    checked_.copy += fmt::format("${}\n", section);
    for (const std::int64_t value : {blocks, announced, before + 1, before + announced}) put(value);
    std::int64_t total = 0;
    for (std::int64_t i = 0; i < blocks; ++i) {
      BlockHeader block{in_.int32(), in_.int32(), in_.int32(), in_.count(in_.int64(), 2, items)};
      if (layout_ == Layout::kVersion40) std::swap(block.dimension, block.entity);
      if (block.dimension < 0 || block.dimension > 3) in_.refuse(fmt::format("{} is no dimension", block.dimension));
      used_entities_.emplace(block.dimension, block.entity);
      (this->*copy_block)(block);
      total += block.size;
    }
    if (total != announced) in_.refuse(fmt::format("the file announces {} {} but has {}", announced, items, total));
    checked_.copy += fmt::format("\n$End{}\n", section);
  }

  void copy_node_block(BlockHeader block) {
    put_ints(block.dimension, block.entity, /*parametric=*/0);
    put(block.size);
    for (std::int64_t i = 1; i <= block.size; ++i) put(node_count_ + i);
    const bool tags_first = layout_ == Layout::kVersion41;
    for (std::int64_t i = 0; tags_first && i < block.size; ++i) define_node(tag());
    for (std::int64_t i = 0; i < block.size; ++i) {
      if (!tags_first) define_node(tag());
      copy_reals(3);
      if (block.kind != 0 && block.dimension < 3) skip_reals(block.dimension);
      in_.end_record();
    }
  }

  void copy_element_block(BlockHeader block) {
    const CellKind kind = gmsh_cell_kind(block.kind, kind_, in_.where());
    put_ints(block.dimension, block.entity, block.kind);
    put(block.size);
    for (std::int64_t i = 0; i < block.size; ++i) {
      put(define_element(tag()));
      for (int k = 0; k < kind.nodes; ++k) put(use_node(tag()));
      in_.end_record();
    }
  }

  [[nodiscard]] std::int64_t element_count() const { return std::ssize(checked_.elements); }

  std::int64_t tag() { return layout_ == Layout::kVersion41 || !in_.binary() ? in_.int64() : in_.int32(); }

  void skip_reals(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) in_.float64();
  }

  void copy_reals(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) put(in_.float64());
  }

  void copy_ints(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) put_ints(in_.int32());
  }

  void copy_list(int numbers_each, const char* items) {
    const std::int64_t count = in_.count(in_.int64(), numbers_each, items);
    put(count);
    copy_ints(count * numbers_each);
  }

  template <class... Numbers>
  void put_ints(Numbers... values) {
    (put(static_cast<std::int32_t>(values)), ...);
  }

  template <class Number>
  void put(Number value) {
    checked_.copy.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
  }

  std::string_view bytes_;
  MshCursor in_;
  MeshKind kind_;
  Layout layout_ = Layout::kVersion41;
  TagIndex nodes_;
  std::int32_t node_count_ = 0;
  std::size_t header_size_ = 0;  // in the copy
  bool has_entities_ = false;
  bool has_elements_ = false;
  std::set<Entity> used_entities_;
  std::map<std::int64_t, std::int64_t> physical_to_entity_;
  CheckedMsh checked_;
};

}  // namespace

CheckedMsh check_msh(std::string_view bytes, const std::string& file, MeshKind kind) {
  return MshChecker(bytes, file, kind).check();
}

}  // namespace cleave::gmsh
