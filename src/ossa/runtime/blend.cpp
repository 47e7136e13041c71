#include "ossa/runtime/blend.h"

#include <cassert>
#include <cstring>

#include "ossa/runtime/slerp_kernel.h"

namespace ossa {

void blend_poses(std::span<Transform> pose, std::span<const Transform> other, float weight) {
  assert(other.size() >= pose.size());
  SlerpBatch batch;
  for (std::size_t first = 0; first < pose.size(); first += SlerpBatch::capacity) {
    const std::size_t count = std::min(pose.size() - first, SlerpBatch::capacity);
    for (std::size_t i = 0; i < count; ++i) {
      Transform& own = pose[first + i];
      const Transform& goal = other[first + i];
      own.translation = mix(own.translation, goal.translation, weight);
      own.scale = mix(own.scale, goal.scale, weight);
      std::memcpy(&batch.from[4 * i], &own.rotation, sizeof(Quat));
      std::memcpy(&batch.to[4 * i], &goal.rotation, sizeof(Quat));
      batch.share[i] = weight;
    }
    slerp_batch(batch, count);
    for (std::size_t i = 0; i < count; ++i) {
      const float* q = &batch.from[4 * i];
      pose[first + i].rotation = quat_xyzw(q[0], q[1], q[2], q[3]);
    }
  }
}

}  // namespace ossa
