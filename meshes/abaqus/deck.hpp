#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meshes/abaqus/keyword.hpp"
#include "meshes/reading/listing.hpp"

namespace cleave::abaqus {

/// An input file as keywords, each followed by lines of fields. Comments are dropped and included files spliced in.
class Deck {
 public:
  enum class LoneComma { kSkipped, kKept };

  explicit Deck(const std::filesystem::path& path);

  /// Skips what is left of the last keyword's data.
  std::optional<Keyword> next_keyword();
  /// False at the next keyword, or at the end. Lines with no fields are skipped, unless a lone comma is asked for.
  bool next_data_line(LoneComma lone_comma = LoneComma::kSkipped);
  /// Goes on in the file that the keyword's `input` names, and then returns.
  void include(const Keyword& keyword);

  // The fields of the data line. A comma at its end adds none, and a field past the last is blank.
  [[nodiscard]] std::size_t field_count() const { return fields_.size(); }
  [[nodiscard]] std::string_view field(std::size_t i) const { return i < fields_.size() ? fields_[i] : ""; }
  [[nodiscard]] bool ends_with_comma() const { return ends_with_comma_; }
  /// A node's or an element's number.
  [[nodiscard]] std::int32_t label(std::size_t i) const;
  [[nodiscard]] std::int32_t whole(std::size_t i, std::int32_t if_blank) const;
  [[nodiscard]] double real(std::size_t i, double if_blank = 0.0) const;
  [[nodiscard]] Point3 point(std::size_t first) const { return {real(first), real(first + 1), real(first + 2)}; }

  /// The data line's file and line.
  [[nodiscard]] CellOrigin origin() const { return origin_; }
  [[nodiscard]] Location where() const { return {files_[origin_.file], origin_.line}; }
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  [[noreturn]] void refuse(const std::string& cause, const std::string& cure) const;

 private:
  struct OpenFile {
    std::int32_t index = 0;  // in files_
    std::string text;
    std::size_t offset = 0;
    std::size_t peeked_end = 0;
    int line = 0;
  };

  void open(const std::filesystem::path& path);
  /// The next line of this file that is neither blank nor a comment, without passing it.
  static std::string_view peek(OpenFile& file);
  /// Moves past the line that peek() has just given.
  static void pass(OpenFile& file);
  Keyword read_keyword();
  /// Moves to the next line if it holds more of the keyword's parameters.
  bool next_parameter_line(const Keyword& keyword);
  void split_fields(std::string_view line);

  std::vector<std::string> files_;
  std::map<std::filesystem::path, std::int32_t> path_to_index_;
  std::deque<OpenFile> open_files_;
  std::size_t files_opened_ = 0;
  std::uintmax_t bytes_read_ = 0;
  std::optional<Keyword> pending_;
  std::vector<std::string_view> fields_;
  bool ends_with_comma_ = false;
  CellOrigin origin_;
};

/// Also takes a real number whose value is whole, since meshio writes 1.0 for 1.
std::optional<std::int32_t> integer_in(std::string_view field);

}  // namespace cleave::abaqus
