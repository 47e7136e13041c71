#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ossa/gear/checks/outfit.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/skin.h"

namespace ossa::clipping {

struct FrameOfClip {
  int clip = none;  ///< With none, the wearer stands as it was dressed.
  float time_s = 0;

  auto operator<=>(const FrameOfClip&) const = default;
};

/// The standing pose, and then every frame of those clips at their own rates.
std::vector<FrameOfClip> frames_to_check(const Scene& scene, std::span<const int> clips);

/// A scene under one mix of shape morphs, with its joints moved to suit, ready to be played.
struct ShapedBody {
  ShapedBody(const Scene& scene, const Wearer& wearer, std::span<const MorphWeight> shape);

  Skinner skinner;
  std::vector<NodeIndex> parents;
  std::vector<CompiledClip> clips;
  std::vector<Mat4> standing_world;
  std::vector<float> standing_weights;

 private:
  ShapedBody(const Scene& shaped, const Scene& standing);
};

/// An outfit on one frame. A layer's points are gathered, and its boxes fitted, only when they are
/// first asked for. It serves one thread.
class Moment {
 public:
  /// It begins in the standing pose.
  Moment(const Outfit& dressed, const ShapedBody& body);

  void go_to(FrameOfClip frame);

  std::span<const Mat4> world() const { return world_; }
  /// They may be changed until a ray is cast at the layer.
  std::span<Vec3> points(int layer);
  /// From a vertex along its normal, which is zero where it has none.
  Ray outward(int layer, VertexIndex vertex, float reach);
  std::optional<RayHit> cast(int layer, const Ray& ray, Face face = Face::either);

  const Outfit& outfit;

 private:
  struct PosedLayer {
    std::vector<Vec3> points;
    std::vector<Bounds> boxes;
    bool has_points = false;
    bool has_boxes = false;
  };

  const ShapedBody& body_;
  Skinner skinner_;
  Pose local_;
  std::vector<Mat4> world_;
  std::vector<float> morph_weights_;
  std::vector<Vec3> skinned_;
  std::vector<PosedLayer> layers_;
};

/// Calls `see` with each frame and its position in the list, in any order and from any thread.
void play(const Outfit& outfit, const ShapedBody& body, std::span<const FrameOfClip> frames,
          const std::function<void(Moment&, std::size_t)>& see);

}  // namespace ossa::clipping
