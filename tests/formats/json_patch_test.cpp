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
  CHECK(without_item(R"({"a": "],\"", "b" /* : */ : [{}]})", 1) == R"({"a": "],\""})");
}

TEST_CASE("an inserted JSON item is laid out as its neighbours are") {
  CHECK(with_item("[]", 0) == "[9]");
  CHECK(with_item("[1,2]", 1) == "[1,9,2]");
  CHECK(with_item("[\n\t1 // one\n]", 1) == "[\n\t1, // one\n\t9\n]");
  CHECK(with_item("[\n\t1,\n]", 0) == "[\n\t9,\n\t1,\n]");
  CHECK(with_item("[1 // one\n]", 1) == "[1, // one\n9\n]");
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
