#pragma once

#include <algorithm>
#include <cstddef>

#include "topology/core/large_vector.hpp"
#include "topology/exec/array.hpp"
#include "topology/exec/launch.hpp"

namespace cleave {

template <class T, class X, class Read>
struct GatherPiece {
  View<T, X> piece;
  std::int32_t first;
  Read read;
  CLEAVE_HD void operator()(std::int32_t k) const { piece[k] = read(first + k); }
};

template <class T, class X, class Write>
struct ScatterPiece {
  View<const T, X> piece;
  Write write;
  CLEAVE_HD void operator()(std::int32_t k) const { write(piece[k]); }
};

template <class X, class Read>
struct ReadAtIds {
  View<const std::int32_t, X> ids;
  Read read;
  CLEAVE_HD auto operator()(std::int32_t k) const { return read(ids[k]); }
};

template <class T, class X>
struct ReadArray {
  View<const T, X> values;
  CLEAVE_HD T operator()(std::int32_t id) const { return values[id]; }
};

/// Moves scattered values between the host and a device through one buffer of a bounded size, so that a snapshot
/// costs the device no memory to speak of.
template <class X>
class Staging {
 public:
  /// It overwrites `buffer` in each call, and keeps nothing there.
  Staging(X& exec, const Array<std::int32_t, X>& buffer) : exec_(exec), buffer_(buffer), kept_(exec, 1) {}

  /// Appends read(first) to read(first + count - 1).
  template <class T, class Read>
  void gather(std::int32_t first, std::int32_t count, const Read& read, std::vector<T>& values) {
    reserve_large(values, values.size() + count);
    for (std::int32_t done = 0; done < count; done += capacity<T>()) {
      const std::int32_t size = std::min(capacity<T>(), count - done);
      exec_.for_each("gather", size, GatherPiece<T, X, Read>{{as<T>(), size}, first + done, read});
      fetch(size, values);
    }
  }

  /// Appends read(id) for each id.
  template <class T, class Read>
  void gather_at(std::span<const std::int32_t> ids, const Read& read, std::vector<T>& values) {
    reserve_large(values, values.size() + ids.size());
    const std::size_t most = capacity<T>() / 2;
    auto* const staged_ids = reinterpret_cast<std::int32_t*>(as<T>() + most);
    for (std::size_t done = 0; done < ids.size(); done += most) {
      const auto size = static_cast<std::int32_t>(std::min(most, ids.size() - done));
      exec_.upload(staged_ids, ids.data() + done, size * sizeof(std::int32_t));
      using AtIds = ReadAtIds<X, Read>;
      exec_.for_each("gather", size, GatherPiece<T, X, AtIds>{{as<T>(), size}, 0, AtIds{{staged_ids, size}, read}});
      fetch(size, values);
    }
  }

  /// Calls write(value) on the device for each value.
  template <class T, class Write>
  void scatter(const std::vector<T>& values, const Write& write) {
    for (std::size_t done = 0; done < values.size(); done += capacity<T>()) {
      const auto size = static_cast<std::int32_t>(std::min<std::size_t>(capacity<T>(), values.size() - done));
      exec_.upload(as<T>(), values.data() + done, size * sizeof(T));
      exec_.for_each("scatter", size, ScatterPiece<T, X, Write>{{as<T>(), size}, write});
    }
  }

  /// The items from `first` up to `end` for which keep(item) holds, rising.
  template <class Keep>
  std::vector<std::int32_t> select(std::int32_t first, std::int32_t end, const Keep& keep) {
    std::vector<std::int32_t> items;
    for (; first < end; first += capacity<std::int32_t>()) {
      exec_.select("select", first, std::min(capacity<std::int32_t>(), end - first), keep, as<std::int32_t>(),
                   kept_.data());
      fetch(kept_.download()[0], items);
    }
    return items;
  }

 private:
  template <class T>
  [[nodiscard]] std::int32_t capacity() const {
    return static_cast<std::int32_t>(buffer_.size() * sizeof(std::int32_t) / sizeof(T));
  }

  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(buffer_.data());
  }

  template <class T>
  void fetch(std::int32_t count, std::vector<T>& values) {
    if (count == 0) return;
    values.resize(values.size() + count);
    exec_.download(&values[values.size() - count], as<T>(), count * sizeof(T));
  }

  X& exec_;
  const Array<std::int32_t, X>& buffer_;
  Array<std::int32_t, X> kept_;
};

}  // namespace cleave
