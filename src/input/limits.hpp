#pragma once

#include <cstddef>

namespace cleave {

// Far above any real case; past them input is refused at once. docs/case_format.md lists them.
inline constexpr std::size_t kMaxCaseBytes = std::size_t{8} << 20;
inline constexpr std::size_t kMaxTableBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMaxTableColumns = 20'000;
inline constexpr std::size_t kMaxTableRows = 1'000'000;
inline constexpr int kMaxCaseNesting = 16;
inline constexpr std::size_t kMaxEntries = 10'000;  // of one kind, such as [[cohesive]]
inline constexpr std::size_t kMaxExpressionLength = 4'000;
inline constexpr std::size_t kMaxNameLength = 200;
/// Products of a few such numbers still fit a double.
inline constexpr double kMaxMagnitude = 1e60;

}  // namespace cleave
