#include "meshes/gmsh/msh_cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>

#include "meshes/limits.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::gmsh {

void MshCursor::refuse(const std::string& cause) const {
  throw InputError(where_, "", cause, "The file is damaged: export it again");
}

void MshCursor::refuse_truncated() const {
  throw InputError(where_, "", fmt::format("the file is truncated: it ends inside its {} section", excerpt(section_)),
                   "Copy or export it again");
}

void MshCursor::advance(std::size_t count) {
  if (!binary_) {
    const std::int64_t line = where_.line + std::ranges::count(bytes_.substr(offset_, count), '\n');
    where_.line = static_cast<int>(std::min<std::int64_t>(line, std::numeric_limits<int>::max()));
  }
  offset_ = std::min(offset_ + count, bytes_.size());
}

void MshCursor::skip_blanks() {
  for (; offset_ < bytes_.size() && is_blank(bytes_[offset_]); ++offset_) {
    if (bytes_[offset_] == '\n' && !binary_ && where_.line < std::numeric_limits<int>::max()) ++where_.line;
  }
}

std::string_view MshCursor::line() {
  if (offset_ == bytes_.size()) refuse_truncated();
  const std::string_view text = bytes_.substr(offset_, bytes_.find('\n', offset_) - offset_);
  advance(text.size() + 1);
  return trimmed(text);
}

std::string_view MshCursor::word() {
  skip_blanks();
  const std::size_t start = offset_;
  while (offset_ < bytes_.size() && !is_blank(bytes_[offset_])) ++offset_;
  if (offset_ == bytes_.size() && (start == offset_ || bytes_[start] != '$')) refuse_truncated();
  const std::string_view text = bytes_.substr(start, offset_ - start);
  if (text.starts_with('$')) {
    refuse(fmt::format("the {} section ends before all that it announces, so it is incomplete", excerpt(section_)));
  }
  return text;
}

template <class Number>
bool MshCursor::take_plain(Number& value) {
  skip_blanks();
  const char* const last = bytes_.data() + bytes_.size();
  const auto [end, error] = std::from_chars(bytes_.data() + offset_, last, value);
  if (error != std::errc{} || end == last || !is_blank(*end)) return false;
  offset_ = end - bytes_.data();
  return true;
}

std::int64_t MshCursor::whole_word() {
  if (std::int64_t plain = 0; take_plain(plain)) return plain;
  const std::string_view text = word();
  const auto value = whole_number_in(text);
  if (!value) refuse(fmt::format("{} should be a whole number", excerpt(text)));
  return *value;
}

template <class Number>
Number MshCursor::binary_number() {
  std::array<char, sizeof(Number)> raw{};
  if (bytes_.size() - offset_ < raw.size()) refuse_truncated();
  std::copy_n(&bytes_[offset_], raw.size(), raw.begin());
  offset_ += raw.size();
  if (swapped_) std::ranges::reverse(raw);
  return std::bit_cast<Number>(raw);
}

std::int32_t MshCursor::int32() {
  if (binary_) return binary_number<std::int32_t>();
  const std::int64_t value = whole_word();
  if (value != static_cast<std::int32_t>(value)) refuse(fmt::format("{} does not fit 32 bits", value));
  return static_cast<std::int32_t>(value);
}

std::int64_t MshCursor::int64() { return binary_ ? binary_number<std::int64_t>() : whole_word(); }

double MshCursor::float64() {
  if (binary_) return binary_number<double>();
  if (double plain = 0; take_plain(plain)) return plain;
  const std::string_view text = word();
  const auto value = real_number_in(text);
  if (!value) {
    throw InputError(where_, "", fmt::format("{} should be a number", excerpt(text)),
                     "Export the file again, with decimal points");
  }
  return *value;
}

bool MshCursor::record_goes_on() const {
  return !binary_ && !trimmed(bytes_.substr(offset_, bytes_.find('\n', offset_) - offset_)).empty();
}

void MshCursor::end_record() {
  if (binary_) return;
  if (offset_ == bytes_.size()) refuse_truncated();
  const std::size_t length = bytes_.substr(offset_).find('\n');
  const std::string_view rest = trimmed(bytes_.substr(offset_, length));
  if (!rest.empty()) refuse(fmt::format("{} is more than this line should hold", excerpt(rest)));
}

void MshCursor::start_binary() {
  binary_ = true;
  where_.line = 0;
  const std::int64_t one = int32();
  swapped_ = one == 0x01000000;
  if (one != 1 && !swapped_) refuse("the header says binary, but what follows is not");
}

std::int64_t MshCursor::count(std::int64_t announced, int numbers_each, const char* items) const {
  check_announced_count(announced, numbers_each * (binary_ ? 4 : 2), bytes_.size() - offset_, items, where_);
  return announced;
}

std::int64_t MshCursor::count_line(int numbers_each, const char* items) {
  const std::int64_t announced = count(whole_word(), numbers_each, items);
  line();
  return announced;
}

std::string_view MshCursor::enter_section() {
  for (skip_blanks(); offset_ < bytes_.size(); skip_blanks()) {
    const std::string_view text = line();
    if (text.size() > 1 && text.starts_with('$')) return section_ = text.substr(1);
  }
  return {};
}

void MshCursor::leave_section() {
  skip_blanks();
  const std::string marker = "$End" + std::string(section_);
  const std::string_view rest = bytes_.substr(offset_);
  if (!rest.starts_with(marker)) {
    if (marker.starts_with(rest)) refuse_truncated();
    refuse(fmt::format("the {} section holds more than it announces, or lacks its end marker", excerpt(section_)));
  }
  advance(marker.size());
}

void MshCursor::skip_section() {
  const std::size_t end = bytes_.find("$End" + std::string(section_), offset_);
  if (end == std::string_view::npos) refuse_truncated();
  advance(end - offset_);
}

}  // namespace cleave::gmsh
