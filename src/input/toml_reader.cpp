#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "src/input/document.hpp"
#include "src/input/limits.hpp"
#include "src/input/text.hpp"

namespace cleave {
namespace {

[[noreturn]] void refuse_nesting(const Location& where) {
  throw InputError(where, "", fmt::format("keys or lists are nested more than {} deep", kMaxCaseNesting),
                   "A case needs four levels at most: check the brackets and the dots in keys");
}

/// The position of the last character of the string or comment that starts at `at`.
std::size_t skip_free_text(std::string_view text, std::size_t at) {
  const char opener = text[at];
  if (opener == '#') return std::min(text.find('\n', at), text.size()) - 1;
  const std::string triple(3, opener);
  const std::string closer = text.substr(at).starts_with(triple) ? triple : std::string(1, opener);
  for (at += closer.size(); at < text.size() && !text.substr(at).starts_with(closer); ++at) {
    if (opener == '"' && text[at] == '\\') ++at;
  }
  at += closer.size() - 1;
  while (closer == triple && at + 1 < text.size() && text[at + 1] == opener) ++at;
  return at;
}

/// toml++ limits the depth of brackets, but overflows the stack on a key with enough dots.
void limit_dotted_keys(std::string_view text, const std::string& file) {
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '#' || c == '"' || c == '\'') at = skip_free_text(text, at);
    if (c == ',' || c == '=' || c == '\n') dots = 0;
    if (c == '.' && ++dots > kMaxCaseNesting) refuse_nesting({file, line_at(text, at)});
  }
}

std::string_view line_of(std::string_view text, int line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line) text.remove_prefix(text.find('\n') + 1);
  return trimmed(text.substr(0, text.find('\n')));
}

std::string syntax_cure(std::string_view line, std::string_view fault) {
  if (fault.find("redefine") != std::string_view::npos) {
    return "Give each key once in a table, and head a table that repeats with double brackets, as in [[material]]";
  }
  if (line.find('\\') != std::string_view::npos) return "Write paths with /, or in 'single quotes'";
  if (line.starts_with('[')) return "Write a heading as [time] or [[material]], alone on its line";
  return "Write key = value, with text and expressions in \"quotes\", lists as [1, 2], and numbers as 0.5 or 2e-3, "
         "with a decimal point and no unit";
}

/// Outside strings and comments, mends the no-break spaces of word processors and refuses all else beyond ASCII.
/// TOML has no use for it there, and toml++ 3.3 has undefined behavior on some of it.
std::string with_ascii_syntax(std::string_view text, const std::string& file) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    if (text.substr(at).starts_with(kNoBreakSpace)) {
      plain += ' ';
      at += kNoBreakSpace.size() - 1;
      continue;
    }
    if (static_cast<unsigned char>(text[at]) > 0x7F) {
      const Location where{file, line_at(text, at)};
      throw InputError(where, "", in_quotes(line_of(text, where.line)) + " has a special character outside quotes",
                       "Retype the line with straight quotes, a plain minus sign, and no unit after a number");
    }
    if (text[at] == '#' || text[at] == '"' || text[at] == '\'') at = skip_free_text(text, at);
    plain += text.substr(start, at + 1 - start);
  }
  return plain;
}

Value convert(const toml::node& node, const std::string& file, int depth) {
  Value value{.where = {file, static_cast<int>(node.source().begin.line)}};
  if (depth > kMaxCaseNesting) refuse_nesting(value.where);
  if (const auto* table = node.as_table()) {
    for (const auto& [key, item] : *table) {
      value.items.push_back(convert(item, file, depth + 1));
      value.items.back().name = key.str();
    }
    value.items.sort([](const Value& a, const Value& b) { return a.where.line < b.where.line; });
  } else if (const auto* list = node.as_array()) {
    value.content = Value::List{};
    for (const toml::node& item : *list) value.items.push_back(convert(item, file, depth + 1));
  } else if (const auto* flag = node.as_boolean()) {
    value.content = flag->get();
  } else if (const auto* integer = node.as_integer()) {
    value.content = integer->get();
  } else if (const auto* real = node.as_floating_point()) {
    value.content = real->get();
  } else if (const auto* text = node.as_string()) {
    value.content = text->get();
  } else {
    throw InputError(value.where, "", "no key takes a date or a time of day", "Put it in quotes if it is text");
  }
  return value;
}

}  // namespace

Value parse_toml(const std::string& text, const std::string& file) {
  if (text.size() > kMaxCaseBytes) {
    throw InputError({file}, "", fmt::format("the case is larger than {} MiB", kMaxCaseBytes >> 20),
                     "Check that this is the case file, and not a mesh or a result");
  }
  limit_dotted_keys(text, file);
  try {
    Value root = convert(toml::parse(with_ascii_syntax(text, file)), file, 0);
    root.where.line = 0;
    return root;
  } catch (const toml::parse_error& error) {
    const int number = static_cast<int>(error.source().begin.line);
    const std::string_view line = line_of(text, number);
    throw InputError({file, number}, "", fmt::format("{} is not valid TOML ({})", in_quotes(line), error.description()),
                     syntax_cure(line, error.description()));
  }
}

}  // namespace cleave
