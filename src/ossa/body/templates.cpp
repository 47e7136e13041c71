#include "ossa/body/templates.h"

#include <nlohmann/json.hpp>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/settings.h"
#include "ossa/base/text.h"
#include "ossa/media/codec.h"
#include "ossa/model/shape.h"

namespace ossa {
namespace {

constexpr int templates_version = 1;
constexpr std::string_view table_prefix = "templates.";

constexpr std::array<std::pair<std::string_view, TextureUse Material::*>, 5> slots{{
    {"base_color", &Material::base_color_map},
    {"normal", &Material::normal_map},
    {"metallic_roughness", &Material::metallic_roughness_map},
    {"occlusion", &Material::occlusion_map},
    {"emissive", &Material::emissive_map},
}};

TextureUse Material::* slot_named(std::string_view name) {
  const auto found = std::ranges::find(slots, name, [](const auto& it) { return it.first; });
  return found == slots.end() ? nullptr : found->second;
}

template <class Part>
std::string names_of(const std::vector<Part>& parts) {
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &Part::name);
  return names.empty() ? "none" : join(names);
}

/// That of the body's largest surface with UVs.
std::string skin_material(const Scene& scene) {
  const Surface* largest = nullptr;
  for (const Mesh& mesh : scene.meshes) {
    for (const Surface& surface : mesh.surfaces) {
      if (mesh.wear || surface.uvs.empty() || surface.material == none) continue;
      if (largest == nullptr || surface.corners.size() > largest->corners.size())
        largest = &surface;
    }
  }
  if (largest == nullptr) fail("the character has no material with UVs to put an image on");
  return scene.materials[largest->material].name;
}

ImageIndex add_image(Scene& scene, const Path& file) {
  const std::string bytes = read_file(file);
  const std::optional<ImageFormat> format = image_format_of(bytes);
  if (!format) fail("is no PNG, JPEG, WebP, TGA or BMP image");
  image_size(bytes);
  scene.origin.files.push_back(file);
  const Shared<char> content(std::vector(bytes.begin(), bytes.end()));
  const auto same = std::ranges::find(scene.images, content, &Image::bytes);
  if (same != scene.images.end()) return same - scene.images.begin();
  scene.images.push_back({to_string(file.stem()), std::string(mime_type_of(*format)), content});
  return std::ssize(scene.images) - 1;
}

void read_template(Scene& scene, const SettingsTable& table, const Path& folder,
                   BodyTemplate& figure) {
  const auto named = std::ranges::find(table.settings, "material", &Setting::key);
  for (const Setting& it : table.settings) {
    with_context(fmt::format("line {}", it.line), [&] {
      if (it.key == "shape") {
        figure.shape = parse_shape(it.value);
      } else if (it.key == "material") {
        if (std::ranges::count(scene.materials, it.value, &Material::name) > 0) return;
        fail("there is no material \"{}\"; there are {}", it.value, names_of(scene.materials));
      } else if (slot_named(it.key) != nullptr) {
        figure.textures.push_back(
            {named == table.settings.end() ? skin_material(scene) : named->value, it.key,
             with_context(it.value, [&] { return add_image(scene, folder / to_path(it.value)); })});
      } else {
        fail(
            "\"{}\" is no key of a template; use shape, material, base_color, normal, "
            "metallic_roughness, occlusion or emissive",
            it.key);
      }
    });
  }
}

std::vector<BodyTemplate> read_templates(Scene& scene, const Path& file) {
  std::vector<BodyTemplate> figures;
  for (const SettingsTable& table : parse_settings(read_file(file), templates_version)) {
    if (!table.name.starts_with(table_prefix)) {
      if (table.settings.empty()) continue;
      fail("line {}: each template is a table named [templates.NAME]", table.settings[0].line);
    }
    const std::string path = table.name.substr(table_prefix.size());
    const std::string name = path.substr(0, path.find('.'));
    auto figure = std::ranges::find(figures, name, &BodyTemplate::name);
    if (figure == figures.end()) figure = figures.insert(figure, {name});
    if (path != name + ".shape") {
      read_template(scene, table, file.parent_path(), *figure);
      continue;
    }
    for (const Setting& it : table.settings) {
      const auto weight = [&] { return parse_number(it.value, -2, 2); };
      figure->shape.push_back({it.key, with_context(fmt::format("line {}", it.line), weight)});
    }
  }
  if (figures.empty()) fail("names no template; each is a table named [templates.NAME]");
  return figures;
}

/// Only what any file system takes in a name.
std::string file_word(std::string text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c >= 0x80;
  };
  std::ranges::replace_if(text, std::not_fn(is_plain), '_');
  return text;
}

