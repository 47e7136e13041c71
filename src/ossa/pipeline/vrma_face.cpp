#include "ossa/pipeline/vrma_face.h"

#include <utility>

namespace ossa {

std::optional<VrmaFace> take_vrma_face(Scene& motion, const Scene& character) {
  if (motion.origin.format != "VRMA" || motion.morphs.empty()) return std::nullopt;
  VrmaFace face{.controls = gltf::face_controls(character)};
  if (face.controls.empty()) return std::nullopt;
  for (Morph& morph : motion.morphs) face.source.morphs.push_back({std::exchange(morph.name, {})});
  for (const gltf::FaceControl& it : face.controls) face.target.morphs.push_back({it.name});
  return face;
}

void add_vrma_face(const VrmaFace& face, const Clip& clip, const RetargetOptions& options,
                   RetargetReport& out_report, Clip& made) {
  Clip matched = retarget_morphs(face.source, clip, face.target, options, out_report);
  const std::vector<MorphChannel> weights = std::exchange(matched.morph_channels, {});
  if (clip.channels.empty()) made = std::move(matched);
  for (MorphChannel& channel : gltf::play_controls(face.controls, weights)) {
    // A corrective already follows the pose.
    if (std::ranges::count(made.morph_channels, channel.morph, &MorphChannel::morph) > 0) continue;
    made.morph_channels.push_back(std::move(channel));
  }
}

}  // namespace ossa
