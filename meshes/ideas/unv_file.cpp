#include "meshes/ideas/unv_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "meshes/reading/labeled_mesh.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::ideas {
namespace {

/// A file as words and lines. A line of -1 stands before each data set, and another after it.
class Records {
 public:
  Records(std::string_view text, const std::string& file) : rest_(text), where_{file, 1} {}

  [[nodiscard]] const Location& where() const { return where_; }

  /// Moves past the next line of -1. False if there is none.
  bool pass_delimiter() {
    while (!rest_.empty()) {
      if (line() == "-1") return true;
    }
    return false;
  }

  /// Stops before the data set's closing line.
  bool has_record() {
    skip_blanks();
    return trimmed(rest_.substr(0, 3)) != "-1";
  }

  /// The rest of this line.
  std::string_view line() {
    const std::string_view text = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
    ++where_.line;
    return trimmed(text);
  }

  std::int32_t whole() {
    const std::string_view text = word();
    const auto value = whole_number_in(text);
    if (!value || *value != static_cast<std::int32_t>(*value)) refuse(excerpt(text) + " should be a whole number");
    return static_cast<std::int32_t>(*value);
  }

  double real() {
    const std::string_view text = word();
    const auto value = real_number_in(text);
    if (!value) refuse(excerpt(text) + " should be a number");
    return *value;
  }

  void skip(int count) {
    for (int i = 0; i < count; ++i) word();
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(where_, "", cause, "The file is truncated or damaged: copy or export it again");
  }

 private:
  void skip_blanks() {
    for (; !rest_.empty() && is_blank(rest_[0]); rest_.remove_prefix(1)) where_.line += rest_[0] == '\n' ? 1 : 0;
  }

  std::string_view word() {
    skip_blanks();
    if (rest_.empty()) refuse("the file ends within a data set");
    const std::string_view text(rest_.begin(), std::ranges::find_if(rest_, is_blank));
    rest_.remove_prefix(text.size());
    return text;
  }

  std::string_view rest_;
  Location where_;
};

bool is_beam(int type) { return type >= 11 && type <= 32; }

/// An element lists its corners and mid-side nodes in turn.
struct NodeOrder {
  CellShape shape;
  std::vector<int> corners_first;
};

/// Null for cubic elements, and for any other that cannot be used.
const NodeOrder* node_order(int type, int count) {
  using enum CellShape;
  static const std::vector<NodeOrder> lines{{kLine, {0, 1}}, {kLine, {0, 2, 1}}};
  static const std::vector<NodeOrder> faces{{kTriangle, {0, 1, 2}},
                                            {kTriangle, {0, 2, 4, 1, 3, 5}},
                                            {kQuad, {0, 1, 2, 3}},
                                            {kQuad, {0, 2, 4, 6, 1, 3, 5, 7}}};
  static const std::vector<NodeOrder> solids{{kTetrahedron, {0, 1, 2, 3}},
                                             {kTetrahedron, {0, 2, 4, 9, 1, 3, 5, 6, 7, 8}},
                                             {kPrism, {0, 1, 2, 3, 4, 5}},
                                             {kPrism, {0, 2, 4, 9, 11, 13, 1, 3, 5, 6, 7, 8, 10, 12, 14}}};
  const bool is_face = type >= 41 && type <= 96;
  if (!is_beam(type) && !is_face && (type < 111 || type > 118)) return nullptr;
  for (const NodeOrder& order : is_beam(type) ? lines : is_face ? faces : solids) {
    if (std::ssize(order.corners_first) == count) return &order;
  }
  return nullptr;
}

class UnvParser {
 public:
  UnvParser(std::string_view text, const std::string& file, MeshKind kind)
      : in_(text, file), mesh_(file, kind), kind_(kind) {}

  Listing parse() && {
    while (in_.pass_delimiter() && in_.has_record()) {
      read_data_set(whole_number_in(in_.line()).value_or(0));
    }
    Listing listing = mesh_.take_listing();
    if (listing.cells.empty()) {
      throw InputError({listing.files[0]}, "",
                       "the file is empty, or is not a universal file with elements in data set 2412",
                       "Export the mesh again");
    }
    for (ListedGroup& group : groups_) list_group(std::move(group), listing);
    for (const int type : types_left_out_)
      listing.notes.push_back(fmt::format("Elements of type {} are left out.", type));
    return listing;
  }

