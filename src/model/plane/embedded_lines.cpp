#include "src/model/plane/embedded_lines.hpp"

#include <fmt/format.h>

#include "meshes/irregular/rectangle.hpp"

namespace cleave {

std::vector<Segment> read_embedded_lines(const Draft& draft, const Entry& table, Vec2 size, double element_size) {
  const double slack = kJoiningGap * irregular_rectangle_spacing(size, element_size);
  const auto read_end = [&](const Entry& entry, double scale) {
    const Vec2 given = entry.vector();
    const Vec2 end{given.x / scale, given.y / scale};
    if (end.x < -slack || end.y < -slack || end.x > size.x + slack || end.y > size.y + slack) {
      entry.refuse(fmt::format("({:g}, {:g}) lies outside the rectangle", given.x, given.y),
                   fmt::format("Use a point from (0, 0) to ({:g}, {:g})", scale * size.x, scale * size.y));
    }
    return end;
  };
  std::vector<Segment> lines;
  if (const auto embed = table.find("embed")) {
    constexpr const char* kExample = "[[[0, 0.002], [0.016, 0.002]]], a list of lines with two ends each";
    if (!embed->value().is<Value::List>())
      embed->refuse(fmt::format("{} is not a list", embed->shown()), fmt::format("Write it as {}", kExample));
    for (const Entry& line : embed->items()) {
      const auto [from, to] = line.pair(kExample);
      static_cast<void>(from.pair(kExample));
      lines.push_back({read_end(from, 1), read_end(to, 1)});
      if (lines.back()[0] == lines.back()[1]) line.refuse("a line has no length", "Give two different points");
    }
  }
  const double scale = read_scale(table.get_or("scale", 1.0));
  for (const Entry& notch : draft.root.tables("notch")) {
    if (notch.has("from") && notch.has("to"))
      lines.push_back({read_end(*notch.find("from"), scale), read_end(*notch.find("to"), scale)});
  }
  return lines;
}

double embedding_slack(const Draft& draft) {
  const Entry table = *draft.root.find("mesh");
  if (!table.has("size") || !table.has("element_size")) return 0;
  const double spacing =
      irregular_rectangle_spacing(table.find("size")->vector(), table.find("element_size")->number());
  return 2 * kJoiningGap * spacing * table.find("scale")->number();
}

}  // namespace cleave
