#include <bit>

#include "meshes/exodus/blocks_and_sets.hpp"
#include "meshes/reading/assemble.hpp"
#include "meshes/reading/spatial.hpp"
#include "tests/meshes/samples.hpp"

namespace cleave {
namespace {

// An Exodus file is a netCDF file, whose classic form is simple enough to type: big-endian words, and padded strings.

std::string words(std::initializer_list<std::size_t> values) {
  std::string bytes;
  for (const std::size_t value : values) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

std::string counted(const std::string& text) {
  return words({text.size()}) + text + std::string(-text.size() % 4, '\0');
}

std::size_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

/// A rectangle of 2 by 3, with a named block, a node set and a side set.
std::string rectangle_exodus() {
  enum : std::size_t { kChar = 2, kInt = 4, kFloat = 5, kDimensions = 10, kVariables = 11, kAttributes = 12 };
  const std::vector<std::pair<std::string, std::size_t>> dimensions{
      {"num_dim", 2},        {"num_nodes", 4},       {"num_elem", 2},      {"num_el_blk", 1},
      {"num_el_in_blk1", 2}, {"num_nod_per_el1", 3}, {"num_node_sets", 1}, {"num_nod_ns1", 1},
      {"num_side_sets", 1},  {"num_side_ss1", 2},    {"len_name", 8}};
  struct Variable {
    std::string name;
    std::string shape;  // how many dimensions, and which
    std::size_t type;
    std::string data;
    std::string attributes = words({0, 0});
  };
  const std::vector<Variable> variables{
      {"coord", words({2, 0, 1}), kFloat, words({0, bits_of(2), bits_of(2), 0, 0, 0, bits_of(3), bits_of(3)})},
      {"eb_prop1", words({1, 3}), kInt, words({10})},
      {"eb_names", words({2, 3, 10}), kChar, std::string("granite\0", 8)},
      {"connect1", words({2, 4, 5}), kInt, words({1, 2, 3, 1, 3, 4}),
       words({kAttributes, 1}) + counted("elem_type") + words({kChar}) + counted("TRI3")},
      {"ns_prop1", words({1, 6}), kInt, words({20})},
      {"node_ns1", words({1, 7}), kInt, words({4})},
      {"ss_prop1", words({1, 8}), kInt, words({30})},
      {"elem_ss1", words({1, 9}), kInt, words({1, 2})},
      {"side_ss1", words({1, 9}), kInt, words({1, 2})}};
  const auto header = [&](std::size_t offset) {
    std::string bytes = "CDF\x01" + words({0, kDimensions, dimensions.size()});
    for (const auto& [name, size] : dimensions) bytes += counted(name) + words({size});
    bytes += words({kAttributes, 2}) + counted("version") + words({kFloat, 1, bits_of(5.1F)});
    bytes += counted("floating_point_word_size") + words({kInt, 1, 4, kVariables, variables.size()});
    for (const Variable& variable : variables) {
      bytes += counted(variable.name) + variable.shape + variable.attributes +
               words({variable.type, variable.data.size(), offset});
      offset += variable.data.size();
    }
    return bytes;
  };
  std::string bytes = header(header(0).size());
  for (const Variable& variable : variables) bytes += variable.data;
  return bytes;
}

TEST(Exodus, HasAGroupForEachBlockAndSet) {
  const MeshFile file = read_text("a.exo", rectangle_exodus());
  EXPECT_EQ(describe_mesh(file).area, 6.0);
  EXPECT_THAT(group_list(file), ElementsAre("granite/2/2", "20/0/1", "30/1/2"));
  EXPECT_THAT(file.mesh.groups.back().edges, testing::UnorderedElementsAre(Edge{0, 1}, Edge{2, 3}));
}

TEST(Exodus, RefusesADamagedFile) {
  EXPECT_THAT(refusal_of("a.exo", "text"), HasSubstr("not an Exodus file"));
  const std::string bytes = rectangle_exodus();
  for (const std::size_t size : {bytes.size() / 2, bytes.size() - 4}) {
    EXPECT_THAT(refusal_of("a.exo", bytes.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

/// One element on the first corners of the unit tetrahedron, with a set of its sides.
exodus::Database one_element(const char* type, const std::vector<int>& nodes, const std::vector<int>& sides) {
  return {.dimension = 3,
          .nodes = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
          .node_ids = {1, 2, 3, 4},
          .element_ids = {1},
          .blocks = {{{1}, type, static_cast<int>(nodes.size()), nodes}},
          .side_sets = {{{2}, std::vector<int>(sides.size(), 1), sides}}};
}

TEST(Exodus, CountsTheEdgesOfATriangleInSpaceEitherWay) {
  const auto edges = [](const char* type, const std::vector<int>& sides) {
    const Listing listing = exodus::list_database(one_element(type, {1, 2, 3}, sides), MeshKind::kPlane, "a.exo");
    return assemble_mesh(listing, {}).mesh.groups.back().edges;
  };
  EXPECT_THAT(edges("TRI3", {2}), ElementsAre(Edge{1, 2}));
  EXPECT_THAT(edges("TRI3", {4}), ElementsAre(Edge{1, 2}));
  EXPECT_THAT(edges("TRISHELL3", {3}), ElementsAre(Edge{0, 1}));
  EXPECT_THAT(input_error_of([&] { edges("TRI3", {3}); }), HasSubstr("the first edge or the last"));
}

TEST(Exodus, NumbersTheFacesOfATetrahedronItsOwnWay) {
  const SolidMesh mesh =
      assemble_solid(exodus::list_database(one_element("TETRA", {1, 2, 3, 4}, {2}), MeshKind::kSolid, "a.exo"));
  EXPECT_THAT(mesh.faces[mesh.groups.back().elements.at(0)].corner, testing::UnorderedElementsAre(1, 2, 3, kNone));
}

}  // namespace
}  // namespace cleave
