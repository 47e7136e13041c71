#include "ossa/body/anny/paint.h"

#include <functional>

namespace ossa::anny {
namespace {

constexpr Pixel skin{198, 150, 120, 255};
constexpr Pixel lips{176, 108, 98, 255};
constexpr Pixel mouth{140, 62, 62, 255};
constexpr Pixel tongue{184, 92, 96, 255};
constexpr Pixel nail{218, 176, 156, 255};
constexpr Pixel brow{74, 54, 44, 255};
constexpr Pixel cloth{72, 88, 108, 255};
constexpr Pixel hem{50, 62, 80, 255};
constexpr Pixel sclera{236, 232, 226, 255};
constexpr Pixel iris{112, 78, 46, 255};
constexpr Pixel limbus{44, 32, 26, 255};
constexpr Pixel pupil{8, 8, 8, 255};

/// Texels round each island take its edge's colour, so that no skin shows along a garment's seams
/// when the texture is filtered.
constexpr int padding_texels = 16;

Vec4 over(Vec4 below, Pixel color, float cover) { return mix(below, to_linear(color), cover); }

/// Roughly how far a point is outside an ellipse; negative inside.
float outside_ellipse(Vec2 point, Vec2 centre, Vec2 radii) {
  const Vec2 unit_offset = (point - centre) / radii;
  return (length(unit_offset) - 1) / length(unit(Vec3(unit_offset, 0), axis_x) / Vec3(radii, 1));
}

// Patterns, in metres on the base mesh, whose origin is at the crotch and whose shoulders are at
// Y = 0.52. Each gives how far a point of the left half lies inside the garment.

float inside_shorts(Vec2 at) {
  constexpr float waist = 0.135f;
  constexpr float legs = -0.16f;
  constexpr float short_of_hand = 0.3f;
  return std::min({waist - at.y, at.y - legs, short_of_hand - at.x});
}

float inside_vest(Vec2 at) {
  constexpr float lower_edge = 0.225f;
  constexpr float short_of_arm = 0.195f;
  constexpr float short_of_head = 0.62f;
  const float neck = outside_ellipse(at, {0, 0.62f}, {0.088f, 0.125f});
  const float armhole = outside_ellipse(at, {0.2f, 0.53f}, {0.072f, 0.125f});
  return std::min({at.y - lower_edge, short_of_arm - at.x, short_of_head - at.y, neck, armhole});
}

/// How much of an eyebrow covers a point that is given from the centre of the left eye.
float brow_cover(Vec3 from_eye) {
  constexpr float inner_x = -0.02f;
  constexpr float outer_x = 0.026f;
  const float along = (from_eye.x - inner_x) / (outer_x - inner_x);
  const float middle_y = 0.0195f - 0.018f * square(along - 0.52f);
  const float half_width = std::lerp(0.0036f, 0.0014f, square(along));
  const float across = ease(1.3f * half_width, 0.5f * half_width, std::abs(from_eye.y - middle_y));
  return from_eye.z < -0.01f ? 0 : 0.85f * across * ease(0, 0.12f, along) * ease(1, 0.85f, along);
}

float mask_at(const Bitmap& mask, Vec2 uv) {
  return mask.at(uv.x * mask.size.width, uv.y * mask.size.height)[0] / 255.0f;
}

Vec4 body_color(Vec3 point, Vec2 uv, Vec3 left_eye, const SkinMasks& masks) {
  constexpr float soft_edge = 0.001f;
  constexpr float hem_width = 0.009f;
  point.x = std::abs(point.x);
  Vec4 color = over(to_linear(skin), lips, mask_at(masks.lips, uv));
  color = over(color, mouth, mask_at(masks.inside_mouth, uv));
  color = over(color, nail, mask_at(masks.fingernails, uv));
  color = over(color, brow, brow_cover(point - left_eye));
  const float inside = std::max(inside_shorts(point), inside_vest(point));
  color = over(color, hem, ease(-soft_edge, soft_edge, inside));
  return over(color, cloth, ease(-soft_edge, soft_edge, inside - hem_width));
}

/// An iris is 12 mm across and a pupil 4, on an eyeball of 28.
Vec4 eye_color(Vec3 from_centre) {
  const float off_axis_deg = degrees(angle_between(from_centre, axis_z));
  Vec4 color = over(to_linear(sclera), limbus, ease(25.5f, 23.5f, off_axis_deg));
  color = over(color, iris, ease(23, 18, off_axis_deg));
  return over(color, pupil, ease(10, 8.5f, off_axis_deg));
}

using Shader = std::function<Vec4(Vec3 point, Vec2 uv)>;

void fill_triangle(Bitmap& atlas, const std::array<Vec2, 3>& uv, const Mat3& corners,
                   const Shader& shade) {
  const Mat3 to_uv(Vec3(uv[0], 1), Vec3(uv[1], 1), Vec3(uv[2], 1));
  if (determinant(glm::dmat3(to_uv)) == 0) return;
  const glm::dmat3 to_shares = inverse(glm::dmat3(to_uv));
  const Vec2 size(atlas.size.width, atlas.size.height);
  const glm::ivec2 low = max(min(uv[0], min(uv[1], uv[2])) * size, Vec2(0));
  const glm::ivec2 high = min(max(uv[0], max(uv[1], uv[2])) * size, size - 1.0f);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const Vec2 at = (Vec2(x, y) + 0.5f) / size;
      const Vec3 shares = to_shares * glm::dvec3(at, 1);
      if (std::min({shares.x, shares.y, shares.z}) < 0) continue;
      atlas.at(x, y) = to_srgb(shade(corners * shares, at));
    }
  }
}

