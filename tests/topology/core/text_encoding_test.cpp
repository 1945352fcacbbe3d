#include "topology/core/text_encoding.hpp"

#include <gtest/gtest.h>

namespace cleave {
namespace {

using namespace std::string_literals;

TEST(TextEncoding, KeepsUtf8AndDropsItsMark) {
  EXPECT_EQ(decode_text(""), "");
  EXPECT_EQ(decode_text("é€𝜎"), "é€𝜎");
  EXPECT_EQ(decode_text("\xEF\xBB\xBF\xEF\xBB\xBFé"), "é");
}

TEST(TextEncoding, ReadsUtf16InEitherByteOrder) {
  EXPECT_EQ(decode_text("\xFF\xFE\xE9\x00\x35\xD8\x0E\xDF"s), "é𝜎");
  EXPECT_EQ(decode_text("\xFE\xFF\x00\xE9\xD8\x35\xDF\x0E"s), "é𝜎");
}

TEST(TextEncoding, ReadsPastDamagedUtf16) {
  EXPECT_EQ(decode_text("\xFF\xFE\x35\xD8x\x00\x35\xD8"s), "\uFFFDx\uFFFD");  // halves of surrogate pairs
  EXPECT_EQ(decode_text("\xFF\xFEx\x00y"s), "x");                             // half a code unit
}

TEST(TextEncoding, TakesAWholeFileForWindows1252IfAnyOfItIsNotUtf8) {
  EXPECT_EQ(decode_text("\x80 caf\xE9"), "€ café");
  EXPECT_EQ(decode_text("\xD7\xB2 \xB5m"), "×² µm");  // the first two bytes alone would pass for UTF-8
  EXPECT_EQ(decode_text("\x81x"), "?x");              // no character has this code
}

TEST(TextEncoding, KeepsCharactersWholeInALongText) {
  std::string text;
  for (int i = 0; i < 5000; ++i) text += "é€𝜎";
  EXPECT_EQ(decode_text(text), text);
  EXPECT_EQ(decode_name(text + '\xE9'), text + "é");
}

TEST(TextEncoding, TakesEveryKindOfLineEnd) {
  EXPECT_EQ(decode_text("a\r\nb\rc\r\r\nd\r\r\r\n\r\x1A"), "a\nb\nc\nd\n\n");
}

TEST(TextEncoding, TakesOnlyTheInvalidBytesOfANameForWindows1252) {
  EXPECT_EQ(decode_name("c\x9Cur \x80"), "cœur €");
  EXPECT_EQ(decode_name("côté caf\xE9"), "côté café");
  EXPECT_EQ(decode_name("\xC0\xAF"), "À¯");            // an overlong form
  EXPECT_EQ(decode_name("\xED\xA1\xA1"), "í¡¡");       // a surrogate
  EXPECT_EQ(decode_name("\xF4\xA1\xA1\xA1"), "ô¡¡¡");  // past the end of Unicode
}

}  // namespace
}  // namespace cleave
