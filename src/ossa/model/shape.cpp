#include "ossa/model/shape.h"

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/split.h"
#include "ossa/base/text.h"
#include "ossa/model/morph_edit.h"
#include "ossa/model/pose.h"

namespace ossa {
namespace {

bool is_shape(const Morph& morph) { return morph.kind == MorphKind::shape; }

[[noreturn]] void refuse_name(const Scene& scene, std::string_view name) {
  std::vector<std::string> known;
  for (const Morph& morph : scene.morphs) {
    if (is_shape(morph)) known.push_back(morph.name);
  }
  if (known.empty()) fail("has no shape \"{}\", nor any other; `ossa morph` adds them", name);
  fail("has no shape \"{}\"; its shapes are {}", name, join(known));
}

void shift_keys(Curve& curve, Vec3 shift) {
  const std::size_t per_key = curve.interpolation == Interpolation::cubic ? 3 : 1;
  std::vector<float> values = curve.values.copy();
  for (std::size_t i = per_key / 2; i < values.size() / 3; i += per_key) {
    for (int axis = 0; axis < 3; ++axis) values[3 * i + axis] += shift[axis];
  }
  curve.values = std::move(values);
}

/// Moves joints within their parents, and leaves the skin where it was bound.
void shift_joints(Scene& scene, std::span<const Vec3> shifts) {
  Pose bind = bind_pose(scene).local;
  const std::vector<Mat4> before = world_matrices(scene, bind);
  for (std::size_t n = 0; n < shifts.size(); ++n) {
    bind[n].translation += shifts[n];
    scene.nodes[n].rest.translation += shifts[n];
  }
  const std::vector<Mat4> after = world_matrices(scene, bind);
  for (Skin& skin : scene.skins) {
    for (std::size_t j = 0; j < skin.joints.size(); ++j) {
      const NodeIndex joint = skin.joints[j];
      const Vec3 moved = inverse(Mat3(before[joint])) * Vec3(after[joint][3] - before[joint][3]);
      if (is_finite(moved)) skin.inverse_binds[j][3] -= Vec4(moved, 0);
    }
  }
  for (Clip& clip : scene.clips) {
    for (NodeChannel& channel : clip.channels) {
      if (channel.property != Property::translation || shifts[channel.node] == Vec3(0)) continue;
      shift_keys(channel.curve, shifts[channel.node]);
    }
  }
}

}  // namespace

std::vector<MorphWeight> parse_shape(std::string_view text) {
  std::vector<MorphWeight> shape;
  for (const std::string_view item : split_list(text)) {
    const std::size_t equals = item.rfind('=');
    const std::string name(trim(item.substr(0, equals)));
    if (name.empty()) fail("\"{}\" lacks a name; write shapes as heavy=0.5,strong=0.3", text);
    if (std::ranges::count(shape, name, &MorphWeight::morph) > 0) fail("{} is given twice", name);
    const std::string_view weight = equals == item.npos ? "1" : trim(item.substr(equals + 1));
    shape.push_back({name, with_context(name, [&] { return parse_number(weight, -2, 2); })});
  }
  return shape;
}

void set_shape(Scene& scene, std::span<const MorphWeight> shape) {
  for (const MorphWeight& it : shape) {
    if (std::ranges::count(scene.morphs, it.morph, &Morph::name) == 0) refuse_name(scene, it.morph);
  }
  std::vector<Vec3> shifts(scene.nodes.size());
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    Morph& morph = scene.morphs[m];
    const auto named = std::ranges::find(shape, morph.name, &MorphWeight::morph);
    if (named == shape.end() && !is_shape(morph)) continue;
    const float weight = named == shape.end() ? 0 : named->weight;
    for (const auto& [node, offset] : morph.joint_offsets) {
      shifts[node] += (weight - morph.rest_weight) * offset;
    }
    morph.rest_weight = weight;
    if (!is_shape(morph)) continue;
    // glTF keys all of a mesh's morphs or none, so a clip may be holding the old weight.
    for (Clip& clip : scene.clips) {
      std::erase_if(clip.morph_channels, [&](const MorphChannel& it) { return it.morph == m; });
    }
  }
  shift_joints(scene, shifts);
}

void bake_shape(Scene& scene) { remove_morphs(scene, MorphKind::shape); }

}  // namespace ossa
