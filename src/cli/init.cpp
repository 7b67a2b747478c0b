#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "cli/wildcards.hpp"
#include "formats/load.hpp"
#include "lint/suggest_contacts.hpp"
#include "project/config/starter_config.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/write_files.hpp"

namespace riglint {

ExitStatus run_init(const InitArguments& arguments) {
  const Path file = config_file_name;
  std::error_code ignored;
  if (!arguments.print && !arguments.force && std::filesystem::exists(file, ignored)) {
    fail(ErrorCode::usage, "{} is there already; --print shows a new one, and --force replaces it",
         config_file_name);
  }
  const Config here{.folder = absolute_path(".")};
  ConfigFinder no_configs(std::nullopt, true);
  const std::vector<Path> paths =
      arguments.paths.empty() ? std::vector<Path>{"."} : paths_from(expand_wildcards(arguments.paths));
  std::string tables;
  std::size_t count = 0;
  ExitStatus status = exit_passed;
  std::vector<Target> targets = find_files(paths, no_configs, false);
  for (const std::string& notice : take_absent_submodules(targets)) print_diagnostic(notice);
  for (const Target& target : targets) {
    try {
      const Rig rig = load_rig(disk_files(), target.path);
      if (!rig.contacts.empty()) continue;  // the file marks its own
      for (const NodePoint& contact : suggest_contacts(rig)) {
        tables += contact_table_text(rig, contact, here.relative(target.path));
        ++count;
      }
    } catch (const InputError& error) {
      if (error.code() == ErrorCode::not_a_rig && !target.named) continue;
      print_diagnostic(fmt::format("{}: {}", path_text(target.path), error.what()));
      status = exit_could_not_lint;
    }
  }
  const std::string text =
      starter_config_text() +
      (count > 0 ? "\n# Where these rigs stand on the floor. Delete any that is not meant to stay planted.\n"
                 : "") +
      tables;
  if (!arguments.print) write_file(file, text);
  print_output(arguments.print ? text
                               : fmt::format("Wrote {}, with {}.\n", config_file_name,
                                             counted(count, "suggested contact")));
  return status;
}

}  // namespace riglint
