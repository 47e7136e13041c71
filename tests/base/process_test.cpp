#include "ossa/base/process.h"

#include <csignal>

#include "ossa/base/temporary.h"
#include "support/expect.h"

namespace ossa {
namespace {

TEST(TemporaryFolder, GoesWithItsContent) {
  Path path;
  {
    const TemporaryFolder folder;
    path = folder.path();
    write_file(folder / "a/b", "bytes");
    EXPECT_NE(TemporaryFolder().path(), path);
  }
  EXPECT_FALSE(exists(path));
}

TEST(Process, NamesAProgramThatIsMissing) {
  EXPECT_THAT(error_of([] { run_process("ossa-no-such-program", {}); }),
              HasSubstr("cannot start ossa-no-such-program"));
}

#ifndef _WIN32

ProcessResult run_script(const std::string& script, const ProcessOptions& options = {}) {
  return run_process("sh", std::vector<std::string>{"-c", script}, options);
}

TEST(Process, PassesArgumentsAsTheyAre) {
  const std::vector<std::string> arguments{"%s|", "a b", "$HOME; *", "", "é\"'"};
  EXPECT_EQ(run_process("printf", arguments).output, "a b|$HOME; *||é\"'|");
}

TEST(Process, CapturesMoreThanAPipeHoldsFromBothStreams) {
  const ProcessResult result =
      run_script("printf %200000s >&2; printf end >&2; printf %300000s; exit 3");
  EXPECT_EQ(result.output.size(), 300'000);
  EXPECT_EQ(result.errors.size(), 65'536);
  EXPECT_THAT(result.errors, testing::EndsWith("end"));
  EXPECT_EQ(describe_end(result), "exited with code 3");
}

TEST(Process, ReportsACrashByItsSignal) {
  const ProcessResult result = run_script("kill -TERM $$");
  EXPECT_FALSE(result.succeeded());
  EXPECT_EQ(describe_end(result), fmt::format("crashed with signal {}", SIGTERM));
}

TEST(Process, EndsAChildThatRunsOutOfTime) {
  for (const char* script : {"exec sleep 600", "exec sleep 600 >&- 2>&-"}) {
    EXPECT_EQ(describe_end(run_script(script, {std::chrono::milliseconds(30)})), "ran out of time");
  }
}

TEST(Process, EndsAChildWhoseOutputIsRefused) {
  const ProcessOptions options{.on_output = [](std::string_view) { fail("enough"); }};
  EXPECT_EQ(error_of([&] { run_process("yes", {}, options); }), "enough");
}

/// So many pieces, each larger than a pipe holds.
ProcessOptions feeding(int& pieces) {
  static const std::string piece(1 << 20, 'x');
  return {.next_input = [&pieces] { return pieces-- > 0 ? std::string_view(piece) : ""; }};
}

TEST(Process, FeedsAChildThatAnswersAsItReads) {
  int pieces = 3;
  EXPECT_EQ(run_process("cat", {}, feeding(pieces)).output, std::string(3 << 20, 'x'));
}

TEST(Process, StopsFeedingAChildThatStopsListening) {
  int pieces = 1000;
  EXPECT_EQ(describe_end(run_script("exit 4", feeding(pieces))), "exited with code 4");
  EXPECT_GT(pieces, 990);
}

TEST(Process, EndsAChildThatNeitherReadsNorEnds) {
  int pieces = 1000;
  ProcessOptions options = feeding(pieces);
  options.time_limit = std::chrono::milliseconds(30);
  EXPECT_EQ(describe_end(run_script("exec sleep 600", options)), "ran out of time");
}

#endif

}  // namespace
}  // namespace ossa
