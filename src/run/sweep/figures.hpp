#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "outputs/snapshot.hpp"

namespace cleave::sweeps {

struct Figure {
  std::string name;
  double value = 0;
};

/// What a sweep takes from a run's summary.json. It reads that of every run, so that a resumed sweep has the same.
struct RunFigures {
  Summary summary;              // with its status, hash, sizes, counts, energies, unconverged shares and warnings
  std::vector<Figure> figures;  // in the order of the columns of sweep.csv
};

/// Nothing if the folder has no whole summary.json.
std::optional<RunFigures> read_figures(const std::filesystem::path& folder);

}  // namespace cleave::sweeps
