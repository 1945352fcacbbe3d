#include "src/input/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cleave {
namespace {

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

void append_utf8(std::string& text, char32_t code) {
  const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<char32_t, 4> kLead{0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLead[following] | (code >> (6 * following)));
  for (int k = following - 1; k >= 0; --k) text += static_cast<char>(0x80 | ((code >> (6 * k)) & 0x3F));
}

bool is_utf8(std::string_view bytes) {
  int expected = 0;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (continues_character(c) != (expected > 0) || byte == 0xC0 || byte == 0xC1 || byte > 0xF4) return false;
    expected = expected > 0 ? expected - 1 : byte >= 0xF0 ? 3 : byte >= 0xE0 ? 2 : byte >= 0xC0 ? 1 : 0;
  }
  return expected == 0;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return 256 * static_cast<unsigned char>(bytes[big_endian ? at : at + 1]) +
           static_cast<unsigned char>(bytes[big_endian ? at + 1 : at]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {  // a surrogate pair
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    append_utf8(text, code >> 11 == 0x1B ? U'\uFFFD' : code);
  }
  return text;
}

std::string from_windows_1252(std::string_view bytes) {
  // The bytes 0x80 to 0x9F; all others are their own code points.
  constexpr std::u32string_view kExtras = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? kExtras[byte - 0x80] : byte);
  }
  return text;
}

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

std::string decode_text(std::string_view bytes) {
  std::string text;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    text = from_utf16(bytes.substr(2), bytes[0] == '\xFE');
  } else {
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    text = is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
  }
  if (text.ends_with('\x1A')) text.pop_back();  // the end-of-file mark of DOS tools
  return replace_all(replace_all(replace_all(text, "\r\r\n", "\n"), "\r\n", "\n"), "\r", "\n");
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
