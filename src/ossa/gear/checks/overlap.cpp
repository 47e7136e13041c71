#include "ossa/gear/checks/overlap.h"

namespace ossa::clipping {
namespace {

/// A surface so near in front of skin hides it, as in an armpit. From further off, only the inside
/// of something does: a thigh shows through its trouser leg although it faces the other.
constexpr float crease_m = 0.025f;
constexpr float thickest_cloth_m = 0.03f;
constexpr float deepest_m = 0.15f;        ///< A thigh's width.
constexpr float deepest_layer_m = 0.06f;  ///< Also for skin that no record puts under the item.
constexpr float flesh_share =
    0.8f;  ///< Of the thickness when standing; flesh is squeezed in poses.
constexpr float grazing_cosine = 0.3f;
constexpr int longest_walk = 8;

Ray reversed(const Ray& ray, float reach) { return {ray.origin, -ray.direction, 0, reach}; }

/// For casting at the layer that it starts on.
Ray leaving(Ray ray, float size) {
  ray.start = own_faces_m * size;
  return ray;
}

bool hides(const std::optional<RayHit>& hit, float size) {
  return hit && (!hit->front || hit->t < crease_m * size);
}

/// Cloth seldom slides far over skin, so its hit is a few triangles from where it was, and no tree
/// is needed.
std::optional<RayHit> walk_to_inside(const Layer& cloth, std::span<const Vec3> points, int triangle,
                                     const Ray& ray) {
  for (int step = 0; step < longest_walk && triangle != none; ++step) {
    RayHit hit = meet_plane(points, cloth.mesh.triangles[triangle], ray);
    if (is_inside(hit)) {
      hit.triangle = triangle;
      return !hit.front && hit.t >= 0 && hit.t <= ray.end ? std::optional(hit) : std::nullopt;
    }
    const Vec3 shares = corner_shares(hit);
    const int least = shares.x < std::min(shares.y, shares.z) ? 0 : shares.y < shares.z ? 1 : 2;
    triangle = cloth.beyond[triangle][least];
  }
  return std::nullopt;
}

bool is_hidden(Moment& moment, const Overlap& overlap, int outermost, Ray out) {
  const float size = moment.outfit.size();
  out.end = infinity;  // From a thigh that has sunk into the belly, the way out may be by the neck.
  // The skin comes last, since its boxes cost the most to fit.
  for (int layer = outermost; layer >= skin_layer; --layer) {
    if (layer != overlap.outer && hides(moment.cast(layer, leaving(out, size)), size)) return true;
  }
  return false;
}

Sighting look_at(Moment& moment, const Overlap& overlap, int outermost, const UnderVertex& under) {
  const float size = moment.outfit.size();
  const Ray out = moment.outward(overlap.inner, under.vertex, far_m * size);
  const Vec3 normal = out.direction;
  if (const auto own = walk_to_inside(moment.outfit.layers[overlap.outer],
                                      moment.points(overlap.outer), under.triangle, out)) {
    return {Seen::covered, normal, *own};
  }
  const auto ahead = moment.cast(overlap.outer, out);
  if (hides(ahead, size)) return {Seen::covered, normal, *ahead};
  auto behind = moment.cast(overlap.outer, reversed(out, under.depth), Face::front);
  if (!behind) return {ahead || normal == Vec3(0) ? Seen::hidden : Seen::bare, normal};
  if (is_hidden(moment, overlap, outermost, out)) return {Seen::hidden, normal};
  behind->t = -behind->t;
  return {Seen::through, normal, *behind};
}

/// The inside of the cloth that a ray passes out through. One that first passes in by an outer face
/// and goes on a long way, as from a palm through a trouser leg, finds none.
std::optional<RayHit> cloth_over(Moment& standing, int outer, const Ray& out) {
  const auto first = standing.cast(outer, out);
  if (!first || !first->front) return first;
  Ray onward = out;
  onward.end = first->t + thickest_cloth_m * standing.outfit.size();
  return standing.cast(outer, onward, Face::back);
}

float depth_behind(Moment& standing, int inner, const Ray& out) {
  const float size = standing.outfit.size();
  const float most = size * (inner == skin_layer ? deepest_m : deepest_layer_m);
  const auto far_side =
      standing.cast(skin_layer, leaving(reversed(out, most / flesh_share), size), Face::back);
  return far_side ? flesh_share * far_side->t : most;
}

/// Not so beside a bag that has sunk into the back: what is behind that skin is no outer side.
bool is_already_through(Moment& standing, int inner, int outer, const Ray& out) {
  const auto hit =
      standing.cast(outer, reversed(out, deepest_layer_m * standing.outfit.size()), Face::front);
  if (!hit || hit->t > depth_behind(standing, inner, out)) return false;
  const Layer& item = standing.outfit.layers[outer];
  const std::span<const Vec3> at = standing.points(outer);
  const auto [a, b, c] = item.mesh.triangles[hit->triangle];
  return (item.faces_out[a] || item.faces_out[b] || item.faces_out[c]) &&
         dot(unit(cross(at[b] - at[a], at[c] - at[a])), out.direction) > grazing_cosine;
}

float covered_area(const Overlap& overlap) {
  float area = 0;
  for (const UnderVertex& it : overlap.under) area += it.triangle == none ? 0 : it.area;
  return area;
}

}  // namespace

Overlap find_overlap(Moment& standing, int inner, int outer) {
  const Outfit& outfit = standing.outfit;
  const Layer& below = outfit.layers[inner];
  const std::vector<float> areas = vertex_areas(standing.points(inner), below.mesh.triangles);
  Overlap overlap{inner, outer};
  for (VertexIndex v = 0; v < areas.size(); ++v) {
    if (!below.faces_out[v]) continue;
    Ray out = standing.outward(inner, v, far_m * outfit.size());
    const auto over = cloth_over(standing, outer, out);
    const bool claimed = inner == skin_layer && outfit.layers[outer].claims[v];
    if (!over && !claimed && !is_already_through(standing, inner, outer, out)) continue;
    overlap.under.push_back({v, over ? static_cast<int>(over->triangle) : none,
                             depth_behind(standing, inner, out), areas[v]});
    out.end = over ? over->t : 0;
    if (!over || !standing.cast(skin_layer, leaving(out, outfit.size()), Face::front)) {
      overlap.nearby.add(overlap.under.back());
    }
  }
  return overlap;
}

std::vector<Overlap> overlaps_under(Moment& standing, int outer) {
  const std::vector<Layer>& layers = standing.outfit.layers;
  std::vector<Overlap> overlaps{find_overlap(standing, skin_layer, outer)};
  for (int inner = skin_layer + 1; inner < std::ssize(layers); ++inner) {
    if (inner == outer || layers[inner].wear.layer > layers[outer].wear.layer) continue;
    Overlap overlap = find_overlap(standing, inner, outer);
    if (overlap.nearby.count == 0) continue;
    if (layers[inner].wear.layer == layers[outer].wear.layer) {
      // NOLINTNEXTLINE(readability-suspicious-call-argument)
      const float other_way = covered_area(find_overlap(standing, outer, inner));
      if (std::pair(other_way, inner) > std::pair(covered_area(overlap), outer)) continue;
    }
    overlaps.push_back(std::move(overlap));
  }
  return overlaps;
}

std::vector<Sighting> look(Moment& moment, const Overlap& overlap, int outermost) {
  std::vector<Sighting> sightings;
  sightings.reserve(overlap.under.size());
  for (const UnderVertex& under : overlap.under) {
    sightings.push_back(look_at(moment, overlap, outermost, under));
  }
  return sightings;
}

}  // namespace ossa::clipping
