#pragma once

#include <cstdint>

namespace cleave {

/// What this process could still take: the least that the machine, its control group and its own limits allow.
/// Several `processes` share the first two, and each has such limits of its own.
std::int64_t free_host_bytes(int processes = 1);

/// The most that it has held at once.
std::int64_t peak_host_bytes();

}  // namespace cleave
