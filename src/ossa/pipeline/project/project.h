#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ossa/base/settings.h"
#include "ossa/formats/format.h"
#include "ossa/model/body_template.h"

namespace ossa::projects {

// What ossa.toml says; docs/projects.md gives the keys. Paths are relative to its folder, and a
// `line` is where it says so. Choices stay words, already checked, so that they can key the cache.

inline constexpr std::string_view default_file_name = "ossa.toml";
/// As a base's source.
inline constexpr std::string_view anny_source = "anny";

struct Base {
  std::string source;
  std::optional<float> height_m;
  std::string skeleton;
  bool mend = false;
  std::string map;
  std::string hints;
  std::string units;
  std::string up;
  std::string facing;
  // Of ANNY alone.
  std::string preset;
  std::vector<std::string> parameters;  ///< "weight=0.7".
  std::vector<std::string> morph_presets;
};

struct Clips {
  std::vector<std::string> sources;
  std::vector<std::string> only;
  std::string settings;
  std::vector<Setting> options;  ///< For `set_clip_option`.
};

struct Design {
  std::string name;
  std::string source;
  std::string height;
};

struct Look {
  std::string name;
  int line = 0;
  std::vector<MorphWeight> shape;
  std::string material;
  std::map<std::string, std::string> images;  ///< By slot.
};

struct Item {
  enum class Kind { garment, shell, attach, hold };

  std::string name;
  int line = 0;
  Kind kind = Kind::garment;
  std::string source;
  std::string place;  ///< A garment's part of the body, or a socket.
  std::string color;
  std::string made_on;
  std::string look;
  std::vector<std::size_t> over;  ///< Earlier items that lie under it, from the inside out.
  bool fix = false;
  int max_texture = 0;
};

struct FrontViewOptions {
  int view = 0;  ///< Of the three, from the left.
  int size = 1024;
  float margin = 0.1f;  ///< Left free on each side, as a share of the size.
};

struct Generator {
  std::string name;
  std::vector<std::string> command;  ///< Empty for the built-in image step.
  FrontViewOptions front_view;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  bool needs_approval = false;
  std::optional<float> time_limit_s;
};

/// By field: "author", "licence" and so on. What is unstated is absent.
using Credit = std::map<std::string, std::string>;

/// A file, folder or built-in part that the project names.
struct Source {
  std::string name;
  int line = 0;
  std::string use;  ///< "base", "gear coat"; empty for a file of settings, which gets no credit.
};

struct Project {
  std::string name = "character";
  Path output = "out";
  std::vector<std::string> allowed_folders;
  Base base;
  Clips clips;
  std::vector<Design> designs;
  std::vector<Look> looks;  ///< The templates, and each skin that none of them wears.
  std::vector<Item> items;
  std::string engine;
  std::string format = "glb";
  int max_texture = 0;
  int icon_size = 256;
  std::string limits;  ///< For `parse_limits`.
  bool strict = false;
  std::map<std::string, Credit> credits;  ///< By source, or by a folder of sources.
  std::vector<Generator> generators;      ///< Each after those whose outputs it reads.
  std::vector<Source> sources;
};

/// An unknown key or a wrong value is an Error that gives its line. No other file is looked at.
Project parse_project(std::string_view toml);

/// Writes a commented project that builds as it stands, and returns its path. It is an Error if
/// the folder has one already.
Path init_project(const Path& folder);

}  // namespace ossa::projects
