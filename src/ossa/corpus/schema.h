#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ossa/body/anny/phenotype.h"
#include "ossa/corpus/joints.h"
#include "ossa/corpus/pattern.h"

// The rows of a plan, as docs/corpus-schema.md describes them. The world is in metres, with +Y up
// and the floor at Y = 0. Colours are linear. A row's id is its position in its table.
namespace ossa::corpus {

/// Within a version, columns are only ever added.
inline constexpr int schema_version = 1;

using Id = std::int32_t;

enum class Split { train, validation, test };
inline constexpr std::array<std::string_view, 3> split_names{"train", "validation", "test"};
constexpr const auto& names_of(Split) { return split_names; }

struct IdentityRow {
  Id id = 0;
  Split split = Split::train;
  anny::Phenotype phenotype;  ///< Without local changes.
  float stature_m = 0;
  ByJoint<Vec3> joints;  ///< At rest, in ANNY's A-pose, standing on the floor.
  bool twist = true;     ///< Whether a limb's roll is spread along it.
  float skin_tone = 0;   ///< From 0, the lightest, to 1.
  Vec3 hair_color;
  float hair_m = 0;  ///< Its thickness; 0 is bald.
  // One value for each garment that is worn.
  std::vector<Id> garments;
  std::vector<Pattern> patterns;
  std::vector<Vec3> colors;
  std::vector<Vec3> accents;
  std::vector<float> periods_m;

  static void columns(auto&& column) {
    using Row = IdentityRow;
    column("id", &Row::id);
    column("split", &Row::split);
    for (const anny::Trait& trait : anny::traits) {
      column(trait.name, [&](auto& row) -> auto& { return row.phenotype.*trait.value; });
    }
    column("stature_m", &Row::stature_m);
    column("joints", &Row::joints);
    column("twist", &Row::twist);
    column("skin_tone", &Row::skin_tone);
    column("hair_color", &Row::hair_color);
    column("hair_m", &Row::hair_m);
    column("garments", &Row::garments);
    column("patterns", &Row::patterns);
    column("colors", &Row::colors);
    column("accents", &Row::accents);
    column("periods_m", &Row::periods_m);
  }
};

/// A garment, bound once to ANNY's skin so that it fits every identity.
struct GarmentRow {
  Id id = 0;
  Id source = 0;
  std::string name;
  float sole_m = 0;  ///< How far it reaches below the feet.
  // A vertex lies at `offsets` from a mix of three points of the skin.
  std::vector<std::array<std::int32_t, 3>> anchors;
  std::vector<Vec3> shares;
  std::vector<Vec3> offsets;
  std::vector<std::array<std::int32_t, 4>> joints;
  std::vector<Vec4> weights;
  std::vector<Vec2> uvs;
  std::vector<std::array<std::int32_t, 3>> triangles;
  std::vector<std::int32_t> materials;  ///< Of each triangle; empty if its wearer's dye colours it.
  std::vector<Vec3> material_colors;
  std::vector<std::string> material_images;  ///< PNG or JPEG in base 64; empty for none.
  std::vector<std::int32_t> covers;          ///< Points of the skin that it hides.

  static void columns(auto&& column) {
    using Row = GarmentRow;
    column("id", &Row::id);
    column("source", &Row::source);
    column("name", &Row::name);
    column("sole_m", &Row::sole_m);
    column("anchors", &Row::anchors);
    column("shares", &Row::shares);
    column("offsets", &Row::offsets);
    column("joints", &Row::joints);
    column("weights", &Row::weights);
    column("uvs", &Row::uvs);
    column("triangles", &Row::triangles);
    column("materials", &Row::materials);
    column("material_colors", &Row::material_colors);
    column("material_images", &Row::material_images);
    column("covers", &Row::covers);
  }
};

/// A pose of no body in particular, facing +Z.
struct PoseRow {
  Id id = 0;
  Split split = Split::train;
  Id source = 0;
  float time_s = 0;  ///< From the clip's first key.
  /// Each from its parent. All are the identity in the T-pose, where every joint has world axes.
  ByJoint<Quat> rotations;
  // On the template body.
  float hips_height_m = 0;
  float clearance_m = 0;          ///< Of its lowest point; 0 unless it is in the air.
  std::array<bool, 2> planted{};  ///< The left and the right foot.

  static void columns(auto&& column) {
    using Row = PoseRow;
    column("id", &Row::id);
    column("split", &Row::split);
    column("source", &Row::source);
    column("time_s", &Row::time_s);
    column("rotations", &Row::rotations);
    column("hips_height_m", &Row::hips_height_m);
    column("clearance_m", &Row::clearance_m);
    column("planted", &Row::planted);
  }
};

struct SceneRow {
  Id id = 0;
  Split split = Split::train;
  /// False for people that were estimated from a photograph, who stand wherever its camera saw
  /// them.
  bool has_floor = true;
  Dye floor;
  Vec3 zenith_color;  ///< The sky, as it is seen where there is no background.
  Vec3 horizon_color;
  Id background = none;  ///< A picture among the sources.

