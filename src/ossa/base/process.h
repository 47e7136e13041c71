#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ossa/base/file.h"

namespace ossa {

struct ProcessOptions {
  /// The child is killed once it has run this long.
  std::optional<std::chrono::milliseconds> time_limit;
  /// Takes standard output piece by piece, in place of `ProcessResult::output`. The child waits
  /// while this runs, and is killed if it throws.
  std::function<void(std::string_view)> on_output;
  /// Gives standard input piece by piece, and an empty piece at its end. It is asked for the next
  /// only once the child has taken the last, and no more if the child stops listening. The child is
  /// killed if it throws.
  std::function<std::string_view()> next_input;
};

struct ProcessResult {
  enum class End { exited, crashed, timed_out };

  End end = End::exited;
  int code = 0;  ///< The exit code; after a crash the signal, or on Windows the exception code.
  std::string output;
  std::string errors;  ///< Standard error; only its last 64 KiB are kept.

  bool succeeded() const { return end == End::exited && code == 0; }
};

/// Runs a program to its end, without lending it our standard input. No shell sees the arguments,
/// which are UTF-8. A bare name is looked up on PATH. Throws only if the program cannot start.
ProcessResult run_process(const Path& program, std::span<const std::string> arguments,
                          const ProcessOptions& options = {});

/// To follow a program's name: "exited with code 3", "crashed with signal 11", "ran out of time".
std::string describe_end(const ProcessResult& result);

/// Where a program of that name would be if it lay beside the running one, links resolved.
Path program_beside_this(std::string_view name);

/// Makes this process's allocations fail beyond `bytes` in all, where the system can.
void limit_own_memory(std::uint64_t bytes);

}  // namespace ossa
