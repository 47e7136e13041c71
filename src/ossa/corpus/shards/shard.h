#pragma once

#include "ossa/corpus/shards/bundle.h"
#include "ossa/corpus/shards/rendering.h"
#include "ossa/corpus/table.h"

namespace ossa::corpus {

/// What the names of an image's files start with.
std::string image_key(Id image);
/// The name in its bundle of a file that a row gives from the corpus's folder.
std::string_view name_in_bundle(std::string_view file);

/// One for each Channel.
std::array<std::string, channel_names.size()> encode_pictures(const Pictures& pictures,
                                                              ImageFormat color_format);

/// Renders and publishes one shard, and returns its size in bytes. `on_image` is called as each is
/// written, on any thread.
std::uint64_t write_shard(const Plan& plan, const Photographer& photographer,
                          const Rendering& rendering, int shard,
                          const std::function<void()>& on_image = {});

/// A shard's tables. Pictures stay on disk until they are asked for.
struct Shard {
  Bundle bundle;
  std::vector<ImageRow> images;
  std::vector<LabelRow> labels;  ///< By ascending image.

  std::span<const LabelRow> labels_of(Id image) const {
    return std::ranges::equal_range(labels, image, {}, &LabelRow::image);
  }
  /// With its pictures, if it has any. One that is damaged or of another size is an Error.
  Shot read_shot(const ImageRow& image) const;
};

/// A table that is not as its manifest says is an Error.
Shard read_shard(const Path& folder);
Table read_bundled_table(const Bundle& bundle, std::string_view name);
void add_bundled_table(BundleDraft& draft, const std::string& name, Table table);

}  // namespace ossa::corpus
