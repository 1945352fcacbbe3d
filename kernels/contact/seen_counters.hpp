#pragma once

#include "topology/exec/array.hpp"

namespace cleave::contact {

/// Contact's counters on a device, and as the host last saw them.
template <class Values, class X>
class SeenCounters : public Values {
 public:
  SeenCounters() : Values{} {}
  SeenCounters(X& exec, const Values& first) : Values(first), device_(exec, 1) { store(); }

  [[nodiscard]] Values* on_device() const { return device_.data(); }
  /// Waits for every launch so far.
  void fetch() { device_.download({static_cast<Values*>(this), 1}); }
  void store() { device_.upload({static_cast<const Values*>(this), 1}); }

 private:
  Array<Values, X> device_;
};

}  // namespace cleave::contact
