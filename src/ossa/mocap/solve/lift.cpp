#include "ossa/mocap/solve/lift.h"

#include "ossa/model/humanoid.h"
#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

struct Bone {
  Mark from, to;  ///< On the left.
  float length_m;
  float forward;  ///< How much of its foreshortening is usually a swing to the front.
};

constexpr std::array<Bone, 5> bones{{{Mark::left_hip, Mark::left_shoulder, 0.513f, 0},
                                     {Mark::left_hip, Mark::left_knee, 0.43f, 0.6f},
                                     {Mark::left_knee, Mark::left_ankle, 0.425f, -0.6f},
                                     {Mark::left_shoulder, Mark::left_elbow, 0.295f, 0.2f},
                                     {Mark::left_elbow, Mark::left_wrist, 0.26f, 0.8f}}};
constexpr float shoulder_width_m = 0.36f, hip_width_m = 0.18f;

std::optional<Vec3> span_of(const Figure& figure, Site from, Site to) {
  if (!figure[from] || !figure[to]) return std::nullopt;
  return *figure[to] - *figure[from];
}

std::optional<Vec3> span_of(const Figure& figure, Side side, const Bone& bone) {
  return span_of(figure, site(side, bone.from), site(side, bone.to));
}

std::optional<Vec3> leftward(const Figure& figure, Mark left) {
  return span_of(figure, site(opposite(left)), site(left));
}

/// The landmarks on the plane one metre along the ray to the performer, with the ray as z.
Figure flat_figure(const Sighting& seen, float focal) {
  const Quat to_ray = conjugate(turn_to_performer(seen, focal));
  Figure flat;
  for (int m = 0; m < mark_count; ++m) {
    const Vec3 ray = to_ray * Vec3(seen.marks[m].pixel, focal);
    if (seen.marks[m].confidence > 0 && ray.z > 0) flat[m] = ray / ray.z;
  }
  return flat;
}

/// How much larger the points are spread than their picture.
float distance_by_points(const Figure& flat, const Sighting& seen) {
  float picture = 0, points = 0;
  for (const Mark a : limb_marks) {
    for (const Mark b : limb_marks) {
      const std::optional<Vec3> span = span_of(flat, site(a), site(b));
      if (a >= b || !span) continue;
      picture += length(*span);
      points += length(Vec2(seen[a].point - seen[b].point));
    }
  }
  return picture > 0 && points > 0 ? points / picture : unknown;
}

/// For the standard body. The bones that look longest lie flat to the camera.
float distance_by_bones(const Figure& flat) {
  std::vector<float> nearness;
  for (const Side side : both_sides) {
    for (const Bone& bone : bones) {
      if (const auto span = span_of(flat, side, bone))
        nearness.push_back(length(*span) / bone.length_m);
    }
  }
  if (const auto span = leftward(flat, Mark::left_shoulder)) {
    nearness.push_back(length(*span) / shoulder_width_m);
  }
  const float typical = percentile(nearness, 0.75f);
  return typical > 0 ? 1 / typical : unknown;
}

/// In the picture, at right angles to the trunk; to the right when that is upright.
Vec3 across_trunk(const Figure& flat) {
  const auto top = middle(flat, Mark::left_shoulder), low = middle(flat, Mark::left_hip);
  return top && low ? unit(cross(axis_z, *top - *low), axis_x) : axis_x;
}

/// Positive if the nose, the knees and the toes point along `across_trunk`.
float facing_cue(const Figure& flat) {
  Vec3 ahead(0);
  for (const Side side : both_sides) {
    const auto add = [&](Site from, Site to) {
      ahead += span_of(flat, from, to).value_or(Vec3(0));
    };
    add(site(side, Mark::left_ear), site(Mark::nose));
    add(site(side, Mark::left_ankle), site(side, Mark::left_toe));
    const auto thigh = span_of(flat, side, bones[1]), shin = span_of(flat, side, bones[2]);
    if (thigh && shin) ahead += (*thigh - *shin) / 2.0f;
  }
  const std::optional<Vec3> neck = middle(flat, Mark::left_shoulder);
  if (neck && flat[site(Mark::nose)]) ahead += *flat[site(Mark::nose)] - *neck;
  return dot(ahead, across_trunk(flat));
}