 private:
  void read_data_set(std::int64_t number) {
    const auto among = [&](std::initializer_list<int> numbers) { return std::ranges::count(numbers, number) > 0; };
    while (among({781, 2411}) && in_.has_record()) read_node();
    while (number == 2412 && in_.has_record()) read_element();
    while (among({2417, 2429, 2430, 2432}) && in_.has_record()) read_group(2);
    while (among({2435, 2452, 2467, 2477}) && in_.has_record()) read_group(4);
    if (!in_.pass_delimiter() && number != 0) in_.refuse("the file ends within a data set");
  }

  void read_node() {
    const Location where = in_.where();
    const std::int32_t label = in_.whole();
    in_.skip(3);  // two coordinate systems, neither of which applies to the position, and a color
    mesh_.add_node(label, {in_.real(), in_.real(), in_.real()}, where);
  }

  void read_element() {
    const Location where = in_.where();
    const std::int32_t label = in_.whole();
    const int type = in_.whole();
    in_.skip(3);  // two property tables and a color
    const int count = in_.whole();
    if (is_beam(type)) in_.skip(3);    // its orientation and sections
    if (type >= 121 && type <= 161) {  // rigid links, springs, dampers, gaps and masses
      types_left_out_.insert(type);
      in_.skip(count);
      return;
    }
    if (type >= 115 && type <= 117) refuse_solids(where, "hexahedra", kind_);
    const NodeOrder* order = node_order(type, count);
    if (order == nullptr) {
      throw InputError(where, "", fmt::format("type {} with {} is not supported", type, count_of(count, "node")),
                       "Mesh with triangles of order 1 or 2");
    }
    std::vector<std::int32_t> listed(count);
    for (std::int32_t& node : listed) node = in_.whole();
    std::vector<std::int32_t> nodes(count);
    std::ranges::transform(order->corners_first, nodes.begin(), [&](int k) { return listed[k]; });
    mesh_.add_cell(label, order->shape, nodes, where);
  }

  /// Its members stay labels until the whole file is read.
  void read_group(int numbers_per_member) {
    constexpr int kNode = 7;
    constexpr int kElement = 8;
    ListedGroup& group = groups_.emplace_back(ListedGroup{.number = in_.whole()});
    in_.skip(6);  // its active sets of loads and the like
    const int count = in_.whole();
    in_.line();
    group.name = in_.line();
    for (int i = 0; i < count; ++i) {
      const int type = in_.whole();
      const std::int32_t label = in_.whole();
      in_.skip(numbers_per_member - 2);
      if (type == kNode) group.nodes.push_back(label);
      if (type == kElement) group.cells.push_back(label);
    }
  }

  void list_group(ListedGroup group, Listing& listing) const {
    for (std::int32_t& node : group.nodes) node = mesh_.find_node(node);
    for (std::int32_t& cell : group.cells) cell = mesh_.find_cell(cell);
    group.undefined_members[0] = static_cast<int>(std::erase(group.nodes, kNone));
    // Gmsh lists point elements in groups, and does not save them. That matters only if nothing else is left.
    if (std::erase(group.cells, kNone) > 0 && group.cells.empty() && group.nodes.empty()) {
      listing.notes.push_back(
          fmt::format("Group {} is left out with its elements. For a point, Gmsh needs Mesh.SaveGroupsOfNodes = 1.",
                      excerpt(group.name)));
    }
    listing.groups.push_back(std::move(group));
  }

  Records in_;
  LabeledMesh mesh_;
  MeshKind kind_;
  std::vector<ListedGroup> groups_;
  std::set<int> types_left_out_;
};

}  // namespace

Listing parse_unv(std::string_view text, const std::string& file, MeshKind kind) {
  return UnvParser(text, file, kind).parse();
}

}  // namespace cleave::ideas
