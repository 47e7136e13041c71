#include "ossa/body/morph/strays.h"

namespace ossa::morphing {
namespace {

// As shares of the skeleton's height.
constexpr float touching = 0.02f;
constexpr float slab_width = 0.25f;
/// Of a slab's width. A cape or a coat curves more than this.
constexpr float slab_thickness = 0.12f;
constexpr std::size_t probes_per_shell = 64;

bool is_slab(const Shell& shell, float height) {
  const Vec3 size = shell.bounds.size();
  std::array sides{size.x, size.y, size.z};
  std::ranges::sort(sides);
  // A body with its arms out is wide and thin too, but fills little of its outline.
  const bool full = shell.area > 0.7f * sides[1] * sides[2];
  return full && sides[1] > slab_width * height && sides[0] < slab_thickness * sides[1];
}

bool holds_joint(const Shell& shell, const RolePoints& joints) {
  return std::ranges::any_of(all_roles, [&](Role role) {
    return joints[role] && role != Role::hips &&
           clamp(*joints[role], shell.bounds.min, shell.bounds.max) == *joints[role];
  });
}

}  // namespace

int drop_strays(WeldedMesh& mesh, const RolePoints& joints) {
  Bounds skeleton;
  for (const std::optional<Vec3>& joint : joints.values) {
    if (joint) skeleton.add(*joint);
  }
  const float height = skeleton.size().y;
  const RankedShells ranked = rank_shells(mesh);
  const int count = std::ssize(ranked.shells);
  const auto shell_of = [&](const Triangle& t) { return ranked.of_vertex[t[0]]; };
  // A room round the figure holds joints too.
  const auto is_scenery = [&](const Shell& shell) {
    return is_slab(shell, height) || length(shell.bounds.size()) > 3 * length(skeleton.size());
  };
  std::vector<bool> kept(count);
  for (int s = 0; s < count; ++s) {
    kept[s] = !is_scenery(ranked.shells[s]) && holds_joint(ranked.shells[s], joints);
  }
  if (std::ranges::count(kept, true) == 0) return 0;

  for (bool grew = std::ranges::count(kept, false) > 0; grew;) {
    std::vector<Triangle> body = mesh.triangles;
    std::erase_if(body, [&](const Triangle& t) { return !kept[shell_of(t)]; });
    const NearestSurface surface(mesh.positions, body);
    grew = false;
    for (int s = 0; s < count; ++s) {
      const Shell& shell = ranked.shells[s];
      if (kept[s] || shell.area == 0 || is_scenery(shell)) continue;
      const std::size_t stride = shell.vertices.size() / probes_per_shell + 1;
      for (std::size_t i = 0; i < shell.vertices.size() && !kept[s]; i += stride) {
        kept[s] = surface.to(mesh.positions[shell.vertices[i]], touching * height).has_value();
      }
      grew = grew || kept[s];
    }
  }
  std::erase_if(mesh.triangles, [&](const Triangle& t) { return !kept[shell_of(t)]; });
  int dropped = 0;
  for (int s = 0; s < count; ++s) dropped += !kept[s] && ranked.shells[s].area > 0;
  return dropped;
}

}  // namespace ossa::morphing