void fill_group(Bitmap& atlas, const Model& model, std::string_view group, const Shader& shade) {
  for (const Quad& quad : quads_of(model, group)) {
    const auto uv = [&](int corner) { return model.uvs[quad.uvs[corner]]; };
    const auto point = [&](int corner) { return model.points[quad.points[corner]]; };
    for (const int c : {1, 2}) {
      fill_triangle(atlas, {uv(0), uv(c), uv(c + 1)}, {point(0), point(c), point(c + 1)}, shade);
    }
  }
}

/// Spreads the painted texels, which are the opaque ones, outward, and fills the rest with skin.
void pad_islands(Bitmap& atlas) {
  std::vector<glm::ivec2> front;
  for (int y = 0; y < atlas.size.height; ++y) {
    for (int x = 0; x < atlas.size.width; ++x) {
      if (atlas.at(x, y)[3] != 0) front.emplace_back(x, y);
    }
  }
  const glm::ivec2 last(atlas.size.width - 1, atlas.size.height - 1);
  for (int ring = 0; ring < padding_texels; ++ring) {
    for (const glm::ivec2 from : std::exchange(front, {})) {
      for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        const glm::ivec2 to = clamp(from + step, glm::ivec2(0), last);
        if (atlas.at(to.x, to.y)[3] != 0) continue;
        atlas.at(to.x, to.y) = atlas.at(from.x, from.y);
        front.push_back(to);
      }
    }
  }
  std::ranges::replace(atlas.pixels, Pixel{}, skin);
}

}  // namespace

Bitmap paint_skin(const Model& model, const SkinMasks& masks) {
  const auto centre_of = [&](std::string_view group) {
    return mean_of(model.points, points_of(quads_of(model, group)));
  };
  Bitmap atlas(masks.lips.size);
  const Vec3 left_eye = centre_of(eye_groups[0]);
  fill_group(atlas, model, body_group,
             [&](Vec3 point, Vec2 uv) { return body_color(point, uv, left_eye, masks); });
  fill_group(atlas, model, tongue_group, [](Vec3, Vec2) { return to_linear(tongue); });
  for (const std::string_view eye : eye_groups) {
    const Vec3 centre = centre_of(eye);
    fill_group(atlas, model, eye, [&](Vec3 point, Vec2) { return eye_color(point - centre); });
  }
  pad_islands(atlas);
  return atlas;
}

}  // namespace ossa::anny
