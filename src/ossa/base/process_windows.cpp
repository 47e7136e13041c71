#ifdef _WIN32

#include <mutex>

#include <windows.h>

#include "ossa/base/child.h"
#include "ossa/base/error.h"

namespace ossa {
namespace {

HANDLE as_handle(std::intptr_t value) { return reinterpret_cast<HANDLE>(value); }

/// Quotes an argument so that the C runtime gives it back: backslashes count only before a quote.
std::wstring quoted(const std::wstring& argument) {
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : argument) {
    if (c == L'"') text.append(backslashes + 1, L'\\');
    backslashes = c == L'\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, L'\\') + L'"';
}

}  // namespace

Child::Child(const Path& program, std::span<const std::string> arguments, bool with_input) {
  std::wstring line = quoted(program.native());
  for (const std::string& argument : arguments) line += L' ' + quoted(to_path(argument).native());

  // A child that another thread started meanwhile would inherit our pipes and hold them open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW), .dwFlags = STARTF_USESTDHANDLES};
  HANDLE ours[2] = {};
  HANDLE* theirs[2] = {&startup.hStdOutput, &startup.hStdError};
  bool started = true;
  for (int i = 0; i < 2 && started; ++i) {
    started = CreatePipe(&ours[i], theirs[i], nullptr, piece_bytes) &&
              SetHandleInformation(*theirs[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  }
  HANDLE input = nullptr;
  if (with_input) {
    DWORD mode = PIPE_NOWAIT;
    started = started && CreatePipe(&startup.hStdInput, &input, nullptr, 16 * piece_bytes) &&
              SetHandleInformation(startup.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
              SetNamedPipeHandleState(input, &mode, nullptr, nullptr);
  }
  PROCESS_INFORMATION child{};
  started = started && CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                                      CREATE_NO_WINDOW, nullptr, nullptr, &startup, &child);
  const DWORD error = GetLastError();
  for (int i = 0; i < 2; ++i) {
    CloseHandle(*theirs[i]);
    if (!started) CloseHandle(ours[i]);
    pipes_[i] = reinterpret_cast<std::intptr_t>(ours[i]);
  }
  if (input != nullptr) {
    CloseHandle(startup.hStdInput);
    if (!started) CloseHandle(input);
    input_ = reinterpret_cast<std::intptr_t>(input);
  }
  if (!started) {
    fail("cannot start {}: {}", to_string(program), std::system_category().message(error));
  }
  CloseHandle(child.hThread);
  process_ = reinterpret_cast<std::intptr_t>(child.hProcess);
}

Child::~Child() {
  TerminateProcess(as_handle(process_), 1);
  WaitForSingleObject(as_handle(process_), INFINITE);
  for (const std::intptr_t handle : {process_, input_, pipes_[0], pipes_[1]}) {
    if (handle != closed) CloseHandle(as_handle(handle));
  }
}

std::size_t Child::write(std::string_view bytes) {
  std::size_t sent = 0;
  for (DWORD size = 1; size > 0 && sent < bytes.size(); sent += size) {
    const auto wanted = static_cast<DWORD>((std::min)(bytes.size() - sent, piece_bytes));
    if (WriteFile(as_handle(input_), &bytes[sent], wanted, &size, nullptr)) continue;
    close_input();
    break;
  }
  return sent;
}

void Child::close_input() { CloseHandle(as_handle(std::exchange(input_, closed))); }

bool Child::read(const Sink& output, const Sink& errors) {
  if (pipes_ == std::array{closed, closed} && !takes_input()) return false;
  DWORD size = 0;
  for (int i = 0; i < 2; ++i) {
    if (pipes_[i] == closed) continue;
    char piece[piece_bytes];
    DWORD waiting = 0;
    if (!PeekNamedPipe(as_handle(pipes_[i]), nullptr, 0, nullptr, &waiting, nullptr)) {
      CloseHandle(as_handle(std::exchange(pipes_[i], closed)));
    } else if (waiting > 0 && ReadFile(as_handle(pipes_[i]), piece, sizeof piece, &size, nullptr)) {
      (i == 0 ? output : errors)(std::string_view(piece, size));
    }
  }
  if (size == 0) Sleep(1);
  return true;
}

std::optional<ProcessResult> Child::ended() {
  if (WaitForSingleObject(as_handle(process_), 1) == WAIT_TIMEOUT) return std::nullopt;
  constexpr DWORD severity_error = 0xC;  // The top bits of every fatal exception's code.
  DWORD code = 0;
  GetExitCodeProcess(as_handle(process_), &code);
  using End = ProcessResult::End;
  return ProcessResult{code >> 28 == severity_error ? End::crashed : End::exited,
                       static_cast<int>(code)};
}

void limit_own_memory(std::uint64_t bytes) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  limits.ProcessMemoryLimit = bytes;
  const HANDLE job = CreateJobObjectW(nullptr, nullptr);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, GetCurrentProcess());
}

}  // namespace ossa

#endif
