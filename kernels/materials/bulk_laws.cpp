#include "kernels/materials/bulk_laws.hpp"

namespace cleave {

const std::vector<BulkDescription>& bulk_catalog() {
  static const std::vector<BulkDescription> catalog = [] {
    std::vector<BulkDescription> laws = BulkLaws::describe();
    for (int kind = 0; kind < std::ssize(laws); ++kind)
      laws[kind].keeps_volume = BulkLaws::visit(kind, []<class Law>(Law /*law*/) { return VolumeKeepingLaw<Law>; });
    return laws;
  }();
  return catalog;
}

}  // namespace cleave
