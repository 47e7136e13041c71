#pragma once

#include <span>
#include <string>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/base/shared.h"
#include "ossa/model/carried.h"
#include "ossa/model/index.h"
#include "ossa/model/role.h"

namespace ossa {

enum class Interpolation { step, linear, cubic };

/// Keys of one value: a weight, a vector, or an xyzw rotation, which `linear` follows by the
/// shortest arc. Before the first key and after the last, the value holds.
struct Curve {
  Interpolation interpolation = Interpolation::linear;
  Shared<float> times;  ///< Seconds, ascending; at least one.
  /// Key after key. A cubic key is three values: in-tangent, value, out-tangent, per second.
  Shared<float> values;
};

enum class Property { translation, rotation, scale };

constexpr int width_of(Property property) { return property == Property::rotation ? 4 : 3; }

/// Replaces one property of a node's rest transform.
struct NodeChannel {
  NodeIndex node = none;
  Property property = Property::rotation;
  Curve curve;
};

struct MorphChannel {
  MorphIndex morph = none;
  Curve curve;
};

/// Animates something that Ossa only carries, such as a material's colour.
struct CarriedChannel {
  Carried target;  ///< The channel's glTF `target`.
  int width = 1;
  Curve curve;
};

/// A span during which a hand or a foot is planted.
struct Contact {
  Role role = Role::left_foot;
  float start_s = 0;
  float end_s = 0;
};

struct ClipEvent {
  std::string name;
  float time_s = 0;
};

/// Where a clip's travel is.
enum class RootSpace {
  unknown,      ///< The file did not say.
  travel,       ///< On the hips.
  in_place,     ///< Removed; see Clip::ground_velocity.
  root_motion,  ///< On a root joint above the hips.
};

/// As files and reports spell it: "in_place".
std::string_view root_space_name(RootSpace space);

/// A clip as it is edited and stored. The runtime plays a CompiledClip made from it.
struct Clip {
  std::string name;
  std::vector<NodeChannel> channels;
  std::vector<MorphChannel> morph_channels;
  std::vector<CarriedChannel> carried_channels;
  std::vector<Contact> contacts;
  std::vector<ClipEvent> events;
  bool loop = false;  ///< Its last frame is its first, travel aside.
  RootSpace root_space = RootSpace::unknown;
  /// In place: the velocity in m/s at which the body must be moved for planted feet to stay put.
  Vec3 ground_velocity{0};
  Carried carried;
};

struct TimeRange {
  float start_s = 0;
  float end_s = 0;

  float duration_s() const { return end_s - start_s; }
};

/// From the clip's first key, which need not be at zero, to its last.
TimeRange time_range(const Clip& clip);

/// The rate at which the clip was keyed, from the usual step of a typical dense channel; 30 where
/// the keys are too sparse to tell, and at most 240.
float frame_rate(const Clip& clip);

// Exact but plain: a search on every call. Loops over frames use the runtime's sampler.
float sample_scalar(const Curve& curve, float time_s);
Vec3 sample_vector(const Curve& curve, float time_s);
Quat sample_rotation(const Curve& curve, float time_s);

/// Linear curves through the given keys. Rotations are put on one side of the sphere, for players
/// that blend them without looking.
Curve vector_curve(Shared<float> times, std::span<const Vec3> values);
Curve rotation_curve(Shared<float> times, std::span<const Quat> values);

}  // namespace ossa
