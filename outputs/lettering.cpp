#include "outputs/lettering.hpp"

#include <algorithm>

#include "outputs/text_fields.hpp"

namespace cleave {
namespace {

/// Each is its character, then its paths with spaces between them. A path is a row of points, each a digit for x and
/// one for y. The baseline is at y = 2, small letters reach 6 and tall ones 8.
constexpr std::array kGlyphs{
    "0 123243473818070312",
    "1 072822 0242",
    "2 07183847460242",
    "3 07183847463525 354443321203",
    "4 32380444",
    "5 480806364543321203",
    "6 38180703123243443505",
    "7 084812",
    "8 15060718384746351504031232434435",
    "9 12324347381807061545",
    "a 06263532 341403122233",
    "b 0802 0516263533221203",
    "c 361605031232",
    "d 3832 3526160503122233",
    "e 043435261605031232",
    "f 12172838 0626",
    "g 36312000 3526160503122233",
    "h 0802 0516263532",
    "i 0206 0808",
    "j 161100 1818",
    "k 0802 360432",
    "l 080312",
    "m 0206 05162522 25364542",
    "n 0206 0516263532",
    "o 120305162635332212",
    "p 0600 0516263533221203",
    "q 3630 3526160503122233",
    "r 0206 051626",
    "s 3616051424332202",
    "t 181322 0626",
    "u 0603122233 3632",
    "v 062246",
    "w 0612253246",
    "x 0632 0236",
    "y 0622 461000",
    "z 06360232",
    ". 0202",
    ", 1201",
    "- 0535",
    "= 0434 0636",
    "% 0248 0708181707 3233434232",
};

}  // namespace

Lettering letter(std::string_view text) {
  constexpr double kUnit = 2.5;  // pixels
  constexpr double kGap = 4;
  Lettering lettering;
  for (const char character : text) {
    const auto* glyph = std::ranges::find(kGlyphs, character, [](const char* entry) { return entry[0]; });
    std::string_view paths = glyph == kGlyphs.end() ? "" : *glyph + 2;
    const double left = lettering.width;
    double right = paths.empty() ? left + kGap : left;
    while (!paths.empty()) {
      const std::string_view path = take_field(paths, ' ');
      const auto point = [&](std::size_t k) {
        return Vec2{left + kUnit * (path[k] - '0'), kUnit * (path[k + 1] - '2')};
      };
      for (std::size_t k = 2; k < path.size(); k += 2) {
        lettering.strokes.push_back({point(k - 2), point(k)});
        right = std::max({right, point(k - 2).x, point(k).x});
      }
    }
    lettering.width = right + kGap;
  }
  return lettering;
}

}  // namespace cleave
