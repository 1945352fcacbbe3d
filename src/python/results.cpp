#include "src/python/results.hpp"

#include <nanobind/ndarray.h>

#include <memory>
#include <span>

namespace cleave::python {
namespace {

/// The items hold `Number`s only. With one column it has one axis.
template <class Number, class Item>
nb::object to_array(std::vector<Item> items, std::size_t columns = 1) {
  auto owned = std::make_unique<std::vector<Item>>(std::move(items));
  const std::array shape{std::span(*owned).size_bytes() / (columns * sizeof(Number)), columns};
  void* const data = owned->data();
  const nb::capsule owner(owned.release(),
                          [](void* vector) noexcept { delete static_cast<std::vector<Item>*>(vector); });
  return nb::ndarray<nb::numpy, Number>(data, columns == 1 ? 1 : 2, shape.data(), owner).cast();
}

nb::dict from_arrays(std::vector<GridArray> arrays) {
  nb::dict named;
  for (GridArray& array : arrays)
    named[to_str(array.name)] = to_array<double>(std::move(array.values), array.components);
  return named;
}

}  // namespace

nb::str to_str(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::object from_grid(std::optional<Grid> grid) {
  if (!grid) return nb::none();
  nb::dict members;
  members["time"] = grid->time;
  members["points"] = to_array<double>(std::move(grid->points), 3);
  members["cell_types"] = to_array<std::uint8_t>(std::move(grid->cell_types));
  members["offsets"] = to_array<std::int32_t>(std::move(grid->offsets));
  members["connectivity"] = to_array<std::int32_t>(std::move(grid->connectivity));
  members["point_data"] = from_arrays(std::move(grid->point_arrays));
  members["cell_data"] = from_arrays(std::move(grid->cell_arrays));
  return members;
}

nb::tuple from_contents(Contents contents) {
  nb::dict texts;
  for (const auto& [name, text] : contents.texts) texts[to_str(name)] = to_str(text);
  return nb::make_tuple(texts, from_grid(std::move(contents.body)), from_grid(std::move(contents.cracks)));
}

}  // namespace cleave::python
