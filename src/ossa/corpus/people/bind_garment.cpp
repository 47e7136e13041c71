#include "ossa/base/base64.h"
#include "ossa/corpus/people/wardrobe.h"
#include "ossa/gear/garment/layers.h"
#include "ossa/geometry/topology.h"
#include "ossa/model/wear.h"

namespace ossa::corpus {
namespace {

/// A garment does not claim the creases below it, such as the armpit or the gaps between toes,
/// which would come through it on other bodies. They are islands of bare skin no larger than this.
constexpr float largest_crease_m2 = 0.006f;

std::vector<std::int32_t> hidden_points(const Template& body, const Wear& wear) {
  if (wear.covers.points.empty()) return {};
  const auto skin = std::span(body.points).first(body.model.skin_points);
  const NearestSurface claimed(wear.covers.points.span());
  std::vector<bool> covered(skin.size());
  for (std::size_t p = 0; p < skin.size(); ++p) covered[p] = claimed.to(skin[p], 3e-4f).has_value();

  std::vector<Triangle> bare;
  std::ranges::copy_if(body.triangles, std::back_inserter(bare), [&](const Triangle& it) {
    return !covered[it[0]] && !covered[it[1]] && !covered[it[2]];
  });
  const Shells islands = find_shells(find_neighbours(skin.size(), bare));
  const std::vector<float> areas = vertex_areas(skin, bare);
  std::vector<float> sizes(islands.count);
  for (std::size_t p = 0; p < skin.size(); ++p) sizes[islands.of_vertex[p]] += areas[p];

  std::vector<std::int32_t> hidden;
  for (std::size_t p = 0; p < skin.size(); ++p) {
    // An ear may show through hair, and so the head has no creases.
    const bool is_crease =
        sizes[islands.of_vertex[p]] < largest_crease_m2 && body.part_at(p) != Part::head;
    if (covered[p] || is_crease) hidden.push_back(p);
  }
  return hidden;
}

const Image* image_of(const Scene& scene, const Material& material) {
  const TextureIndex texture = material.base_color_map.texture;
  if (texture == none || scene.textures[texture].image == none) return nullptr;
  const Image& image = scene.images[scene.textures[texture].image];
  return image.bytes.empty() ? nullptr : &image;
}

/// Gear without a picture or a colour of its own is dyed by its wearer.
bool has_own_colors(const Scene& scene, const Surface& surface) {
  if (surface.material == none) return false;
  const Material& material = scene.materials[surface.material];
  const Vec4 color = material.base_color;
  const bool is_white = color.r == color.g && color.g == color.b && color.r >= 0.6f;
  return image_of(scene, material) != nullptr || (!is_white && color != undyed_cloth_color);
}

void add_materials(const Scene& scene, const Mesh& mesh, GarmentRow& row) {
  for (const Surface& surface : mesh.surfaces) {
    const Material material =
        surface.material == none ? Material() : scene.materials[surface.material];
    const TextureUse& use = material.base_color_map;
    const Image* image = use.uv_set < std::ssize(surface.uvs) ? image_of(scene, material) : nullptr;
    row.materials.resize(row.materials.size() + triangulate(surface).size(),
                         row.material_colors.size());
    row.material_colors.emplace_back(material.base_color);
    row.material_images.push_back(
        image == nullptr ? "" : encode_base64({image->bytes.data(), image->bytes.size()}));
    const float cosine = std::cos(use.rotation_rad), sine = std::sin(use.rotation_rad);
    const glm::mat2 turn(cosine, -sine, sine, cosine);
    for (std::size_t v = 0; v < surface.positions.size(); ++v) {
      row.uvs.push_back(image == nullptr
                            ? Vec2(0)
                            : use.offset + turn * (use.scale * surface.uvs[use.uv_set][v]));
    }
  }
}

}  // namespace

GarmentRow bind_garment(const Template& body, const Scene& dummy, const Wearer& wearer,
                        NodeIndex item) {
  const Mesh& mesh = dummy.meshes[dummy.nodes[item].mesh];
  const std::array nodes{item};
  std::vector<Vec3> points = points_at_rest(dummy, nodes);
  std::vector<Triangle> triangles = triangles_of(dummy, nodes);
  std::vector<Weights> weights = weights_of(dummy, nodes);
  GarmentRow row{.name = mesh.name, .covers = hidden_points(body, *mesh.wear)};
  if (std::ranges::all_of(mesh.surfaces,
                          [&](const Surface& it) { return has_own_colors(dummy, it); })) {
    add_materials(dummy, mesh, row);
  } else {
    // It needs no UVs, and their seams would show in its shading.
    const WeldedMesh welded = weld(points, triangles, 1e-6f);
    points = welded.positions;
    triangles = welded.triangles;
    weights = at_welded(welded, weights);
    row.uvs.resize(points.size());
  }

  const auto as_ids = [](const Triangle& it) {
    return std::bit_cast<std::array<std::int32_t, 3>>(it);
  };
  std::ranges::transform(triangles, std::back_inserter(row.triangles), as_ids);
  const std::vector<int> joints = joints_of_nodes(dummy, wearer.body.roles);
  const NearestSurface skin(body.points, body.triangles);
  for (std::size_t v = 0; v < points.size(); ++v) {
    const NearestPoint below = skin.to(points[v]).value();
    row.anchors.push_back(as_ids(body.triangles[below.triangle]));
    row.shares.push_back(below.weights);
    row.offsets.push_back(points[v] - below.position);
    row.sole_m = std::max(row.sole_m, -points[v].y);

    Weights own;
    for (const auto [node, weight] : weights[v]) add_weight(own, joints[node], weight);
    keep_heaviest(own);
    own.resize(usual_influences, {0, 0});
    row.joints.push_back({own[0].joint, own[1].joint, own[2].joint, own[3].joint});
    row.weights.emplace_back(own[0].weight, own[1].weight, own[2].weight, own[3].weight);
  }
  return row;
}

}  // namespace ossa::corpus
