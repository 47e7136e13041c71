#include "ossa/rig/fit/orient.h"

#include "ossa/base/parallel.h"
#include "ossa/humanoid/proportions.h"
#include "ossa/rig/fit/symmetry.h"

namespace ossa::fitting {
namespace {

constexpr int rough_voxels = 14'000;
/// Of a person of ordinary build.
constexpr float usual_fullness = 0.03f;

/// To a space in which the mirror's normal is a coordinate axis, and so is the body's length.
Mat3 squaring_turn(const Soup& soup, const MirrorPlane& mirror) {
  const Vec3 left = mirror.normal;
  if (left == nearest_axis(left)) return Mat3(1);
  Vec3 up = std::ranges::min({axis_x, axis_y, axis_z}, {},
                             [&](Vec3 axis) { return std::abs(dot(axis, left)); });
  if (dot(up, left) != 0) up = longest_direction(soup, mirror);
  return transpose(Mat3(left, up, cross(left, up)));
}

/// Whether pinned joints lie above and beside one another as a body's do.
bool agrees_with_pins(const Mat4& to_body, const JointPlaces& pins) {
  const auto is_upright = [](Role role) {
    const Role left = on(Side::left, role);
    return left <= Role::left_upper_arm ||
           (left >= Role::left_upper_leg && left <= Role::left_toes);
  };
  const auto height = [&](Role role) { return transform_point(to_body, *pins[role]).y; };
  for (const Role a : all_roles) {
    if (side_of(a) && pins[a] && pins[opposite(a)]) {
      const Vec3 across = Mat3(to_body) * (*pins[a] - *pins[opposite(a)]);
      if (std::abs(across.x) < 0.3f * length(across)) return false;
    }
    for (const Role b : all_roles) {
      if (!pins[a] || !pins[b] || !is_upright(a) || !is_upright(b)) continue;
      const bool is_above = standard_bone(a).head.y > standard_bone(b).head.y + 0.3f;
      if (is_above && height(a) < height(b) + 0.02f) return false;
    }
  }
  return true;
}

/// Adds the ways to stand that have this mirror between left and right.
void add_standings(const std::shared_ptr<const Soup>& soup, const MirrorPlane& mirror,
                   const FitOptions& options, std::vector<Standing>& standings) {
  const Mat3 squaring = squaring_turn(*soup, mirror);
  const Soup squared = squaring == Mat3(1) ? Soup() : transformed(*soup, Mat4(squaring));
  const Soup& shape = squaring == Mat3(1) ? *soup : squared;
  const Bounds bounds = bounds_of(shape);

  std::vector<Standing> found;
  std::vector<Mat3> quarters;
  for (const Vec3 up : {axis_y, axis_z, axis_x, -axis_y, -axis_z, -axis_x}) {
    Vec3 left = nearest_axis(squaring * mirror.normal);
    if (dot(left, up) != 0 || (options.up && dot(squaring * *options.up, up) < 0.7f)) continue;
    if (options.facing) {
      const float forward = dot(squaring * *options.facing, cross(left, up));
      if (std::abs(forward) < 0.7f) continue;
      if (forward < 0) left = -left;
    }
    const Mat3 quarter = transpose(Mat3(left, up, cross(left, up)));
    Bounds box;
    for (const Vec3 corner : {bounds.min, bounds.max}) box.add(quarter * corner);
    if (box.size().y < 0.1f * longest_side(box)) continue;
    Standing it{
        .soup = soup, .turn = quarter * squaring, .height = box.size().y, .symmetry = mirror.match};
    it.shift =
        -Vec3((it.turn * mirror.normal).x * mirror.offset, box.min.y, box.centre().z) / it.height;
    // A standing body is taller than it is deep, unless it has a long tail.
    it.score = std::lerp(0.1f, 1.0f, ease(2.5f, 0.9f, box.size().z / it.height)) *
               (agrees_with_pins(it.matrix(), options.pins) ? 1 : 1e-3f) * mirror.match;
    found.push_back(it);
    quarters.push_back(quarter);
  }
  if (found.empty()) return;
  Volume volume = fill_volume(shape, usual_fullness, rough_voxels);
  if (volume.solid.count() > 3 * rough_voxels)
    volume = fill_volume(shape, volume.fullness(), rough_voxels);
  parallel_for(found.size(), [&](std::size_t i) {
    Standing& it = found[i];
    it.score *= survey_body(moved(volume, quarters[i], 1 / it.height, it.shift)).score;
    it.fullness = volume.fullness();
  });
  std::ranges::copy(found, std::back_inserter(standings));
}

/// Toes reach further from the shin than heels do.
float feet_evidence(const Soup& soup, const Survey& survey) {
  const std::vector<SurfaceSample> samples = sample_surface(soup, 20'000);
  const float size = std::clamp(survey.legs.crotch, 0.25f, 0.45f);
  float sum = 0;
  for (const Side side : both_sides) {
    const float sole = survey.legs.soles[static_cast<int>(side)];
    const Column& leg = survey.legs.columns[static_cast<int>(side)];
    const Vec3 shin = leg.around(sole + 0.22f * size, 0.02f);
    const float width = 1.5f * leg.depth(shin.y) + 0.02f;
    Bounds foot;
    for (const auto& [p, vertex] : samples) {
      const Vec3 away = abs(p - shin);
      if (p.y < sole + 0.07f * size && away.x < width && away.z < 0.2f) foot.add(p);
    }
    if (!foot.empty()) sum += (foot.centre().z - shin.z) / (foot.size().z + 0.02f);
  }
  return std::clamp(sum / 0.2f, -2.0f, 2.0f);
}

/// Bent knees point forward.
float knee_evidence(const Survey& survey) {
  float sum = 0;
  for (const Side side : both_sides) {
    const Column& leg = survey.legs.columns[static_cast<int>(side)];
    const float low = survey.legs.soles[static_cast<int>(side)] + 0.04f;
    const float high = std::max(survey.legs.crotch + 0.1f, low);
    sum += leg.at((low + high) / 2).z - (leg.at(low).z + leg.at(high).z) / 2;
  }
  return std::clamp(sum / 0.03f, -1.0f, 1.0f);
}

/// A face is modelled in more detail than the back of a head.
float face_evidence(const Soup& soup, const Survey& survey) {
  const float shoulders = survey.arms.shoulder_height;
  const auto [low, high] =
      std::pair(std::lerp(shoulders, 1.0f, 0.25f), std::lerp(shoulders, 1.0f, 0.7f));
  const float middle = survey.trunk.around((low + high) / 2, (high - low) / 2).z;
  const float radius = survey.trunk.most_depth(low, high);
  float front = 5;
  float back = 5;
  for (const Triangle& triangle : soup.triangles) {
    const Vec3 p = soup.positions[triangle[0]];
    if (p.y > low && p.y < high && std::abs(p.x) < 0.7f * radius)
      (p.z > middle ? front : back) += 1;
  }
  return (front - back) / (front + back);
}

}  // namespace

Standing Standing::about_face() const {
  const Mat3 half_turn(-axis_x, axis_y, -axis_z);
  Standing other = *this;
  other.turn = half_turn * turn;
  other.shift = half_turn * shift;
  return other;
}

std::vector<Standing> find_standings(Soup soup, const FitOptions& options) {
  constexpr float convincing = 0.3f;
  std::vector<MirrorPlane> mirrors = find_mirrors(soup);
  if (options.up && options.facing) {
    const Vec3 left = cross(*options.up, *options.facing);
    std::erase_if(mirrors,
                  [&](const MirrorPlane& it) { return std::abs(dot(it.normal, left)) < 0.7f; });
    if (mirrors.empty()) mirrors = {refitted(soup, {left, dot(left, bounds_of(soup).centre())})};
  }
  const auto whole = std::make_shared<const Soup>(std::move(soup));
  std::vector<Standing> standings;
  for (const MirrorPlane& mirror : mirrors) {
    if (std::optional<Soup> bare = without_props(*whole, mirror)) {
      const MirrorPlane own = refitted(*bare, mirror);
      add_standings(std::make_shared<const Soup>(std::move(*bare)), own, options, standings);
    }
    add_standings(whole, mirror, options, standings);
    std::ranges::stable_sort(standings, std::greater(), &Standing::score);
    if (!standings.empty() && standings[0].score > convincing) break;
  }
  return standings;
}

float facing_evidence(const Soup& soup, const Survey& survey, const JointPlaces& pins) {
  float pinned = 0;
  for (const Role role : all_roles) {
    if (pins[role] && side_of(role)) pinned += sign_of(*side_of(role)) * pins[role]->x;
  }
  if (std::abs(pinned) > 0.02f) return std::copysign(2.0f, pinned);
  // A lifted foot is tipped, and shows little.
  const float lifted = ease(0.015f, 0.04f, std::abs(survey.legs.soles[0] - survey.legs.soles[1]));
  return std::lerp(feet_evidence(soup, survey), knee_evidence(survey), 0.85f * lifted) +
         face_evidence(soup, survey);
}

}  // namespace ossa::fitting
