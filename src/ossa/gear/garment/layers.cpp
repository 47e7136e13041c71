#include "ossa/gear/garment/layers.h"

#include "ossa/base/parallel.h"
#include "ossa/gear/cover.h"
#include "ossa/gear/garment/own_joints.h"
#include "ossa/gear/garment/settle.h"
#include "ossa/geometry/rays.h"

namespace ossa {
namespace {

using namespace tailoring;

constexpr SettleOptions stacking{.clearance_m = 0.003f, .slope = 0.2f, .deepest_bump_m = 0.025f};
constexpr float meeting_reach_m = 0.08f;
constexpr float plainly_apart_m = 0.002f;
/// An item is tucked under no more than this share of another; otherwise it is a further layer.
constexpr float most_tucked_share = 0.2f;

/// The areas of an item that lie plainly over and plainly under another, and all that meets it.
struct Meeting {
  float over = 0;
  float under = 0;
  float all = 0;
};

float area_of(const WeldedMesh& mesh) {
  float sum = 0;
  for (const float area : vertex_areas(mesh.positions, mesh.triangles)) sum += area;
  return sum;
}

Meeting meeting_of(const GearItem& item, const GearItem& other, const Wearer& wearer) {
  const RayCaster rays(other.shape.positions, other.shape.triangles);
  const std::vector<float> areas = vertex_areas(item.shape.positions, item.shape.triangles);
  Meeting meeting;
  for (std::size_t v = 0; v < areas.size(); ++v) {
    const auto below = wearer.nearest.to(item.shape.positions[v]);
    if (!below) continue;
    const Vec3 way =
        unit(blend(wearer.normals, wearer.skin.triangles[below->triangle], below->weights));
    const auto hit = rays.nearest({below->position, way, 0, meeting_reach_m * wearer.size()});
    if (!hit) continue;
    const float height = (below->distance - hit->t) / wearer.size();
    meeting.all += areas[v];
    if (height > plainly_apart_m) meeting.over += areas[v];
    if (height < -plainly_apart_m) meeting.under += areas[v];
  }
  return meeting;
}

bool is_tucked(const GearItem& item, const GearItem& other, const Wearer& wearer) {
  const Meeting meeting = meeting_of(item, other, wearer);
  return meeting.under > meeting.all / 2 && meeting.under > 2 * meeting.over &&
         meeting.all < most_tucked_share * area_of(other.shape);
}

/// A garment as something to lie on: whichever way its faces are wound, it faces as the skin does.
OuterSkin as_underlay(const GearItem& item, std::vector<Vec3> positions,
                      std::span<const NearestPoint> below, const Wearer& wearer,
                      std::span<const Vec3> skin_normals) {
  OuterSkin underlay(std::move(positions), item.shape.triangles);
  for (std::size_t v = 0; v < below.size(); ++v) {
    underlay.normals[v] =
        unit(blend(skin_normals, wearer.skin.triangles[below[v].triangle], below[v].weights));
  }
  return underlay;
}

/// Keeps the numbers of the layers apart, from `layer` upward.
void make_room(Scene& scene, int layer) {
  if (std::ranges::none_of(scene.meshes,
                           [&](const Mesh& it) { return it.wear && it.wear->layer == layer; }))
    return;
  for (Mesh& mesh : scene.meshes) {
    if (!mesh.wear || mesh.wear->layer < layer) continue;
    Wear raised = *mesh.wear;
    ++raised.layer;
    mesh.wear = std::make_shared<const Wear>(std::move(raised));
  }
}

/// Gives the item its layer, and lifts it or the others. `own` is its node, if it has one yet.
/// Returns whether it moved.
bool stack(Scene& scene, const Wearer& wearer, GearItem& item, NodeIndex own) {
  item.wear.layer = 1;
  bool moved = false;
  std::vector<NodeIndex> above;
  for (const NodeIndex node : worn_nodes(scene)) {
    if (node == own || scene.nodes[node].skin == none) continue;
    const GearItem worn = worn_item(scene, wearer, node);
    if (!above.empty() || worn.wear.kind == WearKind::strap || is_tucked(item, worn, wearer)) {
      above.push_back(node);
      continue;
    }
    item.wear.layer = worn.wear.layer + 1;
    moved = lift_over(item, worn, wearer) || moved;
  }
  make_room(scene, item.wear.layer);
  std::vector<GearItem> lifted{item};
  for (const NodeIndex node : above) {
    GearItem worn = worn_item(scene, wearer, node);
    bool rose = false;
    for (const GearItem& lower : lifted) rose = lift_over(worn, lower, wearer) || rose;
    if (!rose) continue;
    update_item(scene, wearer, node, worn);
    lifted.push_back(std::move(worn));
  }
  return moved;
}

/// Without normals cloth is drawn in facets, and without a material as white metal.
void add_missing_looks(GearItem& item) {
  std::vector<Vec3> modelled;
  for (const Surface& surface : item.mesh.surfaces) {
    modelled.insert(modelled.end(), surface.positions.begin(), surface.positions.end());
  }
  const std::vector<Vec3> smooth =
      vertex_normals(at_welded(item.shape, modelled), item.shape.triangles);
  std::span<const VertexIndex> welded = item.shape.welded;
  for (Surface& surface : item.mesh.surfaces) {
    if (surface.material == none) surface.material = std::ssize(item.source.materials);
    std::vector<Vec3> normals(surface.positions.size());
    for (std::size_t v = 0; v < normals.size(); ++v) normals[v] = unit(smooth[welded[v]], axis_y);
    welded = welded.subspan(normals.size());
    if (surface.normals.empty()) surface.normals = std::move(normals);
  }
  item.source.materials.push_back({.name = item.mesh.name,
                                   .base_color = undyed_cloth_color,
                                   .metallic = 0,
                                   .roughness = 0.85f,
                                   .double_sided = true});
}

}  // namespace

bool lift_over(GearItem& upper, const GearItem& lower, const Wearer& wearer) {
  if (meeting_of(upper, lower, wearer).all == 0) return false;
  const Cloth cloth =
      cloth_on(OuterSkin(wearer.skin.positions, wearer.skin.triangles), upper, wearer.size());
  std::vector<NearestPoint> below;
  below.reserve(lower.shape.positions.size());
  for (const Vec3 point : lower.shape.positions)
    below.push_back(wearer.nearest.to(point).value_or(NearestPoint()));
  const auto lift = [&](std::vector<Vec3>& positions, const std::vector<Vec3>& of_lower,
                        std::span<const Vec3> skin) {
    const std::vector<Vec3> normals = vertex_normals(skin, wearer.skin.triangles);
    settle(cloth, positions, outward_of(cloth, normals),
           as_underlay(lower, of_lower, below, wearer, normals), stacking);
  };
  const GearItem before = upper;
  lift(upper.shape.positions, lower.shape.positions, wearer.skin.positions);
  parallel_for(upper.morphed.size(), [&](std::size_t m) {
    std::vector<Vec3>& moved = upper.morphed[m];
    if (wearer.morphs[m].kind == MorphKind::shape && !moved.empty()) {
      lift(moved, positions_on(lower, m), wearer.morphs[m].positions);
      return;
    }
    for (std::size_t v = 0; v < moved.size(); ++v) {
      moved[v] += upper.shape.positions[v] - before.shape.positions[v];
    }
  });
  return upper.shape.positions != before.shape.positions || upper.morphed != before.morphed;
}

NodeIndex add_garment(Scene& scene, const Wearer& wearer, GearItem item) {
  add_missing_looks(item);
  stack(scene, wearer, item, none);
  record_cover(scene, wearer, item);
  add_own_joints(scene, wearer, item);
  return add_item(scene, wearer, item);
}

void stack_again(Scene& scene, const Wearer& wearer, NodeIndex node) {
  GearItem item = worn_item(scene, wearer, node);
  if (stack(scene, wearer, item, node)) update_item(scene, wearer, node, item);
  scene.meshes[scene.nodes[node].mesh].wear = std::make_shared<const Wear>(item.wear);
}

}  // namespace ossa
