#include "ossa/corpus/shards/rendering.h"

#include "ossa/base/digest.h"
#include "ossa/base/text.h"
#include "ossa/base/version.h"
#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/bundle.h"
#include "ossa/formats/gltf/json.h"

namespace ossa::corpus {
namespace {

using gltf::Json;

/// Within a version, keys and columns are only ever added.
constexpr int record_version = 1;

std::string folder_name(Rung rung) { return fmt::format("render/{}", name_of(rung)); }
Path record_path(const Path& corpus, Rung rung) {
  return corpus / folder_name(rung) / "render.json";
}

/// About as many shards as each has images: a trial still has several, and a long run loses little
/// to a kill.
int fitting_shard_scenes(const Plan& plan) {
  constexpr double most_images = 1024;
  const double images = std::max<std::size_t>(plan.cameras.size(), 1);
  return std::max(1.0, std::min(std::sqrt(images), most_images) * plan.scenes.size() / images);
}

Json::Array array_of(const auto& items) {
  Json::Array array;
  std::ranges::copy(items, std::back_inserter(array));
  return array;
}

Json record_of(const Rendering& rendering) {
  const RenderSettings& settings = rendering.settings;
  return gltf::object({{"version", record_version},
                       {"ossa", rendering.program},
                       {"plan_digest", rendering.plan_digest},
                       {"rung", name_of(settings.shot.rung)},
                       {"samples", settings.shot.samples},
                       {"format", extension_for(settings.color_format).substr(1)},
                       {"shard_scenes", settings.shard_scenes},
                       {"scenes", rendering.scenes},
                       {"images", rendering.images},
                       {"shards", rendering.shard_count()},
                       {"joint_names", array_of(joint_roles | std::views::transform(role_name))},
                       {"joint_parents", array_of(joint_parents)},
                       {"keypoint_names", array_of(keypoint_names)},
                       {"part_names", array_of(part_names)}});
}

Rendering read_rendering(const Path& corpus, Rung rung) {
  const Json record = Json::parse(read_file(record_path(corpus, rung)));
  if (record.get("version", 0) != record_version) fail("is not of version {}", record_version);
  Rendering rendering{corpus,
                      {{rung, record.get("samples", 0)},
                       image_format_for(to_path("color." + record.text("format"))),
                       record.get("shard_scenes", 0)},
                      record.text("ossa"),
                      record.text("plan_digest"),
                      record.get("scenes", 0),
                      record.get("images", 0)};
  if (rendering.settings.shard_scenes < 1 || rendering.scenes < 0) fail("has no valid shards");
  return rendering;
}

/// "format was "jpg" and is now "png"".
std::string describe_change(const Rendering& earlier, const Rendering& now) {
  if (earlier.plan_digest != now.plan_digest) return "the plan has changed since";
  const Json before = record_of(earlier);
  const Json after = record_of(now);
  for (const auto& [key, value] : after.members()) {
    if (before[key].dump() == value.dump()) continue;
    return fmt::format("{} was {} and is now {}", key, before[key].dump(), value.dump());
  }
  return {};
}

}  // namespace

std::string Rendering::shard_name(int shard) const {
  return fmt::format("{}/{:05}", folder_name(settings.shot.rung), shard);
}

Path Rendering::folder() const { return corpus / folder_name(settings.shot.rung); }

std::string Rendering::stamp() const { return digest_of(record_of(*this).dump()); }

Rendering lay_out_rendering(const Path& corpus, const Plan& plan, RenderSettings settings) {
  if (settings.shard_scenes == 0) settings.shard_scenes = fitting_shard_scenes(plan);
  if (settings.shot.rung != Rung::path) settings.shot.samples = 1;
  return {corpus,
          settings,
          std::string(version()),
          plan_digest(corpus),
          static_cast<int>(plan.scenes.size()),
          static_cast<int>(plan.cameras.size())};
}

void begin_rendering(const Rendering& rendering, bool replace) {
  const Rung rung = rendering.settings.shot.rung;
  const Path path = record_path(rendering.corpus, rung);
  const std::string stamp = rendering.stamp();
  std::optional<Rendering> earlier;
  try {
    earlier = read_rendering(rendering.corpus, rung);
  } catch (const Error&) {
    earlier.reset();  // Each shard's own stamp still says whether it can be kept.
  }
  if (earlier && earlier->stamp() == stamp) return;

  std::vector<Path> foreign;
  for (int shard = 0; shard < (earlier ? *earlier : rendering).shard_count(); ++shard) {
    const Path folder = rendering.shard_folder(shard);
    if (bundle_state(folder, stamp) == BundleState::foreign) foreign.push_back(folder);
  }
  if (!foreign.empty() && !replace) {
    fail("{}: holds shards that were made another way{}; give --replace to discard them",
         to_string(rendering.folder()), earlier ? ": " + describe_change(*earlier, rendering) : "");
  }
  for (const Path& folder : foreign) {
    // Another process of the same batch may have made it anew meanwhile.
    std::error_code gone;
    if (bundle_state(folder, stamp) == BundleState::foreign) remove_all(folder, gone);
  }
  write_file(path, record_of(rendering).dump() + '\n');
}

std::vector<Rendering> find_renderings(const Path& corpus) {
  std::vector<Rendering> found;
  for (const Rung rung : {Rung::labels, Rung::flat, Rung::lit, Rung::path}) {
    const Path path = record_path(corpus, rung);
    if (std::error_code unseen; !exists(path, unseen)) continue;
    found.push_back(with_context(to_string(path), [&] { return read_rendering(corpus, rung); }));
  }
  return found;
}

std::span<const CameraRow> cameras_of(const Plan& plan, const Rendering& rendering, int shard) {
  const auto scenes = rendering.scenes_of(shard);
  return {std::ranges::lower_bound(plan.cameras, scenes.front(), {}, &CameraRow::scene),
          std::ranges::upper_bound(plan.cameras, scenes.back(), {}, &CameraRow::scene)};
}

}  // namespace ossa::corpus
