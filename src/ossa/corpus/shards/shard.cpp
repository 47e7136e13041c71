#include "ossa/corpus/shards/shard.h"

#include "ossa/base/parallel.h"
#include "ossa/corpus/parquet.h"
#include "ossa/corpus/rows.h"

namespace ossa::corpus {
namespace {

constexpr const char* images_name = "images.parquet";
constexpr const char* labels_name = "labels.parquet";

void add_pictures(const Rendering& rendering, int shard, Shot& shot, BundleDraft& draft) {
  const ImageFormat color_format = rendering.settings.color_format;
  const auto encoded = encode_pictures(*shot.pictures, color_format);
  for (std::size_t c = 0; c < encoded.size(); ++c) {
    const ImageFormat format = Channel(c) == Channel::color ? color_format : ImageFormat::png;
    const std::string name =
        fmt::format("{}.{}{}", image_key(shot.image.id), channel_names[c], extension_for(format));
    draft.add(name, encoded[c]);
    shot.image.files[c] = rendering.shard_name(shard) + '/' + name;
  }
}

template <class Row>
std::vector<Row> read_rows(const Bundle& bundle, std::string_view name) {
  Table table = read_bundled_table(bundle, name);
  return with_context(to_string(bundle.folder / name),
                      [&] { return from_table<Row>(std::move(table)); });
}

}  // namespace

std::string image_key(Id image) { return fmt::format("{:08}", image); }

std::string_view name_in_bundle(std::string_view file) { return file.substr(file.rfind('/') + 1); }

std::array<std::string, channel_names.size()> encode_pictures(const Pictures& pictures,
                                                              ImageFormat color_format) {
  return {color_format == ImageFormat::png ? quick_png(pictures.color)
                                           : encode_image(pictures.color, color_format),
          quick_png(pictures.depth_mm), quick_png(pictures.normals), quick_png(pictures.persons),
          quick_png(pictures.parts)};
}

std::uint64_t write_shard(const Plan& plan, const Photographer& photographer,
                          const Rendering& rendering, int shard,
                          const std::function<void()>& on_image) {
  BundleDraft draft(rendering.shard_folder(shard), rendering.stamp());
  const std::span<const CameraRow> cameras = cameras_of(plan, rendering, shard);
  std::vector<ImageRow> images(cameras.size());
  std::vector<std::vector<LabelRow>> labels_by_image(cameras.size());
  const auto scenes = rendering.scenes_of(shard);
  parallel_for(scenes.size(), [&](std::size_t s) {
    photographer.shoot(scenes[s], [&](Shot shot) {
      if (shot.pictures) add_pictures(rendering, shard, shot, draft);
      const std::size_t place = shot.image.id - cameras.front().id;
      images[place] = std::move(shot.image);
      labels_by_image[place] = std::move(shot.labels);
      if (on_image) on_image();
    });
  });
  std::vector<LabelRow> labels;
  for (auto& rows : labels_by_image) std::ranges::move(rows, std::back_inserter(labels));
  parallel_for(2, [&](std::size_t i) {
    add_bundled_table(draft, i == 0 ? images_name : labels_name,
                      i == 0 ? to_table(images) : to_table(labels));
  });
  return draft.publish();
}

Shot Shard::read_shot(const ImageRow& image) const {
  Shot shot{image};
  std::ranges::copy(labels_of(image.id), std::back_inserter(shot.labels));
  if (image.file(Channel::color).empty()) return shot;
  const auto load = [&](Channel channel, auto decode) {
    const std::string bytes = bundle.read(name_in_bundle(image.file(channel)));
    return with_context(image.file(channel), [&] {
      auto picture = decode(bytes);
      if (picture.size != PixelSize{image.width, image.height}) {
        fail("is {} by {}, and its labels are for {} by {}", picture.size.width,
             picture.size.height, image.width, image.height);
      }
      return picture;
    });
  };
  shot.pictures = {
      load(Channel::color, decode_image), load(Channel::depth, decode_grey_png<std::uint16_t>),
      load(Channel::normals, decode_image), load(Channel::persons, decode_grey_png<std::uint8_t>),
      load(Channel::parts, decode_grey_png<std::uint8_t>)};
  return shot;
}

Shard read_shard(const Path& folder) {
  Shard shard{open_bundle(folder)};
  shard.images = read_rows<ImageRow>(shard.bundle, images_name);
  shard.labels = read_rows<LabelRow>(shard.bundle, labels_name);
  std::ranges::stable_sort(shard.labels, {}, &LabelRow::image);
  return shard;
}

Table read_bundled_table(const Bundle& bundle, std::string_view name) {
  bundle.read(name);
  return read_parquet(bundle.folder / name);
}

void add_bundled_table(BundleDraft& draft, const std::string& name, Table table) {
  table.metadata = {{"ossa.schema_version", std::to_string(schema_version)},
                    {"ossa.table", name.substr(0, name.find('.'))}};
  draft.add(name, encode_parquet(table));
}

}  // namespace ossa::corpus
