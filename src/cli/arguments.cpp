#include "src/cli/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/parsers.hpp>
#include <charconv>

#include "src/input/text.hpp"
#include "topology/core/errors.hpp"

namespace cleave::cli {
namespace {

namespace po = boost::program_options;

[[noreturn]] void refuse_flag(const std::string& command, const std::string& word,
                              const po::options_description& flags) {
  std::vector<std::string> known;
  for (const auto& flag : flags.options()) known.push_back(flag->long_name());
  const std::string typed = word.substr(0, word.find('='));
  // Without their dashes, which would make all short names look alike.
  const std::string meant = suggestion(typed.substr(std::min(typed.find_first_not_of('-'), typed.size())), known);
  throw InputError({}, "", fmt::format("'cleave {}' has no flag {}", command, in_quotes(typed)),
                   replace_all(meant, " \"", " \"--") + fmt::format("See 'cleave {} --help'", command));
}

}  // namespace

Arguments::Arguments(std::string command, const po::options_description& flags, const std::vector<std::string>& words)
    : command_(std::move(command)) {
  // A prefix that is unique today would stop working in a script once another flag shared it.
  constexpr int kStyle = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const std::string see_help = fmt::format("See 'cleave {} --help'", command_);
  try {
    const auto parsed = po::command_line_parser(words).options(flags).style(kStyle).allow_unregistered().run();
    for (const po::option& option : parsed.options) {
      if (option.unregistered) refuse_flag(command_, option.original_tokens.front(), flags);
      if (option.position_key < 0) {
        if (!option.value.empty() && (option.value.front().empty() || option.value.front().starts_with("--")))
          throw InputError({}, "--" + option.string_key, "its value is missing", see_help);
      } else if (operand_) {
        const std::string& extra = option.value.front();
        throw InputError(
            {}, "", in_quotes(extra) + " is one argument too many after " + in_quotes(*operand_),
            extra.find('=') != std::string::npos
                ? fmt::format("Put {} before each KEY=VALUE", command_ == "sweep" ? "--vary or --set" : "--set")
                : "Put quotes around a name or value that has spaces");
      } else {
        operand_ = option.value.front();
      }
    }
    po::store(parsed, values_);
  } catch (const po::multiple_occurrences& error) {
    throw InputError({}, error.get_option_name(), "it is given twice", "Give it once");
  } catch (const po::error& error) {
    throw InputError({}, "", error.what(), see_help);
  }
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  if (!has(flag)) return std::nullopt;
  return values_[flag].as<std::string>();
}

std::vector<std::string> Arguments::texts(const std::string& flag) const {
  return has(flag) ? values_[flag].as<std::vector<std::string>>() : std::vector<std::string>{};
}

std::string Arguments::choice(const std::string& flag, const std::vector<std::string>& choices) const {
  const std::string typed = text(flag).value_or(choices.front());
  std::string value = lowercased(typed);
  if (std::ranges::find(choices, value) != choices.end()) return value;
  throw InputError({}, "--" + flag, in_quotes(typed) + " is unknown", cure_for_unknown(value, choices));
}

std::optional<int> Arguments::whole_number(const std::string& flag, int lowest, int highest) const {
  const auto typed = text(flag);
  if (!typed) return std::nullopt;
  int number = 0;
  const char* last = typed->data() + typed->size();
  const auto [end, error] = std::from_chars(typed->data(), last, number);
  if (error == std::errc{} && end == last && number >= lowest && number <= highest) return number;
  throw InputError({}, "--" + flag, in_quotes(*typed) + " is not allowed",
                   fmt::format("Use a whole number from {} to {}", lowest, highest));
}

const std::string& Arguments::required_operand(const std::string& what, const std::string& cure) const {
  if (!operand_ || operand_->empty())
    throw InputError({}, "", fmt::format("'cleave {}' needs {}", command_, what), cure);
  return *operand_;
}

std::string cure_for_unknown(const std::string& word, const std::vector<std::string>& known) {
  return suggestion(word, known) + "Use " + listed(known);
}

}  // namespace cleave::cli
