#include "ossa/geometry/rays.h"

#include <embree4/rtcore.h>

#include "ossa/geometry/embree_scene.h"

namespace ossa {
namespace {

/// How far past the best hit the search goes on, relative to its distance, so that rounding cannot
/// hide a tie.
constexpr float tie_reach = 1 + 1e-5f;

RTCRay to_embree(const Ray& ray) {
  return {.org_x = ray.origin.x,
          .org_y = ray.origin.y,
          .org_z = ray.origin.z,
          .tnear = ray.start,
          .dir_x = ray.direction.x,
          .dir_y = ray.direction.y,
          .dir_z = ray.direction.z,
          .tfar = ray.end,
          .mask = ~0u};
}

struct Query : RTCRayQueryContext {
  explicit Query(const HitFilter& filter) : counts(filter) { rtcInitRayQueryContext(this); }

  const HitFilter& counts;
  std::optional<RayHit> best;
};

/// Embree's callback for each hit that it finds. Rays are cast one at a time.
void consider_hit(const RTCFilterFunctionNArguments* arguments) {
  Query& query = *static_cast<Query*>(arguments->context);
  RTCRay& ray = *reinterpret_cast<RTCRay*>(arguments->ray);
  const RTCHit& found = *reinterpret_cast<const RTCHit*>(arguments->hit);
  const float facing = found.Ng_x * ray.dir_x + found.Ng_y * ray.dir_y + found.Ng_z * ray.dir_z;
  const RayHit hit{found.primID, ray.tfar, {found.u, found.v}, facing < 0};
  const bool beaten =
      query.best && std::pair(query.best->t, query.best->triangle) < std::pair(hit.t, hit.triangle);
  if (beaten || (query.counts && !query.counts(hit))) {
    arguments->valid[0] = 0;
    return;
  }
  query.best = hit;
  // Embree's manual lets a filter only shorten the ray, but it keeps whatever is written here. If
  // it ever did not, only the choice between hits within rounding of each other could change.
  ray.tfar *= tie_reach;
}

}  // namespace

RayCaster::RayCaster(std::span<const Vec3> positions, std::span<const Triangle> triangles)
    : scene_(embree_scene(positions, triangles)) {
  for (const Vec3 position : positions) bounds_.add(position);
  const Vec3 slack(1e-3f * length(bounds_.size()));
  bounds_ = {bounds_.min - slack, bounds_.max + slack};
}

/// Most rays of a picture miss everything, and this says so sooner than a call into Embree.
bool RayCaster::may_hit(const Ray& ray) const {
  if (!scene_) return false;
  float enter = ray.start;
  float leave = ray.end;
  for (int axis = 0; axis < 3; ++axis) {
    const float inverse = 1 / ray.direction[axis];
    const float low = (bounds_.min[axis] - ray.origin[axis]) * inverse;
    const float high = (bounds_.max[axis] - ray.origin[axis]) * inverse;
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  return enter <= leave && is_finite(ray.origin + ray.direction);
}

std::optional<RayHit> RayCaster::nearest(const Ray& ray, const HitFilter& counts) const {
  if (!may_hit(ray)) return std::nullopt;
  Query query(counts);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
  arguments.context = &query;
  arguments.filter = consider_hit;
  RTCRayHit cast{.ray = to_embree(ray), .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  rtcIntersect1(scene_.get(), &cast, &arguments);
  return query.best;
}

bool RayCaster::blocked(const Ray& ray, const HitFilter& counts) const {
  if (!may_hit(ray)) return false;
  Query query(counts);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  if (counts) {
    arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.context = &query;
    arguments.filter = consider_hit;
  }
  RTCRay cast = to_embree(ray);
  rtcOccluded1(scene_.get(), &cast, &arguments);
  return cast.tfar < 0;
}

}  // namespace ossa
