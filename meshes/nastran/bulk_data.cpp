#include "meshes/nastran/bulk_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "meshes/nastran/cards.hpp"
#include "meshes/reading/labeled_mesh.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::nastran {
namespace {

struct ElementCard {
  CellShape shape;
  std::size_t most_nodes;
};

const std::map<std::string_view, ElementCard>& name_to_element() {
  using enum CellShape;
  static const std::map<std::string_view, ElementCard> table{
      {"crod", {kLine, 2}},        {"conrod", {kLine, 2}},      {"ctube", {kLine, 2}},
      {"cbar", {kLine, 2}},        {"cbeam", {kLine, 2}},       {"ctria3", {kTriangle, 3}},
      {"ctriar", {kTriangle, 3}},  {"ctria6", {kTriangle, 6}},  {"cplstn3", {kTriangle, 3}},
      {"cplstn6", {kTriangle, 6}}, {"cplsts3", {kTriangle, 3}}, {"cplsts6", {kTriangle, 6}},
      {"cquad4", {kQuad, 4}},      {"cquadr", {kQuad, 4}},      {"cquad8", {kQuad, 8}},
      {"cplstn4", {kQuad, 4}},     {"cplstn8", {kQuad, 8}},     {"cplsts4", {kQuad, 4}},
      {"cplsts8", {kQuad, 8}},     {"cshear", {kQuad, 4}},      {"ctetra", {kTetrahedron, 10}},
      {"cpenta", {kPrism, 15}},    {"ctpstn", {kTriangle, 6}},  {"cqpstn", {kQuad, 8}}};
  return table;
}

bool is_of(std::string_view name, std::initializer_list<std::string_view> families) {
  return std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); });
}

bool is_other_solid(std::string_view name) { return is_of(name, {"chex", "cpyra"}); }

/// Without these the body would have holes.
bool is_unsupported(std::string_view name) {
  return is_of(name, {"ctri", "ctra", "ctrb", "ctrm", "ctrp", "ctrs", "ctaxi", "cquad", "cqd", "cqaxi", "cpen", "ctet",
                      "cwedge", "cbeam3", "cbend", "cif", "cihex"});
}

bool is_connector(std::string_view name) {
  return is_of(name, {"celas", "cdamp", "cmass", "conm", "cbush", "cgap", "cvisc", "cweld", "cfast", "rbar", "rbe",
                      "rrod", "rjoint", "rspline", "rsscon", "rtrplt", "genel", "plotel"});
}

/// Each dialect adds elements of its own, but their names start with C, as few other cards' do.
bool may_be_element(std::string_view name) {
  return name.starts_with('c') && !is_of(name, {"cord", "cend", "cset", "csup", "cload", "conv", "creep", "cy"});
}

bool is_known_card(std::string_view name) {
  return name == "grid" || name_to_element().contains(name) || is_other_solid(name) || is_unsupported(name) ||
         is_connector(name);
}

/// `field` names the coordinate system of a node's position.
void check_basic_system(const Card& card, std::size_t field) {
  if (card.whole(field) == 0) return;
  throw InputError(card.where, card.name,
                   fmt::format("nodes in the local coordinate system {} are not supported", card.whole(field)),
                   "Export the mesh in the basic coordinate system");
}

class BulkDataParser {
 public:
  BulkDataParser(const std::string& file, MeshKind kind) : mesh_(file, kind), kind_(kind) {}

  void read(const Card& card) {
    if (card.name == "grid" || card.name == "grdset") check_basic_system(card, 1);
    if (card.name == "grid") {
      mesh_.add_node(card.whole(0), {card.real(2), card.real(3), card.real(4)}, card.where);
    } else if (const auto found = name_to_element().find(card.name); found != name_to_element().end()) {
      add_element(card, found->second);
    } else if (is_other_solid(card.name)) {
      refuse_solids(card.where, "hexahedra or pyramids", kind_);
    } else if (is_unsupported(card.name)) {
      throw InputError(card.where, card.name, "this type of element is not supported", "Mesh with CTRIA3 or CTRIA6");
    } else if (is_connector(card.name) || may_be_element(card.name)) {
      left_out_.insert(card.name);
    } else if (is_of(card.name,
                     {"pshe", "pcomp", "pplane", "plplane", "psolid", "plsolid", "prod", "ptube", "pbar", "pbeam"})) {
      has_properties_ = true;
    }
  }

  Listing take_listing() {
    Listing listing = mesh_.take_listing();
    if (!has_properties_) property_to_cells_.clear();  // a bare mesh is not worth a group for each element
    for (auto& [property, cells] : property_to_cells_)
      listing.groups.push_back({.number = property, .cells = std::move(cells)});
    for (const std::string& name : left_out_)
      listing.notes.push_back(fmt::format("Elements of type {} are left out.", excerpt(name)));
    return listing;
  }

 private:
  void add_element(const Card& card, ElementCard element) {
    const bool has_property = card.name != "conrod";
    std::vector<std::int32_t> nodes(element.most_nodes);
    for (std::size_t k = 0; k < nodes.size(); ++k) nodes[k] = card.whole(k + (has_property ? 2 : 1));
    if (std::ranges::count(nodes, 0) > 0) nodes.resize(CellKind{element.shape}.corners());  // middles are optional
    const std::int32_t cell = mesh_.add_cell(card.whole(0), element.shape, nodes, card.where);
    if (!has_property) return;
    const bool is_given = card.whole(1) > 0;
    has_properties_ = has_properties_ || is_given;
    property_to_cells_[card.whole(is_given ? 1 : 0)].push_back(cell);
  }

  LabeledMesh mesh_;
  MeshKind kind_;
  std::map<int, std::vector<std::int32_t>> property_to_cells_;
  bool has_properties_ = false;
  std::set<std::string> left_out_;
};

}  // namespace

Listing parse_bulk_data(std::string_view text, const std::string& file, MeshKind kind) {
  BulkDataParser parser(file, kind);
  const bool has_end = for_each_card(text, file, is_known_card, [&](const Card& card) { parser.read(card); });
  Listing listing = parser.take_listing();
  if (listing.cells.empty()) {
    throw InputError({file}, "", "the file is empty, or is not Nastran bulk data: it has no element cards",
                     "Export the mesh again");
  }
  if (!has_end) listing.notes.emplace_back("The file has no ENDDATA, so check that it is not truncated.");
  return listing;
}

}  // namespace cleave::nastran
