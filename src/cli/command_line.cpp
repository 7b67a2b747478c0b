// Every command and flag is defined here, once: --help, the man page and the completions all follow from it.
// It is the only file that includes CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <sstream>

#include "checks/by_hand/recipe.hpp"
#include "cli/diff.hpp"
#include "cli/fix.hpp"
#include "cli/follow_poses.hpp"
#include "cli/manual.hpp"
#include "cli/outputs.hpp"
#include "cli/path_words.hpp"
#include "cli/probe.hpp"
#include "cli/scenes.hpp"
#include "cli/terminal.hpp"
#include "report/diff/diff_report.hpp"
#include "report/fix/fix_report.hpp"
#include "report/probe/probe_report.hpp"
#include "report/report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {
namespace {

/// A flag that may be repeated takes one value each time, so that it never swallows the paths after it.
CLI::Option* add_repeatable(CLI::App& app, const char* name, std::vector<std::string>& values,
                            const char* type, const char* help) {
  return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

/// A value that is one of a few words. Its name lists them, which is also how the completions know them.
CLI::Option* add_choices(CLI::Option* option, const std::vector<std::string>& words) {
  return option->type_name(join(words, "|"));
}

/// For the flags whose word nothing later looks up, and so nothing later would refuse.
void require_choices(CLI::Option* option, const std::vector<std::string>& words) {
  add_choices(option, words)->check(CLI::IsMember(words).description(""));
}

void add_rig_flags(CLI::App& app, RigArguments& arguments) {
  add_repeatable(app, "--clips-from", arguments.clips_from, "FILE",
                 "Take the clips from this file, bound by node name; after the rigs, from several");
  app.add_option("--skin", arguments.skin,
                 "The one Spine skin to wear; check, diff and fix take all by default")
      ->type_name("NAME");
  app.add_option("--fps", arguments.fps, "Sample at this rate instead of the authored one")->type_name("N");
  add_choices(
      app.add_option("--engine", arguments.engine,
                     "The engine that will draw it; by default that of riglint.toml, or of a project above"),
      {engine_names.begin(), engine_names.end()});
  CLI::Option* config =
      app.add_option("--config", arguments.config, "Use this file instead of the nearest riglint.toml")
          ->type_name("FILE");
  app.add_flag("--no-config", arguments.no_config, "Use no riglint.toml, and look for no engine or mesh")
      ->excludes(config);
}

void add_format_flags(CLI::App& app, OutputArguments& arguments, const std::vector<std::string>& formats) {
  add_choices(app.add_option("--format", arguments.format, "The kind of report; text by default"), formats);
  add_repeatable(app, "--report", arguments.reports, "FORMAT=FILE", "Also write this report");
  require_choices(app.add_option("--color", arguments.color,
                                 "Colour the text; auto does so on a terminal, and honours NO_COLOR"),
                  {"auto", "always", "never"});
}

void add_report_flags(CLI::App& app, OutputArguments& arguments, const std::vector<std::string>& formats) {
  add_format_flags(app, arguments, formats);
  app.add_option("-o,--output", arguments.output, "Write the report here instead of to standard output")
      ->type_name("FILE");
}

void add_fail_on_flag(CLI::App& app, OutputArguments& arguments) {
  require_choices(
      app.add_option("--fail-on", arguments.fail_on, "Exit with 1 on findings this severe; error by default"),
      {"error", "warning", "never"});
}

void add_output_flags(CLI::App& app, OutputArguments& arguments) {
  add_report_flags(app, arguments, names_of_formats(all_report_formats()));
  app.add_flag("--curves", arguments.curves, "Add each frame's silhouette area, skew and anchor offset");
  app.add_flag("-v,--verbose", arguments.verbose,
               "Show every finding and remedy in full, and notes on what is probably meant");
  add_fail_on_flag(app, arguments);
}

void add_library_flags(CLI::App& app, CheckArguments& arguments) {
  CLI::Option* baseline =
      app.add_option("--baseline", arguments.baseline, "Pass the findings in this file, unless clearly worse")
          ->type_name("FILE");
  CLI::Option* baseline_ref = app.add_option("--baseline-ref", arguments.baseline_ref,
                                             "Pass the findings that the rigs had at the git REF")
                                  ->type_name("REF");
  app.add_option("--write-baseline", arguments.write_baseline, "Record this run's findings as known")
      ->type_name("FILE")
      ->excludes(baseline, baseline_ref);
  app.add_option("--changed", arguments.changed, "Only rigs touched since this branch left the git REF")
      ->type_name("REF");
  app.add_option("--files-from", arguments.files_from, "Lint the paths listed here; - is standard input")
      ->type_name("FILE");
  app.add_option("--shard", arguments.shard, "Lint part I of N; `riglint merge` joins the JSON reports")
      ->type_name("I/N");
}

void add_choice_flags(CLI::App& app, ChoiceArguments& arguments) {
  add_repeatable(app, "--clip", arguments.clips, "NAME",
                 "Only this clip: an exact name, else #INDEX or a glob");
  add_repeatable(app, "--select", arguments.select, "ID",
                 "Run these checks instead of the defaults: ids or groups, with commas between")
      ->delimiter(',');
  add_repeatable(app, "--extend-select", arguments.extend_select, "ID", "Run these checks too")
      ->delimiter(',');
  add_repeatable(app, "--ignore", arguments.ignore, "ID", "Leave these checks out")->delimiter(',');
}

void add_jobs_flag(CLI::App& app, unsigned& jobs) {
  app.add_option("-j,--jobs", jobs, "Threads to use; one per core by default")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

void add_skip_flag(CLI::App& app, CheckArguments& arguments) {
  app.add_flag("--skip-non-rigs", arguments.skip_non_rigs,
               "Pass over named files that are no rig, or are excluded");
}

void add_check_flags(CLI::App& app, CheckArguments& arguments) {
  app.footer(
      "`--changed` also takes the rigs whose buffers, clip files or configuration changed. With nothing\n"
      "changed, or an empty shard, the run passes. `--baseline` is by default the one that riglint.toml "
      "names.\n"
      "`--baseline-ref` follows renames, and needs no file. engine-difference runs whenever an engine is "
      "known,\n"
      "and viewport-difference on a Blender scene.");
  app.add_option("PATH", arguments.paths, "Rigs, and folders to search for them")->type_name("");
  add_output_flags(app, arguments.output);
  add_choice_flags(app, arguments.choice);
  add_rig_flags(app, arguments.rig);
  add_repeatable(app, "--squash", arguments.squashes, "NODE[=AMOUNT]",
                 "Lint it as if the game's code squashed this node; to 0.7 by default");
  app.add_option("--as", arguments.as, "Configure and report one temporary export as if it were PATH")
      ->type_name("PATH");
  add_skip_flag(app, arguments);
  app.add_flag("--list-scenes", arguments.list_scenes)->group("");
  app.add_option("--exports", arguments.exports)->group("");
  add_library_flags(app, arguments);
  add_jobs_flag(app, arguments.jobs);
}

void add_diff_flags(CLI::App& app, DiffArguments& arguments) {
  app.footer(
      "It compares what the two draw, in any formats: which nodes and clips came, went or were renamed,\n"
      "how far any vertex moved, and which findings are new, worse or mended.\n"
      "It exits with 1 if a clip changed, or a clip or node came or went.");
  app.add_option("PATH", arguments.paths, "The old rig and the new one; with --against, where to search")
      ->type_name("");
  CLI::Option* against = app.add_option("--against", arguments.against,
                                        "Compare each changed rig with its version at the git REF")
                             ->type_name("REF");
  app.add_option("--tolerance", arguments.tolerance,
                 "A move of up to this share of the height is none; 0.005 by default")
      ->type_name("SHARE");
  add_report_flags(app, arguments.output, names_of_formats(all_diff_formats()));
  app.add_flag("-v,--verbose", arguments.output.verbose, "List every clip, node and finding that differs");
  add_choice_flags(app, arguments.choice);
  add_rig_flags(app, arguments.rig);
  app.add_option("--as", arguments.as, "Configure and report both files as versions of PATH")
      ->type_name("PATH")
      ->excludes(against);
  add_jobs_flag(app, arguments.jobs);
}

void add_fix_flags(CLI::App& app, FixArguments& arguments) {
  app.footer(
      "Each repair is read back, linted and compared with the original, and is declined if the animation\n"
      "did not survive. It exits as `check` would on the result. `--output` replaces no file that is not a\n"
      "model. `--in-place` repairs an FBX mesh and its Hero@clip.fbx files together.");
  CheckArguments& check = arguments.check;
  app.add_option("PATH", check.paths, "Rigs, and folders to search for them")->type_name("")->required();
  CLI::Option* output = app.add_option("-o,--output", arguments.output,
                                       "Write the repaired rig here, even if nothing needed repair")
                            ->type_name("FILE");
  app.add_flag("--in-place", arguments.in_place,
               "Replace each rig or clip file that is repaired, once the new one is whole")
      ->excludes(output);
  app.add_flag("--dry-run", arguments.dry_run, "Repair and report, but write no rig");
  app.add_flag("--all", arguments.all, "Also repair what may be meant");
  add_repeatable(app, "--cause", arguments.causes, "NAME", "Only this cause: a name, a path or a glob");
  add_format_flags(app, check.output, names_of_formats(all_fix_formats()));
  app.add_flag("-v,--verbose", check.output.verbose, "List every edit, and the notes");
  add_fail_on_flag(app, check.output);
  add_choice_flags(app, check.choice);
  add_rig_flags(app, check.rig);
  add_skip_flag(app, check);
  app.add_option("--baseline", check.baseline, "Pass the findings in this file that are left")
      ->type_name("FILE");
  add_jobs_flag(app, check.jobs);
}

void add_probe_flags(CLI::App& app, ProbeArguments& arguments) {
  app.footer(
      "It squashes each node that carries at least half of a figure, through every clip, and lists them\n"
      "best first. Then it recommends one, with the code. It exits with 0 unless a rig cannot be probed.");
  app.add_option("PATH", arguments.paths, "Rigs, and folders to search for them")->type_name("")->required();
  app.add_option("--amount", arguments.amount, "The share of its height that is left; 0.7 by default")
      ->type_name("N");
  add_report_flags(app, arguments.output, names_of_formats(all_probe_formats()));
  add_rig_flags(app, arguments.rig);
  add_jobs_flag(app, arguments.jobs);
}

void add_sample_flags(CLI::App& app, SampleArguments& arguments) {
  app.footer("With `--engine`, it is the engine's pose.");
  app.add_option("FILE", arguments.file, "A rig")->type_name("")->required();
  CLI::Option* clip =
      app.add_option("--clip", arguments.clip, "The clip; without one, the rest pose")->type_name("NAME");
  CLI::Option* time =
      app.add_option("--time", arguments.time_s, "A time in the clip")->type_name("SECONDS")->needs(clip);
  app.add_option("--frame", arguments.frame, "A frame of the clip")
      ->type_name("N")
      ->needs(clip)
      ->excludes(time);
  add_rig_flags(app, arguments.rig);
}

void add_dump_flags(CLI::App& app, DumpArguments& arguments) {
  app.group("");
  app.add_option("FILE", arguments.file)->required();
  app.add_option("--output", arguments.output)->required();
  app.add_option("--clip", arguments.clip);
  app.add_option("--fps", arguments.fps)->check(CLI::PositiveNumber);
  app.add_option("--first-frame", arguments.first_frame);
  app.add_option("--frames", arguments.frames);
  add_repeatable(app, "--scenery", arguments.scenery, "NAME", "");
}

void add_follow_flags(CLI::App& app, FollowArguments& arguments) {
  app.group("");
  app.add_option("FILE", arguments.file)->required();
  app.add_option("--poses", arguments.poses)->required();
  app.add_option("--output", arguments.output)->required();
}

void add_explain_flags(CLI::App& app, std::string& id, std::string& program) {
  CLI::Option* subject =
      app.add_option("ID", id, "A check, a group, a kind of finding or rebake; without one, list the checks")
          ->type_name("");
  std::vector<std::string> programs;
  programs.reserve(by_hand::apps.size());
  for (const by_hand::App& each : by_hand::apps) programs.emplace_back(each.id);
  require_choices(app.add_option("--in", program, "Give only the steps in this program")->needs(subject),
                  programs);
}

void add_init_flags(CLI::App& app, InitArguments& arguments) {
  app.add_option("PATH", arguments.paths, "Rigs to suggest contacts for; this folder by default")
      ->type_name("");
  app.add_flag("--print", arguments.print, "Print the file instead of writing it");
  app.add_flag("--force", arguments.force, "Replace an existing riglint.toml");
}

/// What each value on the command line was taken for, in their order.
std::vector<Word> words_of(const CLI::App& command) {
  std::vector<Word> words;
  words.reserve(command.parse_order().size());
  for (const CLI::Option* option : command.parse_order()) {
    words.push_back(option->get_positional()            ? Word::path
                    : option->check_lname("clips-from") ? Word::clip_file
                                                        : Word::other);
  }
  return words;
}

Argument argument_of(const CLI::Option& option) {
  Argument argument{.help = option.get_description(),
                    .repeats = option.get_expected_max() > 1,
                    .is_required = option.get_required()};
  const auto add_names = [](const CLI::Option& named, std::vector<std::string>& names) {
    for (const std::string& name : named.get_snames()) names.push_back("-" + name);
    for (const std::string& name : named.get_lnames()) names.push_back("--" + name);
  };
  add_names(option, argument.names);
  for (const CLI::Option* other : option.get_excludes()) add_names(*other, argument.excludes);
  std::ranges::sort(argument.excludes);  // CLI11 keeps them by address
  if (option.get_expected_max() > 0) {
    argument.value = option.get_positional() ? option.get_name() : option.get_type_name();
  }
  return argument;
}

/// Less what is hidden from --help, which CLI11 marks with an empty group.
Command command_of(const CLI::App& app) {
  Command command{app.get_name(), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    (option->get_positional() ? command.operand : command.flags.emplace_back()) = argument_of(*option);
  }
  return command;
}

/// The build runs this, and installs what it prints.
ExitStatus run_dump_manual(const CLI::App& app, const std::string& kind) {
  CommandLine cli{command_of(app)};
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) cli.commands.push_back(command_of(*command));
  }
  print_output(kind == "man"    ? man_page(cli)
               : kind == "bash" ? bash_completion(cli)
               : kind == "zsh"  ? zsh_completion(cli)
                                : fish_completion(cli));
  return exit_passed;
}

/// A command's name beats a path of the same name. Anything else starts a `check`.
bool names_command(const CLI::App& app, const std::string& word) {
  return word == "-h" || word == "--help" || word == "--version" ||
         !app.get_subcommands([&](const CLI::App* command) { return command->get_name() == word; }).empty();
}

/// CLI11's message, or for an unknown flag one with a "did you mean".
std::string usage_message(const CLI::App& app, const CLI::ParseError& error) {
  if (app.get_subcommands().empty()) return error.what();
  const CLI::App& command = *app.get_subcommands().front();
  std::string message = error.what();
  if (const std::vector<std::string> extras = command.remaining();
      !extras.empty() && extras[0].starts_with('-')) {
    std::vector<std::string> flags;
    for (const CLI::Option* option : command.get_options()) flags.push_back(option->get_name());
    message = fmt::format("unknown flag {}{}", extras[0],
                          did_you_mean(extras[0].substr(0, extras[0].find('=')), flags));
  }
  return fmt::format("{} (see `riglint {} --help`)", message, command.get_name());
}

}  // namespace

