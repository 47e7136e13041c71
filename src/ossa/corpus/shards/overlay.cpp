#include "ossa/corpus/shards/overlay.h"

#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/coco_skeleton.h"
#include "ossa/media/resize.h"

namespace ossa::corpus {
namespace {

// Linear. The sides have the colours of Ossa's other pictures of bones.
constexpr Vec3 left_color{0.03f, 0.3f, 1};
constexpr Vec3 right_color{1, 0.3f, 0.02f};
constexpr Vec3 middle_color{1};
constexpr Vec3 ink{0.005f};
constexpr Vec3 box_color{0.2f, 1, 0.1f};
constexpr Pixel blank{120, 124, 130, 255};

void blend(Pixel& pixel, Vec3 color, float share) {
  pixel = to_srgb({mix(Vec3(to_linear(pixel)), color, share), 1});
}

/// A cell that takes points in the pixels of the image that it shows.
struct Canvas {
  Canvas(const Bitmap& picture, PixelSize cell)
      : page(cell, blank),
        scale(std::min(1.0f * cell.width / picture.size.width,
                       1.0f * cell.height / picture.size.height)) {
    const int longest = std::max(picture.size.width, picture.size.height);
    const int shown = std::lround(scale * longest);
    // A picture that is smaller than the cell shows its pixels as squares.
    const Bitmap small = resize(picture, fit_within(picture.size, shown), PixelUse::color);
    const float step = std::min(1.0f, 1.0f * longest / shown);
    for (int y = 0; y < cell.height; ++y) {
      for (int x = 0; x < cell.width; ++x) {
        const glm::ivec2 from(step * (Vec2(x, y) + 0.5f));
        if (from.x < small.size.width && from.y < small.size.height) {
          page.at(x, y) = small.at(from.x, from.y);
        }
      }
    }
  }

  /// With round ends, so that a line of no length is a dot. `radius` is in the cell's pixels.
  void line(Vec2 from, Vec2 to, float radius, Vec3 color) {
    from *= scale;
    to *= scale;
    if (!is_finite({from + to, 0})) return;
    const Vec2 size(page.size.width, page.size.height);
    const glm::ivec2 first(clamp(min(from, to) - radius - 1.0f, Vec2(0), size));
    const glm::ivec2 end(clamp(max(from, to) + radius + 2.0f, Vec2(0), size));
    const Vec2 way = to - from;
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        const Vec2 offset = Vec2(x, y) + 0.5f - from;
        const float along = std::clamp(dot(offset, way) / (dot(way, way) + 1e-9f), 0.0f, 1.0f);
        const float cover = radius + 0.5f - distance(offset, along * way);
        if (cover > 0) blend(page.at(x, y), color, std::min(cover, 1.0f));
      }
    }
  }

  void box(Vec4 box) {
    const Vec2 low(box);
    const Vec2 high = low + Vec2(box.z, box.w);
    for (const Vec2 corner : {Vec2(low.x, high.y), Vec2(high.x, low.y)}) {
      line(low, corner, 0.4f, box_color);
      line(high, corner, 0.4f, box_color);
    }
  }

  /// White where it is visible, and black where it is hidden.
  void point(Vec2 at, int seen) {
    if (seen == visibility::outside) return;
    line(at, at, 2.4f, seen == visibility::visible ? ink : middle_color);
    line(at, at, 1.7f, seen == visibility::visible ? middle_color : ink);
  }

  Bitmap page;
  float scale;
};

Vec3 side_color(std::optional<Side> side) {
  return !side ? middle_color : side == Side::left ? left_color : right_color;
}

void draw_joints(Canvas& canvas, const LabelRow& label) {
  if (label.area_px > 0) canvas.box(label.box);
  const auto& pixels = label.joints.pixels;
  const auto is_finger = [](int j) { return on(Side::left, joint_roles[j]) > Role::left_eye; };
  for (int j = 1; j < joint_count; ++j) {
    canvas.line(pixels[joint_parents[j]], pixels[j], is_finger(j) ? 0.3f : 0.9f,
                side_color(side_of(joint_roles[j])));
  }
  for (int j = 0; j < joint_count; ++j) {
    if (!is_finger(j)) canvas.point(pixels[j], label.joints.visibility[j]);
  }
}

