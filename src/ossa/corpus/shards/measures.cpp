#include "ossa/corpus/shards/measures.h"

#include <fmt/format.h>

#include "ossa/corpus/shoot/flesh.h"
#include "ossa/corpus/shoot/mask.h"

namespace ossa::corpus {
namespace {

using Findings = std::vector<Finding>;

/// The greatest of some errors. NaN is the greatest of all.
struct Worst {
  double value = 0;
  std::string_view name = "each point";

  void add(double error, std::string_view of) {
    if (std::isnan(error)) error = infinity;
    if (error > value) *this = {error, of};
  }
};

/// The share of some trials that miss. A limb that shows through a slit may fall between the
/// centres of pixels, so one or two misses prove nothing, however few the trials.
struct Misses {
  int trials = 0;
  int misses = 0;

  void add(bool hit) {
    ++trials;
    misses += hit ? 0 : 1;
  }
  float percent() const { return 100.0f * misses / std::max(trials, 16); }
};

std::string_view joint_name(int joint) { return role_name(joint_roles[joint]); }
std::string_view keypoint_name(int keypoint) { return keypoint_names[keypoint]; }

/// Where the stored matrices put points that the plan's camera sees at its corners.
Finding measure_camera(const CameraRow& camera, const ImageRow& image) {
  Worst worst;
  for (const float depth : {2.0f, 20.0f}) {
    for (const Vec2 corner : {Vec2(0, 0), Vec2(1, 0), Vec2(0, 1), Vec2(1, 1)}) {
      const Vec2 pixel = corner * Vec2(camera.width, camera.height);
      const glm::dvec3 ahead = Vec3((pixel - camera.centre_px) / camera.focal_px, 1) * depth;
      const glm::dvec3 point =
          glm::dvec3(camera.position) + normalize(glm::dquat(camera.rotation)) * ahead;
      worst.add(distance(image.to_pixel(image.to_camera(point)), glm::dvec2(pixel)), "a corner");
    }
  }
  return {Proof::cameras, static_cast<float>(worst.value),
          fmt::format("its matrices are {:.2g} px from the plan's camera", worst.value)};
}

Finding measure_body(const Plan& plan, const LabelRow& label) {
  const PersonRow& person = plan.people[label.person];
  const IdentityRow& identity = plan.identities[person.identity];
  if (label.identity != person.identity || label.pose != person.pose ||
      label.phenotype != identity.phenotype || label.stature_m != identity.stature_m) {
    return {Proof::bodies, infinity, "its identity, shape or pose is not the plan's"};
  }
  const ByJoint<Vec3>& joints = label.joints.world;
  Worst worst;
  worst.add(distance(joints[0], person.position), joint_name(0));
  for (int j = 1; j < joint_count; ++j) {
    const int parent = joint_parents[j];
    worst.add(std::abs(distance(joints[j], joints[parent]) -
                       distance(identity.joints[j], identity.joints[parent])),
              joint_name(j));
  }
  for (int k = face_keypoint_count; k < keypoint_count; ++k) {
    worst.add(distance(label.keypoints.world[k], joints[joint_of_keypoint(k)]), keypoint_name(k));
  }
  const float off_mm = 1000 * worst.value;
  return {Proof::bodies, off_mm,
          fmt::format("{} is {:.2g} mm off its identity's skeleton", worst.name, off_mm)};
}

template <std::size_t count>
void reproject(const ImageRow& image, const SeenPoints<count>& points,
               std::string_view (*name_of_point)(int), Worst& worst) {
  for (std::size_t i = 0; i < count; ++i) {
    const glm::dvec3 ahead = image.to_camera(points.world[i]);
    const glm::dvec2 pixel = image.to_pixel(ahead);
    const std::string_view name = name_of_point(i);
    if (ahead.z > 0) worst.add(distance(pixel, points.pixels[i]), name);
    // As if the error were across the line of sight.
    worst.add(distance(ahead, points.camera[i]) * image.intrinsics[0].x / length(ahead), name);
    if (image.holds(pixel) == (points.visibility[i] == visibility::outside))
      worst.add(infinity, name);
  }
}

Finding measure_reprojection(const ImageRow& image, const LabelRow& label) {
  Worst worst;
  reproject(image, label.joints, joint_name, worst);
  reproject(image, label.keypoints, keypoint_name, worst);
  return {
      Proof::reprojection, static_cast<float>(worst.value),
      std::isinf(worst.value)
          ? fmt::format("{} has a pixel or a visibility that cannot be right", worst.name)
          : fmt::format("{} is {:.2g} px from where its camera puts it", worst.name, worst.value)};
}

/// Whether any of the four pixels round a point passes a test.
bool any_round(const ImageRow& image, glm::dvec2 point, const auto& passes) {
  for (const double down : {-0.5, 0.5}) {
    for (const double across : {-0.5, 0.5}) {
      const glm::dvec2 near = point + glm::dvec2(across, down);
      if (image.holds(near) && passes(static_cast<int>(near.x), static_cast<int>(near.y)))
        return true;
    }
  }
  return false;
}

/// A visible joint must lie on its own person and part, a little behind the surface that is seen.
void measure_joints_in_maps(const Shot& shot, const LabelRow& label, Findings& findings) {
  const Pictures& maps = *shot.pictures;
  Misses masks, depths;
  for (int j = 0; j < joint_count; ++j) {
    const Flesh flesh = flesh_of_joint(j);
    const double depth = label.joints.camera[j].z;
    const double pixel_m = depth / shot.image.intrinsics[0].x;
    // What is thinner than a pixel need not show.
    if (label.joints.visibility[j] != visibility::visible || flesh.depth_m < 4 * pixel_m) continue;
    const glm::dvec2 pixel = label.joints.pixels[j];
    masks.add(any_round(shot.image, pixel, [&](int x, int y) {
      return maps.persons.at(x, y) == label.mask_value && maps.parts.at(x, y) < part_names.size() &&
             flesh.has(Part(maps.parts.at(x, y)));
    }));
    if (depth > std::numeric_limits<std::uint16_t>::max() / 1000.0) continue;
    depths.add(any_round(shot.image, pixel, [&](int x, int y) {
      const double below = depth - maps.depth_mm.at(x, y) / 1000.0;
      return below > -pixel_m && below < flesh.depth_m + pixel_m;
    }));
  }
  findings.push_back({Proof::masks, masks.percent(),
                      fmt::format("{} of {} visible joints are off their own person and part",
                                  masks.misses, masks.trials)});
  findings.push_back({Proof::depth, depths.percent(),
                      fmt::format("{} of {} visible joints are not just behind the depth there",
                                  depths.misses, depths.trials)});
}

void measure_outline(const Pictures& maps, const LabelRow& label, Findings& findings) {
  const MaskOutline outline = outline_of(maps.persons, label.mask_value);
  if (outline.box != label.box || outline.area_px != label.area_px ||
      outline.rle != label.mask_rle) {
    findings.push_back({Proof::masks, infinity, "its box, area or run lengths are not its mask's"});
  }
  // A person who passes beside the camera has no true full box.
  const bool is_ahead =
      std::ranges::all_of(label.joints.camera, [](auto it) { return it.z > 0.5; });
  const auto end_of = [](Vec4 box) { return Vec2(box) + Vec2(box.z, box.w); };
  const Vec2 beyond =
      max(Vec2(label.full_box) - Vec2(label.box), end_of(label.box) - end_of(label.full_box));
  if (is_ahead && label.area_px > 0 && !(beyond.x < 1 && beyond.y < 1)) {
    findings.push_back({Proof::masks, infinity, "its mask is not within its full box"});
  }
}

/// The maps must agree on which pixels show a person, and on which show anything.
void measure_maps(const Shot& shot, Findings& findings) {
  const Pictures& maps = *shot.pictures;
  int odd_parts = 0;
  int odd_normals = 0;
  for (std::size_t p = 0; p < maps.persons.values.size(); ++p) {
    const int person = maps.persons.values[p];
    const int part = maps.parts.values[p];
    odd_parts += (person == 0) != (part == 0) || person > std::ssize(shot.labels) ||
                 part >= std::ssize(part_names);
    odd_normals +=
        (maps.depth_mm.values[p] == 0) != (maps.normals.pixels[p] == Pixel{0, 0, 0, 255});
  }
  if (odd_parts > 0) {
    findings.push_back({Proof::masks, infinity,
                        fmt::format("its person and part masks disagree on {} pixels", odd_parts)});
  }
  if (odd_normals > 0) {
    findings.push_back({Proof::normals, infinity,
                        fmt::format("its depth and normals disagree on {} pixels", odd_normals)});
  }
}

/// Where depth runs smoothly across a pixel, the normal must be at right angles to it.
Finding measure_normals(const Shot& shot) {
  constexpr int step = 3;
  constexpr int least_trials = 200;
  constexpr float most_lean = 0.4f;  // The sine of the angle.
  const auto& [color, depths, normals, persons, parts] = *shot.pictures;
  const auto& lens = shot.image.intrinsics;
  const auto point_at = [&](glm::ivec2 at) {
    return Vec3((at.x + 0.5 - lens[0].z) / lens[0].x, (at.y + 0.5 - lens[1].z) / lens[1].y, 1) *
           (depths.at(at.x, at.y) / 1000.0f);
  };
  Misses leaning;
  for (int y = 1; y + 1 < depths.size.height; y += step) {
    for (int x = 1; x + 1 < depths.size.width; x += step) {
      const glm::ivec2 at(x, y);
      const Pixel stored = normals.at(x, y);
      const Vec3 normal = Vec3(stored[0], stored[1], stored[2]) / 127.5f - 1.0f;
      for (const glm::ivec2 way : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
        const Vec3 before = point_at(at) - point_at(at - way);
        const Vec3 after = point_at(at + way) - point_at(at);
        const float span = length(before + after);
        // Millimetres tell no slope over less than a few.
        if (span < 0.004f || distance(before, after) > 0.15f * span) continue;
        leaning.add(std::abs(length(normal) - 1) < 0.02f &&
                    std::abs(dot(normal, before + after)) < most_lean * span);
      }
    }
  }
  return {Proof::normals, 100.0f * leaning.misses / std::max(leaning.trials, least_trials),
          fmt::format("{} of {} normals are not at right angles to the depth", leaning.misses,
                      leaning.trials)};
}

}  // namespace

std::vector<Finding> measure_shot(const Plan& plan, const Shot& shot) {
  Findings findings{measure_camera(plan.cameras[shot.image.id], shot.image)};
  if (shot.pictures) {
    measure_maps(shot, findings);
    findings.push_back(measure_normals(shot));
  }
  for (Finding& it : findings) it.what.insert(0, fmt::format("image {}: ", shot.image.id));
  for (const LabelRow& label : shot.labels) {
    const std::size_t first = findings.size();
    findings.push_back(measure_body(plan, label));
    findings.push_back(measure_reprojection(shot.image, label));
    if (shot.pictures) {
      measure_joints_in_maps(shot, label, findings);
      measure_outline(*shot.pictures, label, findings);
    }
    for (Finding& it : std::span(findings).subspan(first)) {
      it.what.insert(0, fmt::format("image {}, person {}: ", shot.image.id, label.person));
    }
  }
  return findings;
}

}  // namespace ossa::corpus
