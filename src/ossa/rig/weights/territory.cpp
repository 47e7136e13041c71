#include "ossa/rig/weights/territory.h"

namespace ossa::binding {
namespace {

// The numbers here were fitted to artists' weights; see docs/weights.md.

/// A branch to a child holds skin less well than a bone.
constexpr float usual_branch_scale = 1.15f;
/// A plane hands over across this much of the skin's distance from the bone, either way.
constexpr float cut_softness = 0.25f;
/// Between bones that turn more sharply than this cosine, as an ear does from a head, is no plane.
constexpr float sharpest_cut = 0.5f;

/// The unit vector from hip to hip, or zero.
Vec3 across_body(std::span<const Bone> bones) {
  const auto thigh = std::ranges::find(bones, std::optional(Role::left_upper_leg), &Bone::role);
  if (thigh == bones.end() || thigh->other_leg == none) return Vec3(0);
  return unit(thigh->segments[0].from - bones[thigh->other_leg].segments[0].from);
}

}  // namespace

Territories::Rule Territories::rule_for(Role role, bool is_first, Vec3 across) {
  switch (on(Side::left, role)) {
    case Role::hips:
      return {.scale = 0.96f, .branch_scale = 1.5f, .widening = 0.7f * across};
    case Role::spine:
    case Role::chest:
    case Role::upper_chest:
      return {.scale = 0.96f, .branch_scale = 2, .widening = 0.7f * across};
    case Role::head:
      return {.scale = 0.89f};
    case Role::left_shoulder:
      return {.trim = is_first ? 0.25f : 0};
    case Role::left_upper_leg:
      return {.trim = is_first ? 0.14f : 0};
    default:
      return {.branch_scale = usual_branch_scale};
  }
}

Territories::Territories(std::span<const Bone> bones)
    : bones_(bones), rules_(bones.size(), {.branch_scale = usual_branch_scale}) {
  const Vec3 across = across_body(bones);
  for (std::size_t b = 0; b < bones.size(); ++b) {
    const Bone& bone = bones[b];
    if (!bone.role || bone.is_appendage) continue;
    rules_[b] =
        rule_for(*bone.role, bone.parent == none || bones[bone.parent].role != bone.role, across);
  }
  for (BoneIndex b = 0; b < std::ssize(bones); ++b) add_cut(b);
}

void Territories::add_cut(BoneIndex b) {
  const Bone& bone = bones_[b];
  // A jaw hangs below its joint, and shoulders rise above the neck's.
  if (bone.role == Role::head || bone.role == Role::neck) return;
  if (bone.parent == none || bones_[bone.parent].duty != bone.duty) return;
  const Segment& before = bones_[bone.parent].segments[0];
  if (before.to != bone.segments[0].from) return;
  const Vec3 in = unit(before.to - before.from);
  const Vec3 out = unit(bone.segments[0].to - before.to);
  if ((!bone.role || bone.is_appendage) && dot(in, out) < sharpest_cut) return;
  rules_[bone.parent].next = b;
  rules_[b].cut = unit(in + out);
}

Claim Territories::claim(BoneIndex bone, Vec3 point) const {
  const Rule& rule = rules_[bone];
  Claim best{.bone = bone};
  float scale = rule.scale;
  for (const Segment& segment : bones_[bone].segments) {
    const Vec3 on_bone =
        mix(segment.from, segment.to, std::max(segment.share_at(point), rule.trim));
    const Vec3 away = point - on_bone;
    const float cost = scale * std::sqrt(dot(away, away) - square(dot(away, rule.widening)));
    if (cost < best.cost) best = {bone, on_bone, length(away), cost};
    scale = rule.scale * rule.branch_scale;
  }
  return best;
}

JointWeight Territories::across_joint(BoneIndex bone, Vec3 point, float distance) const {
  const auto has_cut = [&](BoneIndex b) { return b != none && rules_[b].cut != Vec3(0); };
  const auto beyond = [&](BoneIndex b) {
    return dot(point - bones_[b].segments[0].from, rules_[b].cut) / distance;
  };
  const BoneIndex next = rules_[bone].next;
  const float past_start = has_cut(bone) ? beyond(bone) : infinity;
  const float short_of_end = has_cut(next) ? -beyond(next) : infinity;
  const float inside = std::min(past_start, short_of_end);
  if (inside >= cut_softness) return {};
  return {past_start < short_of_end ? bones_[bone].parent : next,
          ease(cut_softness, -cut_softness, inside)};
}

}  // namespace ossa::binding
