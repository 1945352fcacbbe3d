#include "src/cli/shared_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "src/cli/console.hpp"
#include "src/cli/failure.hpp"
#include "src/cli/signals.hpp"
#include "src/ranks/crew.hpp"
#include "topology/exec/host_cores.hpp"

namespace cleave::cli {
namespace {

Target own_target(const ranks::World& world, Target wish) {
  if (wish.threads <= 0) wish.threads = default_threads(world.sharers_of_cores());
  wish.ranks = world.count();
  wish.ranks_on_host = world.count_on_host();
  wish.rank_on_host = world.own_on_host();
  return wish;
}

ExitStatus lead_run(ranks::World& world, const std::vector<std::string>& words) {
  ranks::Crew crew(world);
  const ExitStatus status = tell_if_failed([&] {
    Request request = parse_request(words);
    if (const auto* const help = std::get_if<TextRequest>(&request)) return execute(*help);
    auto& run = std::get<RunRequest>(request);
    const int threads = own_target(world, run.target).threads;
    // Until the steps begin the other ranks sleep, and this one may take their cores.
    if (run.target.threads <= 0) run.target.threads = default_threads();
    run.target = own_target(world, run.target);
    run.on_ranks = [&](Model& model, const RunOptions& options) { return crew.run(model, options, threads); };
    return execute(run);
  });
  if (!crew.is_listening()) world.abort(status);
  crew.dismiss();
  return status;
}

/// Whatever is wrong with the words is for rank 0 to tell.
Target wish_in(const std::vector<std::string>& words) {
  try {
    const Request request = parse_request(words);
    const auto* const run = std::get_if<RunRequest>(&request);
    return run != nullptr ? run->target : Target{};
  } catch (const InputError&) {
    return {};
  }
}

ExitStatus follow_run(ranks::World& world, const std::vector<std::string>& words) {
  const auto follow = [&] {
    ranks::follow(world, own_target(world, wish_in(words)), defer_interrupts());
    return kDone;
  };
  const ExitStatus status = tell_if_failed(follow, fmt::format("on rank {}: ", world.own()));
  if (status != kDone) world.abort(status);
  return status;
}

}  // namespace

bool have_same_command(Ranks& ranks, const std::vector<std::string>& words) {
  std::error_code ignored;
  const std::size_t hash = std::hash<std::string>{}(
      fmt::format("{}\n{}", std::filesystem::current_path(ignored).string(), fmt::join(words, "\n")));
  std::size_t first = hash;
  ranks.broadcast(std::as_writable_bytes(std::span(&first, 1)));
  std::int32_t differs = first != hash ? 1 : 0;
  ranks.raise_to_highest({&differs, 1});
  if (differs != 0 && ranks.own() == 0)
    warn(
        "the processes have different commands or folders, so each runs on its own. Set CLEAVE_MPI=off to leave out "
        "this warning.");
  return differs == 0;
}

ExitStatus share_run(ranks::World& world, const std::vector<std::string>& words) {
  return world.own() == 0 ? lead_run(world, words) : follow_run(world, words);
}

}  // namespace cleave::cli
