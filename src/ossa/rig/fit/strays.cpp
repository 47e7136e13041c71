#include "ossa/rig/fit/strays.h"

#include "ossa/geometry/topology.h"
#include "ossa/rig/fit/volume.h"

namespace ossa::fitting {
namespace {

using enum Stray::Kind;

constexpr int island_resolution = 48;
// As shares of the body's longest side.
constexpr float distant_gap = 0.15f;
constexpr float speck_size = 0.05f;
constexpr float sinking = 0.03f;  ///< How far soles may sink into what they stand on.

/// A shell, and how like a plate it is.
struct Piece {
  std::vector<Triangle> triangles;
  Bounds bounds;
  float area = 0;
  Mat3 axes{1};     ///< To a space in which Z is its main normal.
  Bounds box;       ///< In that space.
  float level = 0;  ///< The share of its area that faces along that normal.
  float boxy = 0;   ///< The share that faces along any of those axes.

  float width() const { return std::min(box.size().x, box.size().y); }
  float face() const { return box.size().x * box.size().y; }
  bool is_plate() const { return level > 0.55f && box.size().z < 0.35f * width(); }
};

void measure_flatness(const Soup& soup, Piece& piece) {
  Mat3 spread(0);
  Vec3 normal(0);
  for (const Triangle& triangle : piece.triangles) {
    const Vec3 area = soup.area_vector(triangle);
    spread += outerProduct(area, unit(area));
    if (length(area) > length(normal)) normal = area;
  }
  for (int i = 0; i < 16; ++i) normal = unit(spread * unit(normal), axis_y);
  const Vec3 across = unit(any_perpendicular(normal));
  piece.axes = transpose(Mat3(across, cross(normal, across), normal));
  for (const Triangle& triangle : piece.triangles) {
    for (const Vec3 corner : soup.corners(triangle)) piece.box.add(piece.axes * corner);
    const Vec3 area = abs(piece.axes * soup.area_vector(triangle));
    const float square_on = 0.95f * length(area);
    if (area.z > square_on) piece.level += length(area) / piece.area;
    if (std::max({area.x, area.y, area.z}) > square_on) piece.boxy += length(area) / piece.area;
  }
}

/// The shells that are large and made of planes. The other triangles stay in the soup.
std::vector<Piece> take_planar_pieces(Soup& soup) {
  const Shells shells = find_shells(find_neighbours(soup.positions.size(), soup.triangles));
  std::vector<float> areas(shells.count);
  for (const Triangle& t : soup.triangles) {
    areas[shells.of_vertex[t[0]]] += length(soup.area_vector(t));
  }
  const float least_area = 0.02f * std::reduce(areas.begin(), areas.end());
  std::map<int, Piece> large;
  for (const Triangle& t : soup.triangles) {
    const int shell = shells.of_vertex[t[0]];
    if (areas[shell] <= least_area) continue;
    Piece& piece = large[shell];
    piece.triangles.push_back(t);
    piece.area = areas[shell];
  }
  for (auto& [shell, piece] : large) measure_flatness(soup, piece);
  std::erase_if(large,
                [](const auto& it) { return !it.second.is_plate() && it.second.boxy < 0.7f; });
  std::erase_if(soup.triangles,
                [&](const Triangle& t) { return large.contains(shells.of_vertex[t[0]]); });
  std::vector<Piece> pieces;
  pieces.reserve(large.size());
  for (auto& [shell, piece] : large) pieces.push_back(std::move(piece));
  return pieces;
}

/// A cape or a body like a box is large and flat too, so a piece is judged against the `rest`.
std::optional<Stray::Kind> judge(const Piece& piece, const Soup& rest) {
  if (rest.triangles.size() < piece.triangles.size() / 4) return std::nullopt;
  Bounds body;
  for (const Triangle& t : rest.triangles) body.add(piece.axes * rest.positions[t[0]]);
  const float size = longest_side(body);
  const float give = sinking * size;
  if (!piece.is_plate()) {
    const bool surrounds = all(lessThan(piece.box.min - give, body.min)) &&
                           all(greaterThan(piece.box.max + give, body.max));
    const bool is_plain = 4 * piece.triangles.size() < rest.triangles.size();
    const bool is_room = surrounds && is_plain && piece.area > 1.5f * square(size) &&
                         size > 0.1f * longest_side(piece.box);
    return is_room ? std::optional(backdrop) : std::nullopt;
  }
  const bool is_beside = body.min.z > piece.box.max.z - give || body.max.z < piece.box.min.z + give;
  if (piece.face() > (is_beside ? 0.35f : 0.6f) * square(size)) return backdrop;
  const float gap = std::max(body.min.z - piece.box.max.z, piece.box.min.z - body.max.z);
  if (gap > 2 * give && piece.width() > 0.2f * size) return backdrop;
  if (is_beside && body.size().z > std::max(piece.width(), 0.6f * size)) return plate;
  return std::nullopt;
}

void remove_slabs(Soup& soup, std::vector<Stray>& strays) {
  std::vector<Piece> pieces = take_planar_pieces(soup);
  // The smallest are judged first, and those that are kept count as body for the larger.
  std::ranges::stable_sort(pieces, {}, &Piece::area);
  for (Piece& piece : pieces) {
    if (const auto kind = soup.triangles.empty() ? std::nullopt : judge(piece, soup)) {
      strays.push_back({*kind, std::move(piece.triangles)});
    } else {
      std::ranges::copy(piece.triangles, std::back_inserter(soup.triangles));
    }
  }
}

/// Cuts off a floor that is of one piece with the body, as a scan's is: a broad level face
/// at one side of the box, beyond which there is suddenly much less.
void remove_fused_slab(Soup& soup, const Bounds& bounds, Vec3 inward, std::vector<Stray>& strays) {
  constexpr int layers = 12;  // Each a hundredth of the size.
  constexpr float least_face = 0.08f;
  const float size = longest_side(bounds);
  const float start = std::min(dot(bounds.min, inward), dot(bounds.max, inward));
  const auto layer_of = [&](Vec3 p) { return int(100 * (dot(p, inward) - start) / size); };
  const auto deepest = [&](const Triangle& t) {
    const auto [a, b, c] = soup.corners(t);
    return std::max({layer_of(a), layer_of(b), layer_of(c)});
  };
  std::array<float, layers> faces{};
  for (const Triangle& t : soup.triangles) {
    if (layer_of(soup.positions[t[0]]) >= layers || deepest(t) >= layers) continue;
    const Vec3 area = soup.area_vector(t);
    if (std::abs(dot(area, inward)) > 0.95f * length(area))
      faces[std::max(deepest(t), 0)] += length(area);
  }
  int top = layers - 1;
  while (top >= 0 && faces[top] < least_face * square(size)) --top;
  if (top < 0) return;

  Bounds beyond;
  std::size_t left = 0;
  for (const Triangle& t : soup.triangles) {
    if (deepest(t) <= top + 1) continue;
    ++left;
    for (const Vec3 p : soup.corners(t)) {
      if (layer_of(p) < top + layers) beyond.add(reject(p, inward));
    }
  }
  const Vec3 section = beyond.size() + abs(inward);
  if (left == 0 || section.x * section.y * section.z > 0.3f * faces[top]) return;
  const auto slab = std::ranges::stable_partition(
      soup.triangles, [&](const Triangle& t) { return deepest(t) > top; });
  strays.push_back({plate, {slab.begin(), slab.end()}});
  soup.triangles.erase(slab.begin(), slab.end());
}

/// Returns whether something distant went, after which the rest can be seen in more detail.
bool remove_loose(Soup& soup, std::vector<Stray>& strays) {
  const VoxelSolid solid =
      voxelise(soup.positions, soup.triangles, {.resolution = island_resolution});
  const std::vector<std::vector<VoxelIndex>> islands = find_islands(solid);
  if (islands.size() < 2) return false;
  std::vector<int> island_of(solid.count());
  for (int i = 0; i < std::ssize(islands); ++i) {
    for (const VoxelIndex v : islands[i]) island_of[v] = i;
  }
  std::vector<Piece> pieces(islands.size());
  for (const Triangle& t : std::exchange(soup.triangles, {})) {
    Piece& piece = pieces[island_of[nearest_voxel(solid, soup.positions[t[0]])]];
    piece.triangles.push_back(t);
    piece.area += length(soup.area_vector(t));
    for (const Vec3 corner : soup.corners(t)) piece.bounds.add(corner);
  }
  // The body is both large and detailed. It gathers what is near, and then what is near that.
  const auto weight = [](const Piece& it) { return std::sqrt(it.area) * it.triangles.size(); };
  std::ranges::stable_sort(pieces, std::greater(), weight);
  Bounds body = pieces[0].bounds;
  const auto is_near = [&](const Piece& it) {
    const Vec3 gap = max(max(it.bounds.min - body.max, body.min - it.bounds.max), 0.0f);
    return length(gap) < distant_gap * longest_side(body);
  };
  const auto is_speck = [&](const Piece& it) {
    return longest_side(it.bounds) < speck_size * longest_side(body);
  };
  for (std::size_t before = 0; before != pieces.size();) {
    before = pieces.size();
    std::erase_if(pieces, [&](const Piece& it) {
      if (!is_near(it) || is_speck(it)) return it.triangles.empty();
      body.add(it.bounds.min);
      body.add(it.bounds.max);
      std::ranges::copy(it.triangles, std::back_inserter(soup.triangles));
      return true;
    });
  }
  for (Piece& it : pieces)
    strays.push_back({is_near(it) ? speck : distant, std::move(it.triangles)});
  return !std::ranges::all_of(pieces, is_near);
}

}  // namespace

std::vector<Stray> remove_strays(Soup& soup) {
  constexpr int most_rounds = 3;
  std::vector<Stray> strays;
  for (int round = 0; round < most_rounds; ++round) {
    remove_slabs(soup, strays);
    if (!remove_loose(soup, strays)) break;
  }
  const Bounds bounds = bounds_of(soup);
  for (const GridCell inward : face_steps) remove_fused_slab(soup, bounds, Vec3(inward), strays);
  return strays;
}

}  // namespace ossa::fitting
