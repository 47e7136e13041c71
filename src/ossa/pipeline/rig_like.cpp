#include "ossa/pipeline/rig_like.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/formats/read_flags.h"
#include "ossa/humanoid/find.h"
#include "ossa/motion/creature/retarget_creature.h"
#include "ossa/pipeline/animate.h"
#include "ossa/pipeline/load.h"
#include "ossa/rig/convert/placement.h"
#include "ossa/rig/fit/fit.h"

namespace ossa {
namespace {

/// Above this, a fit needs no second look.
constexpr float sure_confidence = 0.75f;

MeshBearing bearing_of(const Scene& scene, const ReadOptions& read) {
  if (!reader_took_flags(scene)) return {read.up, read.facing};
  return {read.up ? std::optional(axis_y) : std::nullopt,
          read.facing ? std::optional(axis_z) : std::nullopt};
}

void tell_doubts(const LikeOptions& options, LikeReport& report, Warnings& warnings) {
  const LikeFit& fit = report.fit;
  if (fit.confidence >= sure_confidence) return;
  std::string doubt = fmt::format(
      "the fit is {:.0f}% sure: bent by {:.0f}%, the shape of {} still misses the mesh by {:.0f}% "
      "of its radius",
      100 * fit.confidence, 100 * fit.strain, options.model, 100 * fit.gap);
  if (!fit.hanging.empty()) doubt += ", and these feet found no leg: " + join(fit.hanging);
  if (!fit.outside.empty()) doubt += ", and these joints fell outside: " + join(fit.outside);
  doubt +=
      "; look with `ossa render --bones`, and give a rig of the same kind of body in a like pose, "
      "or --up and --facing if the mesh was turned wrongly";
  (fit.confidence < passing_confidence ? report.failures : warnings).push_back(std::move(doubt));
}

/// A joint that moves none of the model's skin, such as a control or an end marker, is not posed
/// with skin in mind. What it was given goes to the nearest joint above that does, if any.
void spare_idle_joints(Scene& scene, const Scene& model, const NodeRemap& copies) {
  std::vector<NodeIndex> heirs(scene.nodes.size(), none);
  for (const Weights& vertex : skin_weights(model)) {
    for (const JointWeight& it : vertex) {
      if (copies[it.joint] != none) heirs[copies[it.joint]] = copies[it.joint];
    }
  }
  for (std::size_t n = 0; n < heirs.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    if (heirs[n] == none && parent != none) heirs[n] = heirs[parent];
  }
  std::vector<Weights> all = skin_weights(scene);
  for (Weights& vertex : all) {
    Weights kept;
    for (const auto [joint, weight] : vertex) {
      if (heirs[joint] != none) add_weight(kept, heirs[joint], weight);
    }
    keep_heaviest(kept);
    if (!kept.empty()) vertex = std::move(kept);
  }
  set_skin_weights(scene, all);
}

void carry_creature_clips(Scene& scene, const Scene& model, const LikeFit& fit) {
  const Creature source = measure_creature(model, fit.model_pose);
  const Creature target = measure_creature(scene, rest_pose(scene).local);
  std::vector<NodeIndex> leaders(scene.nodes.size(), none);
  for (NodeIndex n = 0; n < std::ssize(fit.joints); ++n) {
    if (fit.joints[n] != none) leaders[fit.joints[n]] = n;
  }
  const CreatureMatch match = match_creatures(source, target, std::move(leaders));
  std::vector<Clip> clips(model.clips.size());
  parallel_for(clips.size(), [&](std::size_t i) {
    RetargetReport ignored;
    clips[i] = retarget_creature(source, model.clips[i], target, match, {}, ignored);
  });
  std::ranges::move(clips, std::back_inserter(scene.clips));
}

}  // namespace

LikeReport rig_like(Scene& scene, const LikeOptions& options, const ReadOptions& read,
                    Warnings& warnings) {
  Scene model = load_scene(options.model, {.allowed_folders = read.allowed_folders}, warnings);
  if (model.skins.empty()) {
    fail("--like {}: it has no skinned mesh; give a rigged character or creature", options.model);
  }
  std::ranges::copy(model.origin.files, std::back_inserter(scene.origin.files));
  std::erase_if(model.clips, [](const Clip& clip) { return clip.channels.empty(); });
  for (const Skin& skin : model.skins) {
    for (const NodeIndex joint : skin.joints) model.nodes[joint].kind = NodeKind::joint;
  }
  const std::optional<Humanoid> body = find_humanoid(model).humanoid;
  if (body) model.declared_roles = body->roles;

  LikeReport report{fit_like(scene, model, bearing_of(scene, read))};
  tell_doubts(options, report, warnings);
  if (options.height_m) {
    const float height = posed_bounds(scene, rest_pose(scene).local).size().y;
    place_scene(scene, {.scale = Vec3(*options.height_m / height)});
  }
  report.skin = bind_skin(scene, {}, warnings);
  spare_idle_joints(scene, model, report.fit.joints);
  if (!options.keep_clips || model.clips.empty()) return report;
  report.clips = model.clips.size();
  if (body) {
    const AnimateReport motion = animate(scene, std::move(model), {}, warnings);
    std::ranges::copy(motion.failures, std::back_inserter(warnings));
    report.clips = motion.clips.size();
  } else {
    carry_creature_clips(scene, model, report.fit);
  }
  return report;
}

}  // namespace ossa
