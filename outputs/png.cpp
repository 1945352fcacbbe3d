#include "outputs/png.hpp"

#include <vtkBase64Utilities.h>
#include <vtk_zlib.h>

#include <algorithm>
#include <cstdlib>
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

/// Paeth's guess at a byte from those to its left, above it and between those two.
std::uint8_t predicted(std::uint8_t left, std::uint8_t above, std::uint8_t corner) {
  const auto size = [](int gap) { return static_cast<std::int16_t>(std::abs(gap)); };  // more fit a vector register
  const auto to_left = size(above - corner), to_above = size(left - corner);
  const auto to_corner = size(left + above - 2 * corner);
  return to_left <= std::min(to_above, to_corner) ? left : to_above <= to_corner ? above : corner;
}

/// From the top down, each byte as its difference from the guess.
std::vector<std::uint8_t> filtered_rows(const Image& image) {
  constexpr std::uint8_t kPaethFilter = 4;
  const std::size_t step = image.channels, length = image.width * step;
  const std::vector<std::uint8_t> blank(length);
  std::vector<std::uint8_t> rows((length + 1) * image.height, kPaethFilter);
  for (int row = 0; row < image.height; ++row) {
    const std::uint8_t* from = &image.bytes[(image.height - 1 - row) * length];
    const std::uint8_t* above = row == 0 ? blank.data() : from + length;
    std::uint8_t* to = &rows[row * (length + 1) + 1];
    std::transform(from, from + step, above, to, std::minus<>());
    for (std::size_t k = step; k < length; ++k) to[k] = from[k] - predicted(from[k - step], above[k], above[k - step]);
  }
  return rows;
}

/// Filtered rows have runs and little else that repeats, and looking only for those is both faster and smaller.
std::string deflated(std::vector<std::uint8_t> bytes) {
  z_stream stream{};
  const int started = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, 8, Z_RLE);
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
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", big_endian(image.width) + big_endian(image.height) + format) +
         png_chunk("IDAT", deflated(filtered_rows(image))) + png_chunk("IEND", "");
}

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  vtkBase64Utilities::Encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                             reinterpret_cast<unsigned char*>(text.data()));
  return text;
}

}  // namespace cleave
