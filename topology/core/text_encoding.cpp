#include "topology/core/text_encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "topology/core/errors.hpp"
#include "topology/core/line_ends.hpp"

namespace cleave {
namespace {

class Converter {
 public:
  Converter(const char* from, const char* to) : handle_(iconv_open(to, from)) {
    if (reinterpret_cast<std::intptr_t>(handle_) != -1) return;
    throw RunError(fmt::format("this system's iconv cannot convert text from {} to {}", from, to),
                   "Install the C library's gconv modules, or keep to ASCII characters");
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  /// Converts up to the first invalid or incomplete character, and leaves `bytes` there.
  std::string take_valid(std::string_view& bytes) {
    std::string text;
    std::array<char, 1024> buffer;
    for (bool has_advanced = true; has_advanced && !bytes.empty();) {
      char* in = const_cast<char*>(bytes.data());                       // iconv only reads it
      std::size_t in_left = std::min(bytes.size(), buffer.size() / 4);  // so that the result always fits
      char* out = buffer.data();
      std::size_t out_left = buffer.size();
      iconv(handle_, &in, &in_left, &out, &out_left);
      has_advanced = in != bytes.data();
      bytes.remove_prefix(in - bytes.data());
      text.append(buffer.data(), out);
    }
    return text;
  }

 private:
  iconv_t handle_;
};

/// To UTF-8, with `substitute` for each code unit of `unit_size` bytes that is not valid.
std::string converted(std::string_view bytes, const char* encoding, std::size_t unit_size,
                      std::string_view substitute) {
  Converter converter(encoding, "UTF-8");
  std::string text = converter.take_valid(bytes);
  while (bytes.size() >= unit_size) {
    bytes.remove_prefix(unit_size);
    text.append(substitute).append(converter.take_valid(bytes));
  }
  return text;
}

/// What text is taken for where it is not UTF-8, in every kind of file, so that a name reads the same in all.
std::string from_windows_1252(std::string_view bytes) { return converted(bytes, "CP1252", 1, "?"); }

/// Removes the longest start of `bytes` that is valid UTF-8, and gives it.
std::string_view take_utf8(std::string_view& bytes) {
  const std::string_view all = bytes;
  bytes.remove_prefix(std::ranges::find_if(bytes, [](unsigned char c) { return c > 0x7f; }) - bytes.begin());
  // Not to UTF-8, which would let through code points past the end of Unicode.
  if (!bytes.empty()) Converter("UTF-8", "UTF-16LE").take_valid(bytes);
  return all.substr(0, all.size() - bytes.size());
}

}  // namespace

// Each conversion of a file to DOS puts one more \r before its \n. Up to three count as one line end.
std::string with_unix_line_ends(std::string whole) {
  if (whole.ends_with('\x1A')) whole.pop_back();  // the end-of-file mark of DOS tools
  if (whole.find('\r') == std::string::npos) return whole;
  std::string_view text = whole;
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r')) {
    result.append(text.substr(0, at)) += '\n';
    text.remove_prefix(at);
    const std::size_t next = text.substr(0, 4).find_first_not_of('\r');
    text.remove_prefix(next != std::string_view::npos && text[next] == '\n' ? next + 1 : 1);
  }
  return result.append(text);
}

bool has_utf16_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

std::string_view without_utf8_mark(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  while (bytes.starts_with(kMark)) bytes.remove_prefix(kMark.size());
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  std::string text;
  if (has_utf16_mark(bytes)) {
    text = converted(bytes.substr(2), bytes[0] == '\xFE' ? "UTF-16BE" : "UTF-16LE", 2, "\uFFFD");
  } else {
    bytes = without_utf8_mark(bytes);
    std::string_view rest = bytes;
    take_utf8(rest);
    text = rest.empty() ? std::string(bytes) : from_windows_1252(bytes);
  }
  return with_unix_line_ends(std::move(text));
}

std::string decode_name(std::string_view bytes) {
  std::string name(take_utf8(bytes));
  while (!bytes.empty()) {
    name += from_windows_1252(bytes.substr(0, 1));
    bytes.remove_prefix(1);
    name += take_utf8(bytes);
  }
  return name;
}

}  // namespace cleave
