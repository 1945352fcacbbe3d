#include "outputs/png.hpp"

#include <vtkBase64Utilities.h>
#include <vtk_zlib.h>

#include <algorithm>
#include <functional>

#include "topology/core/errors.hpp"

// VTK's PNG writer tries five filters on each row, which takes longer than all the drawing of a preview.

namespace cleave {
namespace {

std::string big_endian(std::size_t word) {
  return {static_cast<char>(word >> 24), static_cast<char>(word >> 16), static_cast<char>(word >> 8),
          static_cast<char>(word)};
}

std::string png_chunk(std::string_view type, std::string_view content) {
  const std::string body = std::string(type).append(content);
  const auto check = crc32(0, reinterpret_cast<const Bytef*>(body.data()), static_cast<uInt>(body.size()));
  return big_endian(content.size()) + body + big_endian(check);
}

/// From the top down, each as its difference from the one above.
std::vector<std::uint8_t> filtered_rows(const Image& image) {
  constexpr std::uint8_t kUpFilter = 2;
  const std::size_t length = static_cast<std::size_t>(image.width) * image.channels;
  std::vector<std::uint8_t> rows((length + 1) * image.height, kUpFilter);
  for (int row = 0; row < image.height; ++row) {
    const std::uint8_t* from = &image.bytes[(image.height - 1 - row) * length];
    std::uint8_t* to = &rows[row * (length + 1) + 1];
    if (row == 0) {
      std::copy_n(from, length, to);
    } else {
      std::transform(from, from + length, from + length, to, std::minus<>());
    }
  }
  return rows;
}

std::string deflated(std::vector<std::uint8_t> bytes, int strategy) {
  constexpr int kLevel = 2;  // level 3 takes two thirds longer, for pictures that are 5% smaller
  z_stream stream{};
  const int started = deflateInit2(&stream, kLevel, Z_DEFLATED, MAX_WBITS, 8, strategy);
  CLEAVE_EXPECT(started == Z_OK);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const int status = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  CLEAVE_EXPECT(status == Z_STREAM_END);
  return packed;
}

}  // namespace

std::string encode_png(const Image& image) {
  CLEAVE_EXPECT(std::ssize(image.bytes) == std::int64_t{image.width} * image.height * image.channels);
  const bool is_gray = image.channels == 1;
  const std::string format{8, is_gray ? '\0' : '\2', 0, 0, 0};  // bits to a channel, and the color type
  // Gray levels come in runs, and looking for nothing else is both faster and smaller.
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", big_endian(image.width) + big_endian(image.height) + format) +
         png_chunk("IDAT", deflated(filtered_rows(image), is_gray ? Z_RLE : Z_DEFAULT_STRATEGY)) +
         png_chunk("IEND", "");
}

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  vtkBase64Utilities::Encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                             reinterpret_cast<unsigned char*>(text.data()));
  return text;
}

}  // namespace cleave
