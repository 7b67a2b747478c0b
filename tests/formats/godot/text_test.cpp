#include "formats/godot/text.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "support/error.hpp"

namespace riglint::godot {
namespace {

constexpr std::string_view awkward_text = R"(top=1 ; a comment
[node name="A]" groups=["x", "y"]]
note = "two lines:
[node name=\"Fake\"] \u00e9\\"
"odd key" = &"name"
libraries/ = SubResource( 3 )
typed = Array[ExtResource("1")]([Vector2(-1.5e-05, inf_neg), ^"path"])
table = Dictionary[int, String]({
1: "one",
"path": NodePath("A/B:scale")
})
event = Object(InputEventKey,"keycode":32,"script":null)
[a plain name]
)";

TEST_CASE("Godot's text is cut at values, and not at lines") {
  const TextFile file{std::string(awkward_text)};
  REQUIRE(file.sections().size() == 3);
  CHECK(file.find("", "top").number() == 1);
  CHECK(file.sections()[2].tag == "a plain name");
  const Section& node = file.sections()[1];
  CHECK(node.attribute("name").string() == "A]");
  CHECK(node.find("note").string() == "two lines:\n[node name=\"Fake\"] é\\");
  CHECK(node.find("odd key").string() == "name");
  CHECK(node.find("libraries/").call_name() == "SubResource");
  const std::vector<Value> typed = node.find("typed").items();
  REQUIRE(typed.size() == 2);
  CHECK(typed[0].numbers() == std::vector<double>{-1.5e-05, -HUGE_VAL});
  CHECK(node.find("table").find("1").string() == "one");
  const Value path = node.find("table").find("path");
  CHECK(path.string() == "A/B:scale");
  CHECK(path.line() == 10);
  CHECK(file.text().substr(path.first(), path.end() - path.first()) == "NodePath(\"A/B:scale\")");
  CHECK(node.find("absent").find("too").number(7) == 7);
}

TEST_CASE("Godot's text, cut at any byte, is read or refused with a line") {
  int refused = 0;
  for (std::size_t size = 0; size < awkward_text.size(); ++size) {
    try {
      const TextFile file{std::string(awkward_text.substr(0, size))};
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).starts_with("line "));
      ++refused;
    }
  }
  CHECK(refused > 200);
}

TEST_CASE("Godot's values may not nest without end") {
  CHECK_THROWS_WITH_AS(TextFile("a = " + std::string(100'000, '[')), doctest::Contains("levels of nesting"),
                       InputError);
}

}  // namespace
}  // namespace riglint::godot
