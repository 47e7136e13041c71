#include "ossa/pipeline/humanoid_of.h"

#include "ossa/base/error.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/map_file.h"

namespace ossa {

Humanoid require_humanoid(const Scene& scene, const Path& map) {
  const std::vector<Path>& files = scene.origin.files;
  const std::string file = files.empty() ? "" : to_string(files.front()) + ": ";
  if (!map.empty()) {
    return with_context(file + to_string(map), [&] {
      return complete_humanoid(scene, decode_map(scene, read_file(map)));
    });
  }
  HumanoidSearch search = find_humanoid(scene);
  if (search.humanoid) return std::move(*search.humanoid);
  const bool can_map = scene.nodes.size() >= 5;  // The hips and four limbs.
  fail("{}no humanoid found: {}; {}", file, search.problem,
       can_map ? "if it is one, fill in the map that `ossa info --write-map` writes, and give it "
                 "with --map (or --source-map for a motion); `ossa rig` rigs a bare mesh"
               : "it must be rigged first, which `ossa rig` does");
}

void adopt_map(Scene& scene, const Path& map) {
  scene.declared_roles = require_humanoid(scene, map).roles;
  scene.origin.files.push_back(map);
}

}  // namespace ossa
