#include "ossa/model/validate.h"

#include <algorithm>
#include <numeric>

#include "ossa/base/error.h"

namespace ossa {
namespace {

void require_index(std::string_view what, long long index, std::size_t count) {
  if (index < 0 || index >= static_cast<long long>(count)) {
    fail("{} index {} is out of range: there are {}", what, index, count);
  }
}

void require_index_or_none(std::string_view what, int index, std::size_t count) {
  if (index != none) require_index(what, index, count);
}

/// For any contiguous range of floats, or of structs made of floats alone.
template <class Range>
void require_finite(std::string_view what, const Range& values) {
  constexpr std::size_t width = sizeof(typename Range::value_type) / sizeof(float);
  const std::span floats(reinterpret_cast<const float*>(values.data()), values.size() * width);
  const auto bad = std::ranges::find_if(floats, [](float x) { return !std::isfinite(x); });
  if (bad != floats.end()) {
    fail("{} {} is NaN or infinite", what, static_cast<std::size_t>(bad - floats.begin()) / width);
  }
}

template <class T>
void require_parallel(std::string_view what, const Shared<T>& values, std::size_t count) {
  if (!values.empty() && values.size() != count) {
    fail("has {} values of {} where {} are needed", values.size(), what, count);
  }
  if constexpr (!std::is_integral_v<T>) require_finite(what, values);
}

/// Calls `check` on each part, and names the part in any Error.
template <class Part, class Check>
void each(std::string_view what, const std::vector<Part>& parts, const Check& check) {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    try {
      check(parts[i]);
    } catch (const Error& error) {
      if constexpr (requires { parts[i].name; }) {
        if (!parts[i].name.empty()) fail("{} \"{}\": {}", what, parts[i].name, error.what());
      }
      fail("{} {}: {}", what, i, error.what());
    }
  }
}

void check_influences(const Influences& influences, std::size_t vertices) {
  if (influences.empty()) return;
  if (influences.first.size() != vertices + 1 || !std::ranges::is_sorted(influences.first) ||
      influences.first.back() != influences.items.size()) {
    fail("its skin weights do not match its {} vertices", vertices);
  }
  for (const Influence& influence : influences.items) {
    if (!std::isfinite(influence.weight)) fail("a skin weight is NaN or infinite");
  }
}

void check_surface(const Scene& scene, const Mesh& mesh, const Surface& surface) {
  const std::size_t count = surface.positions.size();
  if (count > max_vertices) fail("has {} vertices; the limit is {}", count, max_vertices);
  require_index_or_none("material", surface.material, scene.materials.size());
  require_finite("position", surface.positions);
  require_parallel("normal", surface.normals, count);
  require_parallel("tangent", surface.tangents, count);
  require_parallel("source vertex", surface.source_vertices, count);
  for (const Shared<Vec2>& set : surface.uvs) require_parallel("UV", set, count);
  for (const Shared<Vec4>& set : surface.colors) require_parallel("colour", set, count);
  for (const CustomAttribute& custom : surface.custom) {
    require_parallel(custom.name, custom.values, count * custom.width);
  }
  if (!surface.corners.empty()) require_index("vertex", std::ranges::max(surface.corners), count);
  const Shared<std::uint32_t>& sizes = surface.face_sizes;
  if (!sizes.empty() &&
      std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != surface.corners.size()) {
    fail("its polygons do not add up to its {} corners", surface.corners.size());
  }
  check_influences(surface.influences, count);
  require_parallel("dual share", surface.dual_shares, count);
  require_parallel("patch", surface.patches, count);
  for (const std::uint32_t it : surface.patches) require_index("patch", it, scene.patches.size());
  if (surface.deltas.size() != mesh.targets.size()) {
    fail("has {} morph targets, but its mesh has {}", surface.deltas.size(), mesh.targets.size());
  }
  each("morph target", surface.deltas, [&](const MorphDeltas& deltas) {
    const Shared<VertexIndex>& moved = deltas.vertices;
    if (deltas.positions.size() != moved.size() ||
        std::ranges::adjacent_find(moved, std::greater_equal()) != moved.end()) {
      fail("its offsets do not match its vertices");
    }
    if (!moved.empty()) require_index("vertex", moved.back(), count);
    require_finite("offset", deltas.positions);
    require_parallel("normal offset", deltas.normals, moved.size());
    require_parallel("tangent offset", deltas.tangents, moved.size());
  });
}

void check_nodes(const Scene& scene) {
  if (scene.nodes.size() > max_nodes) {
    fail("has {} nodes; the limit is {}", scene.nodes.size(), max_nodes);
  }
  std::vector<std::size_t> depths;
  each("node", scene.nodes, [&](const Node& node) {
    require_index_or_none("parent", node.parent, depths.size());
    depths.push_back(node.parent == none ? 1 : depths[node.parent] + 1);
    if (depths.back() > max_depth) fail("is nested deeper than the limit of {}", max_depth);
    if (!is_finite(node.rest.translation + node.rest.scale) ||
        !std::isfinite(length(node.rest.rotation))) {
      fail("its transform is NaN or infinite");
    }
    require_index_or_none("mesh", node.mesh, scene.meshes.size());
    require_index_or_none("skin", node.skin, scene.skins.size());
    if (node.mesh == none || node.skin == none) return;
    const std::size_t joints = scene.skins[node.skin].joints.size();
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      for (const Influence& it : surface.influences.items) require_index("joint", it.joint, joints);
    }
  });
}

