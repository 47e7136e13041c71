#include "ossa/model/pose.h"
#include "ossa/runtime/sample.h"
#include "scene_object.h"

using namespace ossa;
using namespace ossa::capi;

namespace {

struct SamplerObject : Object {
  using Handle = ossa_sampler;
  static constexpr std::string_view noun = "sampler";

  SamplerObject(const Scene& scene, const Clip& source) : clip(scene, source) {}

  const CompiledClip clip;
};

struct SkinnerObject : Object {
  using Handle = ossa_skinner;
  static constexpr std::string_view noun = "skinner";

  explicit SkinnerObject(SceneObject& source)
      : node_count(source.scene.nodes.size()),
        rest_weights(morph_weights_at(source.scene, nullptr, 0)),
        skinner(source.skinner()) {}

  const std::size_t node_count;
  const std::vector<float> rest_weights;
  std::mutex lock;  ///< Of the skinner's working memory.
  Skinner skinner;
};

static_assert(sizeof(SkinnedSurface) == sizeof(ossa_skinned_surface));

}  // namespace

ossa_status ossa_sampler_create(const ossa_scene* scene, int32_t clip, ossa_sampler** out_sampler) {
  return guarded([&] {
    ossa_sampler*& sampler = output(out_sampler, "out_sampler");
    const auto source = object_of<SceneObject>(scene);
    const Clip still;
    sampler = new_handle<SamplerObject>(
        source->scene, clip == OSSA_NONE ? still : item(source->scene.clips, clip, "clip"));
  });
}

ossa_status ossa_sampler_sample(const ossa_sampler* sampler, float time_s,
                                ossa_transform* out_local, size_t node_count, float* out_weights,
                                size_t morph_count) {
  return guarded([&] {
    const auto object = object_of<SamplerObject>(sampler);
    const CompiledClip& clip = object->clip;
    sample_pose(clip, finite_number(time_s, "time_s"),
                array_of<Transform>(out_local, node_count, clip.node_count(), "out_local"));
    if (out_weights == nullptr) return;
    sample_morphs(clip, time_s,
                  array_of<float>(out_weights, morph_count, clip.morph_count(), "out_weights"));
  });
}

ossa_status ossa_sampler_free(ossa_sampler* sampler) { return free_handle<SamplerObject>(sampler); }

ossa_status ossa_scene_local_to_world(const ossa_scene* scene, const ossa_transform* local,
                                      ossa_matrix* out_world, size_t node_count) {
  return guarded([&] {
    const auto object = object_of<SceneObject>(scene);
    const std::size_t nodes = object->parents.size();
    const auto pose = array_of<const Transform>(local, node_count, nodes, "local");
    local_to_world(object->parents, pose,
                   array_of<Mat4>(out_world, node_count, nodes, "out_world"));
  });
}

ossa_status ossa_skinner_create(const ossa_scene* scene, ossa_skinner** out_skinner) {
  return guarded([&] {
    ossa_skinner*& skinner = output(out_skinner, "out_skinner");
    skinner = new_handle<SkinnerObject>(*object_of<SceneObject>(scene));
  });
}

ossa_status ossa_skinner_get_info(const ossa_skinner* skinner, ossa_skinner_info* out) {
  return guarded([&] {
    ossa_skinner_info& info = output(out);
    const auto object = object_of<SkinnerObject>(skinner);
    const std::span<const SkinnedSurface> surfaces = object->skinner.surfaces();
    info = {object->skinner.vertex_count(), surfaces.size(),
            data_of<ossa_skinned_surface>(surfaces)};
  });
}

ossa_status ossa_skinner_deform(ossa_skinner* skinner, const ossa_matrix* world, size_t node_count,
                                const float* weights, size_t morph_count, float* out_positions,
                                float* out_normals, size_t vertex_count) {
  return guarded([&] {
    const auto object = object_of<SkinnerObject>(skinner);
    const auto matrices = array_of<const Mat4>(world, node_count, object->node_count, "world");
    std::span<const float> mix = object->rest_weights;
    if (weights != nullptr)
      mix = array_of<const float>(weights, morph_count, mix.size(), "weights");
    for (const float weight : mix) finite_number(weight, "a weight");
    const std::size_t vertices = object->skinner.vertex_count();
    const auto positions = array_of<Vec3>(out_positions, vertex_count, vertices, "out_positions");
    const std::span normals(reinterpret_cast<Vec3*>(out_normals), out_normals ? vertices : 0);
    const std::scoped_lock guard(object->lock);
    object->skinner.deform(matrices, mix, positions, normals);
  });
}

ossa_status ossa_skinner_free(ossa_skinner* skinner) { return free_handle<SkinnerObject>(skinner); }
