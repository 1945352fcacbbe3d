#include "src/cli/failure.hpp"

#include <exception>
#include <new>

#include "src/cli/console.hpp"
#include "topology/core/errors.hpp"

namespace cleave::cli {

ExitStatus tell_if_failed(const std::function<ExitStatus()>& command, const std::string& where) {
  const auto fail = [&](ExitStatus status, const char* message) {
    tell("error: " + where + printable(message) + '\n');
    return status;
  };
  try {
    return command();
  } catch (const InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kRunFailed, kOutOfMemory);
  } catch (const std::exception& error) {
    return fail(kRunFailed, error.what());
  }
}

}  // namespace cleave::cli
