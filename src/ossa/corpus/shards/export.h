#pragma once

#include "ossa/base/error.h"
#include "ossa/corpus/shards/rendering.h"

namespace ossa::corpus {

enum class ExportFormat { coco, webdataset };
inline constexpr std::array<std::string_view, 2> export_format_names{"coco", "webdataset"};
constexpr const auto& names_of(ExportFormat) { return export_format_names; }

struct ExportOptions {
  /// A ".json" or a ".tar" takes everything. A folder gets files of its own for each split.
  Path output;
  std::optional<ExportFormat> format;  ///< For a folder; by default both.
  std::optional<Split> split;
  std::string restyled;  ///< The name of a model whose pictures stand in for the rendered ones.
  int tar_images = 1000;
};

struct Exported {
  std::vector<Path> files;
  std::size_t images = 0;
  std::size_t people = 0;
};

/// Holds one shard at a time. No file replaces an earlier one until all are written. Shards that
/// have not been rendered are left out, with a warning.
Exported export_rendering(const Plan& plan, const Rendering& rendering,
                          const ExportOptions& options, Warnings& warnings);

}  // namespace ossa::corpus