ExitStatus run_command_line(std::vector<std::string> arguments) {
  CLI::App app("Finds shear, area drift and wrong pivots in glTF, FBX, Spine, Godot and Unity animation.",
               "riglint");
  app.set_version_flag("--version", "riglint " RIGLINT_VERSION);
  app.allow_windows_style_options(false);
  app.get_formatter()->column_width(34);
  app.require_subcommand(1);
  app.footer(
      "For each fault it names the clip, the frame, the cause and the fix. Only `fix --in-place` changes a "
      "rig.\n"
      "`riglint PATH...` is short for `riglint check PATH...`.\n"
      "Exit status: 0 passed, 1 findings, 2 could not lint, or the command line or configuration is wrong.");

  ExitStatus status = exit_passed;
  const auto command = [&](const char* name, const char* help, std::function<ExitStatus()> run) -> CLI::App& {
    return *app.add_subcommand(name, help)->footer("")->callback([&status, run = std::move(run)] {
      status = run();
    });
  };
  const std::size_t fixed_paths = settle_dashes(arguments);
  const auto take_clips = [&](std::vector<std::string>& paths, RigArguments& rig,
                              std::size_t fewest_paths = 1) {
    share_out_paths(words_of(*app.get_subcommands().front()), fewest_paths, fixed_paths, paths,
                    rig.clips_from);
  };
  CheckArguments check;
  add_check_flags(command("check", "Lint rigs and folders of them",
                          [&] {
                            take_clips(check.paths, check.rig);
                            return run_check(check);
                          }),
                  check);
  DiffArguments diff;
  add_diff_flags(command("diff", "Show what changed between two versions of a rig",
                         [&] {
                           take_clips(diff.paths, diff.rig, diff.against ? 1 : 2);
                           return run_diff(diff);
                         }),
                 diff);
  FixArguments fix;
  add_fix_flags(command("fix", "Repair a rig, and prove that its animation survived",
                        [&] {
                          take_clips(fix.check.paths, fix.check.rig);
                          return run_fix(fix);
                        }),
                fix);
  ProbeArguments probe;
  add_probe_flags(command("probe", "Find where a game's code can safely squash a rig",
                          [&] {
                            take_clips(probe.paths, probe.rig);
                            return run_probe(probe);
                          }),
                  probe);
  MergeArguments merge;
  CLI::App& merging =
      command("merge", "Join the JSON reports of several runs", [&] { return run_merge(merge); });
  merging.add_option("REPORT", merge.reports, "Reports from --format json")->type_name("")->required();
  add_output_flags(merging, merge.output);
  SampleArguments sample;
  add_sample_flags(command("sample", "Print one pose as JSON", [&] { return run_sample(sample); }), sample);
  std::string subject;
  RigArguments inspected;
  CLI::App& inspect = command("inspect", "Show a rig's nodes, clips, scaled nodes and contacts",
                              [&] { return run_inspect(subject, inspected); });
  inspect.add_option("FILE", subject, "A rig")->type_name("")->required();
  add_rig_flags(inspect, inspected);
  std::string program;
  add_explain_flags(command("explain", "Give the steps to fix a finding, and a check's rules and limits",
                            [&] { return run_explain(subject, program); }),
                    subject, program);
  InitArguments init;
  add_init_flags(command("init", "Write a commented riglint.toml, with suggested contacts",
                         [&] { return run_init(init); }),
                 init);
  DumpArguments dump;
  add_dump_flags(command("dump-poses", "", [&] { return run_dump(dump); }), dump);
  FollowArguments follow;
  add_follow_flags(command("follow-poses", "", [&] { return run_follow(follow); }), follow);
  require_choices(command("dump-manual", "", [&] { return run_dump_manual(app, subject); })
                      .group("")
                      ->add_option("KIND", subject)
                      ->required(),
                  {"man", "bash", "zsh", "fish"});

  if (arguments.size() == fixed_paths || !names_command(app, arguments.front())) {
    arguments.insert(arguments.begin(), "check");
  }
  std::ranges::reverse(arguments);  // as CLI11 takes them
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    app.exit(request, help);
    print_output(help.str());
  } catch (const CLI::ParseError& error) {
    throw InputError(ErrorCode::usage, usage_message(app, error));
  }
  return status;
}

}  // namespace riglint
