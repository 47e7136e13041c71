#include "ossa/corpus/shards/export.h"

#include <deque>

#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/writers.h"

namespace ossa::corpus {
namespace {

/// The format of an output that is one file; empty for a folder.
std::optional<ExportFormat> format_of_file(const Path& output) {
  const std::string extension = extension_of(output);
  if (extension == ".json") return ExportFormat::coco;
  if (extension == ".tar") return ExportFormat::webdataset;
  return std::nullopt;
}

/// Sends each image to its files, and begins those as they are needed.
class Outlets {
 public:
  Outlets(const Plan& plan, const Path& corpus, const ExportOptions& options)
      : plan_(plan),
        options_(options),
        single_(format_of_file(options.output)),
        keep_{audit_path(corpus)} {
    if (single_ && options.format && single_ != options.format) {
      fail(
          "{}: is not a file of --format {}; name a folder, a .json for coco or a .tar for "
          "webdataset",
          to_string(options.output), name_of(*options.format));
    }
    if (is_inside(options.output, corpus / "render")) {
      fail("{}: is among the rendered files; export somewhere else", to_string(options.output));
    }
  }

  void add(const ExportItem& item) {
    const std::optional<ExportFormat> only = single_ ? single_ : options_.format;
    for (const ExportFormat format : {ExportFormat::coco, ExportFormat::webdataset}) {
      if (only.value_or(format) != format) continue;
      const std::string_view split = single_ ? "" : name_of(item.image.split);
      Outlet& outlet = outlets_[{format, split}];
      const bool is_full = format == ExportFormat::webdataset && !single_ &&
                           outlet.images % options_.tar_images == 0;
      if (!outlet.writer || is_full) begin_file(format, split, outlet);
      outlet.writer->add(item);
      ++outlet.images;
    }
  }

  std::vector<Path> publish() {
    for (const auto& [key, outlet] : outlets_) outlet.writer->finish();
    std::vector<Path> paths;
    for (const StagedStream& stream : streams_) {
      stream.file().publish();
      paths.push_back(stream.target());
    }
    std::ranges::sort(paths);
    return paths;
  }

 private:
  struct Outlet {
    std::unique_ptr<ExportWriter> writer;
    int images = 0;
  };

  void begin_file(ExportFormat format, std::string_view split, Outlet& outlet) {
    if (outlet.writer) outlet.writer->finish();
    const bool is_coco = format == ExportFormat::coco;
    const std::string name =
        is_coco ? fmt::format("person_keypoints_{}.json", split)
                : fmt::format("{}-{:05}.tar", split, outlet.images / options_.tar_images);
    StagedStream& out =
        streams_.emplace_back(single_ ? options_.output : options_.output / name, keep_);
    outlet.writer = is_coco ? coco_writer(out, plan_) : webdataset_writer(out);
  }

  const Plan& plan_;
  const ExportOptions& options_;
  std::optional<ExportFormat> single_;
  std::vector<Path> keep_;
  std::deque<StagedStream> streams_;
  std::map<std::pair<ExportFormat, std::string_view>, Outlet> outlets_;
};

void export_shard(const Shard& shard, const ExportOptions& options, Outlets& outlets,
                  Exported& exported) {
  std::vector<ModelResults> models;
  for (const Path& folder : result_folders(shard.bundle.folder)) {
    models.push_back(read_results(folder, shard));
  }
  const auto restyled = std::ranges::find_if(models, [&](const ModelResults& it) {
    return to_string(it.bundle.folder.filename()) == "restyle-" + options.restyled;
  });
  if (!options.restyled.empty() && restyled == models.end()) {
    fail("{}: has no pictures that \"{}\" restyled; see `ossa corpus render --restyle`",
         to_string(shard.bundle.folder), options.restyled);
  }
  for (std::size_t i = 0; i < shard.images.size(); ++i) {
    const ImageRow& image = shard.images[i];
    if (options.split.value_or(image.split) != image.split) continue;
    ExportItem item{shard, image};
    for (const ModelResults& model : models) item.results.push_back(model.rows[i]);
    if (restyled != models.end()) {
      item.color_bundle = &restyled->bundle;
      item.color_file = restyled->rows[i].file;
    }
    outlets.add(item);
    ++exported.images;
    exported.people += shard.labels_of(image.id).size();
  }
}

/// A reader that takes every tar of the folder would mix these in.
void warn_of_leftovers(const Path& folder, std::span<const Path> written, Warnings& warnings) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (matches_glob("*-?????.tar", to_string(entry.path().filename())) &&
        !std::ranges::binary_search(written, entry.path())) {
      warn(warnings, "{} is left from an earlier export", to_string(entry.path()));
    }
  }
}

}  // namespace

Exported export_rendering(const Plan& plan, const Rendering& rendering,
                          const ExportOptions& options, Warnings& warnings) {
  Outlets outlets(plan, rendering.corpus, options);
  Exported exported;
  int missing = 0;
  Progress progress("exporting", rendering.shard_count());
  for (int shard = 0; shard < rendering.shard_count(); ++shard, progress.advance()) {
    const Path folder = rendering.shard_folder(shard);
    const BundleState state = bundle_state(folder, rendering.stamp());
    if (state == BundleState::missing) {
      ++missing;
    } else if (state == BundleState::whole) {
      export_shard(read_shard(folder), options, outlets, exported);
    } else {
      fail("{}: is damaged, or of other settings; render again", to_string(folder));
    }
  }
  if (exported.images == 0) {
    fail("{}: holds no {}images", to_string(rendering.folder()),
         options.split ? fmt::format("{} ", name_of(*options.split)) : "");
  }
  if (missing > 0) {
    warn(warnings, "{} of {} shards have not been rendered, and are left out", missing,
         rendering.shard_count());
  }
  exported.files = outlets.publish();
  if (!format_of_file(options.output) && options.format != ExportFormat::coco && !options.split) {
    warn_of_leftovers(options.output, exported.files, warnings);
  }
  return exported;
}

}  // namespace ossa::corpus
