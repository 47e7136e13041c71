#pragma once

#include "ossa/corpus/shards/export.h"
#include "ossa/corpus/shards/verify.h"

// The jobs that read a rendered corpus back.
namespace ossa {

struct RenderedCorpus {
  Path folder;
  std::optional<corpus::Rung> rung;  ///< By default all for `verify`, and otherwise the highest.
};

/// With `discard`, removes each folder that has a fault, so that the next render makes it again.
corpus::Verification verify_corpus(const RenderedCorpus& source, bool discard, Warnings& warnings);

/// Without an output, into the corpus's own folder `export`.
corpus::Exported export_corpus(const RenderedCorpus& source, corpus::ExportOptions options,
                               Warnings& warnings);

struct PreviewOptions {
  Path output;  ///< By default `preview.png` in the corpus's folder.
  int images = 12;
};

/// Writes a sheet of images from all over the corpus, and beside it one of plots. Where nothing has
/// been rendered yet, it renders those few.
std::vector<Path> preview_corpus(const RenderedCorpus& source, const PreviewOptions& options,
                                 Warnings& warnings);

}  // namespace ossa
