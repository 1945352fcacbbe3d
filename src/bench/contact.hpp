#pragma once

#include <cstdint>

#include "topology/exec/target.hpp"

namespace cleave::bench {

/// Element-steps/s.
struct ContactRates {
  double with_contact = 0;
  double without = 0;  // with "crack_faces"
};

struct ContactBenchmark {
  std::int64_t elements = 0;
  ContactRates intact;
  ContactRates crushed;
  double cut_share = 0, free_share = 0;  // of the crushed blocks' inner facets
  // What contact adds to the solver's peak of memory, in bytes an element.
  double crushed_bytes = 0;
  double loose_bytes = 0;  // with every facet broken and its faces still flush, which is the most that it can take
};

/// On a row of `blocks` square blocks of 16,384 T6 elements each, on a resolved target.
ContactBenchmark benchmark_contact(const Target& target, int blocks);

}  // namespace cleave::bench
