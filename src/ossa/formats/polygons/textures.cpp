#include "ossa/formats/polygons/textures.h"

#include "ossa/base/text.h"
#include "ossa/formats/allowed.h"
#include "ossa/media/codec.h"

namespace ossa {
namespace {

namespace fs = std::filesystem;

constexpr int alpha = 3;

Path with_forward_slashes(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '\\', '/');
  return to_path(text).lexically_normal();
}

/// The file in `folder` that has this name in any letter case, or else an empty path.
Path find_in(const Path& folder, const Path& name) {
  Path found;
  std::error_code error;
  for (fs::directory_iterator it(folder / ".", error), end; !error && it != end;
       it.increment(error)) {
    const Path candidate = folder / it->path().filename();
    if (lower_case(to_string(candidate.filename())) != lower_case(to_string(name))) continue;
    if (found.empty() || candidate < found) found = candidate;
  }
  return found;
}

std::string_view bytes_of(const Image& image) { return {image.bytes.data(), image.bytes.size()}; }

/// The image behind a map, if it has pixels.
ImageIndex image_of(const Scene& scene, const TextureUse& use) {
  if (use.texture == none) return none;
  const ImageIndex image = scene.textures[use.texture].image;
  return scene.images[image].bytes.empty() ? none : image;
}

/// An image whose channels come from the given maps, and are full where there is none. It has the
/// size of the largest.
Bitmap combine(const Scene& scene, const std::array<ChannelMap, 4>& channels) {
  std::map<ImageIndex, Bitmap> sources;
  PixelSize size;
  for (const ChannelMap& map : channels) {
    const ImageIndex image = image_of(scene, map.use);
    if (image == none || sources.contains(image)) continue;
    sources[image] = decode_image(bytes_of(scene.images[image]));
    if (sources[image].size.area() > size.area()) size = sources[image].size;
  }
  Bitmap packed(size, {255, 255, 255, 255});
  for (int c = 0; c < 4; ++c) {
    if (image_of(scene, channels[c].use) == none) continue;
    const Bitmap& source = sources[image_of(scene, channels[c].use)];
    int from = channels[c].channel;
    if (from == ChannelMap::alpha_or_red) from = is_opaque(source) ? 0 : alpha;
    for (std::int64_t y = 0; y < size.height; ++y) {
      for (std::int64_t x = 0; x < size.width; ++x) {
        packed.at(x, y)[c] = source.at(x * source.size.width / size.width,
                                       y * source.size.height / size.height)[from];
      }
    }
  }
  return packed;
}

/// A texture with each map in its channel: the one that they share if it is so already.
TextureUse pack(const std::array<ChannelMap, 4>& channels, Scene& scene, Warnings& warnings) {
  TextureUse first;
  bool in_place = true;
  std::string name = "packed";
  for (int c = 0; c < 4; ++c) {
    const ImageIndex image = image_of(scene, channels[c].use);
    if (image == none) continue;
    if (first.texture == none) first = channels[c].use;
    in_place = in_place && image == image_of(scene, first) &&
               (channels[c].channel == c || (c == alpha && channels[0].use.texture != none &&
                                             channels[c].channel == ChannelMap::alpha_or_red));
    name += fmt::format("_{}{}.{}", "rgba"[c], image, channels[c].channel);
  }
  if (in_place) return first.texture == none ? channels[0].use : first;
  ImageIndex image = std::ranges::find(scene.images, name, &Image::name) - scene.images.begin();
  try {
    if (image == std::ssize(scene.images)) {
      add_image(scene, "", encode_image(combine(scene, channels), ImageFormat::png), warnings);
      scene.images.back().name = name;
    }
  } catch (const Error& error) {
    warn(warnings, "a one-channel map is left out: {}", error.what());
    return channels[0].use;
  }
  const Texture& like = scene.textures[first.texture];
  first.texture = texture_of(scene, image, like.wrap_u, like.wrap_v);
  return first;
}

}  // namespace

