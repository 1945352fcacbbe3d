#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "topology/core/errors.hpp"
#include "topology/core/large_vector.hpp"
#include "topology/exec/atomics.hpp"

namespace cleave {

/// For where a CPU and a GPU go different ways to the same bits. The checking back end goes the GPU's.
template <class X>
inline constexpr bool kIsCpu = X::kOnHost && !X::kChecksBounds;

/// What a kernel holds of an array in the memory of back end `X`.
template <class T, class X, bool kChecked = X::kChecksBounds>
struct View {
  T* data = nullptr;

  View() = default;
  CLEAVE_HD View(T* first, std::int64_t /*size*/) : data(first) {}
  CLEAVE_HD T& operator[](std::int64_t index) const { return data[index]; }
  [[nodiscard]] CLEAVE_HD bool empty() const { return data == nullptr; }
};

template <class T, class X>
struct View<T, X, true> {
  T* data = nullptr;
  std::int64_t size = 0;

  T& operator[](std::int64_t index) const {
    CLEAVE_EXPECT(index >= 0 && index < size);
    return data[index];
  }
  [[nodiscard]] bool empty() const { return data == nullptr; }
};

/// Owns memory of back end `X`, which must outlive it.
template <class T, class X>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array() = default;
  /// Its values are unset.
  Array(X& exec, std::size_t size)
      : exec_(&exec), data_(size == 0 ? nullptr : static_cast<T*>(exec.allocate(size * sizeof(T)))), size_(size) {}
  Array(X& exec, const std::vector<T>& values) : Array(exec, values.size()) { upload(values); }
  /// Frees the host's copy, which keeps the peak of a large set-up down.
  Array(X& exec, std::vector<T>&& values) : Array(exec, values) { std::vector<T>().swap(values); }
  static Array zeros(X& exec, std::size_t size) {
    Array array(exec, size);
    if (size > 0) exec.clear(array.data_, size * sizeof(T));
    return array;
  }
  /// For room that may stay mostly unused, as that for cracks does.
  static Array reserved_zeros(X& exec, std::size_t size) {
    Array array(exec, 0);
    if (size > 0) array.data_ = static_cast<T*>(exec.reserve_zeros(size * sizeof(T)));
    array.size_ = size;
    return array;
  }

  Array(Array&& other) noexcept { *this = std::move(other); }
  Array& operator=(Array&& other) noexcept {
    std::swap(exec_, other.exec_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() {
    if (data_ != nullptr) exec_->release(data_, size_ * sizeof(T));
  }

  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(size_); }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] View<T, X> view() const { return {data_, static_cast<std::int64_t>(size_)}; }
  [[nodiscard]] View<const T, X> read() const { return {data_, static_cast<std::int64_t>(size_)}; }

  /// Its memory as room for values of another type, for as long as its own are not needed.
  template <class Guest>
  [[nodiscard]] View<Guest, X> lent() const {
    return {reinterpret_cast<Guest*>(data_), static_cast<std::int64_t>(size_ * sizeof(T) / sizeof(Guest))};
  }

  void upload(std::span<const T> values, std::size_t first = 0) {
    CLEAVE_EXPECT(first + values.size() <= size_);
    if (!values.empty()) exec_->upload(data_ + first, values.data(), values.size_bytes());
  }

  /// Waits for every launch so far.
  void download(std::span<T> values, std::size_t first = 0) const {
    CLEAVE_EXPECT(first + values.size() <= size_);
    if (!values.empty()) exec_->download(values.data(), data_ + first, values.size_bytes());
  }

  [[nodiscard]] std::vector<T> download() const {
    auto values = large_vector<T>(size_);
    download(values);
    return values;
  }

 private:
  X* exec_ = nullptr;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// A list that kernels append to. Its order depends on timing, so no result may depend on that order.
template <class X>
struct WorkList {
  View<std::int32_t, X> items;
  std::int32_t* count;

  CLEAVE_HD void push(std::int32_t item) const { items[atomic_add(*count, 1)] = item; }
};

}  // namespace cleave
