#pragma once

#include <string>
#include <vector>

namespace cleave {

/// Where three or more warnings or notes differ only in their numbers and quoted names, keeps the first, with a count
/// of the others.
void fold_alike(std::vector<std::string>& remarks);

}  // namespace cleave
