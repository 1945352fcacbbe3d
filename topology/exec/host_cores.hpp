#pragma once

#include <filesystem>

namespace cleave {

/// OMP_NUM_THREADS, or else one for each processor that the affinity mask and the control groups' quota allow.
/// So many processes share those.
int default_threads(int sharers = 1);

/// How many processors' time this process's control groups allow it; infinite if they set no quota.
double processor_quota(const std::filesystem::path& root = "/");

/// With OMP_PROC_BIND the first thread is bound to one core, and so is any thread that it starts. This lets the calling
/// thread run at any of OpenMP's places.
void unbind_thread();

}  // namespace cleave
