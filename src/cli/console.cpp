#include "src/cli/console.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

#include "src/input/text.hpp"
#include "topology/core/errors.hpp"

namespace cleave::cli {

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);  // takes the lowest free descriptor
}

void print_answer(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw RunError(fmt::format("cannot write to standard output: {}", std::strerror(errno)),
                   "Check the file or pipe that it goes to");
}

void print_json(const nlohmann::ordered_json& object) {
  // Old mesh files name their groups in encodings other than UTF-8.
  print_answer(object.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n');
}

void tell(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void warn(std::string_view sentence) { tell(fmt::format("warning: {}\n", printable(sentence))); }

std::string printable(std::string_view text) {
  std::string safe(text);
  for (char& letter : safe)
    if (is_control(letter) && letter != '\n' && letter != '\t') letter = '?';
  return safe;
}

}  // namespace cleave::cli
