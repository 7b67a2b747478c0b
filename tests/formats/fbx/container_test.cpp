#include <doctest/doctest.h>
#include <zlib.h>

#include <cmath>

#include "formats/fbx/record.hpp"
#include "formats/load.hpp"
#include "helpers/errors.hpp"
#include "helpers/read_rig.hpp"

namespace riglint::fbx {
namespace {

using testing::contains;
using testing::error_of;

std::string u32(std::size_t number) {
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string header(std::size_t version = 7400) {
  return std::string("Kaydara FBX Binary  \0\x1a\0", 23) + u32(version);
}

/// One record, "V", at byte 27. Its name is at byte 40, and its one value at 41.
std::string file_with(const std::string& value) {
  return header() + u32(41 + value.size()) + u32(1) + u32(value.size()) + "\1V" + value +
         std::string(13, '\0');
}

std::string deflated_ints(std::size_t stated_count, std::size_t true_count) {
  const std::vector<Bytef> plain(4 * true_count, 1);
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  REQUIRE(compress(reinterpret_cast<Bytef*>(packed.data()), &size, plain.data(), plain.size()) == Z_OK);
  return "i" + u32(stated_count) + u32(1) + u32(size) + packed.substr(0, size);
}

std::string error_reading(const std::string& bytes) {
  return error_of([&] { return Document(bytes).root()["V"].numbers(); });
}

TEST_CASE("an FBX array is inflated only when read, and never past its stated size") {
  const std::string sound = file_with(deflated_ints(50'000, 50'000));
  CHECK(Document(sound).root()["V"].integers() == std::vector<std::int64_t>(50'000, 0x01010101));
  const std::string bomb = file_with(deflated_ints(3, 1'000'000));
  CHECK(Document(bomb).root()["V"].exists());
  CHECK(error_reading(bomb) == "malformed: byte 40, V: the array inflates past its stated size of 12 bytes");
  CHECK(error_reading(file_with(deflated_ints(4, 3))) ==
        "malformed: byte 40, V: the array inflates to 12 bytes, short of its stated 16");
  CHECK(contains(error_reading(file_with(deflated_ints(4'000'000'000, 3))),
                 "byte 41: an array claims 4000000000 values"));
  CHECK(contains(error_reading(file_with("i" + u32(2) + u32(1) + u32(4) + "junk")),
                 "compressed data is damaged"));
  CHECK(contains(error_reading(file_with("i" + u32(400'000'000) + u32(1) + u32(2'000'000) +
                                         std::string(2'000'000, 'x'))),
                 "too-large: byte 40, V"));
}

TEST_CASE("an impossible FBX offset, length or type is named with its byte") {
  const std::string sound = file_with("I" + u32(7));
  const auto patched = [&](std::size_t at, const std::string& with) {
    return error_reading(std::string(sound).replace(at, with.size(), with));
  };
  CHECK(error_reading(sound) == "no error");
  CHECK(patched(27, u32(27)) == "malformed: byte 27: the record \"V\" has the impossible end offset 27");
  CHECK(contains(patched(27, u32(9999)), "ends at byte 9999, but the file has 59"));
  CHECK(contains(patched(31, u32(0xFFFFFFFF)), "byte 46: a value needs 1 bytes"));
  CHECK(contains(patched(35, u32(6)), "claims 6 bytes of values, but has room for 5"));
  CHECK(patched(41, "?") == "malformed: byte 41: a value has the unknown type 0x3f");
  CHECK(contains(patched(23, u32(5800)), "unsupported: FBX version 5800"));
}

TEST_CASE("FBX text wraps anywhere, and keeps integers whole") {
  const Document document(
      "; note { \"\nV: ,1,\n 2.5e+001 ; 9\n ,-3 W: *2 { a: 9007199254740993,+4 }\n"
      "Post-Extrapolation: { Type: R } S: \"a;b{\", -1.#IND, 1e-999\r\n");
  const Record& root = document.root();
  CHECK(root["V"].numbers() == std::vector<double>{1, 25, -3});
  CHECK(root["W"].integers() == std::vector<std::int64_t>{9'007'199'254'740'993, 4});
  CHECK(root["Post-Extrapolation"]["Type"].integer() == 'R');
  CHECK(root["S"].text() == "a;b{");
  CHECK(std::isnan(root["S"].number(1).value_or(0)));
  CHECK(root["S"].number(2) == 0);
}

TEST_CASE("bad FBX text is named with its line") {
  CHECK(error_reading("A: {\nB: {\n}\n") ==
        "malformed: line 4: the file is truncated: the record at line 1, A is never closed");
  CHECK(error_reading("A: 1\n}") == "malformed: line 2: expected the name of a record, but found \"}\"");
  CHECK(error_reading("V: 1,\n2x") == "malformed: line 2: \"2x\" is not a number");
  CHECK(contains(error_reading("\nV: \"open"),
                 "line 2: the file is truncated or damaged: a string is never closed"));
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "A:{";
  CHECK(contains(error_reading(deep), "too-large: line 1: 201 levels of nesting"));
}

TEST_CASE("an FBX file cut at any byte is refused") {
  for (const char* name : {"arm_7500_binary.fbx", "arm_6100_binary.fbx", "arm_7400_ascii.fbx"}) {
    const std::string whole = read_file(Path("tests/data/fbx") / name);
    REQUIRE(read_rig(whole, name).clips.size() == 1);
    // Text has no end mark, and from version 7000 its Takes section says nothing new.
    const std::size_t needed = whole.starts_with("Kaydara") ? whole.size() : whole.find("}\nTakes:");
    for (std::size_t size = 0; size < needed; ++size) {
      const std::string error = error_of([&] { read_rig(whole.substr(0, size), name); });
      CHECK_MESSAGE(error.starts_with("malformed"), std::string(name), " cut to ", size, ": ", error);
    }
  }
}

TEST_CASE("an FBX file with any one byte changed is read or refused") {
  const std::string whole = read_file("tests/data/fbx/arm_7500_binary.fbx");
  std::size_t refused = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = static_cast<char>(~changed[at]);
    refused += error_of([&] { read_rig(changed, "arm.fbx"); }) == "no error" ? 0 : 1;
  }
  CHECK(refused > whole.size() / 2);  // most of a small file is headers
}

}  // namespace
}  // namespace riglint::fbx
