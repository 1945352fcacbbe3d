#include "src/cli/program.hpp"

#include <exception>
#include <new>

#include "src/cli/console.hpp"
#include "src/cli/request.hpp"
#include "src/cli/signals.hpp"
#include "topology/core/errors.hpp"

namespace cleave::cli {
namespace {

ExitStatus execute(const TextRequest& request) {
  print_answer(request.text);
  return kDone;
}

ExitStatus fail(ExitStatus status, const char* message) {
  tell("error: " + printable(message) + '\n');
  return status;
}

}  // namespace

int run_program(const std::vector<std::string>& words) {
  reserve_standard_streams();
  handle_signals();
  try {
    return std::visit([](const auto& request) { return execute(request); }, parse_request(words));
  } catch (const InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kRunFailed, kOutOfMemory);
  } catch (const std::exception& error) {
    return fail(kRunFailed, error.what());
  }
}

}  // namespace cleave::cli
