#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "meshes/reading/listing.hpp"
#include "src/input/document.hpp"

namespace cleave {

/// A case as typed, with its overrides applied and its keys not yet checked.
struct CaseSource {
  Value root;
  std::string name;              // the file's stem, or the built-in case's name
  std::filesystem::path folder;  // which its paths are relative to
  std::optional<Listing> mesh;   // from memory, in place of the file or the generator that [mesh] would name
};

/// Reads a case file or a built-in case and applies `KEY=VALUE` overrides. Throws InputError.
CaseSource load_case_source(const std::string& file_or_name, const std::vector<std::string>& overrides = {});

/// The same for a case held in memory, which errors call `name`. Its paths are relative to the working folder.
CaseSource parse_case_source(const std::string& text, const std::string& name,
                             const std::vector<std::string>& overrides = {});

}  // namespace cleave
