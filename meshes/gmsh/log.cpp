#include "meshes/gmsh/log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "meshes/reading/text.hpp"
#include "topology/core/errors.hpp"

namespace cleave::gmsh {
namespace {

constexpr std::size_t kWarningsShown = 5;

/// Gmsh puts a script's errors as "'file', line 3: cause", or "line 3 : cause".
[[noreturn]] void refuse_with_log(const ChildTask& task, std::string message, const std::string& cure) {
  Location where{task.file};
  message = task.naming_users_file(message);
  constexpr std::string_view kLine = "', line ";
  const std::size_t file_end = message.find(kLine);
  const std::size_t line_end = message.find(':', file_end);
  if (message.starts_with('\'') && line_end != std::string::npos) {
    const std::string_view text = message;
    const std::size_t line_start = file_end + kLine.size();
    const std::string_view named = text.substr(1, file_end - 1);
    if (named != std::filesystem::absolute(where.file).native()) where.file = named;
    where.line = static_cast<int>(whole_number_in(trimmed(text.substr(line_start, line_end - line_start))).value_or(0));
    message = std::string(trimmed(text.substr(line_end + 1)));
  }
  // Gmsh quotes only the first byte of a character that it does not know.
  if (message.starts_with("syntax error (") && std::ranges::any_of(message, [](unsigned char c) { return c > 0x7f; }))
    message = "syntax error at a character that is not ASCII, such as a no-break space or a curly quote";
  throw InputError(where, "", "Gmsh reports: " + message, cure);
}

std::string advice_on_newer_gmsh(const Sdk& sdk, const ChildTask& task) {
  return fmt::format(
      "Or it may need a newer Gmsh than {}, which cleave uses: get one with `pip install --upgrade gmsh`, run "
      "`gmsh -{}{}{} {}`, and give the .msh as `file` under [mesh]",
      sdk.version(), sdk.entities(3).empty() ? 2 : 3, task.pattern == MeshPattern::kGmsh ? "" : " -algo del2d",
      task.element_size ? fmt::format(" -clmax {}", *task.element_size) : "", shell_word(task.file));
}

}  // namespace

void check_log(const Sdk& sdk, const ChildTask& task, const Log& log, const char* cure,
               std::vector<std::string>& notes) {
  if (!log.errors.empty()) {
    refuse_with_log(task, log.errors[0], fmt::format("{}. {}", cure, advice_on_newer_gmsh(sdk, task)));
  }
  for (const std::string& warning : log.warnings) {
    if (warning.starts_with("---")) break;  // the summary repeats what came before
    if (notes.size() < kWarningsShown) notes.push_back(fmt::format("Gmsh warns: {}.", warning));
  }
}

}  // namespace cleave::gmsh
