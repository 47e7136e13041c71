#include "ossa/base/process.h"

#include "ossa/base/child.h"
#include "ossa/base/error.h"

namespace ossa {

ProcessResult run_process(const Path& program, std::span<const std::string> arguments,
                          const ProcessOptions& options) {
  constexpr std::size_t kept_error_bytes = 1 << 16;
  std::string output;
  std::string errors;
  const Child::Sink keep_output = [&](std::string_view piece) { output += piece; };
  const Child::Sink keep_errors = [&](std::string_view piece) {
    errors += piece;
    if (errors.size() > kept_error_bytes) errors.erase(0, errors.size() - kept_error_bytes);
  };

  const auto start = std::chrono::steady_clock::now();
  Child child(program, arguments, static_cast<bool>(options.next_input));
  std::string_view unsent;
  std::optional<ProcessResult> result;
  while (!result) {
    // Neither writing nor reading waits long, so a child that is busy with one cannot block us.
    if (child.takes_input()) {
      if (unsent.empty()) unsent = options.next_input();
      if (unsent.empty()) {
        child.close_input();
      } else {
        unsent.remove_prefix(child.write(unsent));
      }
    }
    if (!child.read(options.on_output ? options.on_output : keep_output, keep_errors)) {
      result = child.ended();
    }
    const auto elapsed = std::chrono::steady_clock::now() - start;
    if (!result && options.time_limit && elapsed > *options.time_limit) {
      result = {ProcessResult::End::timed_out};
    }
  }
  return {result->end, result->code, std::move(output), std::move(errors)};
}

std::string describe_end(const ProcessResult& result) {
  if (result.end == ProcessResult::End::timed_out) return "ran out of time";
  if (result.end == ProcessResult::End::exited) {
    return fmt::format("exited with code {}", result.code);
  }
  // Windows' exception codes have their top bit set.
  return result.code < 0
             ? fmt::format("crashed with code {:#x}", static_cast<unsigned>(result.code))
             : fmt::format("crashed with signal {}", result.code);
}

}  // namespace ossa
