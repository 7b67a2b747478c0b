#include <doctest/doctest.h>

#include <atomic>
#include <cmath>

#include "helpers/errors.hpp"
#include "support/glob.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "support/thread_pool.hpp"

namespace riglint {
namespace {

using namespace std::string_literals;
using testing::contains;
using testing::error_of;

TEST_CASE("path globs work as in .gitignore") {
  CHECK(path_matches("*.glb", "art/hero.glb"));
  CHECK(path_matches("wip", "art/wip/hero.glb"));
  CHECK(path_matches("wip/", "art/wip/hero.glb"));
  CHECK(path_matches("art/**/h?ro.glb", "art/héro.glb"));
  CHECK(path_matches("art\\*.glb", "art/hero.glb"));
  CHECK_FALSE(path_matches("art/*.glb", "art/old/hero.glb"));
  CHECK_FALSE(path_matches("./hero.glb", "art/hero.glb"));
  CHECK_FALSE(path_matches("wip/**", "wipe/hero.glb"));
  CHECK_FALSE(name_matches("*a*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}

TEST_CASE("text in any of the usual encodings reads the same") {
  CHECK(decode_text("\xEF\xBB\xBF{é") == "{é");
  CHECK(decode_text("\xFF\xFE{\0\xE9\0\x3D\xD8\x00\xDE"s) == "{é😀");
  CHECK(decode_text("\xFE\xFF\0{\0\xE9"s) == "{é");
  CHECK(decode_text("{\0}\0"s) == "{}");
  CHECK(decode_text("\0\0\xFE\xFF\0\x01\xF6\0"s) == "😀");
  CHECK(decode_text("\xFF\xFE\x00\xDE{\0\x3D\xD8"s) == "\uFFFD{\uFFFD");  // halves of a pair
  CHECK(decode_text("{\0\0\0}\0\0\0"s) == "{}");
  CHECK(decode_text("\xEF\xBB\xBF").empty());
  CHECK(decode_text("\xFF\xFE").empty());
  // Windows-1252 has no character at 0x81. The last two bytes would be UTF-8 too, but the whole is not.
  CHECK(decode_text("caf\xE9 \x80\x81 \xC3\xA9") == "café €\u0081 Ã©");
  CHECK(decode_unicode("\xFE\xFF\0{\0\r\0\xE9"s) == "{\né");
  CHECK(testing::error_of([] { decode_unicode("é\ncaf\xE9"); }) ==
        "malformed: line 2: the text is not UTF-8; save it as UTF-8");
}

TEST_CASE("a name cannot drive a terminal") {
  CHECK(printable("a\x1b[31m\nb\xC2\x9B") == "a\\x1b[31m\\nb\\x9b");
  CHECK(printable("骨\xFF") == "骨\xEF\xBF\xBD");
}

TEST_CASE("numbers and lists read as people write them") {
  CHECK(rounded(0.65) == "0.65");
  CHECK(rounded(1.2403) == "1.24");
  CHECK(rounded(1500.4) == "1500");
  CHECK(rounded(-0.000123456) == "-0.000123");
  CHECK(listed(std::vector{"a"s, "b"s, "c"s}) == "a, b and c");
  CHECK(listed(std::vector{"a"s, "b"s, "c"s, "d"s, "e"s}) == "a, b, c and 2 more");
  CHECK(did_you_mean("sheer", std::vector{"area"s, "shear"s}) == "; did you mean \"shear\"?");
  CHECK(did_you_mean("colour", std::vector{"area"s, "shear"s}).empty());
}

TEST_CASE("a JSON error names the line and the place") {
  const JsonDocument document("{\n \"a\": [1, // one\n  {\"b\": \"x,]\",},\n ]\n}");
  const JsonValue b = document.root().at("a")[1].at("b");
  CHECK(b.string() == "x,]");
  CHECK(error_of([&] { return b.number(); }) ==
        "malformed: line 3, /a/1/b: expected a number, found a string");
  CHECK(contains(error_of([] { JsonDocument("{\n\"a\": [1, 2"); }),
                 "line 2, column 10: not valid JSON: the text ends too soon"));
  CHECK(contains(error_of([] { JsonDocument(std::string(100000, '[')); }), "too-large"));
}

TEST_CASE("standard JSON reads the same with a comment") {
  const std::string text =
      "{\"a\\u00e9\": [true, null,\n -0, 1e-7, 18446744073709551616],\n\"b\": "
      "{\"c\":\n\"\\ud83d\\ude00\\n\"}}";
  for (const std::string& variant : {text, text + "/**/"}) {
    const JsonDocument document(variant);
    const JsonValue list = document.root().at("aé");
    CHECK(list[0].boolean());
    CHECK(list[1].is_null());
    CHECK_FALSE(std::signbit(list[2].number()));
    CHECK(list[3].number() == 1e-7);
    CHECK(list[4].number() == 0x1p64);
    CHECK(list[4].place() == "line 2, /aé/4");
    CHECK(document.root().at("b").at("c").string() == "\U0001F600\n");
    CHECK(document.root().at("b").at("c").place() == "line 4, /b/c");
  }
}

TEST_CASE("a number may have more digits than a double holds") {
  const JsonDocument document(
      R"({"a": [0.77777777777777777777, -0.1000000000000000055511151231257827, 0.50000000000000000000e1]})");
  CHECK(document.root().at("a").numbers() == std::vector{7.0 / 9, -0.1, 5.0});
}

TEST_CASE("a number past the range of a double is refused, or rounds to zero") {
  const std::string zeros(400, '0');
  for (const std::string& number :
       {"1e999"s, "-2e308"s, "1" + zeros, "0." + zeros + "1e999", "1e99999999999"s}) {
    CHECK(error_of([&] { JsonDocument("[" + number + "]"); }) ==
          "malformed: line 1, column 2: not valid JSON: a number is too large to be finite");
  }
  const JsonDocument document(fmt::format(
      "[1e-999, 1e-99999999999, 0.{0}1, 0.{0}1e401, 1.{0}1, 5e-324, 1.7976931348623157e308]", zeros));
  CHECK(document.root().numbers() == std::vector{0.0, 0.0, 0.0, 1.0, 1.0, 0x1p-1074, 0x1.fffffffffffffp1023});
}

TEST_CASE("a syntax error names its cause") {
  const auto error = [](std::string_view text) { return error_of([&] { JsonDocument{text}; }); };
  CHECK(contains(error("[1\n 2]"), "line 2, column 2: not valid JSON: missing a comma"));
  CHECK(contains(error("[\"a,\n 2]"), "line 1, column 5: not valid JSON: a string holds a line break"));
  CHECK(contains(error("[\"a\\ude00\"]"), "not valid JSON: the surrogate pair"));
  CHECK(contains(error(""), "line 1, column 1: not valid JSON: the text ends too soon"));
}

TEST_CASE("what is nearly JSON is refused") {
  for (const std::string_view text :
       {R"({"a": 1} {})", R"({"a": 1}})", R"({"a": [1}})", R"({"a": nul})", R"({"a": truth})", R"({"a": 01})",
        R"({"a": 1.})", R"({"a": 1e999})", R"({"a" 1})", R"({"a": 1 "b": 2})", R"({"a": "\ud83d"})",
        R"({"a": "\ude00"})", R"({"a": "\x"})", "{\"a\": \"\n\"}"}) {
    INFO(text);
    CHECK(contains(error_of([&] { JsonDocument{text}; }), "not valid JSON"));
  }
}

TEST_CASE("nested loops run each item once") {
  ThreadPool pool(4);
  std::vector<std::atomic<int>> counts(20 * 30);
  pool.for_each(20, [&](std::size_t outer) {
    pool.for_each(30, [&](std::size_t inner) { ++counts[outer * 30 + inner]; });
  });
  for (const std::atomic<int>& count : counts) CHECK(count.load() == 1);
}

TEST_CASE("a parallel loop throws its first item's error, whichever fails first") {
  ThreadPool pool(4);
  const auto fail_from_three = [](std::size_t i) {
    if (i >= 3) fail(ErrorCode::malformed, "item {}", i);
  };
  CHECK(error_of([&] { pool.for_each(50, fail_from_three); }) == "malformed: item 3");
}

}  // namespace
}  // namespace riglint
