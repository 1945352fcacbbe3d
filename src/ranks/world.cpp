#include "src/ranks/world.hpp"

#include <cstdlib>
#include <string_view>

namespace cleave::ranks {

bool is_one_of_several() {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no other thread has begun
    return std::string_view(value == nullptr ? "" : value);
  };
  if (setting("CLEAVE_MPI") == "off") return false;
  // Of Open MPI, and of MPICH and its kin. PMIx does not tell how many there are.
  for (const char* const count : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (!setting(count).empty()) return setting(count) != "1";
  }
  return !setting("PMIX_RANK").empty();
}

}  // namespace cleave::ranks