void draw_keypoints(Canvas& canvas, const LabelRow& label) {
  const auto& pixels = label.keypoints.pixels;
  for (const auto [from, to] : coco_skeleton)
    canvas.line(pixels[from], pixels[to], 0.4f, middle_color);
  for (int k = 0; k < keypoint_count; ++k) canvas.point(pixels[k], label.keypoints.visibility[k]);
}

/// Left limbs are cool and right ones warm, lighter and darker by turns.
Vec3 part_color(int part) {
  constexpr int first_limb = static_cast<int>(Part::left_upper_arm);
  constexpr int parts_a_side = static_cast<int>(Part::right_upper_arm) - first_limb;
  const float shade = part % 2 == 0 ? 0.35f : 1;
  if (part < first_limb)
    return shade * (Part(part) == Part::head ? Vec3(0.8f, 0.7f, 0.1f) : Vec3(0.25f, 0.7f, 0.2f));
  return shade * (part - first_limb < parts_a_side ? left_color : right_color);
}

Bitmap parts_picture(const Pictures& maps) {
  Bitmap picture = maps.color;
  for (std::size_t p = 0; Pixel& pixel : picture.pixels) {
    const int part = maps.parts.values[p++];
    blend(pixel, part == 0 ? Vec3(0.5f) : part_color(part), part == 0 ? 0.5f : 0.92f);
  }
  return picture;
}

/// Red is nearer than the hips of the subject, and blue is farther.
Bitmap depth_picture(const Shot& shot) {
  const Raster<std::uint16_t>& depths = shot.pictures->depth_mm;
  const float middle_m = shot.labels.empty() ? 0 : shot.labels.front().joints.camera[0].z;
  Bitmap picture(depths.size, blank);
  for (std::size_t p = 0; p < depths.values.size(); ++p) {
    if (depths.values[p] == 0) continue;
    const float nearer_m = middle_m - depths.values[p] / 1000.0f;
    picture.pixels[p] =
        to_srgb({heat_color(0.5f + 0.5f * nearer_m / (0.5f + std::abs(nearer_m))), 1});
  }
  return picture;
}

/// In the colours that normal maps have, with green up and blue toward the camera.
Bitmap normals_picture(const Pictures& maps) {
  Bitmap picture = maps.normals;
  for (std::size_t p = 0; Pixel& pixel : picture.pixels) {
    for (const int axis : {1, 2}) pixel[axis] = 255 - pixel[axis];
    if (maps.depth_mm.values[p++] == 0) pixel = blank;
  }
  return picture;
}

}  // namespace

SheetStrip overlay_strip(const Shot& shot, PixelSize cell) {
  const ImageRow& image = shot.image;
  const Bitmap grey({image.width, image.height}, blank);
  Canvas joints(shot.pictures ? shot.pictures->color : grey, cell);
  Canvas keypoints(shot.pictures ? parts_picture(*shot.pictures) : grey, cell);
  for (const LabelRow& label : shot.labels) {
    draw_joints(joints, label);
    draw_keypoints(keypoints, label);
  }
  SheetStrip strip{
      fmt::format("image {}", image.id),
      fmt::format("scene {}, {}, {} {}, focal length {:.0f} px", image.scene, name_of(image.split),
                  shot.labels.size(), shot.labels.size() == 1 ? "person" : "people",
                  image.intrinsics[0].x),
      {{std::move(joints.page), "joints"}, {std::move(keypoints.page), "parts, keypoints"}}};
  if (shot.pictures) {
    strip.cells.push_back({Canvas(depth_picture(shot), cell).page, "depth"});
    strip.cells.push_back({Canvas(normals_picture(*shot.pictures), cell).page, "normals"});
  }
  return strip;
}

}  // namespace ossa::corpus
