#include "src/input/builtin_cases.hpp"

#include <fmt/format.h>

#include "src/input/embedded_files.hpp"
#include "src/input/entry.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

std::string case_name(const EmbeddedFile& file) { return std::string(file.name.substr(0, file.name.rfind('.'))); }

std::string runnable_anywhere(const EmbeddedFile& case_file) {
  std::string text(case_file.content);
  for (const EmbeddedFile& file : embedded_files()) {
    const std::string path = fmt::format("\"{}\"", file.name);
    if (file.is_case() || text.find(path) == std::string::npos) continue;
    text = replace_all(text, path, fmt::format("\"{}{}\"", kBuiltinPrefix, file.name));
    text += fmt::format("\n# To edit {0}, save it with `cleave example {0} > {0}` and remove \"{1}\" above.\n",
                        file.name, kBuiltinPrefix);
  }
  return text;
}

}  // namespace

std::vector<BuiltinCase> builtin_cases() {
  std::vector<BuiltinCase> cases;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.is_case()) continue;
    Value root = parse_toml(std::string(file.content), std::string(file.name));
    cases.push_back({case_name(file), Entry(root, "").get_or("title", case_name(file)).text()});
  }
  return cases;
}

std::string builtin_case_text(const std::string& name) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.name == name) return file.is_case() ? runnable_anywhere(file) : std::string(file.content);
    if (!file.is_case()) continue;
    if (case_name(file) == name) return runnable_anywhere(file);
    names.push_back(case_name(file));
  }
  throw InputError({}, "", fmt::format("there is no built-in case {}", in_quotes(name)),
                   fmt::format("{}The built-in cases are {}", suggestion(name, names), listed(names, "and")));
}

}  // namespace cleave