  static void columns(auto&& column) {
    using Row = SceneRow;
    column("id", &Row::id);
    column("split", &Row::split);
    column("has_floor", &Row::has_floor);
    column("floor_pattern", [](auto& row) -> auto& { return row.floor.pattern; });
    column("floor_color", [](auto& row) -> auto& { return row.floor.color; });
    column("floor_accent", [](auto& row) -> auto& { return row.floor.accent; });
    column("floor_period_m", [](auto& row) -> auto& { return row.floor.period_m; });
    column("zenith_color", &Row::zenith_color);
    column("horizon_color", &Row::horizon_color);
    column("background", &Row::background);
  }
};

/// An identity in a pose, in a scene. The first of a scene is its subject.
struct PersonRow {
  Id id = 0;
  Id scene = 0;
  Id identity = 0;
  Id pose = 0;
  Vec3 position;          ///< Of the hips joint.
  float heading_rad = 0;  ///< About +Y.
  // What fits the pose to this body; left, then right.
  Vec2 arm_spread_rad;  ///< Swings an arm out, clear of the trunk.
  Vec2 foot_lift_m;     ///< Bends a leg, so that both soles meet the floor.

  static void columns(auto&& column) {
    using Row = PersonRow;
    column("id", &Row::id);
    column("scene", &Row::scene);
    column("identity", &Row::identity);
    column("pose", &Row::pose);
    column("position", &Row::position);
    column("heading_rad", &Row::heading_rad);
    column("arm_spread_rad", &Row::arm_spread_rad);
    column("foot_lift_m", &Row::foot_lift_m);
  }
};

/// One image, whose id is the camera's. A pinhole with OpenCV's axes: X right, Y down, Z ahead.
struct CameraRow {
  Id id = 0;
  Id scene = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;
  Vec2 focal_px;
  Vec2 centre_px;  ///< The image's top left corner is (0, 0), and that pixel's centre (0.5, 0.5).
  Vec3 position;
  Quat rotation;  ///< From the camera's axes to the world's.

  Vec3 to_camera(Vec3 point) const { return conjugate(rotation) * (point - position); }
  Vec2 to_pixel(Vec3 in_camera) const {
    return centre_px + focal_px * Vec2(in_camera) / in_camera.z;
  }

  static void columns(auto&& column) {
    using Row = CameraRow;
    column("id", &Row::id);
    column("scene", &Row::scene);
    column("width", &Row::width);
    column("height", &Row::height);
    column("focal_px", &Row::focal_px);
    column("centre_px", &Row::centre_px);
    column("position", &Row::position);
    column("rotation", &Row::rotation);
  }
};

enum class LightKind { sky, sun };
inline constexpr std::array<std::string_view, 2> light_kind_names{"sky", "sun"};
constexpr const auto& names_of(LightKind) { return light_kind_names; }

/// A scene has one sky, which shines evenly from all round, and then its suns, strongest first.
struct LightRow {
  Id id = 0;
  Id scene = 0;
  LightKind kind = LightKind::sun;
  Vec3 direction{0, 1, 0};  ///< Toward it.
  Vec3 color;               ///< What a white, matt surface shows when it faces this light alone.
  float radius_rad = 0;     ///< Of a sun's disc, which softens its shadows.

  static void columns(auto&& column) {
    using Row = LightRow;
    column("id", &Row::id);
    column("scene", &Row::scene);
    column("kind", &Row::kind);
    column("direction", &Row::direction);
    column("color", &Row::color);
    column("radius_rad", &Row::radius_rad);
  }
};

enum class Solid { box, cylinder, ellipsoid };
inline constexpr std::array<std::string_view, 3> solid_names{"box", "cylinder", "ellipsoid"};
constexpr const auto& names_of(Solid) { return solid_names; }

/// Stands on the floor, clear of the people and the cameras. A cylinder's axis is Y.
struct OccluderRow {
  Id id = 0;
  Id scene = 0;
  Solid solid = Solid::box;
  Vec3 position;  ///< Of its centre.
  Vec3 half_size;
  float heading_rad = 0;
  Vec3 color;

  static void columns(auto&& column) {
    using Row = OccluderRow;
    column("id", &Row::id);
    column("scene", &Row::scene);
    column("solid", &Row::solid);
    column("position", &Row::position);
    column("half_size", &Row::half_size);
    column("heading_rad", &Row::heading_rad);
    column("color", &Row::color);
  }
};

enum class SourceKind { program, body, clip, gear, background, photograph, model };
inline constexpr std::array<std::string_view, 7> source_kind_names{
    "program", "body", "clip", "gear", "background", "photograph", "model"};
constexpr const auto& names_of(SourceKind) { return source_kind_names; }

/// What the user has declared of training on a source, beyond the name of its licence.
enum class Training { unstated, allowed, forbidden };
inline constexpr std::array<std::string_view, 3> training_names{"unstated", "allowed", "forbidden"};
constexpr const auto& names_of(Training) { return training_names; }

/// A row of the table `provenance`. The first is the program, and the second the body.
struct SourceRow {
  Id id = 0;
  SourceKind kind = SourceKind::clip;
  std::string name;
  std::string version;  ///< Of the program or the body; a model's checkpoint.
  std::int64_t seed = 0;
  std::string path;  ///< Absolute for a background. Otherwise from the folder that was given.
  std::string sha256;
  std::string licence;
  Training training = Training::unstated;
  std::string credit;
  std::string style;  ///< Of a clip in the 100STYLE layout.
  std::string gait;
  std::string settings;  ///< Of the program: the population that was asked for, as TOML.

  static void columns(auto&& column) {
    using Row = SourceRow;
    column("id", &Row::id);
    column("kind", &Row::kind);
    column("name", &Row::name);
    column("version", &Row::version);
    column("seed", &Row::seed);
    column("path", &Row::path);
    column("sha256", &Row::sha256);
    column("licence", &Row::licence);
    column("training", &Row::training);
    column("credit", &Row::credit);
    column("style", &Row::style);
    column("gait", &Row::gait);
    column("settings", &Row::settings);
  }
};

}  // namespace ossa::corpus
