#pragma once

#include "outputs/legend.hpp"
#include "outputs/palette.hpp"
#include "outputs/png.hpp"
#include "outputs/snapshot.hpp"
#include "outputs/viewport.hpp"

// The pictures of a run's last state. solid/solid_pictures.hpp says what those of a solid show.

namespace cleave {

struct Picture {
  Image image;  // the view, above its legend
  Viewport view;
  Legend legend;
};

/// The picture of cracks.png: the undeformed body, so that every crack shows where it grew. It is shaded by fragment
/// once the body is in more than two sizeable pieces.
Picture draw_cracks(const Frame& frame, LastStage stage = LastStage::kTime);

/// The picture of deformed.png, with the obstacles and any overlap. Displacements are true, but for a static result in
/// which they would not show: that is magnified, if it has no obstacles and if doing so makes nothing overlap.
Picture draw_deformed(const Frame& frame, LastStage stage = LastStage::kTime);

}  // namespace cleave
