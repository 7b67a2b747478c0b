#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/wildcards.hpp"
#include "project/find/shards.hpp"
#include "report/read_json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {

ExitStatus run_merge(const MergeArguments& arguments) {
  const Outputs outputs(arguments.output);
  std::vector<NamedRun> parts;
  for (const Path& file : paths_from(expand_wildcards(arguments.reports))) {
    outputs.keep_off(file);
    try {
      parts.push_back({path_text(file), read_json_report(decode_text(read_file(file)))});
    } catch (const InputError& error) {
      fail(error.code(), "{}: {}", path_text(file), error.what());
    }
  }
  RunResult run = merge_runs(std::move(parts));
  for (FileResult& file : run.files) file.fail_on = outputs.fail_on().value_or(file.fail_on);
  return outputs.deliver(run);
}

}  // namespace riglint
