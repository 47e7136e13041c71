#include "ossa/pipeline/oddities.h"

#include <map>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/humanoid/posture.h"
#include "ossa/model/pose.h"
#include "ossa/model/shaped.h"
#include "ossa/model/skin_points.h"

namespace ossa {
namespace {

/// Gathers the places that share one oddity, so that each is told once.
class Tally {
 public:
  void add(std::string_view oddity, const std::string& place) {
    auto entry = std::ranges::find(entries_, oddity, &Entry::oddity);
    if (entry == entries_.end()) entry = entries_.insert(entry, {oddity, place});
    ++entry->count;
  }

  std::vector<std::string> sentences() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const auto& [oddity, first, count] : entries_) {
      all.push_back(count == 1 ? fmt::format("{}: \"{}\"", oddity, first)
                               : fmt::format("{}: \"{}\" and {} more", oddity, first, count - 1));
    }
    return all;
  }

 private:
  struct Entry {
    std::string_view oddity;
    std::string first;
    std::size_t count = 0;
  };
  std::vector<Entry> entries_;
};

void tally_joints(const Scene& scene, Tally& tally) {
  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  std::map<std::string_view, int> uses;
  for (NodeIndex i = 0; i < std::ssize(scene.nodes); ++i) {
    const Node& node = scene.nodes[i];
    if (node.kind != NodeKind::joint) continue;
    const auto add = [&](std::string_view oddity) { tally.add(oddity, node_label(scene, i)); };
    if (node.name.empty()) add("joints without a name");
    if (!node.name.empty() && ++uses[node.name] == 2) add("joints that share a name");
    const Vec3 scale = world[i].scale;
    const float least = std::min({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
    const float most = std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
    if (scale.x * scale.y * scale.z < 0) add("mirrored joints");
    if (most > 1.01f * least) {
      add("unevenly scaled joints");
    } else if (std::abs(most - 1) > 0.01f) {
      add("scaled joints");
    }
  }
  if (scene.skins.empty()) return;
  const BindPose bind = bind_pose(scene);
  for (NodeIndex i = 0; i < std::ssize(scene.nodes); ++i) {
    if (angle_between(bind.local[i].rotation, scene.nodes[i].rest.rotation) > radians(2)) {
      tally.add("joints that rest away from their bind pose", node_label(scene, i));
    }
  }
}

void tally_meshes(const Scene& scene, Tally& tally) {
  for (NodeIndex i = 0; i < std::ssize(scene.nodes); ++i) {
    const Node& node = scene.nodes[i];
    if (node.mesh == none || node.skin == none) continue;
    std::size_t fewest = 1;
    std::size_t most = 0;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      for (std::size_t v = 0; v < surface.positions.size(); ++v) {
        const std::size_t count = surface.influences.empty() ? 0 : surface.influences.of(v).size();
        fewest = std::min(fewest, count);
        most = std::max(most, count);
      }
    }
    if (fewest == 0)
      tally.add("skinned meshes with vertices that no joint moves", node_label(scene, i));
    if (most > 4) tally.add("meshes with over four joints a vertex", node_label(scene, i));
  }
  for (const Image& image : scene.images) {
    if (image.bytes.empty()) tally.add("images that were not found", image.uri);
  }
}

void tally_clips(const Scene& scene, Tally& tally) {
  std::map<std::string_view, int> uses;
  for (const Clip& clip : scene.clips) {
    const TimeRange range = time_range(clip);
    if (range.duration_s() == 0) tally.add("clips of one frame or none", clip.name);
    if (std::abs(range.start_s) > 0.1f) tally.add("clips that do not start at zero", clip.name);
    if (++uses[clip.name] == 2) tally.add("clips that share a name", clip.name);
  }
}

void tally_roles(const Scene& scene, const Humanoid& humanoid, Tally& tally) {
  const auto require = [&](Role role) {
    if (!humanoid.has(role)) tally.add("main bones that are absent", std::string(role_name(role)));
  };
  require(Role::head);
  for (const Limb& limb : all_limbs) {
    require(limb.lower);
    require(limb.end);
    if (humanoid.has(limb.end) && humanoid.limb_ends[limb.index()].node != humanoid[limb.end]) {
      tally.add("hands or feet that hang outside their limb",
                node_label(scene, humanoid[limb.end]));
    }
  }
}

void note_posture(const Scene& scene, const Humanoid& humanoid, std::vector<std::string>& notes) {
  const Posture posture = posture_of(humanoid, world_transforms(scene, rest_pose(scene).local));
  if (!posture.is_straight()) {
    notes.emplace_back("the rest pose is not a standing body");
    return;
  }
  if (nearest_axis(posture.up()) != axis_y) {
    warn(notes, "at rest the body's head points along {}, not +Y", axis_name(posture.up()));
  } else if (nearest_axis(posture.left) != axis_x) {
    warn(notes, "at rest the body faces {}, not +Z", axis_name(cross(posture.left, axis_y)));
  }
  const float shoulder_m = length(posture.trunk + posture.legs);
  if (shoulder_m < 0.2f || shoulder_m > 4) {
    warn(notes, "the body is {:.3g} m from ankle to shoulder; its unit may be wrong", shoulder_m);
  }
}

}  // namespace

std::vector<std::string> find_oddities(const Scene& scene,
                                       const std::optional<Humanoid>& humanoid) {
  Tally tally;
  tally_joints(scene, tally);
  tally_meshes(scene, tally);
  tally_clips(scene, tally);
  if (humanoid) tally_roles(scene, *humanoid, tally);
  std::vector<std::string> notes = tally.sentences();
  if (humanoid) note_posture(scene, *humanoid, notes);
  return notes;
}

Bounds rest_bounds(const Scene& scene) {
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  Bounds bounds;
  for (const SkinPoint& point : skin_points(shaped(scene), world)) bounds.add(point.position);
  if (!bounds.empty()) return bounds;
  for (const Mat4& node : world) bounds.add(Vec3(node[3]));
  return bounds;
}

}  // namespace ossa
