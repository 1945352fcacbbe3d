#pragma once

#include "src/model/draft.hpp"

// The keys of a [[material]] that go beyond isotropic elasticity.
namespace cleave {

/// The place in bulk_catalog() of the table's law, or kNone for Hooke's. Refuses a law that the case cannot use.
int read_bulk_kind(const Draft& draft, const Entry& table);

/// Reads the keys of that law, but for `in_columns`, whose values a table of materials is to give.
BulkLaw read_bulk_keys(const Entry& table, int kind, const std::vector<std::string>& in_columns = {});

/// Once a law has all its values. `where` is the table or the row that gave them.
void prepare_bulk_law(BulkLaw& law, const Entry& table, const std::optional<Location>& row = {});

Orthotropy read_orthotropy(const Entry& entry);

}  // namespace cleave
