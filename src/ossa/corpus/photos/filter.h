#pragma once

#include <vector>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/corpus/photos/credits.h"

namespace ossa::corpus {

struct CocoFilterJob {
  Path annotations;
  /// A `.json` file, or a folder for it. The two CSV files go beside it.
  Path output;
  bool share_alike = true;  ///< Whether to keep images whose derivatives must have their licence.
};

struct CocoFilterReport {
  /// Those that the file lists, then one with no URL for images that name none of them, if any do.
  std::vector<PhotoLicence> licences;
  std::size_t images = 0;
  std::size_t person_images = 0;
  std::size_t kept_images = 0;
  std::size_t share_alike_images = 0;  ///< Among those that are kept.
  std::size_t annotations = 0;
  std::size_t kept_annotations = 0;
  std::vector<Path> written;
};

/// `ossa corpus filter-coco`: keeps the images that show a person and whose licence allows both
/// commercial use and derivatives. It holds 16 bytes for each image, and no annotation.
CocoFilterReport filter_coco(const CocoFilterJob& job, Warnings& warnings);

}  // namespace ossa::corpus
