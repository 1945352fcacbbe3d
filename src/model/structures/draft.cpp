#include "src/model/structures/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "topology/core/distinct.hpp"

namespace cleave::structures {

std::span<const NodeId> Draft::nodes_of(int dimension, std::int32_t item) const {
  const auto& nodes = dimension == 1 ? mesh.lines[item] : mesh.triangles[item];
  return {nodes.data(), nodes[2] == kNone ? 2U : 3U};
}

std::vector<std::int32_t> Draft::select(const Entry& table, int dimension) {
  std::vector<std::int32_t> items;
  if (const auto on = table.find("on")) {
    for (const Group* group : groups->match(*on, {dimension}))
      items.insert(items.end(), group->elements.begin(), group->elements.end());
    make_distinct(items);
  } else {
    items.resize(dimension == 1 ? mesh.lines.size() : mesh.triangles.size());
    std::iota(items.begin(), items.end(), 0);
  }
  if (const auto where = table.find("where")) {
    const Expression test(*where, Variables::kPosition);
    std::erase_if(items, [&](std::int32_t item) {
      return test.at(sample_at(middle_of(mesh.points, nodes_of(dimension, item)))) == 0;
    });
  }
  if (items.empty()) refuse_empty_selection(table, dimension == 1 ? "line" : "triangle");
  return items;
}

void Draft::refuse_empty_selection(const Entry& table, std::string_view items) const {
  const auto [low, high] = box_around(mesh.points);
  table.find("where")
      .value_or(table.find("on").value_or(table))
      .refuse(fmt::format("the selection is empty: it matches no {}", items),
              fmt::format("The mesh has {} lines and {} triangles, from {} to {}. {}", mesh.lines.size(),
                          mesh.triangles.size(), shown(low), shown(high), groups->inventory()));
}

void Draft::add_line_load(std::int32_t member, const LineLoad& load) {
  structure.line_loads.resize(structure.lines.size());
  for (int k = 0; k < 3; ++k) structure.line_loads[member][k] += load[k];
}

Six Draft::add_line_loads(const Entry& entry, const std::vector<std::int32_t>& members, Vec3 center) {
  const auto load_at = read_vector_field(entry, "[0, 0, -1000]");
  const bool varies =
      std::ranges::any_of(entry.value().items, [](const Value& item) { return item.is<std::string>(); });
  const int checks = varies ? 64 : 0;
  Six resultant;
  double largest = 0;
  std::pair<double, std::int32_t> worst{0, kNone};  // how far a member's parabola is from the load
  for (const std::int32_t member : members) {
    const Vec3 start = structure.points[structure.lines[member].ends[0]];
    const Vec3 span = structure.span(structure.lines[member]);
    // The parabola through Gauss's points, none of which is on a node, where a load may jump.
    const double offset = std::sqrt(0.15);
    const Vec3 before = load_at(start + (0.5 - offset) * span);
    const Vec3 middle = load_at(start + 0.5 * span);
    const Vec3 after = load_at(start + (0.5 + offset) * span);
    const Vec3 slope = (0.5 / offset) * (after - before);
    const Vec3 bend = (0.5 / 0.15) * ((after - middle) + (before - middle));
    const LineLoad load{middle - 0.5 * slope + 0.25 * bend, slope - bend, bend};
    add_line_load(member, load);
    const auto [first, second] = end_shares(load, norm(span));
    resultant += {first + second, cross(start - center, first) + cross(start + span - center, second)};
    for (int k = 0; k < checks; ++k) {
      const double s = (k + 0.5) / checks;
      const Vec3 exact = load_at(start + s * span);
      largest = larger(largest, norm(exact));
      worst = std::max(worst, {norm(load[0] + s * (load[1] + s * load[2]) - exact), member});
    }
  }
  if (worst.first <= 0.01 * largest) return resultant;
  const std::string cause =
      fmt::format("a member's load is taken as a parabola, which misses it by {:.0f}% on member {}",
                  100 * worst.first / largest, model.line_numbers[worst.second]);
  const std::string cure = "Put a node where the load jumps or bends, or use shorter members";
  if (worst.first > 0.1 * largest) entry.refuse(cause, cure);
  warn(entry, cause + ". " + cure);
  return resultant;
}

std::array<Entry, 3> components_of(const Entry& list, std::string_view example) {
  auto& items = list.value().items;
  if (!list.value().is<Value::List>() || items.size() < 2 || items.size() > 3)
    list.refuse(fmt::format("{} is not a list of three values", list.shown()), fmt::format("Write it as {}", example));
  if (items.size() == 2) items.push_back({.content = 0.0, .where = list.value().where});
  const auto entries = list.items();
  return {entries[0], entries[1], entries[2]};
}

Vec3 read_vector(const Entry& list, std::string_view example) {
  const auto [x, y, z] = components_of(list, example);
  return {x.number(), y.number(), z.number()};
}

std::function<Vec3(Vec3)> read_vector_field(const Entry& list, std::string_view example) {
  std::vector<Expression> parts;
  for (const Entry& entry : components_of(list, example)) parts.emplace_back(entry, Variables::kPosition);
  return [parts](Vec3 point) {
    const Sample sample = sample_at(point);
    return Vec3{parts[0].at(sample), parts[1].at(sample), parts[2].at(sample)};
  };
}

}  // namespace cleave::structures
