#pragma once

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cleave {

/// Tells the C library to keep some of what each thread frees, for a process that goes from one small run to the next.
/// Each run would otherwise get all its pages from the system anew. Large arrays still go back at once.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

/// Gives the system back what the C library has kept, at the price of getting those pages anew.
inline void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace cleave
