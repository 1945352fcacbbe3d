#include "meshes/abaqus/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "meshes/abaqus/names.hpp"
#include "meshes/limits.hpp"
#include "meshes/reading/files.hpp"
#include "meshes/reading/text.hpp"

namespace cleave::abaqus {
namespace {

namespace fs = std::filesystem;

std::size_t line_end(std::string_view text, std::size_t offset) {
  while (offset < text.size() && text[offset] != '\n' && text[offset] != '\r') ++offset;
  return offset;
}

}  // namespace

std::optional<std::int32_t> integer_in(std::string_view field) {
  const auto whole = whole_number_in(field);
  const auto value = whole ? static_cast<double>(*whole) : real_number_in(field);
  if (!value || !(std::abs(*value) <= std::numeric_limits<std::int32_t>::max())) return std::nullopt;
  const auto integer = static_cast<std::int32_t>(*value);
  return integer == *value ? std::optional(integer) : std::nullopt;
}

Deck::Deck(const fs::path& path) { open(path); }

void Deck::refuse(const std::string& cause, const std::string& cure) const {
  throw InputError(where(), "", cause, cure);
}

void Deck::open(const fs::path& path) {
  std::string text = load_file(path);
  bytes_read_ += text.size();
  std::error_code ignored;
  const auto [entry, is_new] = path_to_index_.try_emplace(fs::canonical(path, ignored), std::ssize(files_));
  if (is_new) files_.push_back(path.string());
  open_files_.push_back({entry->second, std::move(text)});
}

void Deck::include(const Keyword& keyword) {
  std::string name = unquoted(keyword.required("input"));
  const auto refuse_include = [&](const std::string& cause, const char* cure) {
    throw InputError(keyword.where, "", fmt::format("the included file {} {}", excerpt(name), cause), cure);
  };
  std::ranges::replace(name, '\\', '/');
  std::error_code ignored;
  fs::path path = fs::path(keyword.where.file).parent_path() / name;
  // Abaqus itself looks in the folder that the job runs in.
  if (!fs::exists(path, ignored)) path = fs::path(files_[0]).parent_path() / name;
  if (!fs::exists(path, ignored)) refuse_include("does not exist", "Put it beside this file, or correct its name");
  const auto known = path_to_index_.find(fs::canonical(path, ignored));
  if (known != path_to_index_.end() && std::ranges::count(open_files_, known->second, &OpenFile::index) > 0) {
    refuse_include("includes itself, in a cycle", "Remove this line");
  }
  if (open_files_.size() > kMaxIncludeDepth) {
    refuse_include(fmt::format("is nested deeper than the limit of {}", kMaxIncludeDepth), "Merge some of the files");
  }
  if (++files_opened_ > kMaxIncludedFiles || bytes_read_ > kMaxMeshFileBytes) {
    refuse_include(
        fmt::format("is past the limit of {} includes or {} GiB", kMaxIncludedFiles, kMaxMeshFileBytes >> 30),
        "Merge some of the files");
  }
  open(path);
}

std::string_view Deck::peek(OpenFile& file) {
  const std::string_view text = file.text;
  while (file.offset < text.size()) {
    file.peeked_end = line_end(text, file.offset);
    const std::string_view line = trimmed(text.substr(file.offset, file.peeked_end - file.offset));
    if (!line.empty() && !line.starts_with("**")) return line;
    pass(file);
  }
  return {};
}

void Deck::pass(OpenFile& file) {
  const std::size_t end = file.peeked_end;
  file.offset = end + (file.text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  if (file.line < std::numeric_limits<int>::max()) ++file.line;
}

void Deck::split_fields(std::string_view line) {
  fields_.clear();
  std::size_t start = 0;
  bool in_quotes = false;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') in_quotes = !in_quotes;
    if (i < line.size() && (in_quotes || line[i] != ',')) continue;
    fields_.push_back(trimmed(line.substr(start, i - start)));
    start = i + 1;
  }
  ends_with_comma_ = line.ends_with(',');
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

bool Deck::next_parameter_line(const Keyword& keyword) {
  if (!ends_with_comma_) return false;
  // People leave commas at the end of keyword lines that do not go on, so the next line must look like parameters.
  const std::string_view line = peek(open_files_.back());
  if (line.empty() || line.starts_with('*')) return false;
  split_fields(line);
  const auto is_parameter = [&](std::string_view text) { return text.empty() || keyword.takes(text); };
  if (field(0).find('=') == std::string_view::npos && (field(0).empty() || !std::ranges::all_of(fields_, is_parameter)))
    return false;
  pass(open_files_.back());
  return true;
}

Keyword Deck::read_keyword() {
  Keyword keyword(field(0).substr(1), where());
  for (const std::string_view parameter : std::span(fields_).subspan(1)) keyword.add_parameter(parameter);
  while (next_parameter_line(keyword)) {
    for (const std::string_view parameter : fields_) keyword.add_parameter(parameter);
  }
  return keyword;
}

bool Deck::next_data_line(LoneComma lone_comma) {
  while (!pending_ && !open_files_.empty()) {
    OpenFile& file = open_files_.back();
    const std::string_view line = peek(file);
    if (line.empty()) {
      open_files_.pop_back();
      continue;
    }
    pass(file);
    origin_ = {.line = file.line, .file = file.index};
    split_fields(line);
    if (fields_.empty() && (lone_comma == LoneComma::kSkipped || line != ",")) continue;
    if (!line.starts_with('*')) return true;
    Keyword keyword = read_keyword();
    if (keyword.name == "include") {
      include(keyword);
    } else {
      pending_ = std::move(keyword);
    }
  }
  fields_.clear();
  return false;
}

std::optional<Keyword> Deck::next_keyword() {
  while (next_data_line()) continue;
  return std::exchange(pending_, std::nullopt);
}

std::int32_t Deck::whole(std::size_t i, std::int32_t if_blank) const {
  if (field(i).empty()) return if_blank;
  const auto value = integer_in(field(i));
  if (!value) {
    refuse(fmt::format("{} should be a whole number within 32 bits", excerpt(field(i))),
           "Correct it, and put commas between the values");
  }
  return *value;
}

std::int32_t Deck::label(std::size_t i) const {
  if (field(i).empty()) refuse(fmt::format("value {} is missing, so the line is incomplete", i + 1), "Complete it");
  const std::int32_t value = whole(i, 0);
  if (value < 0) refuse(fmt::format("{} cannot number a node or an element", value), "Use a positive number");
  return value;
}

double Deck::real(std::size_t i, double if_blank) const {
  if (field(i).empty()) return if_blank;
  const auto value = real_number_in(field(i));
  if (!value) {
    refuse(fmt::format("{} should be a number", excerpt(field(i))),
           field(i).starts_with('<') ? "Put the parameter's value in its place"
                                     : "Correct it, and put commas between the values");
  }
  return *value;
}

}  // namespace cleave::abaqus
