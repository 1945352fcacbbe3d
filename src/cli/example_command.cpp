#include <fmt/core.h>

#include <algorithm>

#include "src/cli/console.hpp"
#include "src/cli/request.hpp"
#include "src/input/builtin_cases.hpp"

namespace cleave::cli {

ExitStatus execute(const ExampleRequest& request) {
  if (!request.name.empty()) {
    print_answer(builtin_case_text(request.name));
    return kDone;
  }
  const std::vector<BuiltinCase> cases = builtin_cases();
  std::size_t width = 0;
  for (const BuiltinCase& entry : cases) width = std::max(width, entry.name.size());
  for (const BuiltinCase& entry : cases) print_answer(fmt::format("{:<{}}  {}\n", entry.name, width, entry.title));
  tell("\nRun one with 'cleave run NAME', or copy it with 'cleave example NAME > my_case.toml'.\n");
  return kDone;
}

}  // namespace cleave::cli
