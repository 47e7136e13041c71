#include "ossa/motion/procedural.h"

#include <array>

#include "ossa/motion/procedural/clips.h"

namespace ossa {
namespace {

struct Recipe {
  std::string_view name;
  Clip (*make)();
};

constexpr std::array recipes{Recipe{"idle", idle_clip},       Recipe{"talk", talk_clip},
                             Recipe{"walk", walk_clip},       Recipe{"run", run_clip},
                             Recipe{"gesture", gesture_clip}, Recipe{"point", point_clip},
                             Recipe{"nod", nod_clip},         Recipe{"react", react_clip}};

}  // namespace

std::vector<std::string_view> procedural_clip_names() {
  std::vector<std::string_view> names;
  names.reserve(recipes.size());
  for (const Recipe& recipe : recipes) names.push_back(recipe.name);
  return names;
}

std::optional<Clip> procedural_clip(std::string_view name) {
  for (const Recipe& recipe : recipes) {
    if (recipe.name != name) continue;
    Clip clip = recipe.make();
    clip.name = name;
    return clip;
  }
  return std::nullopt;
}

}  // namespace ossa
