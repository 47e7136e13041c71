#pragma once

#include <fstream>

#include "ossa/base/staged_file.h"
#include "ossa/corpus/shards/user_model.h"

// The formats of `corpus export`, each written as its images arrive.
namespace ossa::corpus {

/// One image on its way out.
struct ExportItem {
  const Shard& shard;
  const ImageRow& image;
  std::vector<ResultRow> results;
  // The colour picture, which may be a restyled one.
  const Bundle* color_bundle = &shard.bundle;
  std::string color_file = image.file(Channel::color);
};

/// A file that is written piece by piece under a temporary name.
class StagedStream {
 public:
  StagedStream(Path target, std::span<const Path> keep);

  void write(std::string_view bytes);
  void close();
  const Path& target() const { return target_; }
  const StagedFile& file() const { return file_; }

 private:
  void require_good() const;

  Path target_;
  StagedFile file_;
  std::ofstream out_;
};

class ExportWriter {
 public:
  virtual ~ExportWriter() = default;
  virtual void add(const ExportItem& item) = 0;
  /// Ends the file and closes it.
  virtual void finish() = 0;
};

/// COCO's person keypoints. People of whom no pixel shows are left out.
std::unique_ptr<ExportWriter> coco_writer(StagedStream& out, const Plan& plan);
/// A POSIX tar in which the files of an image are together and share the name before their first
/// dot.
std::unique_ptr<ExportWriter> webdataset_writer(StagedStream& out);

}  // namespace ossa::corpus
