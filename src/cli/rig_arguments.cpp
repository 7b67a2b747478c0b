#include <cmath>

#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/wildcards.hpp"
#include "project/prepare.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

const std::vector<std::string>& known_checks(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (checks_named(name).empty()) throw InputError(ErrorCode::usage, unknown_check_message(name));
  }
  return names;
}

}  // namespace

std::vector<Path> paths_from(const std::vector<std::string>& arguments) {
  std::vector<Path> paths;
  for (const std::string& argument : arguments) {
    // An unset shell variable must not come to mean the whole working folder.
    if (argument.empty()) fail(ErrorCode::usage, "a path is empty");
    paths.push_back(path_from_utf8(argument));
  }
  return paths;
}

ConfigFinder RigArguments::config_finder() const {
  return {config ? std::optional(path_from_utf8(*config)) : std::nullopt, no_config};
}

LintOptions RigArguments::lint_options() const {
  if (fps && !(*fps > 0 && std::isfinite(*fps))) {
    fail(ErrorCode::usage, "--fps: the rate must be a number above 0");
  }
  const std::optional<Engine> named = engine ? engine_named(*engine) : std::nullopt;
  if (engine && !named) {
    fail(ErrorCode::usage, "--engine: \"{}\" is not one of {}{}", *engine,
         join(std::vector<std::string>(engine_names.begin(), engine_names.end()), ", "),
         did_you_mean(*engine, engine_names));
  }
  return {.settings = {.engine = named, .fps = fps, .skin = skin},
          .clips_from = paths_from(expand_wildcards(clips_from))};
}

Target RigArguments::target_of(const std::string& file) const {
  const Path path = path_from_utf8(file);
  // `inspect` and `sample` show the file itself, and not a mesh that it may belong to.
  return {.path = path, .named = true, .config = config_finder().for_file(path), .mesh = FoundMesh()};
}

void ChoiceArguments::apply_to(LintOptions& options) const {
  if (!select.empty()) options.settings.select = known_checks(select);
  options.settings.extend_select = known_checks(extend_select);
  options.settings.ignore = known_checks(ignore);
  options.clips = clips;
}

Rig RigArguments::load(const std::string& file, bool fullest_skin) const {
  const Target target = target_of(file);
  const LintOptions options = lint_options();
  const std::optional<std::string> chosen =
      skin ? skin : read_options_for(settings_for(target, options)).skin;
  try {
    return prepare_rig(target, options, {chosen, fullest_skin}).rig;
  } catch (const InputError& error) {
    fail(error.code(), "{}: {}", file, error.what());
  }
}

}  // namespace riglint
