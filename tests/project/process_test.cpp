#include "project/git/process.hpp"

#include <doctest/doctest.h>

namespace riglint {
namespace {

using namespace std::string_literals;

ProcessResult result_of(const std::vector<std::string>& command, Stream kept = Stream::output) {
  return run_process(command, kept).value_or(ProcessResult{false, "not started"});
}

TEST_CASE("a program's arguments and output pass byte for byte") {
  CHECK(result_of({"printf", R"(%s|%s|%s|\0\377\r\n)", R"("a b")", "", "$HOME é"}).output ==
        "\"a b\"||$HOME é|\0\xFF\r\n"s);
  // More than a pipe holds.
  CHECK(result_of({"head", "-c", "1000000", "/dev/zero"}).output == std::string(1'000'000, '\0'));
}

TEST_CASE("a program that fails, is killed or is missing did not succeed") {
  CHECK(result_of({"true"}).succeeded);
  const ProcessResult failed = result_of({"sh", "-c", "echo out; echo why >&2; exit 3"}, Stream::errors);
  CHECK_FALSE(failed.succeeded);
  CHECK(failed.output == "why\n");
  CHECK_FALSE(result_of({"sh", "-c", "kill $$"}).succeeded);
  CHECK(result_of({"riglint-no-such-program"}).output == "not started");
}

TEST_CASE("a program's variables can be set and removed") {
  const auto shown = run_process({"sh", "-c", "echo $ADDED ${HOME-unset}"}, Stream::output,
                                 {{"ADDED", "a=é"}, {"HOME", ""}});
  CHECK(shown.value_or(ProcessResult()).output == "a=é unset\n");
}

TEST_CASE("a conversation goes on until its program ends") {
  Conversation echo({"sh", "-c", R"(read a; echo "<$a>"; printf 'x\0y'; read b; printf half)"}, {});
  CHECK(echo.ask("one") == "<one>");
  CHECK(echo.read(3) == "x\0y"s);
  CHECK_FALSE(echo.ask("two"));
  CHECK_FALSE(echo.read(1));
  CHECK_FALSE(Conversation({"riglint-no-such-program"}, {}).ask("one"));
}

}  // namespace
}  // namespace riglint
