#pragma once

#include <cstdint>
#include <vector>

namespace cleave {

std::vector<std::int32_t> inverse_permutation(const std::vector<std::int32_t>& permutation);

}  // namespace cleave
