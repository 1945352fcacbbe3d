#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "topology/core/errors.hpp"

namespace cleave::gmsh {

/// Steps through a .msh file, text or binary. Whatever is not there, or is not a number, is an InputError.
class MshCursor {
 public:
  MshCursor(std::string_view bytes, std::string file) : bytes_(bytes), where_{std::move(file), 1} {}

  /// From here on numbers are binary, and messages have no line. Reads the 1 that shows the byte order.
  void start_binary();
  [[nodiscard]] bool binary() const { return binary_; }

  /// The name of the next section, without its $; empty at the end of the file.
  std::string_view enter_section();
  /// Expects the section's end marker next.
  void leave_section();
  void skip_section();

  /// The rest of this line.
  std::string_view line();
  /// Whether this is a text file with more on this line.
  [[nodiscard]] bool record_goes_on() const;
  /// In a text file, expects no more on this line.
  void end_record();

  // Named for their width in a binary file.
  std::int32_t int32();
  std::int64_t int64();
  double float64();

  /// A count, refused if the rest of the file cannot hold that many items of `numbers_each` numbers.
  std::int64_t count(std::int64_t announced, int numbers_each, const char* items) const;
  /// A count that is a line of text even in a binary file.
  std::int64_t count_line(int numbers_each, const char* items);

  [[nodiscard]] const Location& where() const { return where_; }
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  void skip_blanks();
  void advance(std::size_t count);
  std::string_view word();
  /// Reads the next word in one pass, if it is a number in the usual spelling. Else it passes only the blanks.
  template <class Number>
  bool take_plain(Number& value);
  std::int64_t whole_word();
  template <class Number>
  Number binary_number();
  [[noreturn]] void refuse_truncated() const;

  std::string_view bytes_;
  std::size_t offset_ = 0;
  Location where_;
  std::string_view section_;
  bool binary_ = false;
  bool swapped_ = false;
};

}  // namespace cleave::gmsh
