#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "outputs/byte_sink.hpp"
#include "outputs/contents.hpp"
#include "outputs/energy_terms.hpp"
#include "outputs/fragment_sizes.hpp"
#include "outputs/snapshot.hpp"

// Numbers take the fewest digits that read back to the same bits, in every locale. Each line ends in a newline.

namespace cleave {

/// A name as one cell.
std::string text_cell(std::string_view text);

/// The columns of history.csv that depend on the case.
struct HistoryColumns {
  std::vector<std::string> named;
  std::vector<EnergyTerm> energies;  // the extra ones, which end each row
  int dimension = 2;

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string lines(std::span<const HistoryRow> rows) const;
  [[nodiscard]] std::string csv(std::span<const HistoryRow> rows = {}) const { return header() + lines(rows); }

  /// `line` comes without its newline. Nothing if it is not a row with these columns.
  [[nodiscard]] std::optional<HistoryRow> parse(std::string_view line) const;
};

/// The broken ones, in the order in which they broke. The text comes in pieces, since it is larger than their state.
void write_cracks_csv(const Frame& frame, const ByteSink& sink);
std::string cracks_csv(const Frame& frame);

std::string fragments_csv(std::span<const Fragment> fragments, int dimension = 2);

std::string fragment_sizes_csv(std::span<const SizeClass> classes);

/// Those two, by their files' names.
FileTexts fragment_tables(std::span<const Fragment> fragments, int dimension);
/// With the cracks'.
FileTexts fracture_tables(const Frame& frame, std::span<const Fragment> fragments);

}  // namespace cleave
