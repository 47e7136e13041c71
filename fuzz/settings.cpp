#include "settings.h"

#include "ossa/base/error.h"
#include "ossa/base/settings.h"
#include "ossa/body/templates.h"
#include "ossa/check/limits.h"
#include "ossa/gear/props/design.h"
#include "ossa/gear/shell/design.h"
#include "ossa/humanoid/map_file.h"
#include "ossa/pipeline/clip_settings.h"
#include "ossa/pipeline/project/project.h"
#include "ossa/rig/fit/hints.h"
#include "support/sample_scene.h"

namespace ossa {

void parse_as_every_settings_file(std::string_view bytes, const Path& path) {
  parse_settings(bytes, 1);  // Every reader refuses bad syntax in this same way.
  write_file(path, std::string(bytes));
  static const Scene sample = sample_scene(0);
  Scene scene = sample;
  const std::function<void()> readers[] = {
      [&] { decode_map(scene, bytes); },
      [&] { parse_hints(bytes); },
      [&] { parse_limits(bytes); },
      [&] { read_clip_rules(path); },
      [&] { load_templates(scene, path); },
      [&] { parse_shell(bytes, "shell"); },
      [&] { parse_prop_design(bytes, "prop"); },
      [&] { projects::parse_project(bytes); },
  };
  for (const auto& read : readers) {
    try {
      read();
    } catch (const Error&) {
      continue;
    }
  }
}

}  // namespace ossa
