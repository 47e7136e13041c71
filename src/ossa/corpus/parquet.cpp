#include "ossa/corpus/parquet.h"

#include <fstream>

#include "ossa/base/error.h"
#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"

namespace ossa::corpus {
namespace {

void run_helper(const std::string& verb, const Path& from, const Path& to) {
  const Path helper = program_beside_this("ossa-parquet");
  if (!is_regular_file(helper)) {
    fail(
        "Parquet needs the helper program {}, which is not there; install Ossa again, or run `./x "
        "build`",
        to_string(helper));
  }
  const ProcessResult result =
      run_process(helper, std::array{verb, to_string(from), to_string(to)});
  if (result.succeeded()) return;
  if (result.end == ProcessResult::End::exited) fail("{}", trim(result.errors));
  fail("the Parquet helper {}", describe_end(result));
}

}  // namespace

std::string encode_parquet(const Table& table) {
  const TemporaryFolder folder;
  {
    std::ofstream columns(folder / "columns", std::ios::binary);
    write_columns(table, columns);
  }
  run_helper("write", folder / "columns", folder / "table");
  return read_file(folder / "table");
}

Table read_parquet(const Path& path) {
  return with_context(to_string(path), [&] {
    if (std::error_code unseen; !is_regular_file(path, unseen)) fail("there is no such file");
    const TemporaryFolder folder;
    run_helper("read", path, folder / "columns");
    std::ifstream columns(folder / "columns", std::ios::binary);
    return read_columns(columns);
  });
}

}  // namespace ossa::corpus
