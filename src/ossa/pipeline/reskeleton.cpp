#include "ossa/pipeline/reskeleton.h"

#include "ossa/base/text.h"
#include "ossa/pipeline/animate.h"

namespace ossa {
namespace {

/// The clip will be bound by name to rigs that rest differently, so no joint may be left to rest.
void key_every_joint(const Scene& skeleton, Clip& clip) {
  std::vector<bool> keyed(skeleton.nodes.size());
  for (const NodeChannel& channel : clip.channels) {
    if (channel.property == Property::rotation) keyed[channel.node] = true;
  }
  for (NodeIndex node = 0; node < std::ssize(keyed); ++node) {
    if (keyed[node]) continue;
    const std::array rest{skeleton.nodes[node].rest.rotation};
    clip.channels.push_back({node, Property::rotation, rotation_curve({0}, rest)});
  }
}

}  // namespace

Scene on_preset_skeleton(Scene clips, SkeletonFamily family, const Path& map,
                         const RetargetOptions& options, Warnings& warnings) {
  Scene skeleton = preset_skeleton(family);
  skeleton.origin = clips.origin;
  if (!clips.meshes.empty() || !clips.morphs.empty()) {
    warn(warnings,
         "--skeleton moves clips alone, so the meshes and their morphs are left out; `ossa rig "
         "--skeleton` converts a whole character");
  }
  std::erase_if(clips.clips, [](const Clip& clip) { return clip.channels.empty(); });
  for (Clip& clip : clips.clips) clip.morph_channels.clear();
  const AnimateReport report =
      animate(skeleton, std::move(clips), {.source_map = map, .retarget = options}, warnings);
  if (!report.failures.empty()) fail("{}", join(report.failures, "; "));
  for (Clip& clip : skeleton.clips) key_every_joint(skeleton, clip);
  return skeleton;
}

}  // namespace ossa
