#include "formats/json_patch.hpp"

#include <doctest/doctest.h>

#include <string>
#include <utility>

namespace riglint {
namespace {

std::string without_item(std::string text, std::size_t position) {
  JsonPatch patch(std::move(text));
  patch.remove(patch.root(), patch.root()[position]);
  return patch.bytes();
}

std::string with_item(std::string text, std::size_t position) {
  JsonPatch patch(std::move(text));
  patch.insert(patch.root(), position, "9");
  return patch.bytes();
}

TEST_CASE("a removed JSON item takes its comma and its line, and leaves comments") {
  CHECK(without_item("[1, 2, 3]", 1) == "[1, 3]");
  CHECK(without_item("[1, 2, 3]", 2) == "[1, 2]");
  CHECK(without_item("[1]", 0) == "[]");
  CHECK(without_item("[\n  1, // one\n  2\n]", 1) == "[\n  1 // one\n]");
  CHECK(without_item("[\n  1, // one\n  2]", 1) == "[\n  1 // one\n  ]");
  CHECK(without_item("[\r\n  1,\r\n  2,\r\n]", 1) == "[\r\n  1,\r\n]");
  CHECK(without_item(R"({"a": "],\"", "b" /* : */ : [{}]})", 1) == R"({"a": "],\"" /* : */})");
}

TEST_CASE("an inserted JSON item is laid out as its neighbours are") {
  CHECK(with_item("[]", 0) == "[9]");
  CHECK(with_item("[1,2]", 1) == "[1,9,2]");
  CHECK(with_item("[\n\t1 // one\n]", 1) == "[\n\t1, // one\n\t9\n]");
  CHECK(with_item("[\n\t1,\n]", 0) == "[\n\t9,\n\t1,\n]");
  CHECK(with_item("[1 // one\n]", 1) == "[1, // one\n9\n]");
}

std::string with_first_item_as(std::string text, std::string_view item) {
  JsonPatch patch(std::move(text));
  patch.replace(patch.root()[0], item);
  return patch.bytes();
}

TEST_CASE("comments in a replaced JSON value stay, beside their items where those pair up") {
  CHECK(with_first_item_as("[[1, /* x */ 2 // y\n]]", "[3,4]") == "[[3, /* x */ 4 // y\n]]");
  CHECK(with_first_item_as(R"([{"a": [1 /* x */], "b": true}])", R"({"a":[2],"b":3})") ==
        R"([{"a": [2 /* x */], "b": 3}])");
  CHECK(with_first_item_as(R"([{"a": /* x */ 1}])", R"({"ab":2})") == R"([{"ab":2 /* x */}])");
  CHECK(with_first_item_as("[\r\n [1, // x\r\n  2 /* y */]]", "[3]") == "[\r\n [3 // x\r\n  /* y */]]");
  CHECK(with_first_item_as("[[1 // x\n], 2]", "3") == "[3 // x\n, 2]");
  CHECK(with_first_item_as(R"([["// no", "/* no */"]])", "3") == "[3]");
  CHECK(with_first_item_as("[null, false]", "3") == "[3, false]");
}

TEST_CASE("comments in a removed JSON item stay in its place") {
  CHECK(without_item("[1, [2 /* x */], 3]", 1) == "[1, /* x */ 3]");
  CHECK(without_item("[\n  1,\n  [2, // x\n   3],\n  4\n]", 1) == "[\n  1,\n  // x\n  4\n]");
  CHECK(without_item("[1, [2 // x\n]]", 1) == "[1 // x\n]");
  CHECK(without_item(R"({"a" /* x */ : true})", 0) == "{/* x */}");
}

TEST_CASE("a kept comment keeps its encoding") {
  for (const Encoding encoding : {Encoding::utf8, Encoding::utf16_le, Encoding::utf16_be, Encoding::utf32_le,
                                  Encoding::utf32_be, Encoding::windows_1252}) {
    const std::string old = encode_text("[[1 /* 5 € */, 2], 3]", encoding);
    CHECK(with_first_item_as(old, R"(["é"])") == encode_text(R"([["\u00e9" /* 5 € */], 3])", encoding));
    CHECK(with_first_item_as(old, "[4, 5]") == encode_text("[[4 /* 5 € */, 5], 3]", encoding));
    CHECK(without_item(old, 0) == encode_text("[/* 5 € */ 3]", encoding));
  }
}

TEST_CASE("two edits to the same JSON text are refused") {
  JsonPatch patch("[[1]]");
  patch.replace(patch.root()[0], "2");
  patch.replace(patch.root()[0][0], "3");
  CHECK_THROWS_AS(static_cast<void>(patch.bytes()), InputError);
}

TEST_CASE("a decimal is written without the noise of its arithmetic") {
  CHECK(json_decimal(0.1 + 0.2) == "0.3");
  CHECK(json_decimal(-1e-12) == "0");
  CHECK(json_decimal(1200) == "1200");
  CHECK(json_decimal(1.0 / 3, 100) == "0.3333");
}

}  // namespace
}  // namespace riglint
