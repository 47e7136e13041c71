#include "ossa/pipeline/project/project.h"

#include <set>

#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/body/anny/phenotype.h"
#include "ossa/check/limits.h"
#include "ossa/gear/shell/design.h"
#include "ossa/humanoid/presets.h"
#include "ossa/pipeline/clip_settings.h"
#include "ossa/pipeline/delivery/engine.h"
#include "ossa/pipeline/morphing.h"
#include "ossa/pipeline/project/credits.h"
#include "ossa/pipeline/project/generators.h"
#include "ossa/pipeline/project/table.h"

namespace ossa::projects {
namespace {

constexpr int project_version = 1;
constexpr int largest_texture = 16384;
constexpr std::array item_keys{"garment", "shell", "attach", "hold"};  ///< By Item::Kind.
constexpr std::array image_slots{"base_color", "normal", "metallic_roughness", "occlusion",
                                 "emissive"};

/// For what names a file on any system.
void require_plain_name(const std::string& name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == ' ' || c >= 0x80;
  };
  if (name.empty() || !std::ranges::all_of(name, is_plain)) {
    fail("\"{}\" cannot name a file; use letters, digits, spaces, - and _", name);
  }
}

void require_filled(const std::string& text) {
  if (trim(text).empty()) fail("is empty; fill it in or remove it");
}

Table::Check one_of(std::vector<std::string> words) {
  return [words = std::move(words)](const std::string& word) {
    if (std::ranges::count(words, word) == 0) fail("\"{}\" is none of {}", word, join(words));
  };
}

/// One spelling for each path, on every system.
std::string plain_path(std::string text) {
  std::ranges::replace(text, '\\', '/');
  const std::u8string plain = to_path(text).lexically_normal().generic_u8string();
  return {plain.begin(), plain.end() - (plain.size() > 1 && plain.back() == '/' ? 1 : 0)};
}

std::string name_of(const Table& table) {
  try {
    require_plain_name(table.key());
  } catch (const Error& error) {
    table.refuse({}, error.what());
  }
  return table.key();
}

std::vector<std::string> paths(Table& table, std::string_view key) {
  std::vector<std::string> all = table.list(key, require_filled);
  std::ranges::transform(all, all.begin(), plain_path);
  return all;
}

class ProjectReader {
 public:
  Project read(Table top) && {
    if (std::string name = top.text("name", require_plain_name); !name.empty()) it_.name = name;
    if (std::string out = top.text("output", require_filled); !out.empty()) {
      it_.output = to_path(plain_path(out));
    }
    it_.allowed_folders = paths(top, "allow_folders");
    using Part = void (ProjectReader::*)(Table&);
    constexpr std::pair<std::string_view, Part> parts[] = {
        {"base", &ProjectReader::base},         {"clips", &ProjectReader::clips},
        {"morphs", &ProjectReader::morphs},     {"skins", &ProjectReader::skins},
        {"templates", &ProjectReader::looks},   {"target", &ProjectReader::target},
        {"textures", &ProjectReader::textures}, {"gear", &ProjectReader::gear},
        {"limits", &ProjectReader::limits},     {"generate", &ProjectReader::generators},
        {"credits", &ProjectReader::credits}};
    // A misspelt table is reported as that, and not as whatever its absence causes.
    for (const auto& [key, part] : parts) top.table(key);
    top.finish();
    for (const auto& [key, part] : parts) {
      Table table = top.table(key);
      (this->*part)(table);
      table.finish();
    }
    return std::move(it_);
  }

 private:
  std::string source(Table& table, std::string_view key, const std::string& use = {}) {
    std::string name = plain_path(table.text(key, require_filled));
    if (!name.empty()) it_.sources.push_back({name, table.line(key), use});
    return name;
  }

  void base(Table& table) {
    Base& base = it_.base;
    base.source = source(table, "source", "base");
    base.height_m = table.number("height", 0.01f, 100);
    base.skeleton = table.text("skeleton", family_named);
    base.mend = table.flag("mend");
    if (base.source == anny_source) {
      base.preset = table.text("preset", anny::preset_named);
      Table set = table.table("set");
      for (const Setting& it : set.other_values()) {
        set.word(it.key, [&](const std::string& value) {
          anny::parse_parameter(base.parameters.emplace_back(it.key + "=" + value));
        });
      }
      set.finish();
      return;
    }
    base.map = source(table, "map");
    base.hints = source(table, "hints");
    base.units = table.word("units", parse_unit);
    base.up = table.text("up", parse_axis);
    base.facing = table.text("facing", parse_axis);
    table.finish();
    if (base.source.empty()) {
      table.refuse("source", R"(is missing; give a file, "builtin:mannequin" or "anny")");
    }
  }

