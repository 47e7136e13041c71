#include "ossa/formats/obj/mtl.h"

#include <set>

#include "ossa/base/text.h"
#include "ossa/formats/polygons/bare.h"
#include "ossa/formats/polygons/words.h"

namespace ossa {
namespace {

/// Blender, which writes most MTL files, maps roughness onto the Phong exponent by this parabola.
constexpr float sharpest_exponent = 1000;
float exponent_for(float roughness) { return sharpest_exponent * square(1 - roughness); }
float roughness_for(float exponent) {
  return 1 - std::sqrt(std::clamp(exponent / sharpest_exponent, 0.0f, 1.0f));
}

/// Decimal commas and no-break spaces count, so that they are refused and not passed over.
bool number_follows(const Words& words) {
  const std::string_view word = words.peek();
  return !word.empty() && word.find_first_not_of("+-.,0123456789eE\xC2\xA0") == word.npos;
}

/// Up to three numbers; those not given keep their value in `v`.
Vec3 some_numbers(Words& words, Vec3 v) {
  for (int i = 0; i < 3 && number_follows(words); ++i) v[i] = static_cast<float>(words.number());
  return v;
}

/// One number is a grey.
Vec3 read_color(Words& words) {
  const Vec3 given = some_numbers(words, {1, -1, -1});
  return max(given.y < 0 ? Vec3(given.x) : given, 0.0f);
}

float read_fraction(Words& words) { return std::clamp(some_numbers(words, Vec3(1)).x, 0.0f, 1.0f); }

struct Map {
  TextureUse use;
  float strength = 1;
};

Map read_map(Words& words, TextureFiles& textures) {
  Map map;
  Wrap wrap = Wrap::repeat;
  while (words.peek().starts_with('-')) {
    const std::string option = lower_case(words.word());
    if (option == "-o") {
      map.use.offset = some_numbers(words, Vec3(0));
    } else if (option == "-s") {
      map.use.scale = some_numbers(words, Vec3(1));
    } else if (option == "-bm" || option == "-mm" || option == "-t") {
      const float first = some_numbers(words, Vec3(1)).x;
      if (option == "-bm") map.strength = first;
    } else if (lower_case(words.word()) == "on" && option == "-clamp") {
      wrap = Wrap::clamp;
    }
  }
  map.use = with_v_down(map.use);
  map.use.texture = textures.add(words.rest(), wrap);
  return map;
}

/// A material whose one-channel maps are not yet packed.
struct Draft {
  Material material{.base_color = {0.8f, 0.8f, 0.8f, 1}, .metallic = 0};
  ChannelMaps maps;
  bool states_roughness = false;
};

/// False for a statement that has no place in a Material.
bool read_statement(const std::string& keyword, Words& words, TextureFiles& textures,
                    Draft& draft) {
  Material& it = draft.material;
  constexpr std::array numeric{"kd", "ke", "d", "tr", "ns", "pr", "pm"};
  // Such as "Kd spectral FILE" and "d -halo 0.5".
  if (std::ranges::count(numeric, keyword) > 0 && !number_follows(words)) return false;
  if (keyword == "kd") {
    it.base_color = Vec4(read_color(words), it.base_color.a);
  } else if (keyword == "ke") {
    it.emissive = min(read_color(words), 1.0f);
  } else if (keyword == "d") {
    it.base_color.a = read_fraction(words);
  } else if (keyword == "tr") {
    // Exporters disagree on its sense, and none means a surface to be invisible.
    if (const float clear = read_fraction(words); clear < 1) it.base_color.a = 1 - clear;
  } else if (keyword == "ns") {
    if (!draft.states_roughness) it.roughness = roughness_for(some_numbers(words, Vec3(0)).x);
  } else if (keyword == "pr") {
    it.roughness = read_fraction(words);
    draft.states_roughness = true;
  } else if (keyword == "pm") {
    it.metallic = read_fraction(words);
  } else if (keyword == "map_kd") {
    it.base_color_map = read_map(words, textures).use;
  } else if (keyword == "map_ke") {
    it.emissive_map = read_map(words, textures).use;
  } else if (keyword == "norm" || keyword == "map_bump" || keyword == "bump") {
    const Map map = read_map(words, textures);
    it.normal_map = map.use;
    it.normal_scale = map.strength;
  } else if (keyword == "map_d") {
    draft.maps.opacity = {read_map(words, textures).use, ChannelMap::alpha_or_red};
  } else if (keyword == "map_pr") {
    draft.maps.roughness = {read_map(words, textures).use};
  } else if (keyword == "map_pm") {
    draft.maps.metallic = {read_map(words, textures).use};
  } else {
    return !keyword.starts_with("map_") && keyword != "disp" && keyword != "refl";
  }
  return true;
}

Material finish(Draft draft, Scene& scene, Warnings& warnings) {
  Material& it = draft.material;
  const auto has = [](const TextureUse& use) { return use.texture != none; };
  // In practice a map replaces its constant, which exporters leave at any value.
  if (has(it.base_color_map) &&
      !scene.images[scene.textures[it.base_color_map.texture].image].bytes.empty()) {
    it.base_color = {1, 1, 1, it.base_color.a};
  }
  if (has(it.emissive_map)) it.emissive = Vec3(1);
  if (has(draft.maps.roughness.use)) it.roughness = 1;
  if (has(draft.maps.metallic.use)) it.metallic = 1;
  if (it.base_color.a < 1 || has(draft.maps.opacity.use)) it.alpha_mode = AlphaMode::blend;
  pack_channel_maps(draft.maps, it, scene, warnings);
  return it;
}

/// MTL has no quoting, and many readers stop at a blank.
std::string one_word(const std::string& name) {
  std::string word = name_on_one_line(name);
  std::ranges::replace(word, ' ', '_');
  return word;
}

class MtlWriter {
 public:
  MtlWriter(const Scene& scene, const Path& obj_path, Warnings& warnings)
      : scene_(scene), images_(one_word(to_string(obj_path.stem())) + '_'), warnings_(warnings) {}

