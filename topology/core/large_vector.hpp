#pragma once

#include <cstddef>
#include <vector>

// Fresh memory takes longer to get from the system than to fill, so all threads ask for it.
namespace cleave {

/// Has the system supply unused memory now, on all threads, and in large pages where it can. Its contents are lost.
void touch_pages(void* memory, std::size_t bytes);

/// For a vector that is about to be filled up to `count` values.
template <class T>
void reserve_large(std::vector<T>& values, std::size_t count) {
  if (count <= values.capacity()) return;
  values.reserve(count);
  touch_pages(values.data() + values.size(), (count - values.size()) * sizeof(T));
}

/// `count` default values.
template <class T>
std::vector<T> large_vector(std::size_t count) {
  std::vector<T> values;
  reserve_large(values, count);
  values.resize(count);
  return values;
}

}  // namespace cleave
