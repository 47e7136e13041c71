#pragma once

#include "ossa/corpus/schema.h"

// The rows of a rendered shard, as docs/corpus-render.md describes them.
namespace ossa::corpus {

/// The pictures of one image, in the order of `ImageRow::files`.
enum class Channel { color, depth, normals, persons, parts };
inline constexpr std::array<std::string_view, 5> channel_names{"color", "depth", "normals",
                                                               "persons", "parts"};

struct ImageRow {
  Id id = 0;  ///< Its camera's.
  Id scene = 0;
  Split split = Split::train;
  std::int32_t width = 0;
  std::int32_t height = 0;
  // Rows of matrices. In doubles, so that a reader's arithmetic gives the stored pixels.
  std::array<glm::dvec3, 3> intrinsics;
  std::array<glm::dvec4, 3> world_to_camera;
  /// From the corpus's folder; empty where the rung has no pictures.
  std::array<std::string, channel_names.size()> files;

  const std::string& file(Channel channel) const { return files[static_cast<int>(channel)]; }

  glm::dvec3 to_camera(Vec3 world) const {
    const glm::dvec4 p(world, 1);
    return {dot(world_to_camera[0], p), dot(world_to_camera[1], p), dot(world_to_camera[2], p)};
  }
  /// NaN for a point that is not in front of the camera.
  glm::dvec2 to_pixel(glm::dvec3 p) const {
    if (p.z <= 0) return glm::dvec2(std::numeric_limits<double>::quiet_NaN());
    return glm::dvec2(dot(intrinsics[0], p), dot(intrinsics[1], p)) / dot(intrinsics[2], p);
  }
  bool holds(glm::dvec2 pixel) const {
    return pixel.x >= 0 && pixel.x < width && pixel.y >= 0 && pixel.y < height;
  }

  static void columns(auto&& column) {
    using Row = ImageRow;
    column("id", &Row::id);
    column("scene", &Row::scene);
    column("split", &Row::split);
    column("width", &Row::width);
    column("height", &Row::height);
    column("intrinsics", &Row::intrinsics);
    column("world_to_camera", &Row::world_to_camera);
    for (std::size_t c = 0; c < channel_names.size(); ++c) {
      column(std::string(channel_names[c]) + "_file",
             [c](auto& row) -> auto& { return row.files[c]; });
    }
  }
};

/// COCO's codes.
namespace visibility {
inline constexpr std::int32_t outside = 0;
inline constexpr std::int32_t hidden = 1;
inline constexpr std::int32_t visible = 2;
}  // namespace visibility

/// Points of one person, as one camera sees them.
template <std::size_t count>
struct SeenPoints {
  std::array<Vec3, count> world;
  std::array<glm::dvec3, count> camera;
  std::array<glm::dvec2, count> pixels;
  std::array<std::int32_t, count> visibility{};
};

/// One person in one image.
struct LabelRow {
  Id image = 0;
  Id person = 0;
  Id identity = 0;
  Id pose = 0;
  std::int32_t mask_value = 0;  ///< In the picture of persons; the subject has 1.
  // Left, top, width and height.
  Vec4 box;       ///< Of the pixels that show the person; all 0 if there are none.
  Vec4 full_box;  ///< Of the whole figure, hidden or outside the picture.
  std::int32_t area_px = 0;
  std::string mask_rle;  ///< COCO's compressed run lengths.
  SeenPoints<joint_count> joints;
  SeenPoints<keypoint_count> keypoints;
  ByJoint<Quat> rotations;
  anny::Phenotype phenotype;
  float stature_m = 0;

  static void columns(auto&& column) {
    using Row = LabelRow;
    column("image", &Row::image);
    column("person", &Row::person);
    column("identity", &Row::identity);
    column("pose", &Row::pose);
    column("mask_value", &Row::mask_value);
    column("box", &Row::box);
    column("full_box", &Row::full_box);
    column("area_px", &Row::area_px);
    column("mask_rle", &Row::mask_rle);
    const auto points = [&](const std::string& name, auto member) {
      column(name + "_world", [=](auto& row) -> auto& { return (row.*member).world; });
      column(name + "_camera", [=](auto& row) -> auto& { return (row.*member).camera; });
      column(name + "_2d", [=](auto& row) -> auto& { return (row.*member).pixels; });
      column(name + "_visibility", [=](auto& row) -> auto& { return (row.*member).visibility; });
    };
    points("joints", &Row::joints);
    points("keypoints", &Row::keypoints);
    column("rotations", &Row::rotations);
    for (const anny::Trait& trait : anny::traits) {
      column(trait.name, [&](auto& row) -> auto& { return row.phenotype.*trait.value; });
    }
    column("stature_m", &Row::stature_m);
  }
};

}  // namespace ossa::corpus