nlohmann::ordered_json moved_joints(Scene scene, const BodyTemplate& figure) {
  std::vector<bool> movable(scene.nodes.size());
  for (const Morph& morph : scene.morphs) {
    for (const JointOffset& it : morph.joint_offsets) movable[it.node] = true;
  }
  set_shape(scene, figure.shape);
  auto translations = nlohmann::ordered_json::object();
  for (NodeIndex n = 0; n < std::ssize(movable); ++n) {
    const Vec3 at = scene.nodes[n].rest.translation;
    if (movable[n]) translations[node_label(scene, n)] = {at.x, at.y, at.z};
  }
  return translations;
}

}  // namespace

void load_templates(Scene& scene, const Path& file) {
  with_context(to_string(file), [&] {
    for (BodyTemplate& figure : read_templates(scene, file)) {
      Scene trial = scene;
      with_context(fmt::format("template \"{}\": the character", figure.name),
                   [&] { set_shape(trial, figure.shape); });
      std::erase_if(scene.templates,
                    [&](const BodyTemplate& it) { return it.name == figure.name; });
      scene.templates.push_back(std::move(figure));
    }
  });
  scene.origin.files.push_back(file);
}

const BodyTemplate& template_named(const Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.templates, name, &BodyTemplate::name);
  if (found != scene.templates.end()) return *found;
  if (scene.templates.empty()) fail("has no templates; --templates FILE.toml adds them");
  fail("has no template \"{}\"; it has {}", name, names_of(scene.templates));
}

void apply_textures(Scene& scene, const BodyTemplate& figure) {
  for (const auto& [name, slot, image] : figure.textures) {
    for (Material& material : scene.materials) {
      if (material.name != name || slot_named(slot) == nullptr) continue;
      TextureUse& use = material.*slot_named(slot);
      // A factor that stood in for a missing map would tint the new one.
      if (use.texture == none) {
        if (slot == "base_color") material.base_color = Vec4(1, 1, 1, material.base_color.a);
        if (slot == "metallic_roughness") material.roughness = 1;
        if (slot == "emissive") material.emissive = Vec3(1);
      }
      Texture texture = use.texture == none ? Texture() : scene.textures[use.texture];
      if (texture.image == image) continue;
      texture.image = image;
      texture.carried = {};
      use.texture = std::ssize(scene.textures);
      scene.textures.push_back(std::move(texture));
    }
  }
}

void drop_templates(Scene& scene) {
  std::vector<bool> unused(scene.images.size());
  for (const BodyTemplate& figure : std::exchange(scene.templates, {})) {
    for (const TemplateTexture& it : figure.textures) {
      unused[it.image] = std::ranges::count(scene.textures, it.image, &Texture::image) == 0;
    }
  }
  for (auto image = std::ssize(unused) - 1; image >= 0; --image) {
    if (!unused[image]) continue;
    scene.images.erase(scene.images.begin() + image);
    for (Texture& texture : scene.textures) texture.image -= texture.image > image ? 1 : 0;
  }
}

std::vector<OutputFile> export_templates(const Scene& scene, const Path& character) {
  using Json = nlohmann::ordered_json;
  const std::string stem = to_string(character.stem());
  std::vector<OutputFile> files{{character.parent_path() / to_path(stem + ".templates.json")}};
  std::vector<std::string> uris(scene.images.size());
  const auto uri_of = [&](const BodyTemplate& figure, const TemplateTexture& use) {
    const Shared<char>& bytes = scene.images[use.image].bytes;
    std::string& uri = uris[use.image];
    if (!uri.empty()) return uri;
    const ImageFormat format =
        image_format_of({bytes.data(), bytes.size()}).value_or(ImageFormat::png);
    const std::string start =
        fmt::format("{}.{}.{}", stem, file_word(figure.name), file_word(use.slot));
    const auto is_taken = [&](const std::string& it) { return it.starts_with(start); };
    const auto taken = std::ranges::count_if(uris, is_taken);
    uri = fmt::format("{}{}{}", start, taken > 0 ? std::to_string(taken + 1) : "",
                      extension_for(format));
    files.push_back({character.parent_path() / to_path(uri), {bytes.begin(), bytes.end()}});
    return uri;
  };
  Json list = Json::array();
  for (const BodyTemplate& figure : scene.templates) {
    Json entry{{"name", figure.name}, {"shape", Json::object()}, {"textures", Json::array()}};
    for (const auto& [morph, weight] : figure.shape) entry["shape"][morph] = weight;
    for (const TemplateTexture& use : figure.textures) {
      entry["textures"].push_back(
          {{"material", use.material}, {"slot", use.slot}, {"file", uri_of(figure, use)}});
    }
    entry["translations"] = moved_joints(scene, figure);
    list.push_back(std::move(entry));
  }
  files.front().bytes = Json{{"version", templates_version}, {"templates", list}}.dump(
                            2, ' ', false, Json::error_handler_t::replace) +
                        '\n';
  return files;
}

}  // namespace ossa