  void clips(Table& table) {
    Clips& clips = it_.clips;
    clips.sources = paths(table, "sources");
    for (const std::string& name : clips.sources) {
      it_.sources.push_back({name, table.line("sources"), "clips"});
    }
    clips.only = table.list("only", require_filled);
    clips.settings = source(table, "settings");
    for (const char* key : {"travel", "in_place", "root_motion", "contacts", "mirror", "loop",
                            "fps", "trim", "reduce"}) {
      table.word(key, [&](const std::string& value) {
        RetargetOptions trial;
        set_clip_option(trial, key, value);
        clips.options.push_back({key, value});
      });
    }
  }

  void morphs(Table& table) {
    it_.base.morph_presets = table.list("presets", anny::preset_named);
    if (!it_.base.morph_presets.empty() && it_.base.source != anny_source) {
      table.refuse("presets", R"(only ANNY has presets; set base.source = "anny")");
    }
    for (Table& own : table.other_tables()) {
      const Design& design =
          it_.designs.emplace_back(Design{name_of(own), source(own, "source", "morph " + own.key()),
                                          own.word("height", parse_design_height)});
      own.finish();
      if (design.source.empty()) own.refuse("source", "is missing; name the design's file");
    }
  }

  void skins(Table& table) {
    for (Table& own : table.other_tables()) {
      Look& skin = skins_.emplace_back(Look{name_of(own), own.line()});
      skin.material = own.text("material");
      for (const char* slot : image_slots) {
        std::string file = source(own, slot, "skin " + skin.name);
        if (!file.empty()) skin.images[slot] = std::move(file);
      }
      own.finish();
      if (skin.images.empty()) own.refuse({}, "has no image; add base_color = \"FILE\", say");
    }
  }

  void looks(Table& table) {
    std::set<std::string> taken;
    for (Table& own : table.other_tables()) {
      Look look;
      own.text("skin", [&](const std::string& name) {
        const auto skin = std::ranges::find(skins_, name, &Look::name);
        if (skin == skins_.end()) fail("there is no [skins.{}]", name);
        look = *skin;
      });
      taken.insert({look.name, own.key()});
      look.name = name_of(own);
      look.line = own.line();
      Table shape = own.table("shape");
      for (const Setting& it : shape.other_values()) {
        look.shape.push_back({it.key, shape.number(it.key, -2, 2).value_or(0)});
      }
      shape.finish();
      own.finish();
      it_.looks.push_back(std::move(look));
    }
    std::ranges::copy_if(skins_, std::back_inserter(it_.looks),
                         [&](const Look& skin) { return !taken.contains(skin.name); });
  }

  void target(Table& table) {
    it_.engine = table.text("engine", engine_named);
    const std::string format = table.text("format", one_of({"glb", "gltf", "fbx", "usdz"}));
    if (!format.empty()) it_.format = format;
  }

  void textures(Table& table) {
    it_.max_texture = table.integer("character", 1, largest_texture, 0);
    item_texture_ = table.integer("items", 1, largest_texture, 0);
    it_.icon_size = table.integer("icons", 16, 2048, it_.icon_size);
  }

  void item_source(Table& own, Item& item) {
    const auto is_given = [&](const char* key) { return own.has(key); };
    if (std::ranges::count_if(item_keys, is_given) != 1) {
      own.refuse({}, "needs exactly one of garment, shell, attach and hold");
    }
    const auto key = std::ranges::find_if(item_keys, is_given);
    item.kind = static_cast<Item::Kind>(key - item_keys.begin());
    const std::string use = "gear " + item.name;
    if (item.kind != Item::Kind::shell || extension_of(to_path(Table(own).text(*key))) == ".toml") {
      item.source = source(own, *key, use);
    } else {
      item.source = own.text(*key, one_of(builtin_shell_names()));
    }
    if (item.kind == Item::Kind::shell) {
      item.color = own.text("color", parse_hex_color);
      item.look = source(own, "look", use);
    } else if (item.kind == Item::Kind::garment) {
      item.place = own.text("place");
      item.made_on = source(own, "made_on", use);
    } else {
      item.place = own.text("socket");
    }
  }

