#pragma once

#include <vector>

#include "topology/core/space_box.hpp"
#include "topology/exec/fetcher.hpp"

namespace cleave {

struct NumberedBox {
  SpaceBox box;
  std::int32_t number;
};

/// Finds the boxes that other ranks have `offered` and that meet any of this rank's `own`. The fetcher's rows are their
/// numbers. Boxes that are not finite meet none.
Fetcher find_near_boxes(Peers peers, std::vector<NumberedBox> own, std::vector<NumberedBox> offered);

}  // namespace cleave
