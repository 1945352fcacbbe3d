#pragma once

#include <cstdlib>
#include <cstring>
#include <new>
#include <numeric>

#include "topology/exec/atomics.hpp"
#include "topology/exec/launch.hpp"

namespace cleave {

/// What the back ends that run on the host share. `Self` supplies for_each and sum.
template <class Self>
class HostExec {
 public:
  static constexpr bool kOnHost = true;

  void* allocate(std::size_t bytes) {
    void* memory = aligned_within(std::malloc(bytes + kAlignment), bytes);
    if (Self::kChecksBounds) std::memset(memory, 0xff, bytes);  // NaN, or an id of -1
    return memory;
  }

  void* reserve_zeros(std::size_t bytes) { return aligned_within(std::calloc(bytes + kAlignment, 1), bytes); }

  void release(void* memory, std::size_t bytes) {
    auto* const first = static_cast<unsigned char*>(memory);
    std::free(first - first[-1]);
    usage_.add_bytes(-static_cast<std::int64_t>(bytes));
  }

  static void clear(void* memory, std::size_t bytes) { std::memset(memory, 0, bytes); }
  static void upload(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void download(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void wait() {}

  template <class Keep>
  static void select(const char* /*name*/, std::int32_t first, std::int32_t count, const Keep& keep, std::int32_t* out,
                     std::int32_t* kept) {
    std::int32_t found = 0;
    for (std::int32_t item = first; item < first + count; ++item) {
      if (keep(item)) out[found++] = item;
    }
    *kept = found;
  }

  template <class Work>
  void collect(const char* name, Extent extent, const Work& work, std::int32_t* count) {
    static_cast<Self&>(*this).for_each(name, extent, [&](std::int32_t item) {
      if (const auto found = work.find(item); found != decltype(found){}) work.put(atomic_add(*count, 1), item, found);
    });
  }

  template <class Value>
  static void scan(const char* /*name*/, Value* values, std::int32_t count) {
    std::inclusive_scan(values, values + count, values);
  }

  template <class Method>
  void iterate(const char* name, Extent extent, const Method& method) {
    Self& self = static_cast<Self&>(*this);
    for (int k = 0; extent.count() > 0; ++k) {
      self.for_each(name, extent, [&](std::int32_t item) {
        if (method.is_due(k, item)) method.update(k, item);
      });
      self.for_each(name, extent, [&](std::int32_t item) {
        if (method.has_news(item)) method.exchange(k, item);
      });
      if (method.is_done(k)) return;
    }
  }

  template <class Launches>
  static void unless(const std::int32_t* halt, const Launches& launches) {
    if (halt == nullptr || *halt == 0) launches();
  }

  static void forget_records() {}

  template <class Launches>
  static void beside_last(const Launches& launches) {
    launches();
  }

  template <class Launches>
  static void record(std::int64_t /*key*/, const Launches& /*launches*/) {}

  template <class Launches>
  static void replay(std::int64_t /*key*/, const Launches& launches) {
    launches();
  }

  template <class Launches>
  static void run_unrecorded(const Launches& launches) {
    launches();
  }

  Usage& usage() { return usage_; }

 private:
  friend Self;
  HostExec() = default;

  /// The C library has no calloc that aligns. The byte before the result says how far into the block it lies.
  void* aligned_within(void* block, std::size_t bytes) {
    if (block == nullptr) throw std::bad_alloc();
    const std::size_t lead = kAlignment - reinterpret_cast<std::uintptr_t>(block) % kAlignment;
    unsigned char* const first = static_cast<unsigned char*>(block) + lead;
    first[-1] = static_cast<unsigned char>(lead);
    usage_.add_bytes(static_cast<std::int64_t>(bytes));
    return first;
  }

  static constexpr std::size_t kAlignment = 64;
  Usage usage_;
};

}  // namespace cleave
