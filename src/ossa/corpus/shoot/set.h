#pragma once

#include "ossa/corpus/shoot/shot.h"
#include "ossa/geometry/rays.h"

namespace ossa::corpus {

/// The greatest depth that 16 bits of millimetres hold. The floor ends there.
inline constexpr float farthest_m = 65.5f;

/// What a ray finds.
struct Sight {
  static constexpr std::int16_t air = -2;
  static constexpr std::int16_t floor = -1;

  float t = infinity;
  Vec3 normal;  ///< Smooth, and on the ray's side of the face.
  Vec3 albedo;
  std::int16_t thing = air;  ///< Or an index in `Set::things`.
  Part part = Part::nothing;
};

/// Whether a Sight needs its albedo.
enum class Paint { bare, albedo };

/// A person or an occluder.
struct Thing {
  Thing(Figure shape, Vec3 plain_color);

  Figure figure;
  Vec3 color;  ///< Where the figure has no look.
  RayCaster rays;
  Bounds bounds;
};

/// One scene, built for rays.
struct Set {
  Set(const Plan& plan, Id id, const FigureSource& figures);

  /// The floor alone, in its mean colour.
  Sight look_past_things(const Ray& ray) const {
    if (!scene.has_floor || ray.origin.y <= 0 || ray.direction.y >= 0) return {};
    const float t = -ray.origin.y / ray.direction.y;
    return t <= farthest_m ? Sight{t, axis_y, floor_mean, Sight::floor} : Sight{};
  }
  Sight look(Ray ray, Paint paint) const;
  /// By a thing.
  bool blocked(const Ray& ray) const;

  bool is_person(const Sight& sight) const {
    return sight.thing >= 0 && sight.thing < std::ssize(people);
  }
  /// In front of a photograph, the floor is not seen. It only catches shadows.
  bool shows(const Sight& sight) const {
    return sight.thing >= 0 || (sight.thing == Sight::floor && scene.background == none);
  }

  std::uint64_t seed;
  const SceneRow& scene;
  std::span<const PersonRow> people;
  std::span<const LightRow> lights;
  std::vector<Thing> things;  ///< The people, and then the occluders.
  Vec3 floor_mean;
};

}  // namespace ossa::corpus