std::optional<OutputFile> read_neighbour(std::string_view name, const Path& main,
                                         const Path& folder, const ReadOptions& options,
                                         Scene& scene, Warnings& warnings) {
  const Path given = with_forward_slashes(name);
  std::string problem = "is missing";
  for (const Path& path : {folder / given, find_in(folder, given.filename()),
                           find_in(folder / "textures", given.filename())}) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) continue;
    if (!may_refer_to(main, path, options)) {
      problem = "is outside the file's folder, and is not read; see --allow-folder";
      continue;
    }
    try {
      OutputFile file{path, read_file(path)};
      scene.origin.files.push_back(path);
      return file;
    } catch (const Error& error) {
      problem = error.what();
    }
  }
  warn(warnings, "\"{}\" {}", name, problem);
  return std::nullopt;
}

ImageIndex add_image(Scene& scene, std::string_view uri, std::string_view bytes,
                     Warnings& warnings) {
  Image& image = scene.images.emplace_back();
  image.name = to_string(to_path(uri).stem());
  image.uri = uri;
  if (const std::optional<ImageFormat> format = image_format_of(bytes)) {
    image.mime_type = mime_type_of(*format);
    image.bytes = std::vector(bytes.begin(), bytes.end());
  } else if (!bytes.empty()) {
    warn(warnings, "\"{}\" is not a PNG, JPEG, WebP, TGA or BMP image, and is not read", uri);
  }
  return static_cast<ImageIndex>(scene.images.size()) - 1;
}

TextureIndex texture_of(Scene& scene, ImageIndex image, Wrap wrap_u, Wrap wrap_v) {
  const auto found = std::ranges::find_if(scene.textures, [&](const Texture& it) {
    return it.image == image && it.wrap_u == wrap_u && it.wrap_v == wrap_v;
  });
  const TextureIndex index = found - scene.textures.begin();
  if (found == scene.textures.end()) scene.textures.push_back({"", image, wrap_u, wrap_v});
  return index;
}

TextureIndex TextureFiles::add(std::string_view name, Wrap wrap) {
  if (name.empty()) return none;
  const Path given = with_forward_slashes(name);
  if (!images.contains(given)) {
    const std::optional<OutputFile> file =
        read_neighbour(name, main, folder, options, scene, warnings);
    const Path& key = file ? file->path : given;  // Several names may lead to one file.
    if (!images.contains(key)) {
      images[key] = add_image(scene, to_string(given), file ? file->bytes : "", warnings);
    }
    images[given] = images[key];
  }
  return texture_of(scene, images[given], wrap, wrap);
}

void pack_channel_maps(const ChannelMaps& maps, Material& material, Scene& scene,
                       Warnings& warnings) {
  const TextureUse color = material.base_color_map;
  material.base_color_map =
      pack({{{color, 0}, {color, 1}, {color, 2}, maps.opacity}}, scene, warnings);
  material.metallic_roughness_map = pack({{{}, maps.roughness, maps.metallic}}, scene, warnings);
  material.occlusion_map = pack({maps.occlusion}, scene, warnings);
}

// Both rotations are anticlockwise on the image as it is seen, so only the offsets differ.
TextureUse with_v_up(TextureUse use) {
  use.offset = {use.offset.x + use.scale.y * std::sin(use.rotation_rad),
                1 - use.offset.y - use.scale.y * std::cos(use.rotation_rad)};
  return use;
}

TextureUse with_v_down(TextureUse use) {
  use.offset = {use.offset.x - use.scale.y * std::sin(use.rotation_rad), with_v_up(use).offset.y};
  return use;
}

std::string ImageFiles::file_for(const Scene& scene, TextureIndex texture, Warnings& warnings) {
  if (texture == none || scene.textures[texture].image == none) return "";
  const ImageIndex index = scene.textures[texture].image;
  const auto [entry, is_new] = names_.try_emplace(index);
  if (!is_new) return entry->second;
  const Image& image = scene.images[index];
  try {
    std::string bytes(bytes_of(image));
    if (bytes.empty()) fail("its file was not found");
    const bool jpeg = image_format_of(bytes) == ImageFormat::jpeg;
    if (!jpeg && image_format_of(bytes) != ImageFormat::png) {
      bytes = encode_image(decode_image(bytes), ImageFormat::png);
    }
    entry->second = fmt::format("{}{}{}", prefix_, index, jpeg ? ".jpg" : ".png");
    files_[entry->second] = std::move(bytes);
  } catch (const Error& error) {
    warn(warnings, "image \"{}\" is left out: {}", image.uri.empty() ? image.name : image.uri,
         error.what());
  }
  return entry->second;
}

}  // namespace ossa
