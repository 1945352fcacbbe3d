#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "outputs/contents.hpp"
#include "outputs/energy_terms.hpp"
#include "outputs/fragment_sizes.hpp"
#include "outputs/snapshot.hpp"

// Numbers take the fewest digits that read back to the same bits, in every locale. Each line ends in a newline.

namespace cleave {

/// A name as one cell.
std::string text_cell(std::string_view text);

// The `extra` energies end each row.
std::string history_csv_header(std::span<const std::string> named_columns, std::span<const EnergyTerm> extra = {});
std::string history_csv_rows(std::span<const HistoryRow> rows, std::span<const EnergyTerm> extra = {});
/// `line` comes without its newline. Nothing if it is not a row with that many named columns.
std::optional<HistoryRow> parse_history_csv_row(std::string_view line, std::size_t named_columns,
                                                std::span<const EnergyTerm> extra = {});

/// The columns of history.csv that depend on the case.
struct HistoryColumns {
  std::vector<std::string> named;
  std::vector<EnergyTerm> energies;

  [[nodiscard]] std::string csv(std::span<const HistoryRow> rows = {}) const {
    return history_csv_header(named, energies) + history_csv_rows(rows, energies);
  }
};

/// The broken ones, in the order in which they broke.
std::string cracks_csv(std::span<const Crack> cracks);
std::string fragments_csv(std::span<const Fragment> fragments);
std::string fragment_sizes_csv(std::span<const SizeClass> classes);
/// Those three, by their files' names.
FileTexts fracture_tables(std::span<const Crack> cracks, std::span<const Fragment> fragments);

}  // namespace cleave
