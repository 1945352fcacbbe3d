#include "kernels/materials/bulk_laws.hpp"

namespace cleave {

const std::vector<BulkDescription>& bulk_catalog() {
  static const std::vector<BulkDescription> catalog = BulkLaws::describe();
  return catalog;
}

}  // namespace cleave
