#pragma once

#include "kernels/contact/tables.hpp"
#include "topology/exec/array.hpp"

// How contact's arrays grow. Each growth makes the back end forget the launches that it has recorded.
namespace cleave::contact {

/// With some to spare. Callers bound that by the count of elements, so that it weighs little once every facet is free.
/// A size that has overflowed is negative.
inline std::int64_t room_for(std::int64_t size, std::int64_t most_spare, std::int64_t limit) {
  if (size < 0 || size > limit) {
    throw RunError("contact has over 268 million points, or over a billion pairs",
                   R"(Use a coarser mesh, or model.contact = "crack_faces")");
  }
  return std::min(with_spare_room(size, most_spare), limit);
}

/// The `room` that a list has, if that is enough.
inline std::int64_t room_to_hold(std::int64_t size, std::int64_t room, std::int64_t most_spare) {
  return size <= room && size >= 0 ? room : room_for(size, most_spare, kLongestList);
}

/// The old values go first, so that both are never held at once.
template <class X, class... Arrays>
void renew(X& exec, std::size_t size, Arrays&... arrays) {
  exec.forget_records();
  ((arrays = {}), ...);
  ((arrays = {exec, size}), ...);
}

/// It keeps its values, and the new ones are zero.
template <class X, class T>
void lengthen(X& exec, std::int64_t size, Array<T, X>& array) {
  if (size <= array.size()) return;
  exec.forget_records();
  auto longer = Array<T, X>::zeros(exec, size);
  if (array.size() > 0) exec.copy(longer.data(), array.data(), array.size() * sizeof(T));
  array = std::move(longer);
}

}  // namespace cleave::contact
