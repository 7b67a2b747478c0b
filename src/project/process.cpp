#include "project/process.hpp"

#ifdef _WIN32
#include "support/windows_api.hpp"
// Empty macros from 16-bit days, which would break the files that are joined after this one.
#undef near
#undef far

#include "support/files.hpp"
#else
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it
#endif

namespace riglint {

#ifdef _WIN32

namespace {

/// As the C runtime splits a command line: backslashes are special only before a quote.
std::wstring quoted_argument(const std::wstring& argument) {
  std::wstring out = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : argument) {
    if (c == L'"') out.append(backslashes + 1, L'\\');
    out += c;
    backslashes = c == L'\\' ? backslashes + 1 : 0;
  }
  return out.append(backslashes, L'\\') + L"\" ";
}

}  // namespace

std::optional<ProcessResult> run_process(std::vector<std::string> command, Stream kept) {
  // Only the PATH: left to itself, Windows would first try the working folder, which is the user's art.
  const wchar_t* folders = _wgetenv(L"PATH");
  std::wstring program(32768, L'\0');
  if (folders == nullptr || SearchPathW(folders, path_from_utf8(command.front()).c_str(), L".exe",
                                        static_cast<DWORD>(program.size()), program.data(), nullptr) == 0) {
    return std::nullopt;
  }
  std::wstring line;
  for (const std::string& argument : command) line += quoted_argument(path_from_utf8(argument).native());

  SECURITY_ATTRIBUTES inherited{sizeof(SECURITY_ATTRIBUTES), nullptr, TRUE};
  HANDLE reader = nullptr;
  HANDLE writer = nullptr;
  if (!CreatePipe(&reader, &writer, &inherited, 0)) return std::nullopt;
  SetHandleInformation(reader, HANDLE_FLAG_INHERIT, 0);
  HANDLE nowhere = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                               &inherited, OPEN_EXISTING, 0, nullptr);
  STARTUPINFOW start{.cb = sizeof(STARTUPINFOW),
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = nowhere,
                     .hStdOutput = kept == Stream::output ? writer : nowhere,
                     .hStdError = kept == Stream::errors ? writer : nowhere};
  PROCESS_INFORMATION child{};
  const bool started = CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW,
                                      nullptr, nullptr, &start, &child);
  CloseHandle(writer);
  CloseHandle(nowhere);
  ProcessResult result;
  char buffer[4096];
  for (DWORD size = 0; ReadFile(reader, buffer, sizeof buffer, &size, nullptr);)
    result.output.append(buffer, size);
  CloseHandle(reader);
  if (!started) return std::nullopt;
  DWORD status = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  result.succeeded = GetExitCodeProcess(child.hProcess, &status) && status == 0;
  CloseHandle(child.hProcess);
  CloseHandle(child.hThread);
  return result;
}

#else

std::optional<ProcessResult> run_process(std::vector<std::string> command, Stream kept) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  int ends[2];
  if (pipe(ends) != 0) return std::nullopt;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], kept == Stream::output ? STDOUT_FILENO : STDERR_FILENO);
  for (const int other : {STDIN_FILENO, kept == Stream::output ? STDERR_FILENO : STDOUT_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, other, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  const bool started = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  ProcessResult result;
  char buffer[4096];
  ssize_t size = 0;
  while ((size = read(ends[0], buffer, sizeof buffer)) > 0 || (size < 0 && errno == EINTR)) {
    if (size > 0) result.output.append(buffer, size);
  }
  close(ends[0]);
  if (!started) return std::nullopt;
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  result.succeeded = size == 0 && status == 0;
  return result;
}

#endif

}  // namespace riglint