/// Depths about the hips for the standard body, whose picture is `flat` times `distance_m`.
std::array<float, mark_count> guess_depths(const Figure& flat, float distance_m, float facing) {
  const Vec3 across = across_trunk(flat);
  const auto width_of = [&](Mark left) {
    return distance_m * dot(leftward(flat, left).value_or(Vec3(0)), across);
  };
  const float full_m = shoulder_width_m + (leftward(flat, Mark::left_hip) ? hip_width_m : 0);
  const float to_camera = std::clamp(
      1.05f * (width_of(Mark::left_shoulder) + width_of(Mark::left_hip)) / full_m, -1.0f, 1.0f);
  const float left_away = std::sqrt(1 - square(to_camera)) * std::tanh(facing * distance_m / 0.05f);
  std::array<float, mark_count> depths{};
  for (const Side side : both_sides) {
    depths[site(side, Mark::left_hip)] = sign_of(side) * left_away * hip_width_m / 2;
    depths[site(side, Mark::left_shoulder)] = sign_of(side) * left_away * shoulder_width_m / 2;
    for (const Bone& bone : std::span(bones).subspan(1)) {
      const float seen_m = distance_m * length(span_of(flat, side, bone).value_or(Vec3(0)));
      const float hidden_m = std::sqrt(std::max(square(bone.length_m) - square(seen_m), 0.0f));
      depths[site(side, bone.to)] =
          depths[site(side, bone.from)] - to_camera * bone.forward * hidden_m;
    }
    depths[site(side, Mark::left_heel)] = depths[site(side, Mark::left_ankle)];
    depths[site(side, Mark::left_toe)] = depths[site(side, Mark::left_ankle)] - 0.15f * to_camera;
  }
  return depths;
}

void aim_limb(const Figure& figure, const Limb& limb, Quat trunk, BodyPose& pose) {
  const auto upper = span_of(figure, limb.side, bones[limb.is_leg ? 1 : 3]);
  const auto lower = span_of(figure, limb.side, bones[limb.is_leg ? 2 : 4]);
  if (!upper) return;
  const Vec3 along = limb.is_leg ? -axis_y : sign_of(limb.side) * axis_x;
  const Vec3 hinge = limb.is_leg ? axis_x : -sign_of(limb.side) * axis_y;
  const Quat neutral = trunk * neutral_turn(limb.upper);
  const Vec3 usual_hinge = turn_between(neutral * along, *upper) * neutral * hinge;
  // A nearly straight limb says little of its hinge, and noise may even bend it backwards.
  Vec3 bend = cross(unit(*upper), unit(lower.value_or(*upper)));
  if (dot(unit(bend), usual_hinge) < (limb.is_leg ? 0 : -0.6f)) bend = {};
  const Quat turn = turn_between(along, hinge, *upper, bend + 0.3f * usual_hinge);
  set_turn(pose, limb.upper, dof::sided(limb.side, limb.is_leg ? dof::hip : dof::shoulder),
           conjugate(trunk) * turn);
  if (!lower) return;
  pose.angles[dof::sided(limb.side, limb.is_leg ? dof::knee : dof::elbow)] = std::clamp(
      unwrap(angle_about(turn * hinge, *upper, *lower), pi / 2), radians(5), radians(150));
}

}  // namespace

std::optional<Vec3> middle(const Figure& figure, Mark left) {
  const std::optional<Vec3> width = leftward(figure, left);
  return width ? std::optional(*figure[site(left)] - *width / 2.0f) : std::nullopt;
}

