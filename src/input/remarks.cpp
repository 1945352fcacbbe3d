#include "src/input/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "src/input/text.hpp"

namespace cleave {

std::string wording_of(std::string_view remark) {
  std::string wording;
  for (std::size_t at = 0; at < remark.size();) {
    if (remark[at] == '"') {
      at = std::min(remark.find('"', at + 1), remark.size()) + 1;
    } else if (is_digit(remark[at]) || remark[at] == '-') {
      at = remark.find_first_not_of("0123456789.e+-", at);
    } else {
      wording += remark[at++];
    }
  }
  return wording;
}

void fold_alike(std::vector<std::string>& remarks) {
  std::map<std::string, int> counts;
  for (const std::string& remark : remarks) ++counts[wording_of(remark)];
  for (std::string& remark : std::exchange(remarks, {})) {
    int& count = counts[wording_of(remark)];
    if (count == 0) continue;
    if (count > 2) remark += fmt::format(" There are {} more like this.", std::exchange(count, 0) - 1);
    remarks.push_back(std::move(remark));
  }
}

}  // namespace cleave
