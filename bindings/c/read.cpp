#include <cstring>

#include "ossa/base/text.h"
#include "scene_object.h"

using namespace ossa;
using namespace ossa::capi;

namespace {

// The C enums list their values in the order of ours.
static_assert(OSSA_SKINNING_BLEND == static_cast<int>(Skinning::blend));
static_assert(OSSA_NODE_TIP == static_cast<int>(NodeKind::tip));
static_assert(OSSA_MORPH_CORRECTIVE == static_cast<int>(MorphKind::corrective));
static_assert(OSSA_PROPERTY_SCALE == static_cast<int>(Property::scale));
static_assert(OSSA_INTERPOLATION_CUBIC == static_cast<int>(Interpolation::cubic));
static_assert(sizeof(Influence) == sizeof(ossa_influence));

/// Sets `*out` to what `read` makes of the scene.
template <class Out, class Read>
ossa_status get(const ossa_scene* scene, Out* out, const Read& read) {
  return guarded([&] {
    Out& result = output(out);
    const auto object = object_of<SceneObject>(scene);
    if constexpr (std::is_invocable_v<Read, const Scene&>) {
      result = read(object->scene);
    } else {
      result = read(*object);
    }
  });
}

template <class List>
int32_t count_of(const List& list) {
  return static_cast<int32_t>(list.size());
}

const Surface& surface_of(const Scene& scene, int32_t mesh, int32_t surface) {
  return item(item(scene.meshes, mesh, "mesh").surfaces, surface, "surface");
}

ossa_track to_track(const std::string& name, int32_t target, ossa_property property, int32_t width,
                    const Curve& curve) {
  return {.name = name.c_str(),
          .target = target,
          .property = property,
          .interpolation = static_cast<ossa_interpolation>(curve.interpolation),
          .width = width,
          .key_count = curve.times.size(),
          .times = curve.times.data(),
          .values = curve.values.data()};
}

template <class Part>
int32_t index_named(const std::vector<Part>& parts, const char* name, std::string_view noun) {
  const auto found = std::ranges::find(parts, required(name, "name"), &Part::name);
  if (found != parts.end()) return found - parts.begin();
  std::vector<std::string> known(parts.size());
  std::ranges::transform(parts, known.begin(), &Part::name);
  refuse(OSSA_ERROR_NAME, "there is no {} \"{}\"; the scene has {}", noun, name,
         known.empty() ? "none" : join(known));
}

}  // namespace

ossa_status ossa_scene_get_info(const ossa_scene* scene, ossa_scene_info* out) {
  return get(scene, out, [](const Scene& it) {
    return ossa_scene_info{.format = it.origin.format.c_str(),
                           .node_count = count_of(it.nodes),
                           .mesh_count = count_of(it.meshes),
                           .skin_count = count_of(it.skins),
                           .morph_count = count_of(it.morphs),
                           .material_count = count_of(it.materials),
                           .image_count = count_of(it.images),
                           .clip_count = count_of(it.clips),
                           .skinning = static_cast<ossa_skinning>(it.skinning)};
  });
}

ossa_status ossa_scene_get_node(const ossa_scene* scene, int32_t node, ossa_node* out) {
  return get(scene, out, [&](const Scene& all) {
    const Node& it = item(all.nodes, node, "node");
    ossa_transform rest;
    std::memcpy(&rest, &it.rest, sizeof rest);
    return ossa_node{.name = it.name.c_str(),
                     .kind = it.is_socket ? OSSA_NODE_SOCKET : static_cast<ossa_node_kind>(it.kind),
                     .parent = it.parent,
                     .mesh = it.mesh,
                     .skin = it.skin,
                     .rest = rest};
  });
}

ossa_status ossa_scene_get_mesh(const ossa_scene* scene, int32_t mesh, ossa_mesh* out) {
  return get(scene, out, [&](const Scene& all) {
    const Mesh& it = item(all.meshes, mesh, "mesh");
    return ossa_mesh{it.name.c_str(), count_of(it.surfaces), count_of(it.targets),
                     it.wear != nullptr};
  });
}

