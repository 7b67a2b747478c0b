#include "formats/unity/yaml.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "support/error.hpp"

namespace riglint::unity {
namespace {

constexpr std::string_view two_objects =
    "%YAML 1.1\r\n%TAG !u! tag:unity3d.com,2011:\r\n--- !u!1 &-7\r\nGameObject:\r\n  m_Name: 肘 é\r\n"
    "  at: {x: -0, y: Infinity,\r\n    z: 007}\r\n  path: \r\n  list:\r\n  - a: 1\r\n  - a: 2\r\n"
    "--- !u!4 &9 stripped\r\nTransform:\r\n  data: 1\r\n  data: 2\r\n";

TEST_CASE("a Unity asset is cut into its objects") {
  const std::vector<ObjectText> objects = cut_objects(two_objects);
  REQUIRE(objects.size() == 2);
  CHECK(objects[0].class_id == 1);
  CHECK(objects[0].id == -7);
  CHECK_FALSE(objects[0].is_stripped);
  CHECK(objects[1].is_stripped);
  CHECK(objects[1].line == 12);
  CHECK(objects[1].parse().fields().items().size() == 2);
}

TEST_CASE("a Unity value knows its bytes and its line, after characters of several bytes") {
  const YamlTree tree = cut_objects(two_objects).front().parse();
  const Yaml fields = tree.fields();
  const auto written = [](const Yaml& value) {
    return two_objects.substr(value.first(), value.end() - value.first());
  };
  CHECK(written(fields["m_Name"]) == "肘 é");
  CHECK(written(fields["at"]["z"]) == "007");
  CHECK(written(fields["list"]) == "- a: 1\r\n  - a: 2");
  CHECK(fields["at"]["z"].line() == 7);
  CHECK(fields["at"]["z"].text() == "007");
  CHECK(std::isinf(fields["at"]["y"].number()));
  CHECK(fields["path"].text().empty());
  CHECK(fields["absent"]["too"].number(3) == 3);
  CHECK_THROWS_WITH_AS(static_cast<void>(fields["m_Name"].number()), doctest::Contains("line 5"), InputError);
}

TEST_CASE("a Unity asset that is cut at any byte is parsed or refused") {
  std::size_t parsed = 0;
  for (std::size_t size = 0; size <= two_objects.size(); ++size) {
    try {
      for (const ObjectText& object : cut_objects(two_objects.substr(0, size))) {
        const YamlTree tree = object.parse();
        CHECK(tree.root().end() <= size);
      }
      ++parsed;
    } catch (const InputError& error) {
      CHECK(error.code() == ErrorCode::malformed);
    }
  }
  CHECK(parsed > two_objects.size() / 2);
}

TEST_CASE("any name survives Unity's quotes") {
  const std::string name = "a \"b\" \\ \n 肘: [c]";
  CHECK(YamlTree("name: " + yaml_quoted(name)).root()["name"].text() == name);
}

}  // namespace
}  // namespace riglint::unity