  void gear(Table& table) {
    const bool fix = table.flag("fix");
    std::set<std::string> file_names;
    for (Table& own : table.other_tables()) {
      Item item{name_of(own), own.line()};
      if (!file_names.insert(lower_case(item.name)).second) {
        own.refuse({}, "differs only in case from another item, whose file it would overwrite");
      }
      item_source(own, item);
      std::set<std::size_t> under;
      own.list("over", [&](const std::string& name) {
        const auto lower = std::ranges::find(it_.items, name, &Item::name);
        if (lower == it_.items.end()) fail("no item \"{}\" comes before this one", name);
        under.insert(lower->over.begin(), lower->over.end());
        under.insert(lower - it_.items.begin());
      });
      item.over.assign(under.begin(), under.end());
      item.fix = own.flag("fix", fix);
      item.max_texture = own.integer("max_texture", 1, largest_texture, item_texture_);
      own.finish();
      it_.items.push_back(std::move(item));
    }
  }

  /// Each is tried on the line where it stands, so that an error gives that line.
  void add_limit(int line, const std::string& name, const std::string& value) {
    const std::string text = fmt::format("{} = {}\n", quote_setting(name), value);
    parse_limits(std::string(std::max(line, 1) - 1, '\n') + text);
    it_.limits += text;
  }

  void limits(Table& table) {
    it_.strict = table.flag("strict");
    for (const Setting& it : table.other_values()) {
      add_limit(it.line, it.key, quote_setting(it.value));
    }
    for (Table& own : table.other_tables()) {
      std::vector<std::string> pairs;
      for (const char* key : {"warn", "fail"}) {
        const std::optional<float> value = own.number(key, 0, 1e9f);
        if (value) pairs.push_back(fmt::format("{} = {}", key, *value));
      }
      own.finish();
      add_limit(own.line(), own.key(), "{" + join(pairs) + "}");
    }
  }

  void generator_job(Table& own, Generator& step) {
    if (own.has("command") == own.has("front_view")) {
      own.refuse({}, "needs exactly one of command and front_view");
    }
    step.outputs = paths(own, "outputs");
    if (own.has("command")) {
      step.command = own.list("command", {}, true);
      if (step.command.empty()) own.refuse("command", "is empty; start it with a program");
      step.inputs = paths(own, "inputs");
      step.time_limit_s = own.number("timeout", 0.001f, 1e6f);
      return;
    }
    step.inputs = {plain_path(own.text("front_view", require_filled))};
    FrontViewOptions& view = step.front_view;
    view.view = own.integer("view", 1, 3, view.view + 1) - 1;
    view.size = own.integer("size", 16, 8192, view.size);
    view.margin = own.number("margin", 0, 0.45f).value_or(view.margin);
    if (step.outputs.size() > 1) own.refuse("outputs", "the front view is one image; name one");
  }

  void generators(Table& table) {
    std::set<std::string> made;
    for (Table& own : table.other_tables()) {
      Generator& step = it_.generators.emplace_back(Generator{name_of(own)});
      generator_job(own, step);
      step.needs_approval = own.flag("approve");
      own.finish();
      if (step.outputs.empty()) own.refuse("outputs", "is missing; list the files that it makes");
      for (const std::string& file : step.outputs) {
        if (!made.insert(file).second) own.refuse("outputs", file + " is made twice");
        it_.sources.push_back({file, own.line("outputs"), "generator " + step.name});
      }
    }
    if (const std::string stuck = sort_generators(it_.generators); !stuck.empty()) {
      table.table(stuck).refuse("inputs", "its inputs wait on a circle of steps; break the circle");
    }
  }

  void credits(Table& table) {
    for (Table& own : table.other_tables()) {
      Credit& credit = it_.credits[plain_path(own.key())];
      for (const std::string_view field : credit_fields) {
        const bool is_american = field == "licence" && own.has("license") && !own.has(field);
        // As a number, version 1.10 would become 1.1.
        const std::string value = own.text(is_american ? "license" : field);
        if (!value.empty()) credit[std::string(field)] = value;
      }
      own.finish();
    }
  }

  Project it_;
  std::vector<Look> skins_;
  int item_texture_ = 0;
};

}  // namespace

Project parse_project(std::string_view toml) {
  return ProjectReader().read(Table(toml, project_version));
}

}  // namespace ossa::projects
