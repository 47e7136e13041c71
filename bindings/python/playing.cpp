#include "wrap.h"

namespace ossa::python {
namespace {

using Sampler = Owner<ossa_sampler, ossa_sampler_free>;
using Skinner = Owner<ossa_skinner, ossa_skinner_free>;

/// Makes a C call for each frame, with the GIL released for them all.
template <class Call>
void for_each_frame(std::size_t frames, const Call& call) {
  check_without_gil([&] {
    ossa_status status = OSSA_OK;
    for (std::size_t i = 0; i < frames && status == OSSA_OK; ++i) status = call(i);
    return status;
  });
}

Sampler new_sampler(const Scene& scene, int clip) {
  Sampler sampler;
  check(ossa_sampler_create(scene.handle, clip, &sampler.handle));
  return sampler;
}

nb::tuple sample(const Sampler& sampler, const Floats<-1>& times, std::size_t nodes,
                 std::size_t morphs) {
  const auto local = new_floats({times.size(), nodes, 10});
  const auto weights = new_floats({times.size(), morphs});
  for_each_frame(times.size(), [&](std::size_t i) {
    return ossa_sampler_sample(sampler.handle, times.data()[i],
                               reinterpret_cast<ossa_transform*>(local.data()) + i * nodes, nodes,
                               weights.data() + i * morphs, morphs);
  });
  return nb::make_tuple(local, weights);
}

auto local_to_world(const Scene& scene, const Floats<-1, -1, 10>& local) {
  const std::size_t nodes = local.shape(1);
  auto world = new_floats({local.shape(0), nodes, 4, 4});
  for_each_frame(local.shape(0), [&](std::size_t i) {
    return ossa_scene_local_to_world(
        scene.handle, reinterpret_cast<const ossa_transform*>(local.data()) + i * nodes,
        reinterpret_cast<ossa_matrix*>(world.data()) + i * nodes, nodes);
  });
  return world;
}

/// A skinner is cheap to make, and one for each call lets threads skin one scene at once.
nb::tuple deform(const Scene& scene, const Floats<-1, -1, 4, 4>& world,
                 const Floats<-1, -1>& weights) {
  const std::size_t frames = world.shape(0), nodes = world.shape(1), morphs = weights.shape(1);
  if (weights.shape(0) != frames) throw nb::value_error("the weights are for other frames");
  Skinner skinner;
  ossa_skinner_info info;
  check_without_gil([&] { return ossa_skinner_create(scene.handle, &skinner.handle); });
  check(ossa_skinner_get_info(skinner.handle, &info));

  const std::size_t vertices = info.vertex_count;
  const auto positions = new_floats({frames, vertices, 3});
  const auto normals = new_floats({frames, vertices, 3});
  for_each_frame(frames, [&](std::size_t i) {
    return ossa_skinner_deform(
        skinner.handle, reinterpret_cast<const ossa_matrix*>(world.data()) + i * nodes, nodes,
        weights.data() + i * morphs, morphs, positions.data() + i * vertices * 3,
        normals.data() + i * vertices * 3, vertices);
  });
  nb::list surfaces;
  for (std::size_t i = 0; i < info.surface_count; ++i) {
    const ossa_skinned_surface& it = info.surfaces[i];
    surfaces.append(nb::make_tuple(it.node, it.surface, it.first_vertex, it.vertex_count));
  }
  return nb::make_tuple(positions, normals, surfaces);
}

}  // namespace

void bind_playing(nb::module_& module, nb::class_<Scene>& scene) {
  nb::class_<Sampler>(module, "Sampler").def("sample", sample);
  scene.def("sampler", new_sampler).def("local_to_world", local_to_world).def("deform", deform);
}

}  // namespace ossa::python
