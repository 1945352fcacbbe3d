#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cleave {

/// A warning or a note without its numbers and quoted names.
std::string wording_of(std::string_view remark);

/// Where three or more warnings or notes differ only in their numbers and quoted names, keeps the first, with a count
/// of the others.
void fold_alike(std::vector<std::string>& remarks);

}  // namespace cleave
