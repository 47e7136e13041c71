#include "ossa/rig/fit/symmetry.h"

#include "ossa/geometry/nearest.h"
#include "ossa/geometry/topology.h"

namespace ossa::fitting {
namespace {

constexpr int sample_count = 6000;
constexpr int probe_stride = 17;  ///< Every so many samples are mirrored to judge a plane.
// As shares of the longest side: an image this near the surface matches, and this far does not.
constexpr float near_image = 0.012f;
constexpr float far_image = 0.03f;
constexpr float even_match = 0.95f;
constexpr float snapped_angle = radians(4);

class Cloud {
 public:
  explicit Cloud(const Soup& soup)
      : samples(sample_surface(soup, sample_count)),
        bounds(bounds_of(soup)),
        size_(longest_side(bounds)),
        nearest_(positions()) {
    for (const SurfaceSample& it : samples) centre += it.position / float(samples.size());
    for (const SurfaceSample& it : samples) {
      spread += outerProduct(it.position - centre, it.position - centre);
    }
  }

  float match(const MirrorPlane& plane, Vec3 p) const {
    const auto found = nearest_.to(plane.image(p), far_image * size_);
    return found ? ease(far_image, near_image, found->distance / size_) : 0;
  }

  MirrorPlane judged(MirrorPlane plane) const {
    float sum = 0;
    for (std::size_t i = 0; i < samples.size(); i += probe_stride) {
      sum += match(plane, samples[i].position);
    }
    plane.match = sum * probe_stride / samples.size();
    return plane;
  }

  /// Moves the plane to half-way between points and what lies nearest to their images.
  MirrorPlane settled(MirrorPlane plane) const {
    for (const float reach : {3 * far_image, far_image, far_image, near_image}) {
      float sum = 0;
      int count = 0;
      for (std::size_t i = 0; i < samples.size(); i += probe_stride) {
        const Vec3 p = samples[i].position;
        if (const auto found = nearest_.to(plane.image(p), reach * size_)) {
          sum += dot(plane.normal, p + found->position) / 2;
          ++count;
        }
      }
      if (count > 0) plane.offset = sum / count;
    }
    return judged(plane);
  }

  std::vector<SurfaceSample> samples;
  Bounds bounds;
  Vec3 centre{0};
  Mat3 spread{0};

 private:
  std::vector<Vec3> positions() const {
    std::vector<Vec3> points(samples.size());
    std::ranges::transform(samples, points.begin(), &SurfaceSample::position);
    return points;
  }

  float size_;
  NearestSurface nearest_;
};

/// The eigenvector with the largest value among those at right angles to `excluded`, or to nothing
/// if that is zero; by repeated squaring.
Vec3 main_direction(const Mat3& spread, Vec3 excluded) {
  const Mat3 flatten = Mat3(1) - outerProduct(excluded, excluded);
  Mat3 power = flatten * spread * flatten;
  for (int i = 0; i < 12; ++i) {
    power /= std::max(power[0][0] + power[1][1] + power[2][2], 1e-20f);
    power = power * power;
  }
  const Vec3 column =
      std::ranges::max({power[0], power[1], power[2]}, {}, [](Vec3 it) { return length(it); });
  return unit(column, unit(any_perpendicular(excluded), axis_y));
}

/// A body that holds something is not in the middle of its box.
MirrorPlane off_centre(const Cloud& cloud, const MirrorPlane& boxed) {
  constexpr int steps = 6;
  const float stride = 0.04f * std::abs(dot(boxed.normal, cloud.bounds.size()));
  MirrorPlane best = boxed;
  for (int i = -steps; i <= steps; ++i) {
    const MirrorPlane plane = cloud.judged({boxed.normal, boxed.offset + i * stride});
    if (plane.match > best.match) best = plane;
  }
  best = cloud.settled(best);
  return best.match > boxed.match + 0.01f ? best : boxed;
}

/// The normal of a plane of symmetry is a principal axis.
MirrorPlane oblique(const Cloud& cloud) {
  const Vec3 first = main_direction(cloud.spread, Vec3(0));
  const Vec3 second = main_direction(cloud.spread, first);
  MirrorPlane best;
  for (Vec3 normal : {first, second, cross(first, second)}) {
    if (angle_between(normal, nearest_axis(normal)) < snapped_angle) continue;
    // Most meshes that are turned at all are turned about their up axis alone.
    normal = unit(normal * Vec3(greaterThan(abs(normal), Vec3(std::sin(snapped_angle)))));
    const MirrorPlane plane = cloud.settled({normal, dot(normal, cloud.centre)});
    if (plane.match > best.match) best = plane;
  }
  return best;
}

}  // namespace

std::vector<MirrorPlane> find_mirrors(const Soup& soup) {
  const Cloud cloud(soup);
  std::vector<MirrorPlane> planes;
  for (const Vec3 axis : {axis_x, axis_y, axis_z}) {
    planes.push_back(cloud.judged({axis, dot(axis, cloud.bounds.centre())}));
  }
  const auto best_match = [&] { return std::ranges::max(planes, {}, &MirrorPlane::match).match; };
  const bool is_even = best_match() > even_match;
  if (!is_even) {
    for (MirrorPlane& plane : planes) plane = off_centre(cloud, plane);
    const MirrorPlane turned = oblique(cloud);
    if (turned.match > std::max(0.8f, best_match() + 0.08f)) planes = {turned};
  }
  std::ranges::stable_sort(planes, std::greater(), &MirrorPlane::match);
  const float least = planes[0].match * (planes[0].match > even_match ? 0.8f : 0.55f);
  std::erase_if(planes, [&](const MirrorPlane& it) { return it.match < least; });
  return planes;
}

std::optional<Soup> without_props(const Soup& soup, const MirrorPlane& mirror) {
  constexpr float least_match = 0.55f;
  if (mirror.match > 0.99f) return std::nullopt;
  const Shells shells = find_shells(find_neighbours(soup.positions.size(), soup.triangles));
  if (shells.count < 2) return std::nullopt;
  const Cloud cloud(soup);
  std::vector<float> matched(shells.count);
  std::vector<int> sampled(shells.count);
  for (const SurfaceSample& it : cloud.samples) {
    matched[shells.of_vertex[it.vertex]] += cloud.match(mirror, it.position);
    ++sampled[shells.of_vertex[it.vertex]];
  }
  const auto is_prop = [&](int shell) { return matched[shell] < least_match * sampled[shell]; };
  int dropped = 0;
  for (int shell = 0; shell < shells.count; ++shell) dropped += is_prop(shell) ? sampled[shell] : 0;
  if (dropped == 0 || dropped > 0.6f * sample_count) return std::nullopt;
  Soup body = soup;
  std::erase_if(body.triangles, [&](const Triangle& t) {
    const int shell = shells.of_vertex[t[0]];
    // A shell too small to have been sampled is judged triangle by triangle.
    return sampled[shell] == 0 ? cloud.match(mirror, soup.positions[t[0]]) == 0 : is_prop(shell);
  });
  return body;
}

MirrorPlane refitted(const Soup& soup, const MirrorPlane& mirror) {
  const Cloud cloud(soup);
  const MirrorPlane boxed =
      cloud.judged({mirror.normal, dot(mirror.normal, cloud.bounds.centre())});
  const MirrorPlane settled = cloud.settled(mirror);
  return settled.match > boxed.match + 0.01f ? settled : boxed;
}

Vec3 longest_direction(const Soup& soup, const MirrorPlane& mirror) {
  return main_direction(Cloud(soup).spread, mirror.normal);
}

}  // namespace ossa::fitting
