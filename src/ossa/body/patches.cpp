#include "ossa/body/patches.h"

#include <fmt/format.h>

#include "ossa/humanoid/reference.h"
#include "ossa/model/skin_points.h"
#include "ossa/model/weights.h"

namespace ossa {
namespace {

constexpr std::array<std::string_view, 4> trunk_bands{"hips", "belly", "ribs", "chest"};
/// Where each band but the first begins, from the hip joints at 0 to the shoulder joints at 1.
constexpr std::array band_starts{0.18f, 0.45f, 0.7f};
/// So that sleeves and trouser legs of most lengths hide something.
constexpr int bands_in_segment = 3;

/// The parts of the left side, and of the middle, that bones decide between. The hips stand for the
/// whole trunk.
constexpr std::array<std::pair<Role, std::string_view>, 11> parts{{
    {Role::head, "head"},
    {Role::neck, "neck"},
    {Role::hips, ""},
    {Role::left_shoulder, "shoulder"},
    {Role::left_upper_arm, "upper_arm"},
    {Role::left_lower_arm, "lower_arm"},
    {Role::left_hand, "hand"},
    {Role::left_upper_leg, "thigh"},
    {Role::left_lower_leg, "shin"},
    {Role::left_foot, "foot"},
    {Role::left_toes, "toes"},
}};

const Limb* limb_with_segment(Role role) {
  const auto has_it = [&](const Limb& limb) { return role == limb.upper || role == limb.lower; };
  const auto found = std::ranges::find_if(all_limbs, has_it);
  return found == all_limbs.end() ? nullptr : &*found;
}

/// Lists every name, and returns where each part's run of them starts.
ByRole<std::uint32_t> name_patches(std::vector<std::string>& names) {
  ByRole<std::uint32_t> first;
  for (const auto& [left, name] : parts) {
    first[left] = names.size();
    if (left == Role::hips) {
      for (const std::string_view band : trunk_bands) {
        for (const char* half : {"front", "back"})
          names.push_back(fmt::format("{}.{}", band, half));
      }
    } else if (!side_of(left)) {
      names.emplace_back(name);
    } else {
      for (const Side side : both_sides) {
        first[on(side, left)] = names.size();
        const std::string stem = fmt::format("{}.{}", name, side == Side::left ? 'L' : 'R');
        if (limb_with_segment(left) == nullptr) names.push_back(stem);
        for (int band = 1; limb_with_segment(left) != nullptr && band <= bands_in_segment; ++band) {
          names.push_back(fmt::format("{}.{}", stem, band));
        }
      }
    }
  }
  return first;
}

/// The part that each node belongs to.
std::vector<Role> parts_of_nodes(const Scene& scene, const Humanoid& body) {
  std::vector<std::optional<Role>> own(scene.nodes.size());
  for (const auto& [left, name] : parts) {
    for (const Side side : both_sides) {
      if (body.has(on(side, left))) own[body[on(side, left)]] = on(side, left);
    }
  }
  for (const NodeIndex node : body.spine) own[node] = Role::hips;
  for (const auto& [node, segment] : body.twists) own[node] = segment;
  std::vector<Role> roles(scene.nodes.size());
  for (std::size_t n = 0; n < roles.size(); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    roles[n] = own[n].value_or(parent == none ? Role::hips : roles[parent]);
  }
  return roles;
}

/// By all the weight that each part has, which twist joints may have split many ways.
Role heaviest_part(const Weights& weights, NodeIndex owner, std::span<const Role> roles) {
  Role heaviest = roles[owner];
  ByRole<float> sums;
  for (const auto [joint, weight] : weights) {
    sums[roles[joint]] += weight;
    if (sums[roles[joint]] > sums[heaviest]) heaviest = roles[joint];
  }
  return heaviest;
}

/// Which of a part's patches a point of the reference pose is in.
std::uint32_t band_of(Role part, Vec3 point, const Humanoid& body,
                      std::span<const Transform> world) {
  const auto along = [&](Vec3 start, Vec3 end) {
    return dot(point - start, end - start) / std::max(dot(end - start, end - start), 1e-20f);
  };
  if (part == Role::hips) {
    const Vec3 hips = pelvis_centre(body, world);
    const Vec3 shoulders = (world[body[Role::left_upper_arm]].translation +
                            world[body[Role::right_upper_arm]].translation) /
                           2.0f;
    const float height = along(hips, shoulders);
    const auto band = std::ranges::upper_bound(band_starts, height) - band_starts.begin();
    return 2 * band + (point.z < mix(hips, shoulders, height).z ? 1 : 0);
  }
  const Limb* limb = limb_with_segment(part);
  if (limb == nullptr) return 0;
  const auto [root, middle, end] = limb_joints(body, *limb, world);
  const float station = part == limb->lower     ? along(middle, end)
                        : body.has(limb->lower) ? along(root, middle)
                                                : along(root, end);
  return static_cast<std::uint32_t>(std::clamp(station, 0.0f, 0.999f) * bands_in_segment);
}

}  // namespace

void assign_patches(Scene& scene, const Humanoid& body) {
  if (!scene.patches.empty()) return;
  const ByRole<std::uint32_t> first = name_patches(scene.patches);
  const std::vector<Role> roles = parts_of_nodes(scene, body);
  const ReferencePose reference = reference_pose(scene, body);
  const std::vector<SkinPoint> points = skin_points(scene, world_matrices(scene, reference.local));
  const std::vector<Weights> weights = skin_weights(scene);
  for (std::size_t v = 0; v < points.size();) {
    Mesh& mesh = scene.meshes[scene.nodes[points[v].node].mesh];
    Surface& surface = mesh.surfaces[points[v].surface];
    std::vector<std::uint32_t> patches(surface.positions.size());
    for (std::uint32_t& patch : patches) {
      const Role part = heaviest_part(weights[v], points[v].owner, roles);
      patch = first[part] + band_of(part, points[v].position, body, reference.world);
      ++v;
    }
    if (!mesh.wear) surface.patches = std::move(patches);
  }
}

}  // namespace ossa
