// The code multiplies a node's rest scale, by the amount along its upright axis and by what keeps the volume
// across it. Where the node is not at the feet, it also moves it by as much as the feet would have moved.
#include <fmt/format.h>

#include <cmath>

#include "report/probe/probe_report.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

struct Language {
  std::string_view name;
  std::string_view number_suffix;
  std::string_view square_root;
  std::string_view code;  // with the fields that `code_in` fills
  std::string_view keep_position;
  std::string_view move;  // with {to_feet}
};

constexpr Language gdscript{"GDScript",
                            "",
                            "sqrt(amount)",
                            "@export var figure: Node{n}D\n"
                            "@onready var rest_scale := figure.scale\n"
                            "{keep_position}"
                            "\n"
                            "func squash(amount: float) -> void:\n"
                            "\tvar wide := 1.0 / {wide}\n"
                            "\tfigure.scale = rest_scale * Vector{n}({factors})\n"
                            "{move}",
                            "@onready var rest_position := figure.position\n",
                            "\tfigure.position = rest_position + Vector{n}({to_feet}) * (1.0 - amount)\n"};

constexpr Language c_sharp{
    "C#",
    "f",
    "Mathf.Sqrt(amount)",
    "[SerializeField] Transform figure;\n"
    "Vector3 restScale{also_position};\n"
    "\n"
    "void Awake() {{\n"
    "    restScale = figure.localScale;\n"
    "{keep_position}"
    "}}\n"
    "\n"
    "public void Squash(float amount) {{\n"
    "    float wide = 1f / {wide};\n"
    "    figure.localScale = Vector3.Scale(restScale, new Vector3({factors}));\n"
    "{move}"
    "}}\n",
    "    restPosition = figure.localPosition;\n",
    "    figure.localPosition = restPosition + new Vector3({to_feet}) * (1f - amount);\n"};

constexpr Language javascript{
    "JavaScript",
    "",
    "Math.sqrt(amount)",
    "const restScale = figure.scale.clone();\n"
    "{keep_position}"
    "\n"
    "function squash(amount) {{\n"
    "  const wide = 1 / {wide};\n"
    "  figure.scale.set({factors}).multiply(restScale);\n"
    "{move}"
    "}}\n",
    "const restPosition = figure.position.clone();\n",
    "  figure.position.set({to_feet}).multiplyScalar(1 - amount).add(restPosition);\n"};

/// Null where the game is not written in one of these, or a runtime poses the rig.
const Language* language_of(const FileProbe& file) {
  const Engine engine = file.engine.engine;
  if (!file.runtime.empty() || engine == Engine::unreal) return nullptr;
  return engine == Engine::godot ? &gdscript : engine == Engine::none ? &javascript : &c_sharp;
}

std::string numbers_text(const Vec3& vector, int count, std::string_view suffix = "") {
  std::vector<std::string> numbers;
  numbers.reserve(count);
  for (int i = 0; i < count; ++i) {
    numbers.push_back(
        rounded(std::abs(vector[i]) < 1e-4 * glm::length(vector) ? 0 : vector[i], 4).append(suffix));
  }
  return join(numbers, ", ");
}

std::string code_in(const Language& language, const FileProbe& file, const SquashAdvice& advice, int axis,
                    bool moves) {
  const int count = &language == &gdscript ? file.dimensions : 3;
  std::vector<std::string> factors;
  factors.reserve(count);
  for (int i = 0; i < count; ++i) {
    factors.push_back(i == axis             ? "amount"
                      : i < file.dimensions ? "wide"
                                            : "1" + std::string(language.number_suffix));
  }
  const std::string move =
      fmt::format(fmt::runtime(language.move), fmt::arg("n", count),
                  fmt::arg("to_feet", numbers_text(advice.to_feet, count, language.number_suffix)));
  return fmt::format(
      fmt::runtime(language.code), fmt::arg("n", count), fmt::arg("factors", join(factors, ", ")),
      fmt::arg("wide", file.dimensions == 2 ? "amount" : language.square_root),
      fmt::arg("also_position", moves ? ", restPosition" : ""),
      fmt::arg("keep_position", moves ? language.keep_position : ""), fmt::arg("move", moves ? move : ""));
}

std::string parent_text(const FileProbe& file, const SquashAdvice& advice) {
  const Engine engine = file.engine.engine;
  const bool is_unity = engine == Engine::unity || engine == Engine::unity_humanoid;
  if (advice.is_models_root) {
    return "No node in the file will do, but its origin is at the feet. Squash the node that holds the whole "
           "model in the game, and keep colliders off that.";
  }
  const std::string kind = !file.runtime.empty()
                               ? (advice.parent_under.empty() ? "a parent in the game" : "a bone")
                           : engine == Engine::godot ? fmt::format("a Node{}D", file.dimensions)
                           : is_unity                ? "an empty GameObject"
                                                     : "a parent";
  const std::string place = fmt::format("({}){}{}", numbers_text(advice.parent_at, file.dimensions),
                                        advice.parent_under.empty() ? "" : " under " + advice.parent_under,
                                        file.has_games_space ? "" : " in the file's units");
  return fmt::format(
      "No node will do as it is. Add {} at the feet, at {}; move {}{} into it{}, and squash that.", kind,
      place, advice.draws_on_collider ? "the picture of " : "", listed(advice.needs_parent, 6),
      is_unity && advice.is_keyed_from_above ? ", add its name to the paths in the clips" : "");
}

}  // namespace

Recommendation recommendation_for(const FileProbe& file, const ProbedFigure& figure) {
  const SquashAdvice& advice = figure.advice;
  const ProbedNode* node = advice.node ? &figure.nodes[*advice.node] : nullptr;
  const bool is_safe = node != nullptr && node->drawbacks.empty();
  Recommendation said{is_safe
                          ? fmt::format("Squash {}: it carries the whole figure from its feet.", node->label)
                          : parent_text(file, advice)};
  const Language* language = language_of(file);
  const bool moves = !is_safe && node != nullptr && file.has_games_space && language != nullptr;
  const int axis = is_safe || moves ? advice.axis : advice.parent_axis;
  if (language == nullptr) {
    // Unreal turns the file's axes so that Z is up.
    const bool is_converted = file.engine.engine == Engine::unreal && file.runtime.empty();
    said.text += fmt::format(
        " Multiply its scale {} by the amount, and divide {}.",
        is_converted ? "along its upright axis (Z, on a component)" : fmt::format("in {}", "xyz"[axis]),
        file.dimensions == 2 ? "the other by it" : "the other two by its square root");
  } else {
    said.text += moves ? fmt::format(
                             " Or leave the scene as it is, and let the code move {0} as it squashes. With "
                             "`figure` set to {0}:",
                             node->label)
                       : " With `figure` set to it:";
    said.language = language->name;
    said.code = code_in(*language, file, advice, axis, moves);
  }
  if (advice.drop_in_clips > 0) {
    said.text.insert(
        0,
        fmt::format(
            "The rest pose floats {} of the height above where the clips stand, so this goes by the clips. ",
            share_text(advice.drop_in_clips)));
  }
  constexpr double least_seen_gap = 0.02;
  if (is_safe && node->engine_gap && node->engine_gap->value > least_seen_gap) {
    said.text.insert(0, fmt::format("{} does not draw this squash as the file does. To be exact, squash the "
                                    "finished vertices in a material. If the gap will do: ",
                                    engine_title(file.engine.engine)));
  }
  return said;
}

}  // namespace riglint
