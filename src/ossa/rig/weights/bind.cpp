#include "ossa/rig/weights/bind.h"

#include "ossa/base/parallel.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/posture.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/rig/mend/twist_joints.h"
#include "ossa/rig/weights/finish.h"
#include "ossa/rig/weights/pieces.h"

namespace ossa {
namespace {

using namespace binding;

/// Heat never quite dies away, but a far joint should not stir the skin at all.
constexpr float faintest_weight = 0.03f;
constexpr VertexIndex left_out = ~VertexIndex{0};

/// The vertices that are not ignored, welded. `welded` has `left_out` for the others.
WeldedMesh weld_figure(const Scene& scene, std::span<const Mat4> world,
                       const std::vector<bool>& ignored) {
  WeldedMesh all = weld_scene(scene, world);
  if (ignored.empty()) return all;
  if (ignored.size() != all.welded.size()) throw std::invalid_argument("ignored: wrong length");
  WeldedMesh kept;
  std::vector<VertexIndex> places(all.positions.size(), left_out);
  for (std::size_t v = 0; v < ignored.size(); ++v) {
    VertexIndex& place = places[all.welded[v]];
    if (!ignored[v] && place == left_out) {
      place = kept.positions.size();
      kept.positions.push_back(all.positions[all.welded[v]]);
    }
    kept.welded.push_back(ignored[v] ? left_out : place);
  }
  for (const auto [a, b, c] : all.triangles) {
    const Triangle triangle{places[a], places[b], places[c]};
    if (std::ranges::count(triangle, left_out) == 0) kept.triangles.push_back(triangle);
  }
  return kept;
}

/// A line to each joint from the one above it.
std::vector<Segment> skeleton_lines(const Scene& scene, std::span<const NodeIndex> joints,
                                    std::span<const Mat4> world) {
  std::vector<Segment> lines;
  for (const NodeIndex joint : joints) {
    const NodeIndex parent = scene.nodes[joint].parent;
    lines.push_back(
        {world[std::ranges::binary_search(joints, parent) ? parent : joint][3], world[joint][3]});
  }
  return lines;
}

/// Bones may graze the skin, but if many are far from it the skeleton is not this mesh's.
void warn_if_astray(const Scene& scene, const Figure& figure, std::span<const Bone> bones,
                    Warnings& warnings) {
  std::vector<NodeIndex> astray;
  for (const Bone& bone : bones) {
    const Vec3 middle = (bone.segments[0].from + bone.segments[0].to) / 2.0f;
    if (nearest_voxel(figure.solid, middle, 0.03f * figure.mesh.size) == none)
      astray.push_back(bone.node);
  }
  if (figure.solid.count() == 0 || 4 * astray.size() <= bones.size()) return;
  warn(warnings,
       "{} of {} bones, such as \"{}\", lie well outside the mesh, so the weights may be poor; "
       "check "
       "that the skeleton has the mesh's pose, place and size",
       astray.size(), bones.size(), node_label(scene, astray.front()));
}

std::vector<Weights> solve_proxy(const Figure& figure, std::span<const Bone> bones,
                                 BindReport& report) {
  std::vector<Source> sources = find_sources(figure, bones);
  const std::vector<Piece> pieces = find_pieces(figure.mesh, bones, sources);
  if (std::ranges::count(bones, Duty::spring, &Bone::duty) > 0) {
    std::vector<bool> is_loose;
    is_loose.reserve(pieces.size());
    for (const Piece& piece : pieces) is_loose.push_back(!piece.is_base || piece.owner != none);
    sources = find_sources(figure, bones, is_loose);
  }
  report.shells = std::ssize(pieces);
  report.rigid_shells = std::ranges::count(pieces, true, &Piece::is_rigid);
  return solve_pieces(figure.mesh, bones, sources, pieces);
}

int count_joints(std::span<const Weights> weights, std::size_t nodes) {
  std::vector<bool> used(nodes);
  for (const Weights& vertex : weights) {
    for (const JointWeight& it : vertex) used[it.joint] = true;
  }
  return std::ranges::count(used, true);
}

}  // namespace

std::optional<Humanoid> find_upright_body(const Scene& scene) {
  std::optional<Humanoid> body = find_humanoid(scene).humanoid;
  if (!body) return body;
  const Posture posture = posture_of(*body, world_transforms(scene, bind_pose(scene).local));
  const bool stands = angle_between(posture.up(), axis_y) < radians(45);
  const auto roles = role_count - std::ranges::count(body->roles.values, none);
  const bool is_little_else = 2 * roles > std::ssize(joints_of(scene));
  return posture.is_straight() && (stands || is_little_else) ? body : std::nullopt;
}

BindReport bind_skin(Scene& scene, const BindOptions& options, Warnings& warnings) {
  const std::vector<NodeIndex> joints = joints_of(scene);
  if (joints.empty())
    fail("there is no skeleton to bind the mesh to; leave out --keep-skeleton to fit one");
  const std::vector<Mat4> world = world_matrices(scene, bind_pose(scene).local);
  const WeldedMesh mesh = weld_figure(scene, world, options.ignored);
  if (mesh.positions.empty()) fail("there is no mesh to bind to the skeleton");

  const std::optional<Humanoid> body = options.body ? options.body : find_upright_body(scene);
  const Figure figure(make_proxy(mesh, skeleton_lines(scene, joints, world)));
  const std::vector<Bone> bones =
      find_bones(scene, world, body ? &*body : nullptr, options.ends, figure);
  warn_if_astray(scene, figure, bones, warnings);

  BindReport report{.vertices = mesh.welded.size()};
  std::vector<Weights> welded =
      weights_from_proxy(figure.mesh, solve_proxy(figure, bones, report), mesh);
  report.mirrored_vertices = mirror_weights(mesh, figure.mesh, bones, welded);
  hand_to_joints(mesh.positions, bones, world, welded);
  parallel_blocks(welded.size(), 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = begin; v < end; ++v) prune_smoothly(welded[v], faintest_weight);
  });
  report.joints = count_joints(welded, scene.nodes.size());

  std::vector<Weights> weights;
  weights.reserve(mesh.welded.size());
  for (const VertexIndex v : mesh.welded) {
    weights.push_back(v == left_out ? Weights{{joints.front(), 1}} : welded[v]);
  }
  attach_skin(scene, weights);
  const auto is_driven = [](const Node& it) { return it.drive.kind == Drive::Kind::twist; };
  if (body && std::ranges::any_of(scene.nodes, is_driven)) spread_twist_weights(scene, *body);
  return report;
}

}  // namespace ossa
