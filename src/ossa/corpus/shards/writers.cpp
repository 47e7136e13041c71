#include "ossa/corpus/shards/writers.h"

#include <cerrno>

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa::corpus {

StagedStream::StagedStream(Path target, std::span<const Path> keep)
    : target_(std::move(target)),
      file_(with_context(to_string(target_), [&] { return StagedFile(target_, keep); })),
      out_(file_.temporary(), std::ios::binary) {
  require_good();
}

void StagedStream::write(std::string_view bytes) {
  out_ << bytes;
  require_good();
}

void StagedStream::close() {
  out_.close();
  require_good();
}

void StagedStream::require_good() const {
  if (out_) return;
  const std::string cause = std::generic_category().message(errno);
  fail("{}: cannot be written: {}", to_string(target_), lower_case(cause));
}

}  // namespace ossa::corpus
