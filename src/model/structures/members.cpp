#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "kernels/structures/line_element.hpp"
#include "src/model/structures/draft.hpp"

namespace cleave::structures {
namespace {

/// A length below this fraction of the structure's size is round-off.
constexpr double kNoLength = 1e-12;
constexpr Range kPoisson{-0.999, 0.5, "Use a value above -1 and up to 0.5, such as 0.3"};

void read_bending(const Entry& table, Section& section) {
  const Entry inertia = table.require("inertia", "[Iy, Iz]");
  const Vec2 both =
      inertia.value().is<Value::List>() ? inertia.vector(kPositive) : inertia.number(kPositive) * Vec2{1, 1};
  section.inertia_y = both.x;
  section.inertia_z = both.y;
  if (const auto torsion = table.find("torsion")) section.torsion = torsion->number(kPositive);
  if (const auto orientation = table.find("orientation")) {
    section.orientation = read_vector(*orientation, "[0, 1, 0]");
    if (norm(section.orientation) == 0) orientation->refuse("it has no direction", "Give one, such as [0, 1, 0]");
  }
}

Section read_section(Draft& draft, const Entry& table) {
  const std::string kind = table.require("kind", R"("cable")").choice({kKindNames.begin(), kKindNames.end()});
  Section section{static_cast<MemberKind>(std::ranges::find(kKindNames, kind) - kKindNames.begin())};
  const bool is_membrane = section.kind == MemberKind::kMembrane;
  const bool only_pulls = is_membrane || section.kind == MemberKind::kCable;
  section.prestress = table.get_or("prestress", 0.0).number(only_pulls ? kNotNegative : kAnyNumber);
  if (only_pulls && section.prestress > 0) {
    section.young = table.get_or("young", 0.0).number(kNotNegative);
    if (section.young == 0) draft.note(table, "with no young it keeps its prestress, and its shape is found");
  } else {
    section.young = table.require("young", "210e9").number(kPositive);
  }
  if (table.has("poisson") || (is_membrane && section.young > 0))
    section.poisson = table.require("poisson", "0.3").number(kPoisson);
  if (is_membrane) {
    section.thickness = table.require("thickness", "0.001").number(kPositive);
  } else {
    section.area = table.require("area", "1e-4").number(kPositive);
  }
  if (section.kind == MemberKind::kBeam) read_bending(table, section);
  return section;
}

void check_line(const Draft& draft, const Entry& table, const Line& line, std::int64_t number) {
  const Structure& structure = draft.structure;
  const Vec3 span = structure.span(line);
  if (norm(span) <= kNoLength * structure.size) {
    table.refuse(fmt::format("member {} has zero length: it runs from {} to {}", number,
                             draft.model.describe_node(line.ends[0]), draft.model.describe_node(line.ends[1])),
                 "Remove the member, and join its two nodes into one");
  }
  const Vec3 orientation = structure.sections[line.section].orientation;
  if (norm(cross(span, orientation)) < kParallelSine * norm(span) * norm(orientation)) {
    table.find("orientation")
        ->refuse(fmt::format("it is parallel to member {}, which starts at {}", number,
                             draft.model.describe_node(line.ends[0])),
                 "Give a direction across the member, in a [[member]] of its own if need be");
  }
  if (line.middle == kNone) return;
  if (norm(structure.points[line.middle] - structure.points[line.ends[0]] - 0.5 * span) > 1e-6 * norm(span)) {
    table.refuse(fmt::format("{} is not halfway along member {}", draft.model.describe_node(line.middle), number),
                 "Move it there, or set order = 1 under [mesh] to make two members of each line of three nodes");
  }
}

void add_lines(Draft& draft, const std::vector<Entry>& tables, const std::vector<std::int32_t>& sections) {
  Structure& structure = draft.structure;
  std::int64_t last_number = std::ranges::max(draft.model.node_numbers);
  draft.line_to_members.first = {0};
  for (std::size_t k = 0; k < sections.size(); ++k) {
    const auto add = [&](const Line& line) {
      check_line(draft, tables[line.section], line, draft.mesh.line_tags[k]);
      draft.line_to_members.items.push_back(structure.line_count());
      structure.lines.push_back(line);
      draft.model.line_numbers.push_back(draft.mesh.line_tags[k]);
    };
    if (const std::int32_t section = sections[k]; section != kNone) {
      auto& [start, end, middle] = draft.mesh.lines[k];
      const bool is_truss = structure.sections[section].kind == MemberKind::kTruss;
      if (is_truss && draft.order == 2 && middle == kNone) {
        middle = structure.node_count();
        structure.points.push_back(0.5 * (structure.points[start] + structure.points[end]));
        draft.model.node_numbers.push_back(++last_number);
      }
      if (middle == kNone || (is_truss && draft.order != 1)) {
        add({{start, end}, middle, section});
      } else {
        add({{start, middle}, kNone, section});
        add({{middle, end}, kNone, section});
      }
    }
    draft.line_to_members.first.push_back(structure.line_count());
  }
  draft.mesh.points = structure.points;
}

void add_triangles(Draft& draft, const std::vector<Entry>& tables, const std::vector<std::int32_t>& sections) {
  Structure& structure = draft.structure;
  draft.triangle_to_member.assign(sections.size(), kNone);
  for (std::size_t k = 0; k < sections.size(); ++k) {
    if (sections[k] == kNone) continue;
    const auto& corners = draft.mesh.triangles[k];
    double longest = 0;
    for (int side = 0; side < 3; ++side)
      longest = larger(longest, norm(structure.points[corners[side]] - structure.points[corners[next_corner(side)]]));
    if (norm(area_vector(structure.points, corners)) <= kNoLength * structure.size * longest) {
      tables[sections[k]].refuse(
          fmt::format("triangle {} has zero area: its corners are {}, {} and {}", draft.mesh.triangle_tags[k],
                      draft.model.describe_node(corners[0]), draft.model.describe_node(corners[1]),
                      draft.model.describe_node(corners[2])),
          "Remove it, or mesh the surface again");
    }
    draft.triangle_to_member[k] = static_cast<std::int32_t>(structure.triangles.size());
    structure.triangles.push_back({corners, sections[k]});
    draft.model.triangle_numbers.push_back(draft.mesh.triangle_tags[k]);
  }
}

/// A generator offers more than a case needs, and a mesh file has lines along its surfaces only to name their edges.
/// Anything else that is no member was likely forgotten.
void report_left_out(Draft& draft, int dimension, const std::vector<std::int32_t>& sections) {
  if (draft.source == Draft::Source::kGenerated && !draft.mesh.triangles.empty()) return;
  std::set<std::pair<NodeId, NodeId>> sides;
  for (const Triangle& triangle : draft.structure.triangles) {
    for (int k = 0; k < 3; ++k) sides.insert(std::minmax(triangle.corners[k], triangle.corners[next_corner(k)]));
  }
  std::vector<std::int64_t> numbers;
  for (std::int32_t k = 0; k < std::ssize(sections); ++k) {
    const auto nodes = draft.nodes_of(dimension, k);
    if (sections[k] != kNone || (dimension == 1 && sides.contains(std::minmax(nodes[0], nodes[1])))) continue;
    numbers.push_back((dimension == 1 ? draft.mesh.line_tags : draft.mesh.triangle_tags)[k]);
  }
  if (numbers.empty()) return;
  const char* noun = dimension == 1 ? "line" : "triangle";
  const std::string cause = fmt::format("no [[member]] selects {} {}{}", noun, numbers[0],
                                        numbers.size() > 1 ? fmt::format(" or {} more", numbers.size() - 1) : "");
  const Entry about = *draft.root.find("member");
  if (draft.source == Draft::Source::kTyped) about.refuse(cause, "Widen a selection, or remove it from the mesh");
  draft.warn(about, cause + ", so the structure is without them");
}

void give_freedoms(Draft& draft) {
  Structure& structure = draft.structure;
  const std::size_t nodes = structure.points.size();
  structure.movable.resize(nodes);
  structure.held.resize(nodes);
  structure.held_at.resize(nodes);
  structure.loads.resize(nodes);
  for (const Line& line : structure.lines) {
    const Components given = structure.kind(line) == MemberKind::kBeam ? kTranslations | kRotations : kTranslations;
    for (const NodeId node : {line.ends[0], line.ends[1], line.middle}) {
      if (node != kNone) structure.movable[node] |= given;
    }
  }
  for (const Triangle& triangle : structure.triangles) {
    for (const NodeId node : triangle.corners) structure.movable[node] |= kTranslations;
  }
  draft.model.is_used.assign(structure.movable.begin(), structure.movable.end());
}

/// Each table's `line_load`, and its members' weight.
void add_member_loads(Draft& draft, const std::vector<Entry>& tables) {
  const Entry model = draft.root.get_or("model", Value::Table{});
  if (!model.has("gravity"))
    model.get_or("gravity", Value::List{}).value().items.assign(3, {.content = 0.0, .where = model.value().where});
  const Vec3 gravity = read_vector(*model.find("gravity"), "[0, 0, -9.81]");
  Structure& structure = draft.structure;
  std::vector<Vec3> weights;  // per volume
  const auto section_to_lines = sort_into_buckets<std::int32_t>(tables.size(), [&](auto put) {
    for (std::int32_t k = 0; k < structure.line_count(); ++k) put(structure.lines[k].section, k);
  });
  for (const Entry& table : tables) {
    const Section& section = structure.sections[weights.size()];
    const auto lines = section_to_lines[static_cast<std::int32_t>(weights.size())];
    const bool weighs = table.has("density") || norm(gravity) > 0;
    weights.push_back(weighs ? table.require("density", "7850").number(kNotNegative) * gravity : Vec3{});
    const auto load = section.kind == MemberKind::kMembrane ? std::nullopt : table.find("line_load");
    if (load) draft.add_line_loads(*load, {lines.begin(), lines.end()});
    table.refuse_unread(fmt::format("a {}", kKindNames[static_cast<int>(section.kind)]));
  }
  for (std::int32_t k = 0; k < structure.line_count(); ++k) {
    const std::int32_t section = structure.lines[k].section;
    const Vec3 weight = structure.sections[section].area * weights[section];
    if (norm(weight) > 0) draft.add_line_load(k, {weight});
  }
  for (const Triangle& triangle : structure.triangles) {
    const double volume =
        structure.sections[triangle.section].thickness * norm(area_vector(structure.points, triangle.corners));
    for (const NodeId node : triangle.corners) structure.loads[node].linear += (volume / 3) * weights[triangle.section];
  }
}

}  // namespace

void read_members(Draft& draft) {
  const auto tables = draft.root.tables("member");
  if (tables.empty()) draft.root.refuse("the list of members is empty", "Add a [[member]]");
  Structure& structure = draft.structure;
  structure.points = draft.mesh.points;
  draft.model.node_numbers = draft.mesh.node_tags;
  // By dimension, less one.
  std::array sections{std::vector<std::int32_t>(draft.mesh.lines.size(), kNone),
                      std::vector<std::int32_t>(draft.mesh.triangles.size(), kNone)};
  for (const Entry& table : tables) {
    const Section& section = structure.sections.emplace_back(read_section(draft, table));
    const int dimension = section.kind == MemberKind::kMembrane ? 2 : 1;
    for (const std::int32_t item : draft.select(table, dimension))
      sections[dimension - 1][item] = static_cast<std::int32_t>(structure.sections.size()) - 1;
  }
  add_lines(draft, tables, sections[0]);
  add_triangles(draft, tables, sections[1]);
  std::vector<bool> has_members(tables.size());
  for (const Line& line : structure.lines) has_members[line.section] = true;
  for (const Triangle& triangle : structure.triangles) has_members[triangle.section] = true;
  for (std::size_t k = 0; k < tables.size(); ++k) {
    if (!has_members[k]) draft.warn(tables[k], "it has no effect, since later entries take all that it selects");
  }
  for (const int dimension : {1, 2}) report_left_out(draft, dimension, sections[dimension - 1]);
  give_freedoms(draft);
  add_member_loads(draft, tables);
}

}  // namespace cleave::structures