Quat turn_to_performer(const Sighting& seen, float focal) {
  Vec3 ray(0);
  for (const Mark mark : limb_marks) {
    const bool is_hip = mark == Mark::left_hip || mark == Mark::right_hip;
    if (seen[mark].confidence > 0) ray += (is_hip ? 100.0f : 1.0f) * Vec3(seen[mark].pixel, focal);
  }
  return turn_between(axis_z, ray);
}

std::vector<Figure> given_figures(std::span<const Sighting> frames) {
  std::vector<Figure> figures(frames.size());
  for (std::size_t f = 0; f < frames.size(); ++f) {
    for (int m = 0; m < mark_count; ++m) {
      if (frames[f].marks[m].confidence > 0) figures[f][m] = frames[f].marks[m].point;
    }
  }
  return figures;
}

std::optional<float> size_of(std::span<const Figure> figures) {
  float found_m = 0, standard_m = 0;
  for (std::size_t b = 0; b < bones.size(); ++b) {
    if (b == 3 && standard_m > 0) break;  // Arms say less of stature than trunk and legs do.
    std::vector<float> lengths;
    for (const Figure& figure : figures) {
      for (const Side side : both_sides) {
        if (const auto span = span_of(figure, side, bones[b])) lengths.push_back(length(*span));
      }
    }
    found_m += percentile(lengths, 0.5f);
    standard_m += lengths.empty() ? 0 : bones[b].length_m;
  }
  return found_m > 0 ? std::optional(found_m / standard_m) : std::nullopt;
}

std::vector<Figure> lift(Footage& footage, std::span<const Sighting> steady, float focal,
                         float size) {
  const std::size_t count = steady.size();
  const std::optional<float> point_size = size_of(given_figures(steady));
  std::vector<Figure> figures(count);
  std::vector<float> distances(count), facings(count);
  for (std::size_t f = 0; f < count; ++f) {
    figures[f] = flat_figure(steady[f], focal);
    distances[f] = point_size ? distance_by_points(figures[f], steady[f]) / *point_size
                              : distance_by_bones(figures[f]);
    facings[f] = facing_cue(figures[f]);
  }
  distances = running_median(distances, frames_in(0.3f, footage.fps));
  facings = running_median(facings, frames_in(0.2f, footage.fps));
  footage.metres_per_pixel.resize(count);
  for (std::size_t f = 0; f < count; ++f) {
    const Quat from_ray = turn_to_performer(steady[f], focal);
    const std::array guessed = guess_depths(figures[f], distances[f], facings[f]);
    for (int m = 0; m < mark_count; ++m) {
      const float depth = point_size ? steady[f].marks[m].point.z / *point_size : guessed[m];
      if (auto& at = figures[f][m]) at = from_ray * *at * size * (distances[f] + depth);
    }
    footage.metres_per_pixel[f] = size * distances[f] * (from_ray * axis_z).z / focal;
  }
  return figures;
}

std::optional<BodyPose> pose_like(const Figure& figure, const Build& build, Vec3 up) {
  const std::optional<Vec3> neck = middle(figure, Mark::left_shoulder);
  if (!neck) return std::nullopt;
  const Vec3 hips = middle(figure, Mark::left_hip).value_or(*neck - up * build.size() / 2.0f);
  const Vec3 shoulders = *leftward(figure, Mark::left_shoulder);
  const Vec3 waist = leftward(figure, Mark::left_hip).value_or(Vec3(0)) + 0.25f * shoulders;
  BodyPose pose = pose_at_ease();
  pose.turn = turn_between(axis_y, axis_x, *neck - hips, waist);
  pose.place = hips - pose.turn * axis_y * joint_offset(Role::left_upper_leg, build).y;
  const Quat chest = turn_between(axis_y, axis_x, *neck - hips, shoulders);
  set_turn(pose, Role::spine, dof::spine, conjugate(pose.turn) * chest);
  for (const Limb& limb : all_limbs) aim_limb(figure, limb, limb.is_leg ? pose.turn : chest, pose);
  return pose;
}

}  // namespace ossa::mocap::solver
