#pragma once

#include <vtkDataSet.h>

#include "meshes/reading/listing.hpp"

namespace cleave::vtk {

/// Adds the cell arrays that hold whole numbers to a listing whose cells have their index in `data` for a tag. The
/// body's cells get a CellArray. The others, and all of a structure's, get a group for each value, such as "tag=7".
void list_labels(vtkDataSet& data, MeshKind kind, Listing& listing);

}  // namespace cleave::vtk
