#include "src/python/inputs.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "meshes/given_mesh.hpp"
#include "src/input/device_name.hpp"
#include "src/python/results.hpp"

namespace cleave::python {
namespace {

template <class Number, std::size_t kAxes>
using ArrayView = nb::ndarray<const Number, nb::ndim<kAxes>, nb::c_contig, nb::device::cpu>;

std::vector<std::int32_t> to_indices(nb::handle flat, std::size_t count) {
  const auto array = nb::cast<ArrayView<std::int64_t, 1>>(flat);
  const std::span values(array.data(), array.size());
  CLEAVE_EXPECT(std::ranges::all_of(values, [&](auto index) { return index >= 0 && std::cmp_less(index, count); }));
  return {values.begin(), values.end()};
}

void add_block(nb::handle block, Listing& listing) {
  const CellKind kind{static_cast<CellShape>(nb::cast<int>(block[0])), nb::cast<std::uint8_t>(block[1]),
                      nb::cast<std::uint8_t>(block[2])};
  const std::vector<std::int32_t> nodes = to_indices(block[3], listing.nodes.size());
  for (std::size_t first = 0; first < nodes.size(); first += kind.nodes)
    listing.add_cell(kind, {.tag = listing.cell_count()}, std::span(nodes).subspan(first, kind.nodes));
}

}  // namespace

Listing to_listing(nb::handle mesh) {
  Listing listing{.files = {kGivenMesh}};
  const auto points = nb::cast<ArrayView<double, 2>>(mesh.attr("points"));
  CLEAVE_EXPECT(points.shape(1) == 3);
  listing.nodes.resize(points.shape(0));
  for (std::size_t k = 0; k < points.shape(0); ++k) listing.nodes[k] = {points(k, 0), points(k, 1), points(k, 2)};
  for (const nb::handle block : mesh.attr("blocks")) add_block(block, listing);
  for (const nb::handle group : mesh.attr("groups")) {
    listing.groups.push_back({.name = nb::cast<std::string>(group[0]),
                              .number = nb::cast<int>(group[1]),
                              .nodes = to_indices(group[2], listing.nodes.size()),
                              .cells = to_indices(group[3], listing.cells.size())});
  }
  for (const nb::handle array : mesh.attr("cell_data")) {
    const auto values = nb::cast<ArrayView<std::int64_t, 1>>(array[1]);
    CLEAVE_EXPECT(values.size() == listing.cells.size());
    listing.cell_arrays.push_back({nb::cast<std::string>(array[0]), {values.data(), values.data() + values.size()}});
  }
  return listing;
}

Value to_value(nb::handle node) {
  Value value{.where = {nb::cast<std::string>(node[1]), nb::cast<int>(node[2])}};
  const nb::object content = node[0];
  if (nb::isinstance<nb::dict>(content)) {
    for (const auto [key, item] : nb::borrow<nb::dict>(content))
      value.items.emplace_back(to_value(item)).name = nb::cast<std::string>(key);
  } else if (nb::isinstance<nb::list>(content)) {
    value.content = Value::List{};
    for (const nb::handle item : content) value.items.push_back(to_value(item));
  } else if (nb::isinstance<nb::bool_>(content)) {
    value.content = nb::cast<bool>(content);
  } else if (nb::isinstance<nb::int_>(content)) {
    value.content = nb::cast<std::int64_t>(content);
  } else if (nb::isinstance<nb::float_>(content)) {
    value.content = nb::cast<double>(content);
  } else {
    value.content = nb::cast<std::string>(content);
  }
  return value;
}

nb::object to_node(const Value& value) {
  const auto content = [&]<class Kind>(const Kind& scalar) -> nb::object {
    if constexpr (std::is_same_v<Kind, Value::Table>) {
      nb::dict table;
      for (const Value& item : value.items) table[to_str(item.name)] = to_node(item);
      return table;
    } else if constexpr (std::is_same_v<Kind, Value::List>) {
      nb::list list;
      for (const Value& item : value.items) list.append(to_node(item));
      return list;
    } else {
      return nb::cast(scalar);
    }
  };
  return nb::make_tuple(std::visit(content, value.content), to_str(value.where.file), value.where.line);
}

CaseSource to_source(nb::handle source) {
  CaseSource converted{to_value(source.attr("root")), nb::cast<std::string>(source.attr("name")),
                       nb::cast<std::filesystem::path>(source.attr("folder"))};
  if (const nb::object mesh = source.attr("mesh"); !mesh.is_none()) converted.mesh = to_listing(mesh);
  return converted;
}

RunOptions to_options(nb::handle options) {
  Target target = target_from_device_name(nb::cast<std::string>(options.attr("device")), "device");
  target.threads = nb::cast<int>(options.attr("threads"));
  if (nb::cast<bool>(options.attr("colored"))) target.schedule = Schedule::kColored;
  const nb::object output = options.attr("output");
  return {.output = output.is_none() ? std::filesystem::path() : nb::cast<std::filesystem::path>(output),
          .target = target,
          .overwrite = nb::cast<bool>(options.attr("overwrite")),
          .resume = nb::cast<bool>(options.attr("resume")),
          .kept = nb::cast<bool>(options.attr("frames")) ? Kept::kTablesAndBody : Kept::kTables};
}

}  // namespace cleave::python
