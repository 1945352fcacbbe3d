#include "src/input/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleave {
namespace {

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

/// How many letters must be added, dropped, changed or swapped with the next.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  // Only the last star is ever retried, so no pattern takes more than quadratic time.
  std::size_t p = 0, t = 0, after_star = 0, retry = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      retry = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      ++p;
      ++t;
    } else if (after_star > 0) {
      p = after_star;
      t = ++retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 100);
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, is_control, ' ');
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

std::string listed(const std::vector<std::string>& words, std::string_view last_joint) {
  const std::size_t shown = std::min<std::size_t>(words.size(), 30);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == words.size() ? fmt::format(" {} ", last_joint) : ", ";
    text += words[i];
  }
  return shown == words.size() ? text : fmt::format("{} {} {} more", text, last_joint, words.size() - shown);
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  constexpr std::size_t kLongest = 64;
  if (word.size() > kLongest) return {};
  const std::string typed = lowercased(word);
  const std::string* best = nullptr;
  std::size_t least = kLongest;
  for (const std::string& candidate : known) {
    if (candidate.size() > kLongest) continue;
    const std::string name = lowercased(candidate);
    const std::size_t distance = edit_distance(typed, name);
    const bool one_holds_the_other = std::min(typed.size(), name.size()) >= 3 &&
                                     (typed.find(name) != std::string::npos || name.find(typed) != std::string::npos);
    if (distance < least && (3 * distance <= std::max(typed.size(), name.size()) || one_holds_the_other)) {
      least = distance;
      best = &candidate;
    }
  }
  return best == nullptr ? "" : fmt::format("Did you mean {}? ", in_quotes(*best));
}

}  // namespace cleave
