#include "src/cli/program.hpp"

#include "src/cli/console.hpp"
#include "src/cli/failure.hpp"
#include "src/cli/shared_run.hpp"
#include "src/cli/signals.hpp"

namespace cleave::cli {
namespace {

ExitStatus run_command(const std::vector<std::string>& words) {
  const ranks::Launch launch = !words.empty() && words[0] == "run" ? ranks::how_launched() : ranks::Launch::kAlone;
  if (launch == ranks::Launch::kByScript) {
    warn(
        "another program stands between mpirun and this process, so it runs on its own. Set CLEAVE_MPI=on to share one "
        "run among the ranks, or CLEAVE_MPI=off to leave out this warning.");
  }
  if (launch == ranks::Launch::kAsRank) {
    const std::unique_ptr<ranks::World> world = ranks::join_world();
    if (!world) warn("this build has no MPI, so each process runs on its own.");
    if (world && world->count() > 1 && have_same_command(*world, words)) return share_run(*world, words);
  }
  return std::visit([](const auto& request) { return execute(request); }, parse_request(words));
}

}  // namespace

ExitStatus execute(const TextRequest& request) {
  print_answer(request.text);
  return kDone;
}

int run_program(const std::vector<std::string>& words) {
  reserve_standard_streams();
  handle_signals();
  return tell_if_failed([&] { return run_command(words); });
}

}  // namespace cleave::cli
