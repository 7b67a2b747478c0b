#include "cli/outputs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "cli/terminal.hpp"
#include "formats/foreign.hpp"
#include "formats/load.hpp"
#include "formats/scenes.hpp"
#include "project/find/dependencies.hpp"
#include "project/known/baseline.hpp"
#include "support/error.hpp"
#include "support/merge_conflict.hpp"
#include "support/text.hpp"
#include "support/write_files.hpp"

namespace riglint {
namespace {

bool has_report_extension(const Path& file) {
  constexpr std::array<std::string_view, 8> extensions{".htm", ".html",  ".json", ".log",
                                                       ".md",  ".sarif", ".txt",  ".xml"};
  return std::ranges::count(extensions, extension_of(file)) > 0;
}

[[noreturn]] void refuse_to_overwrite_input(const Path& file) {
  fail(ErrorCode::usage, "{}: riglint will not write a report over a file that it reads", path_text(file));
}

/// A slip such as `-o *.glb` must not cost anyone their art.
void refuse_to_overwrite_art(const Path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored) || std::filesystem::is_empty(file, ignored)) return;
  const std::string extension = extension_of(file);
  if (extension == ".toml" || extension == ".bin" || extension == ".godot" || extension == ".uproject" ||
      file.filename() == "ProjectVersion.txt" || is_scene_part(file) || is_rig_file(disk_files(), file) ||
      is_baseline_file(file)) {
    refuse_to_overwrite_input(file);
  }
  // No report is binary, and none is in conflict or in Git LFS. PowerShell saves one as UTF-16, with its
  // mark.
  const std::string bytes = read_file(file, head_bytes);
  const std::string head = bytes.starts_with("\xFF\xFE") ? decode_text(bytes) : bytes;
  if (is_foreign_art(file, head) || (is_never_a_rig(file) && !has_report_extension(file)) ||
      head.find('\0') != std::string::npos || starts_with_conflict_marker(head) ||
      head.starts_with("version https://")) {
    fail(ErrorCode::usage,
         "{}: riglint will not write a report over a model, a scene or another asset; choose another name",
         path_text(file));
  }
}

/// A report that is merged elsewhere may not have its files, and is whole without their lines.
std::string text_to_quote(const std::string& file) try {
  std::error_code ignored;
  const Path path = path_from_utf8(file);
  return std::filesystem::is_regular_file(path, ignored) ? decode_text(read_file(path)) : "";
} catch (const InputError&) {
  return "";
}

}  // namespace

Outputs::Outputs(const OutputArguments& arguments, std::span<const std::string> formats)
    : arguments_(arguments), formats_(formats.begin(), formats.end()) {
  add(arguments.format, arguments.output.value_or("-"));
  for (const std::string_view report : arguments.reports) {
    const std::size_t equals = report.find('=');
    if (equals == std::string::npos) {
      fail(ErrorCode::usage, "--report {}: expected FORMAT=FILE, such as json=report.json", report);
    }
    add(report.substr(0, equals), report.substr(equals + 1));
  }
}

void Outputs::add(std::string_view format, std::string_view file) {
  Output output{static_cast<std::size_t>(std::ranges::find(formats_, format) - formats_.begin())};
  if (output.format == formats_.size()) {
    fail(ErrorCode::usage, "no report format \"{}\"; there are {}", format,
         listed(formats_, formats_.size()));
  }
  if (file.empty()) fail(ErrorCode::usage, "the {} report's file has no name", format);
  if (file != "-") output.file = path_from_utf8(file);
  for (const Output& other : outputs_) {
    if (output.file && other.file && absolute_path(*output.file) == absolute_path(*other.file)) {
      fail(ErrorCode::usage, "{}: two reports cannot share a file", file);
    }
  }
  if (output.file) refuse_to_overwrite_art(*output.file);
  outputs_.push_back(std::move(output));
}

