#pragma once

#include "outputs/pictures.hpp"

// The pictures of a solid's last state. Its frame must have elements.

namespace cleave::render {

/// The undeformed body as a see-through shell, around its notches and its broken facets, which are colored by the time
/// at which they broke. Until one has, it is the surface by stress, with notches and damaged facets showing through.
Picture draw_cracks_inside(const Frame& frame, LastStage stage);

/// The deformed body: by fragment once it is shattered, else by plastic strain if it has yielded, else by stress. It is
/// exploded if its fragments have hardly moved apart. A static result is magnified if it has no obstacles, and if that
/// pushes no notch's faces through each other.
Picture draw_fragments_apart(const Frame& frame, LastStage stage);

}  // namespace cleave::render
