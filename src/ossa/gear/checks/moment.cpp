#include "ossa/gear/checks/moment.h"

#include "ossa/base/parallel.h"
#include "ossa/check/playback.h"
#include "ossa/model/shape.h"
#include "ossa/runtime/world.h"

namespace ossa::clipping {
namespace {

constexpr std::size_t frames_a_task = 24;  ///< Enough to pay for a Moment's buffers.

Scene with_shape(Scene scene, std::span<const MorphWeight> shape) {
  set_shape(scene, shape);
  return scene;
}

}  // namespace

std::vector<FrameOfClip> frames_to_check(const Scene& scene, std::span<const int> clips) {
  std::vector<FrameOfClip> frames(1);
  for (const int clip : clips) {
    const checks::PlayedClip played = checks::frames_of(scene, clip);
    for (int f = 0; f < played.frames; ++f) frames.push_back({clip, played.time_s(f)});
  }
  return frames;
}

ShapedBody::ShapedBody(const Scene& scene, const Wearer& wearer, std::span<const MorphWeight> shape)
    : ShapedBody(with_shape(scene, shape), with_shape(standing_scene(scene, wearer.pose), shape)) {}

ShapedBody::ShapedBody(const Scene& shaped, const Scene& standing)
    : skinner(shaped),
      parents(parents_of(shaped)),
      standing_world(world_matrices(standing, rest_pose(standing).local)),
      standing_weights(morph_weights_at(standing, nullptr, 0)) {
  for (const Clip& clip : shaped.clips) clips.emplace_back(shaped, clip);
}

Moment::Moment(const Outfit& dressed, const ShapedBody& body)
    : outfit(dressed),
      body_(body),
      skinner_(body.skinner),
      local_(body.parents.size()),
      skinned_(body.skinner.vertex_count()),
      layers_(dressed.layers.size()) {
  go_to({});
}

void Moment::go_to(FrameOfClip frame) {
  if (frame.clip == none) {
    world_ = body_.standing_world;
    morph_weights_ = body_.standing_weights;
  } else {
    sample_pose(body_.clips[frame.clip], frame.time_s, local_);
    sample_morphs(body_.clips[frame.clip], frame.time_s, morph_weights_);
    local_to_world(body_.parents, local_, world_);
  }
  skinner_.deform(world_, morph_weights_, skinned_);
  for (PosedLayer& layer : layers_) layer.has_points = layer.has_boxes = false;
}

std::span<Vec3> Moment::points(int layer) {
  PosedLayer& posed = layers_[layer];
  if (!std::exchange(posed.has_points, true)) {
    const std::vector<VertexIndex>& sources = outfit.layers[layer].sources;
    posed.points.resize(sources.size());
    for (std::size_t v = 0; v < sources.size(); ++v) posed.points[v] = skinned_[sources[v]];
  }
  return posed.points;
}

Ray Moment::outward(int layer, VertexIndex vertex, float reach) {
  const std::span<const Vec3> at = points(layer);
  const std::span<const VertexIndex> fan = outfit.layers[layer].fans.of(vertex);
  const Vec3 hub = at[vertex];
  Vec3 sum(0);
  for (std::size_t i = 0; i < fan.size(); i += 2) {
    sum += cross(at[fan[i]] - hub, at[fan[i + 1]] - hub);
  }
  return {hub, unit(sum), 0, reach};
}

std::optional<RayHit> Moment::cast(int layer, const Ray& ray, Face face) {
  if (ray.direction == Vec3(0)) return std::nullopt;
  const TriangleTree& tree = outfit.layers[layer].tree;
  PosedLayer& posed = layers_[layer];
  if (!std::exchange(posed.has_boxes, true)) tree.fit_boxes(points(layer), posed.boxes);
  return tree.nearest(posed.points, posed.boxes, ray, face);
}

void play(const Outfit& outfit, const ShapedBody& body, std::span<const FrameOfClip> frames,
          const std::function<void(Moment&, std::size_t)>& see) {
  parallel_blocks(frames.size(), frames_a_task, [&](std::size_t begin, std::size_t end) {
    Moment moment(outfit, body);
    for (std::size_t f = begin; f < end; ++f) {
      moment.go_to(frames[f]);
      see(moment, f);
    }
  });
}

}  // namespace ossa::clipping
