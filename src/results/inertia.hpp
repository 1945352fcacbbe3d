#pragma once

#include <optional>
#include <span>

#include "outputs/snapshot.hpp"
#include "src/model/model.hpp"

namespace cleave {

/// Warns if inertia was a large part of a load that was meant to be slow. See docs/laboratory.md.
std::optional<std::string> inertia_warning(const Model& model, std::span<const HistoryRow> history);

}  // namespace cleave