  void add(const Material& it, const std::string& name) {
    const Vec4 color = it.base_color;
    text_ += fmt::format("newmtl {}\nKd {} {} {}\nKs 0.5 0.5 0.5\nKe {} {} {}\n", name, color.r,
                         color.g, color.b, it.emissive.r, it.emissive.g, it.emissive.b);
    const bool opaque = it.alpha_mode == AlphaMode::opaque;
    text_ += fmt::format("Ns {}\nPr {}\nPm {}\nd {}\nillum 2\n", exponent_for(it.roughness),
                         it.roughness, it.metallic, opaque ? 1 : color.a);
    add_map("map_Kd", it.base_color_map);
    if (!opaque) add_map("map_d", it.base_color_map);
    add_map("map_Ke", it.emissive_map);
    add_map(fmt::format("map_Bump -bm {}", it.normal_scale), it.normal_map);
    text_ += '\n';

    const auto has = [](const TextureUse& use) { return use.texture != none; };
    lose(has(it.base_color_map) && Vec3(color) != Vec3(1), "tints on textures");
    lose(has(it.metallic_roughness_map), "metallic-roughness maps");
    lose(has(it.occlusion_map), "occlusion maps");
    lose(it.alpha_mode == AlphaMode::mask, "alpha cut-offs");
    lose(it.unlit, "unlit shading");
    lose(!it.carried.json.empty(), "material extensions");
  }

  std::vector<OutputFile> finish(const Path& obj_path) {
    if (!lost_.empty()) {
      warn(warnings_, "MTL cannot hold these, which are left out: {}",
           join(std::vector(lost_.begin(), lost_.end())));
    }
    const Path folder = obj_path.parent_path();
    std::vector<OutputFile> files{
        {folder / to_path(one_word(to_string(obj_path.stem())) + ".mtl"), text_}};
    for (const auto& [name, bytes] : images_.files())
      files.push_back({folder / to_path(name), bytes});
    return files;
  }

 private:
  void lose(bool present, const char* what) {
    if (present) lost_.emplace(what);
  }

  void add_map(const std::string& statement, const TextureUse& given) {
    const std::string file = images_.file_for(scene_, given.texture, warnings_);
    if (file.empty()) return;
    lose(given.rotation_rad != 0, "texture rotations");
    lose(given.uv_set != 0, "the choice of UV set");
    const TextureUse use = with_v_up({.offset = given.offset, .scale = given.scale});
    text_ += statement;
    if (use.offset != Vec2(0)) text_ += fmt::format(" -o {} {} 0", use.offset.x, use.offset.y);
    if (use.scale != Vec2(1)) text_ += fmt::format(" -s {} {} 1", use.scale.x, use.scale.y);
    if (scene_.textures[given.texture].wrap_u == Wrap::clamp) text_ += " -clamp on";
    text_ += fmt::format(" {}\n", file);
  }

  const Scene& scene_;
  ImageFiles images_;
  Warnings& warnings_;
  std::string text_;
  std::set<std::string> lost_;
};

}  // namespace

std::vector<Material> read_mtl(std::string_view bytes, TextureFiles& textures, Warnings& warnings) {
  const std::string text = decode_text(bytes);
  Words words(text);
  std::vector<Draft> drafts;
  std::set<std::string> unread;
  words.with_line_number([&] {
    while (words.next_line()) {
      const std::string keyword = lower_case(words.word());
      if (keyword == "newmtl") {
        drafts.emplace_back().material.name = words.rest();
      } else if (!drafts.empty() && !read_statement(keyword, words, textures, drafts.back())) {
        unread.insert(keyword);
      }
    }
  });
  if (!unread.empty()) {
    warn(warnings, "these MTL statements are not read: {}",
         join(std::vector(unread.begin(), unread.end())));
  }
  std::vector<Material> materials;
  materials.reserve(drafts.size());
  for (const Draft& draft : drafts) materials.push_back(finish(draft, textures.scene, warnings));
  return materials;
}

MaterialLibrary write_mtl(const Scene& scene, const Path& obj_path, Warnings& warnings) {
  MaterialLibrary library;
  MtlWriter writer(scene, obj_path, warnings);
  UniqueNames names;
  for (const Material& material : scene.materials) {
    library.names.push_back(
        names.claim(material.name.empty() ? "material" : one_word(material.name)));
    writer.add(material, library.names.back());
  }
  library.names.push_back(names.claim("default"));
  writer.add(Draft().material, library.names.back());
  library.files = writer.finish(obj_path);
  return library;
}

}  // namespace ossa
