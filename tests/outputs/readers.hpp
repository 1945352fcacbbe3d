#pragma once

#include <gtest/gtest.h>
#include <vtkBase64Utilities.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPNGReader.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <nlohmann/json.hpp>

#include "outputs/pictures.hpp"
#include "outputs/preview.hpp"
#include "tests/outputs/samples.hpp"

// These read back what outputs/ writes.

namespace cleave {

inline vtkSmartPointer<vtkUnstructuredGrid> read_grid(const std::filesystem::path& path) {
  const vtkNew<vtkXMLUnstructuredGridReader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  EXPECT_EQ(reader->GetErrorCode(), 0);
  return reader->GetOutput();
}

inline std::vector<double> tuple_at(vtkDataArray* array, vtkIdType index) {
  if (array == nullptr) return {};
  std::vector<double> tuple(array->GetNumberOfComponents());
  array->GetTuple(index, tuple.data());
  return tuple;
}

/// At a point of the plane.
inline Rgb color_at(const Picture& picture, Vec2 point) {
  const Vec2 at = picture.view.to_pixels(point);
  const int legend_rows = picture.image.height - picture.view.height;
  const std::size_t pixel = picture.view.index(static_cast<int>(at.x), legend_rows + static_cast<int>(at.y));
  const auto channel = [&](int k) { return static_cast<float>(picture.image.bytes.at(3 * pixel + k)); };
  return {channel(0), channel(1), channel(2)};
}

inline std::string notes_of(const Picture& picture) {
  std::string text;
  for (const Legend::Note& note : picture.legend.notes) text += note.text + ';';
  return text;
}

inline nlohmann::json preview_of(const Frame& frame) { return nlohmann::json::parse(draw_preview(frame).json); }

/// Each layer's level at a point of the plane, found as the player finds it.
inline std::vector<int> levels_at(const nlohmann::json& picture, Vec2 point) {
  const std::string text = picture.at("png");
  std::vector<unsigned char> png(text.size());
  png.resize(vtkBase64Utilities::DecodeSafely(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                                              png.data(), png.size()));
  ScratchFolder scratch;
  scratch.write("preview.png", std::string(png.begin(), png.end()));
  const vtkNew<vtkPNGReader> reader;
  reader->SetFileName((scratch / "preview.png").c_str());
  reader->Update();
  vtkImageData* image = reader->GetOutput();
  const std::array<double, 4> box = picture.at("box");
  const int layers = picture.at("layers");
  const int height = image->GetDimensions()[1] / layers;
  const int column = static_cast<int>((point.x - box[0]) / (box[2] - box[0]) * image->GetDimensions()[0]);
  const int row = static_cast<int>((point.y - box[1]) / (box[3] - box[1]) * height);
  std::vector<int> levels;
  for (int layer = layers - 1; layer >= 0; --layer)
    levels.push_back(*static_cast<std::uint8_t*>(image->GetScalarPointer(column, layer * height + row, 0)));
  return levels;
}

inline nlohmann::json report_data(const std::string& page) {
  return nlohmann::json::parse(texts_between(page, "id=\"data\">", "</script>").at(0));
}

}  // namespace cleave
