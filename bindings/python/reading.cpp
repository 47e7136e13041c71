#include "wrap.h"

namespace ossa::python {
namespace {

template <class Out, class Get, class... Indices>
Out get(Get function, const Scene& scene, Indices... indices) {
  Out out;
  check(function(scene.handle, indices..., &out));
  return out;
}

/// A read-only array over the scene's own memory, which keeps the scene alive. An attribute that is
/// absent is None.
template <class Number>
nb::object view(const Scene& scene, const void* data, std::initializer_list<std::size_t> shape) {
  static const Number nothing = 0;
  if (data == nullptr && *shape.begin() > 0) return nb::none();
  const auto* numbers = data == nullptr ? &nothing : static_cast<const Number*>(data);
  return nb::ndarray<nb::numpy, const Number>(numbers, shape, nb::find(scene))
      .cast(nb::rv_policy::reference);
}

nb::object index_or_none(int index) { return index == OSSA_NONE ? nb::none() : nb::cast(index); }

nb::object info(const Scene& scene) {
  const auto it = get<ossa_scene_info>(ossa_scene_get_info, scene);
  return fields("format"_a = it.format, "skinning"_a = +it.skinning, "nodes"_a = it.node_count,
                "meshes"_a = it.mesh_count, "skins"_a = it.skin_count, "morphs"_a = it.morph_count,
                "materials"_a = it.material_count, "images"_a = it.image_count,
                "clips"_a = it.clip_count);
}

nb::object node(const Scene& scene, int index) {
  const auto it = get<ossa_node>(ossa_scene_get_node, scene, index);
  return fields("name"_a = it.name, "kind"_a = +it.kind, "parent"_a = index_or_none(it.parent),
                "mesh"_a = index_or_none(it.mesh), "skin"_a = index_or_none(it.skin),
                "translation"_a = to_tuple(it.rest.translation),
                "rotation"_a = to_tuple(it.rest.rotation), "scale"_a = to_tuple(it.rest.scale));
}

nb::object morph_target(const Scene& scene, int mesh, int surface, int index) {
  const auto it = get<ossa_morph_target>(ossa_scene_get_morph_target, scene, mesh, surface, index);
  return fields("morph"_a = it.morph, "full_at"_a = it.full_at,
                "vertices"_a = view<uint32_t>(scene, it.vertices, {it.count}),
                "positions"_a = view<float>(scene, it.positions, {it.count, 3}),
                "normals"_a = view<float>(scene, it.normals, {it.count, 3}));
}

nb::object surface(const Scene& scene, int mesh, int index, int target_count) {
  const auto it = get<ossa_surface>(ossa_scene_get_surface, scene, mesh, index);
  const std::size_t count = it.vertex_count;
  nb::list uvs, targets;
  for (int set = 0; set < it.uv_set_count; ++set) {
    const auto* values = get<const float*>(ossa_scene_get_uvs, scene, mesh, index, set);
    uvs.append(view<float>(scene, values, {count, 2}));
  }
  for (int i = 0; i < target_count; ++i) targets.append(morph_target(scene, mesh, index, i));
  const std::size_t influences = it.first_influence == nullptr ? 0 : it.first_influence[count];
  return fields("material"_a = index_or_none(it.material),
                "triangles"_a = view<uint32_t>(scene, it.triangles, {it.triangle_count, 3}),
                "positions"_a = view<float>(scene, it.positions, {count, 3}),
                "normals"_a = view<float>(scene, it.normals, {count, 3}),
                "tangents"_a = view<float>(scene, it.tangents, {count, 4}),
                "uvs"_a = nb::tuple(uvs), "colors"_a = view<float>(scene, it.colors, {count, 4}),
                "dual_shares"_a = view<float>(scene, it.dual_shares, {count}),
                "first_influence"_a = view<uint32_t>(scene, it.first_influence, {count + 1}),
                "influences"_a = view<uint32_t>(scene, it.influences, {influences, 2}),
                "targets"_a = targets);
}

nb::object mesh(const Scene& scene, int index) {
  const auto it = get<ossa_mesh>(ossa_scene_get_mesh, scene, index);
  nb::list surfaces;
  for (int i = 0; i < it.surface_count; ++i) {
    surfaces.append(surface(scene, index, i, it.target_count));
  }
  return fields("name"_a = it.name, "is_gear"_a = it.is_gear != 0, "surfaces"_a = surfaces);
}

nb::object skin(const Scene& scene, int index) {
  const auto it = get<ossa_skin>(ossa_scene_get_skin, scene, index);
  const std::size_t count = it.joint_count;
  return fields("name"_a = it.name, "joints"_a = view<int32_t>(scene, it.joints, {count}),
                "inverse_binds"_a = view<float>(scene, it.inverse_binds, {count, 4, 4}));
}

nb::object morph(const Scene& scene, int index) {
  const auto it = get<ossa_morph>(ossa_scene_get_morph, scene, index);
  return fields("name"_a = it.name, "kind"_a = +it.kind, "rest_weight"_a = it.rest_weight);
}

nb::object material(const Scene& scene, int index) {
  const auto it = get<ossa_material>(ossa_scene_get_material, scene, index);
  return fields("name"_a = it.name, "base_color"_a = to_tuple(it.base_color),
                "emissive"_a = to_tuple(it.emissive), "metallic"_a = it.metallic,
                "roughness"_a = it.roughness, "double_sided"_a = it.double_sided != 0,
                "base_color_image"_a = index_or_none(it.base_color_image),
                "metallic_roughness_image"_a = index_or_none(it.metallic_roughness_image),
                "normal_image"_a = index_or_none(it.normal_image),
                "occlusion_image"_a = index_or_none(it.occlusion_image),
                "emissive_image"_a = index_or_none(it.emissive_image));
}

nb::object image(const Scene& scene, int index) {
  const auto it = get<ossa_image>(ossa_scene_get_image, scene, index);
  return fields("name"_a = it.name, "mime_type"_a = it.mime_type,
                "data"_a = view<uint8_t>(scene, it.bytes, {it.size}));
}

nb::object track(const Scene& scene, int clip, int index) {
  const auto it = get<ossa_track>(ossa_scene_get_track, scene, clip, index);
  const std::size_t width = it.width;
  const nb::object values = it.interpolation == OSSA_INTERPOLATION_CUBIC
                                ? view<float>(scene, it.values, {it.key_count, 3, width})
                                : view<float>(scene, it.values, {it.key_count, width});
  return fields("name"_a = it.name, "target"_a = it.target, "property"_a = +it.property,
                "interpolation"_a = +it.interpolation,
                "times"_a = view<float>(scene, it.times, {it.key_count}), "values"_a = values);
}

nb::object clip(const Scene& scene, int index) {
  const auto it = get<ossa_clip>(ossa_scene_get_clip, scene, index);
  nb::list tracks, contacts, events;
  for (int i = 0; i < it.track_count; ++i) tracks.append(track(scene, index, i));
  for (int i = 0; i < it.contact_count; ++i) {
    const auto contact = get<ossa_contact>(ossa_scene_get_contact, scene, index, i);
    contacts.append(nb::make_tuple(contact.role, contact.start_s, contact.end_s));
  }
  for (int i = 0; i < it.event_count; ++i) {
    const auto event = get<ossa_event>(ossa_scene_get_event, scene, index, i);
    events.append(nb::make_tuple(event.name, event.time_s));
  }
  return fields("name"_a = it.name, "start_s"_a = it.start_s, "end_s"_a = it.end_s,
                "fps"_a = it.fps, "loop"_a = it.loop != 0,
                "ground_velocity"_a = to_tuple(it.ground_velocity), "tracks"_a = tracks,
                "contacts"_a = contacts, "events"_a = events);
}

template <auto Find>
int find(const Scene& scene, const std::string& name) {
  int32_t index = 0;
  const char* text = c_string(name);
  check_without_gil([&] { return Find(scene.handle, text, &index); });
  return index;
}

}  // namespace

void bind_reading(nb::class_<Scene>& scene) {
  scene.def("info", info)
      .def("node", node)
      .def("mesh", mesh)
      .def("skin", skin)
      .def("morph", morph)
      .def("material", material)
      .def("image", image)
      .def("clip", clip)
      .def("find_node", find<ossa_scene_find_node>)
      .def("find_morph", find<ossa_scene_find_morph>)
      .def("find_clip", find<ossa_scene_find_clip>)
      .def("find_role", find<ossa_scene_find_role>);
}

}  // namespace ossa::python
