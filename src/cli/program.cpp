#include "src/cli/program.hpp"

#include "src/cli/console.hpp"
#include "src/cli/failure.hpp"
#include "src/cli/shared_run.hpp"
#include "src/cli/signals.hpp"

namespace cleave::cli {

ExitStatus execute(const TextRequest& request) {
  print_answer(request.text);
  return kDone;
}

int run_program(const std::vector<std::string>& words) {
  reserve_standard_streams();
  handle_signals();
  if (!words.empty() && words[0] == "run" && ranks::is_one_of_several()) {
    const std::unique_ptr<ranks::World> world = ranks::join_world();
    if (!world) warn("this build has no MPI, so each process runs on its own.");
    if (world && world->count() > 1 && have_same_command(*world, words)) return share_run(*world, words);
  }
  return tell_if_failed(
      [&] { return std::visit([](const auto& request) { return execute(request); }, parse_request(words)); });
}

}  // namespace cleave::cli
