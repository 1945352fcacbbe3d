#include "meshes/abaqus/inp_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "meshes/abaqus/names.hpp"
#include "meshes/abaqus/scope.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::abaqus {
namespace {

struct Definition {
  std::string_view keyword;
  void (*read)(Scope&, const Keyword&);
};

constexpr std::array<Definition, 8> kDefinitions{{
    {"node", read_nodes},
    {"element", read_elements},
    {"ngen", generate_nodes},
    {"nfill", fill_nodes},
    {"elgen", generate_elements},
    {"nset", read_node_set},
    {"elset", read_element_set},
    {"surface", read_surface},
}};

constexpr std::array kSetsOfBlock{&Block::node_sets, &Block::element_sets, &Block::surfaces};

Totals totals_of(const Block& block) {
  Totals totals{std::ssize(block.nodes), std::ssize(block.cells)};
  for (const auto sets : kSetsOfBlock) {
    for (const auto& [key, set] : block.*sets) {
      totals.members += 1 + std::ssize(set.nodes);
      for (const auto& [part, runs] : set.elements) totals.members += std::ssize(runs);
    }
  }
  return totals;
}

/// Follows the nesting of parts, the assembly and its instances.
class InpReader {
 public:
  InpReader(const std::filesystem::path& path, MeshKind kind) : scope_{Deck(path), {.kind = kind}} {}

  Model read() && {
    bool any_keyword = false;
    while (const auto keyword = scope_.deck.next_keyword()) {
      any_keyword = true;
      follow(*keyword);
    }
    const Location file{scope_.deck.files()[0]};
    if (!any_keyword) {
      throw InputError(file, "", "the file is empty, or is not an Abaqus input file: it has no keyword lines",
                       "Export the mesh again");
    }
    if (!open_.empty()) {
      throw InputError(open_.back().where, "", fmt::format("the file ends before this *{} does", open_.back().name),
                       fmt::format("It is truncated: copy it again, or add *end {}", open_.back().name));
    }
    if (!has_assembly_) place_all_parts();
    scope_.model.files = scope_.deck.files();
    return std::move(scope_.model);
  }

 private:
  void follow(const Keyword& keyword) {
    const std::string& name = keyword.name;
    const auto* definition = std::ranges::find(kDefinitions, name, &Definition::keyword);
    if (definition != kDefinitions.end()) {
      definition->read(scope_, keyword);
    } else if (name == "part" || name == "assembly" || name == "instance") {
      begin(keyword);
    } else if (name == "endpart" || name == "endassembly" || name == "endinstance") {
      end(keyword);
    } else if (name == "system") {
      scope_.system = read_system(scope_.deck);
    }
  }

  void begin(const Keyword& keyword) {
    if (!open_.empty() && (keyword.name != "instance" || open_.back().name != "assembly")) {
      throw InputError(keyword.where, "*" + keyword.name,
                       fmt::format("the *{} on line {} has not ended", open_.back().name, open_.back().where.line),
                       fmt::format("Add *end {} before this line", open_.back().name));
    }
    open_.push_back(keyword);
    scope_.system = {};
    scope_.only_part = nullptr;
    if (keyword.name == "part") {
      scope_.block = &add_block(parts_, name_to_part_, keyword, {});
      return;
    }
    has_assembly_ = true;
    if (keyword.name == "instance") begin_instance(keyword);
  }

  void begin_instance(const Keyword& keyword) {
    const auto part = find_named(name_to_part_, keyword.required("part"));
    if (part == name_to_part_.end()) {
      throw InputError(keyword.where, "*instance",
                       fmt::format("there is no part {}", excerpt(unquoted(keyword.value("part")))),
                       "Correct its name, or define it above");
    }
    scope_.totals.add(totals_of(parts_[part->second]), scope_.deck);
    scope_.block = &add_block(scope_.model.instances, scope_.name_to_instance, keyword, parts_[part->second]);
    placement_ = read_placement(scope_.deck);
  }

  static Block& add_block(std::deque<Block>& blocks, std::map<std::string, std::int32_t, std::less<>>& name_to_block,
                          const Keyword& keyword, Block contents) {
    contents.name = unquoted(keyword.required("name"));
    if (!name_to_block.try_emplace(name_key(keyword.value("name")), std::ssize(blocks)).second) {
      throw InputError(keyword.where, "*" + keyword.name, fmt::format("the name {} is taken", excerpt(contents.name)),
                       "Give each a name of its own");
    }
    return blocks.emplace_back(std::move(contents));
  }

  void end(const Keyword& keyword) {
    if (open_.empty() || keyword.name != "end" + open_.back().name) {
      throw InputError(keyword.where, "", fmt::format("this line ends no *{}", keyword.name.substr(3)),
                       "Remove it, or end what is still open first");
    }
    open_.pop_back();
    if (keyword.name == "endinstance") {
      for (Point3& node : scope_.block->nodes) node = placement_.to_global(node);
    }
    scope_.block = &scope_.model.assembly;
    scope_.system = {};
    if (!has_assembly_ && parts_.size() == 1) scope_.only_part = &parts_.front();
  }

  /// Without an assembly, each part stands where it is. A lone part's sets keep their plain names, and those defined
  /// outside it are its own.
  void place_all_parts() {
    Model& model = scope_.model;
    model.instances = std::move(parts_);
    if (model.instances.size() != 1) return;
    model.instances[0].name.clear();
    if (!model.assembly.cells.empty()) return;
    for (const auto sets : kSetsOfBlock) {
      for (auto& [key, set] : model.assembly.*sets) {
        for (LabelRun& run : set.nodes) run.instance = model.assembly.node_index.find(run.first) == kNone ? 0 : kNone;
        for (auto& [part, runs] : set.elements) {
          for (LabelRun& run : runs) run.instance = 0;
        }
      }
    }
  }

  Scope scope_;
  std::deque<Block> parts_;
  std::map<std::string, std::int32_t, std::less<>> name_to_part_;
  std::vector<Keyword> open_;   // the part, or the assembly and perhaps an instance
  CoordinateSystem placement_;  // of the open instance
  bool has_assembly_ = false;
};

}  // namespace

Listing list_inp_file(const std::filesystem::path& path, MeshKind kind) {
  const Model model = InpReader(path, kind).read();
  return list_model(model);
}

}  // namespace cleave::abaqus
