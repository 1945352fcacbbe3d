#pragma once

#include "outputs/sketch.hpp"
#include "outputs/solid/scene.hpp"

namespace cleave::render {

enum class SketchUse {
  kPicture,  // two by two of its pixels make one of the picture
  kPreview,  // it has the speed and the material too
};

/// The lit surface of the opaque body, with the traces of its cracks. Obstacles are gray, and a thin veil where they
/// lie in front of it.
Sketch sketch_surface(const SolidScene& scene, const Viewport& view, SketchUse use);

/// The sketches of a solid's frame.
PreviewSketches sketch_preview(const Frame& frame);

}  // namespace cleave::render