std::optional<FailOn> Outputs::fail_on() const {
  if (!arguments_.fail_on) return std::nullopt;
  return std::make_optional(severity_named(*arguments_.fail_on));
}

bool Outputs::wants(std::string_view format) const {
  return std::ranges::any_of(outputs_,
                             [&](const Output& output) { return formats_[output.format] == format; });
}

void Outputs::keep_off(const Path& file) const {
  for (const Output& output : outputs_) {
    std::error_code ignored;
    if (output.file && (absolute_path(*output.file) == absolute_path(file) ||
                        std::filesystem::equivalent(*output.file, file, ignored))) {
      refuse_to_overwrite_input(file);
    }
  }
}

void Outputs::keep_off_inputs(const RigArguments& rig, std::span<const Path> named,
                              std::span<const Target> targets) const {
  if (std::ranges::none_of(outputs_, [](const Output& output) { return output.file.has_value(); })) return;
  // To list a rig's buffers it must be parsed, which is not worth it for a name such as report.html.
  const bool may_hit_a_buffer = std::ranges::any_of(
      outputs_, [](const Output& output) { return output.file && !has_report_extension(*output.file); });
  std::vector<Path> files = rig.lint_options().clips_from;
  files.insert(files.end(), named.begin(), named.end());
  if (rig.config) files.push_back(path_from_utf8(*rig.config));
  std::set<const Config*> configs;
  for (const Target& target : targets) {
    configs.insert(target.config.get());
    if (target.named) files.push_back(target.path);
    if (!target.named && !may_hit_a_buffer) continue;
    std::set<Path> parts = dependencies_of(target, rig.lint_options());
    parts.erase(absolute_path(target.path));  // what a search found may be no rig, but an earlier report
    files.insert(files.end(), parts.begin(), parts.end());
  }
  for (const Config* config : configs) {
    files.insert(files.end(), {config->path, config->baseline});
    for (const RigEntry& entry : config->rigs) {
      for (const std::string& name : entry.settings.clips_from) {
        files.push_back(config->folder / path_from_utf8(name));
      }
    }
  }
  for (const Path& file : files) {
    if (!file.empty()) keep_off(file);
  }
}

void Outputs::describe_run(std::vector<std::string> fix_flags, bool quotes_lines) {
  fix_flags_ = std::move(fix_flags);
  quotes_lines_ = quotes_lines;
}

bool Outputs::write_each(
    const std::function<std::string(std::size_t format, const ReportOptions&)>& render) const {
  bool trouble = false;
  for (const Output& output : outputs_) {
    const ReportOptions options{
        .color = output.file ? arguments_.color == "always" : wants_color(arguments_.color),
        .width = output.file ? piped_width : terminal_width().value_or(piped_width),
        .verbose = arguments_.verbose,
        .curves = arguments_.curves,
        .file_errors = output.file.has_value(),
        .read_text = quotes_lines_ ? text_to_quote : nullptr,
        .fix_flags = fix_flags_};
    try {
      const std::string report = render(output.format, options);
      output.file ? write_file(*output.file, report) : print_output(report);
    } catch (const InputError& error) {
      print_diagnostic(error.what());
      trouble = true;
    }
  }
  return !trouble;
}

ExitStatus Outputs::deliver(const RunResult& run) const {
  return conclude_run(run, write(all_report_formats(), run));
}

ExitStatus conclude_run(const RunResult& run, bool reports_were_written) {
  bool trouble = !reports_were_written;
  for (const FileResult& file : run.files) {
    if (file.error) print_diagnostic(fmt::format("{}: {}", file.path, file.error->message));
    trouble |= file.error.has_value();
  }
  if (const std::string problem = shortfall(run); !problem.empty()) {
    print_diagnostic(problem);
    trouble = true;
  }
  return trouble ? exit_could_not_lint : has_failing_finding(run) ? exit_findings : exit_passed;
}

}  // namespace riglint
