#include "formats/text_patch.hpp"

#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "helpers/errors.hpp"

namespace riglint {
namespace {

using namespace std::string_literals;

std::string with_x_as(std::string bytes, std::string text) {
  TextPatch patch(std::move(bytes));
  const std::size_t at = patch.text().find('x');
  patch.replace(at, at + 1, std::move(text));
  return patch.bytes();
}

TEST_CASE("text patch: new text takes the file's encoding, and the mark stays") {
  CHECK(with_x_as("\xEF\xBB\xBF😀x.", "é") == "\xEF\xBB\xBF😀é.");
  CHECK(with_x_as("\xFF\xFE\x3D\xD8\x00\xDEx\0.\0"s, "é") == "\xFF\xFE\x3D\xD8\x00\xDE\xE9\0.\0"s);
  CHECK(with_x_as("\0.\0x"s, "😀") == "\0.\xD8\x3D\xDE\x00"s);
  CHECK(with_x_as("\0\0\xFE\xFF\0\x01\xF6\0\0\0\0x"s, "é") == "\0\0\xFE\xFF\0\x01\xF6\0\0\0\0\xE9"s);
  CHECK(with_x_as("\xE9\x81x.", "€") == "\xE9\x81\x80.");
  CHECK(testing::contains(testing::error_of([] { with_x_as("\xE9x", "骨"); }), "cannot hold"));
}

TEST_CASE("text patch: new lines end as the file's first does, and old ones as they did") {
  CHECK(with_x_as("a\r\nx\nb", "1\n2\r\n3") == "a\r\n1\r\n2\r\n3\nb");
  CHECK(with_x_as("a\nx\r\n", "1\r\n2") == "a\n1\n2\r\n");
  CHECK(with_x_as("\xE9\rx\r", "1\n2") == "\xE9\r1\r2\r");
  CHECK(with_x_as("x", "1\n2") == "1\n2");
}

TEST_CASE("text patch: half of a UTF-16 pair stays, or stops the patch") {
  CHECK(with_x_as("\xFF\xFE\x00\xDEx\0"s, "y") == "\xFF\xFE\x00\xDEy\0"s);
  CHECK(testing::contains(testing::error_of([] { with_x_as("\xFF\xFE\x3D\xD8.\0x\0"s, "y"); }),
                          "broken character"));
}

TEST_CASE("text patch: edits come in any order, and may touch but not overlap") {
  TextPatch patch("a = 1\n\tb = 2");
  CHECK(patch.indent_at(5).empty());
  CHECK(patch.indent_at(9) == "\t");
  patch.replace(4, 5, "1");
  CHECK_FALSE(patch.is_changed());
  patch.insert(12, "\n");
  patch.replace(4, 5, "7");
  patch.insert(4, "-");
  patch.insert(4, "0.");
  patch.remove(6, 7);
  patch.insert(0, "; ");
  CHECK(patch.bytes() == "; a = -0.7\nb = 2\n");
  CHECK(patch.text() == "a = 1\n\tb = 2");
  patch.remove(3, 6);
  CHECK(testing::error_of([&] { return patch.bytes(); }) ==
        "unsupported: two of its edits are to the same text");
}

}  // namespace
}  // namespace riglint
