#include "ossa/pipeline/shooting/results.h"

#include "ossa/base/parallel.h"
#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/distributions.h"
#include "ossa/corpus/shards/overlay.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/shooting/render.h"

namespace ossa {
namespace {

using corpus::Plan;
using corpus::Rendering;

/// Of about the shape of the plan's first image.
PixelSize cell_size(const Plan& plan) {
  constexpr float side = 256;
  const corpus::CameraRow& camera = plan.cameras.front();
  const float aspect = std::clamp(1.0f * camera.width / std::max(camera.height, 1), 0.5f, 2.0f);
  return {static_cast<int>(side * std::sqrt(aspect)), static_cast<int>(side / std::sqrt(aspect))};
}

std::vector<Rendering> renderings_of(const RenderedCorpus& source) {
  corpus::require_plan(source.folder);
  std::vector<Rendering> found = corpus::find_renderings(source.folder);
  std::erase_if(found, [&](const Rendering& it) {
    return source.rung && it.settings.shot.rung != source.rung;
  });
  return found;
}

std::vector<Rendering> require_renderings(const RenderedCorpus& source) {
  std::vector<Rendering> found = renderings_of(source);
  if (found.empty()) {
    fail("{0}: nothing is rendered; run `ossa corpus render {0}{1}`", to_string(source.folder),
         source.rung ? fmt::format(" --rung {}", name_of(*source.rung)) : "");
  }
  return found;
}

/// `count` places spread evenly below `total`, or all of them.
std::vector<std::size_t> spread_below(std::size_t total, std::size_t count) {
  std::vector<std::size_t> places(std::min(count, total));
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = i * total / places.size();
  return places;
}

/// Labels that were estimated from a photograph are drawn on it, if it is there to be had.
SheetStrip strip_of(const Plan& plan, corpus::Shot shot) {
  const corpus::Id background = plan.scenes.at(shot.image.scene).background;
  if (shot.pictures && background != none &&
      plan.sources[background].kind == corpus::SourceKind::photograph) {
    const Path path = to_path(plan.sources[background].path);
    if (std::error_code unseen; is_regular_file(path, unseen)) {
      Bitmap photograph =
          with_context(to_string(path), [&] { return decode_image(read_file(path)); });
      if (photograph.size == shot.pictures->color.size)
        shot.pictures->color = std::move(photograph);
    }
  }
  return overlay_strip(shot, cell_size(plan));
}

/// As they are on disk.
std::vector<SheetStrip> stored_strips(const Plan& plan, const Rendering& rendering, int count) {
  std::vector<std::pair<int, std::size_t>> stored;  // A shard, and a place in it.
  for (int shard = 0; shard < rendering.shard_count(); ++shard) {
    if (!exists(rendering.shard_folder(shard))) continue;
    for (std::size_t i = 0; i < cameras_of(plan, rendering, shard).size(); ++i) {
      stored.emplace_back(shard, i);
    }
  }
  std::vector<SheetStrip> strips;
  corpus::Shard shard;
  for (const std::size_t place : spread_below(stored.size(), count)) {
    const auto [number, image] = stored[place];
    const Path folder = rendering.shard_folder(number);
    if (shard.bundle.folder != folder) shard = corpus::read_shard(folder);
    if (image >= shard.images.size())
      fail("{}: lacks images; see `ossa corpus verify`", to_string(folder));
    strips.push_back(strip_of(plan, shard.read_shot(shard.images[image])));
  }
  return strips;
}

std::vector<SheetStrip> fresh_strips(const Plan& plan, corpus::Rung rung, int count) {
  const std::vector<std::size_t> chosen = spread_below(plan.cameras.size(), count);
  const corpus::Photographer photographer = photographer_for(plan, {rung});
  std::vector<SheetStrip> strips(chosen.size());
  parallel_for(chosen.size(), [&](std::size_t i) {
    strips[i] = strip_of(plan, photographer.shoot_image(chosen[i]));
  });
  return strips;
}

}  // namespace

corpus::Verification verify_corpus(const RenderedCorpus& source, bool discard, Warnings& warnings) {
  const std::vector<Rendering> renderings = require_renderings(source);
  corpus::Verification report = verify_renderings(corpus::read_plan(source.folder), renderings);
  if (corpus::audit_state(source.folder) != corpus::AuditState::passed) {
    warn(warnings, "the plan has not passed `ossa corpus audit`");
  }
  for (const Path& folder : discard ? report.bad_folders : std::vector<Path>()) {
    remove_all(folder);
    warn(warnings, "removed {}", to_string(folder));
  }
  return report;
}

corpus::Exported export_corpus(const RenderedCorpus& source, corpus::ExportOptions options,
                               Warnings& warnings) {
  const Rendering rendering = require_renderings(source).back();
  if (rendering.plan_digest != corpus::plan_digest(source.folder)) {
    fail("{}: was rendered from another plan; render again with --replace",
         to_string(rendering.folder()));
  }
  if (options.output.empty()) options.output = source.folder / "export";
  return export_rendering(corpus::read_plan(source.folder), rendering, options, warnings);
}

std::vector<Path> preview_corpus(const RenderedCorpus& source, const PreviewOptions& options,
                                 Warnings& warnings) {
  const Path output = options.output.empty() ? source.folder / "preview.png" : options.output;
  const ImageFormat format = image_format_for(output);
  std::vector<Rendering> renderings = renderings_of(source);
  const Plan plan = corpus::read_plan(source.folder);
  const std::string digest = corpus::plan_digest(source.folder);
  if (std::erase_if(renderings, [&](const Rendering& it) { return it.plan_digest != digest; }) >
      0) {
    warn(warnings, "what was rendered from an earlier plan is not shown");
  }

  Sheet sheet{.strips_across = 2};
  corpus::Rung rung = source.rung.value_or(corpus::Rung::lit);
  if (!renderings.empty()) {
    rung = renderings.back().settings.shot.rung;
    sheet.strips = stored_strips(plan, renderings.back(), options.images);
  }
  sheet.title =
      fmt::format("The rung \"{}\", {}", name_of(rung),
                  sheet.strips.empty() ? "rendered for this sheet" : "read from its shards");
  sheet.note = "Blue is the person's left. White points are visible, black ones hidden.";
  if (sheet.strips.empty()) sheet.strips = fresh_strips(plan, rung, options.images);
  if (sheet.strips.empty()) fail("{}: the plan has no cameras", to_string(source.folder));

  const Path plots = Path(output).replace_extension("plots" + to_string(output.extension()));
  const std::array files{
      OutputFile{output, encode_image(draw_sheet(sheet), format)},
      OutputFile{plots, encode_image(draw_sheet(distribution_sheet(plan)), format)}};
  write_files(files);
  return {output, plots};
}

}  // namespace ossa