ossa_status ossa_scene_get_surface(const ossa_scene* scene, int32_t mesh, int32_t surface,
                                   ossa_surface* out) {
  return get(scene, out, [&](SceneObject& object) {
    const Surface& it = surface_of(object.scene, mesh, surface);
    const std::vector<Triangle>& triangles = object.triangles(it);
    return ossa_surface{.material = it.material,
                        .uv_set_count = count_of(it.uvs),
                        .vertex_count = it.positions.size(),
                        .triangle_count = triangles.size(),
                        .triangles = data_of<uint32_t>(triangles),
                        .positions = data_of<float>(it.positions),
                        .normals = data_of<float>(it.normals),
                        .tangents = data_of<float>(it.tangents),
                        .uvs = it.uvs.empty() ? nullptr : data_of<float>(it.uvs.front()),
                        .colors = it.colors.empty() ? nullptr : data_of<float>(it.colors.front()),
                        .dual_shares = data_of<float>(it.dual_shares),
                        .first_influence = data_of<uint32_t>(it.influences.first),
                        .influences = data_of<ossa_influence>(it.influences.items)};
  });
}

ossa_status ossa_scene_get_uvs(const ossa_scene* scene, int32_t mesh, int32_t surface,
                               int32_t uv_set, const float** out) {
  return get(scene, out, [&](const Scene& all) {
    return data_of<float>(item(surface_of(all, mesh, surface).uvs, uv_set, "UV set"));
  });
}

ossa_status ossa_scene_get_morph_target(const ossa_scene* scene, int32_t mesh, int32_t surface,
                                        int32_t target, ossa_morph_target* out) {
  return get(scene, out, [&](const Scene& all) {
    const MorphDeltas& it = item(surface_of(all, mesh, surface).deltas, target, "morph target");
    const auto [morph, full_at] = all.meshes[mesh].targets[target];
    return ossa_morph_target{.morph = morph,
                             .full_at = full_at,
                             .count = it.vertices.size(),
                             .vertices = data_of<uint32_t>(it.vertices),
                             .positions = data_of<float>(it.positions),
                             .normals = data_of<float>(it.normals)};
  });
}

ossa_status ossa_scene_get_skin(const ossa_scene* scene, int32_t skin, ossa_skin* out) {
  return get(scene, out, [&](const Scene& all) {
    const Skin& it = item(all.skins, skin, "skin");
    return ossa_skin{it.name.c_str(), count_of(it.joints), data_of<int32_t>(it.joints),
                     data_of<ossa_matrix>(it.inverse_binds)};
  });
}

ossa_status ossa_scene_get_morph(const ossa_scene* scene, int32_t morph, ossa_morph* out) {
  return get(scene, out, [&](const Scene& all) {
    const Morph& it = item(all.morphs, morph, "morph");
    return ossa_morph{it.name.c_str(), static_cast<ossa_morph_kind>(it.kind), it.rest_weight};
  });
}

ossa_status ossa_scene_get_material(const ossa_scene* scene, int32_t material, ossa_material* out) {
  return get(scene, out, [&](const Scene& all) {
    const Material& it = item(all.materials, material, "material");
    const auto image = [&](const TextureUse& use) {
      return use.texture == none ? none : all.textures[use.texture].image;
    };
    const Vec4 color = it.base_color;
    return ossa_material{.name = it.name.c_str(),
                         .base_color = {color.r, color.g, color.b, color.a},
                         .emissive = {it.emissive.r, it.emissive.g, it.emissive.b},
                         .metallic = it.metallic,
                         .roughness = it.roughness,
                         .base_color_image = image(it.base_color_map),
                         .metallic_roughness_image = image(it.metallic_roughness_map),
                         .normal_image = image(it.normal_map),
                         .occlusion_image = image(it.occlusion_map),
                         .emissive_image = image(it.emissive_map),
                         .double_sided = it.double_sided};
  });
}