void check_curve(const Curve& curve, std::size_t width) {
  const std::size_t keys = curve.times.size();
  if (keys == 0) fail("has no keys");
  if (keys > max_keys) fail("has {} keys; the limit is {}", keys, max_keys);
  const std::size_t needed = keys * width * (curve.interpolation == Interpolation::cubic ? 3 : 1);
  if (curve.values.size() != needed) {
    fail("has {} values where its {} keys need {}", curve.values.size(), keys, needed);
  }
  require_finite("key time", curve.times);
  require_finite("key value", curve.values);
  if (!std::ranges::is_sorted(curve.times)) fail("its key times go backward");
}

void check_clip(const Scene& scene, const Clip& clip) {
  each("channel", clip.channels, [&](const NodeChannel& channel) {
    require_index("node", channel.node, scene.nodes.size());
    check_curve(channel.curve, width_of(channel.property));
  });
  each("morph channel", clip.morph_channels, [&](const MorphChannel& channel) {
    require_index("morph", channel.morph, scene.morphs.size());
    check_curve(channel.curve, 1);
  });
  each("channel", clip.carried_channels,
       [](const CarriedChannel& channel) { check_curve(channel.curve, channel.width); });
}

}  // namespace

void validate(const Scene& scene) {
  check_nodes(scene);
  const std::size_t nodes = scene.nodes.size();
  each("mesh", scene.meshes, [&](const Mesh& mesh) {
    for (const MorphTarget& target : mesh.targets) {
      require_index("morph", target.morph, scene.morphs.size());
      if (!std::isnormal(target.full_at)) fail("an in-between has the weight {}", target.full_at);
    }
    each("part", mesh.surfaces, [&](const Surface& it) { check_surface(scene, mesh, it); });
  });
  each("skin", scene.skins, [&](const Skin& skin) {
    if (skin.inverse_binds.size() != skin.joints.size()) {
      fail("has {} inverse binds for {} joints", skin.inverse_binds.size(), skin.joints.size());
    }
    for (const NodeIndex joint : skin.joints) require_index("node", joint, nodes);
    require_finite("inverse bind", skin.inverse_binds);
  });
  each("morph", scene.morphs, [&](const Morph& morph) {
    if (!std::isfinite(morph.rest_weight)) fail("its weight is NaN or infinite");
    for (const JointOffset& offset : morph.joint_offsets) require_index("node", offset.node, nodes);
    if (!morph.driver) return;
    require_index("node", morph.driver->node, nodes);
    require_index_or_none("node", morph.driver->relative_to, nodes);
  });
  each("template", scene.templates, [&](const BodyTemplate& it) {
    for (const auto& use : it.textures) require_index("image", use.image, scene.images.size());
  });
  each("material", scene.materials, [&](const Material& it) {
    for (const TextureUse& use : {it.base_color_map, it.metallic_roughness_map, it.normal_map,
                                  it.occlusion_map, it.emissive_map}) {
      require_index_or_none("texture", use.texture, scene.textures.size());
    }
  });
  each("texture", scene.textures, [&](const Texture& texture) {
    require_index_or_none("image", texture.image, scene.images.size());
  });
  each("clip", scene.clips, [&](const Clip& clip) { check_clip(scene, clip); });
  for (const NodeIndex node : scene.declared_roles.value_or(RoleMap()).values) {
    require_index_or_none("humanoid map: node", node, nodes);
  }
}

}  // namespace ossa
