#include "ossa/corpus/people/face.h"

#include <ranges>

#include "ossa/media/bitmap.h"

namespace ossa::corpus {
namespace {

VertexIndex pupil_of(const Template& body, Side side) {
  const auto eye = points_of(quads_of(body.model, anny::eye_groups[static_cast<int>(side)]));
  const Vec3 ahead = anny::mean_of(body.points, eye) + 0.03f * axis_z;
  return std::ranges::min(eye, {}, [&](VertexIndex p) { return distance(body.points[p], ahead); });
}

Vec3 between_pupils(const Template& body) {
  return body.points[pupil_of(body, Side::left)] * Vec3(0, 1, 1);
}

}  // namespace

std::array<VertexIndex, face_keypoint_count> face_points(const Template& body) {
  const auto best = [&](const auto& score) {
    return std::ranges::max(
        std::views::iota(VertexIndex{0}, body.model.skin_points), {}, [&](VertexIndex p) {
          return body.part_at(p) == Part::head ? score(body.points[p]) : -infinity;
        });
  };
  const auto ear = [&](Side side) {
    // The widest point of the head is on the ear's rim, above and behind its middle.
    const Vec3 rim = body.points[best([&](Vec3 p) { return sign_of(side) * p.x; })];
    const Vec3 middle = rim + Vec3(0, -0.012f, 0.014f);
    return best([&](Vec3 p) { return -distance(p, middle); });
  };
  return {best([](Vec3 p) { return p.z - std::abs(p.x); }), pupil_of(body, Side::left),
          pupil_of(body, Side::right), ear(Side::left), ear(Side::right)};
}

std::vector<float> scalp_depths(const Template& body) {
  const Vec3 eyes = between_pupils(body);
  std::vector<float> depths(body.points.size(), -1);
  for (VertexIndex p = 0; p < body.model.skin_points; ++p) {
    if (body.part_at(p) != Part::head && body.part_at(p) != Part::neck) continue;
    const Vec3 at = body.points[p] - eyes;
    // It drops from the brow to above the ear, and again to the nape.
    const float hairline =
        0.058f - 0.04f * ease(-0.02f, -0.06f, at.z) - 0.075f * ease(-0.095f, -0.135f, at.z);
    depths[p] = at.y - hairline;
  }
  return depths;
}

Vec3 skin_color(float tone) {
  constexpr std::array<Pixel, 4> ramp{
      {{240, 208, 186, 255}, {204, 156, 122, 255}, {146, 98, 68, 255}, {72, 46, 34, 255}}};
  const float at = tone > 0 ? std::min(tone, 1.0f) * (ramp.size() - 1) : 0;
  const int below = std::min<int>(at, ramp.size() - 2);
  return {mix(to_linear(ramp[below]), to_linear(ramp[below + 1]), at - below)};
}

}  // namespace ossa::corpus
