#pragma once

#include "src/model/model.hpp"

// Once ranks share a body, none keeps its tables, which have a row for each element, facet or site. Its model is then
// *hollow*. These serve either kind.
namespace cleave {

/// What every part of a problem has alike.
Problem without_tables(const Problem& problem);

/// Returns the problem that it had.
Problem hollow_out(Model& model);

inline ElementId count_elements(const Model& model) {
  return model.hollow ? model.hollow->elements : model.problem.element_count();
}
inline Loading loading_of(const Model& model) {
  return model.hollow ? model.hollow->loading : loading_of(model.problem);
}
/// Of the mesh and the time step.
std::uint64_t mesh_digest(const Model& model);

}  // namespace cleave