ossa_status ossa_scene_get_image(const ossa_scene* scene, int32_t image, ossa_image* out) {
  return get(scene, out, [&](const Scene& all) {
    const Image& it = item(all.images, image, "image");
    return ossa_image{it.name.c_str(), it.mime_type.c_str(), it.bytes.size(),
                      data_of<char>(it.bytes)};
  });
}

ossa_status ossa_scene_get_clip(const ossa_scene* scene, int32_t clip, ossa_clip* out) {
  return get(scene, out, [&](const Scene& all) {
    const Clip& it = item(all.clips, clip, "clip");
    const TimeRange range = time_range(it);
    const Vec3 velocity = it.ground_velocity;
    return ossa_clip{.name = it.name.c_str(),
                     .start_s = range.start_s,
                     .end_s = range.end_s,
                     .fps = frame_rate(it),
                     .loop = it.loop,
                     .ground_velocity = {velocity.x, velocity.y, velocity.z},
                     .track_count = count_of(it.channels) + count_of(it.morph_channels),
                     .contact_count = count_of(it.contacts),
                     .event_count = count_of(it.events)};
  });
}

ossa_status ossa_scene_get_track(const ossa_scene* scene, int32_t clip, int32_t track,
                                 ossa_track* out) {
  return get(scene, out, [&](const Scene& all) {
    const Clip& it = item(all.clips, clip, "clip");
    const int32_t of_nodes = count_of(it.channels);
    require_index(track, of_nodes + it.morph_channels.size(), "track");
    if (track < of_nodes) {
      const auto& [node, property, curve] = it.channels[track];
      return to_track(all.nodes[node].name, node, static_cast<ossa_property>(property),
                      width_of(property), curve);
    }
    const auto& [morph, curve] = it.morph_channels[track - of_nodes];
    return to_track(all.morphs[morph].name, morph, OSSA_PROPERTY_WEIGHT, 1, curve);
  });
}

ossa_status ossa_scene_get_contact(const ossa_scene* scene, int32_t clip, int32_t contact,
                                   ossa_contact* out) {
  return get(scene, out, [&](const Scene& all) {
    const Contact& it = item(item(all.clips, clip, "clip").contacts, contact, "contact");
    return ossa_contact{literal(role_name(it.role)), it.start_s, it.end_s};
  });
}

ossa_status ossa_scene_get_event(const ossa_scene* scene, int32_t clip, int32_t event,
                                 ossa_event* out) {
  return get(scene, out, [&](const Scene& all) {
    const ClipEvent& it = item(item(all.clips, clip, "clip").events, event, "event");
    return ossa_event{it.name.c_str(), it.time_s};
  });
}

ossa_status ossa_scene_find_node(const ossa_scene* scene, const char* name, int32_t* out) {
  return get(scene, out, [&](const Scene& all) {
    const NodeIndex node = find_node(all, required(name, "name"));
    if (node == none) refuse(OSSA_ERROR_NAME, "there is no node \"{}\"", name);
    return node;
  });
}

ossa_status ossa_scene_find_morph(const ossa_scene* scene, const char* name, int32_t* out) {
  return get(scene, out, [&](const Scene& all) { return index_named(all.morphs, name, "morph"); });
}

ossa_status ossa_scene_find_clip(const ossa_scene* scene, const char* name, int32_t* out) {
  return get(scene, out, [&](const Scene& all) { return index_named(all.clips, name, "clip"); });
}

ossa_status ossa_scene_find_role(const ossa_scene* scene, const char* name, int32_t* out) {
  return get(scene, out, [&](SceneObject& object) {
    const std::optional<Role> role = role_named(required(name, "name"));
    if (!role) refuse(OSSA_ERROR_NAME, "\"{}\" is not a VRM role, such as leftHand", name);
    const HumanoidSearch& body = object.body();
    if (!body.humanoid) refuse(OSSA_ERROR_NAME, "there is no humanoid: {}", body.problem);
    if (!body.humanoid->has(*role)) refuse(OSSA_ERROR_NAME, "the rig has no {}", name);
    return (*body.humanoid)[*role];
  });
}
