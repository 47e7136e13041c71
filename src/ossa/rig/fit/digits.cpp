#include "ossa/rig/fit/digits.h"

#include <numeric>
#include <queue>

#include "ossa/geometry/topology.h"

namespace ossa::fitting {
namespace {

// As shares of the hand's length.
constexpr float shortest_digit = 0.12f;
constexpr float hand_reach =
    1.35f;  ///< A shell that goes further from the wrist is a hip or a prop.
constexpr std::size_t most_shells = 200;

struct Hand {
  Soup skin;
  Neighbours neighbours;
  Vec3 wrist;
  Vec3 along;
  float length = 0;
  std::vector<float> distances;  ///< From the wrist along the skin; infinite off the hand.
  /// Edges from one shell to another.
  std::multimap<VertexIndex, VertexIndex> links;

  float ahead(VertexIndex v) const { return dot(skin.positions[v] - wrist, along); }
};

void spread_distances(Hand& hand, std::span<const VertexIndex> sources) {
  using Entry = std::pair<float, VertexIndex>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
  for (const VertexIndex v : sources) front.emplace(hand.distances[v], v);
  while (!front.empty()) {
    const auto [so_far, v] = front.top();
    front.pop();
    if (so_far > hand.distances[v]) continue;
    for (const VertexIndex next : hand.neighbours.of(v)) {
      const float further = so_far + distance(hand.skin.positions[v], hand.skin.positions[next]);
      if (further >= hand.distances[next]) continue;
      hand.distances[next] = further;
      front.emplace(further, next);
    }
  }
}

/// Starts a shell that does not reach the wrist, such as one bone of a jointed finger, from the
/// nearest skin that has been measured. Returns the vertices at its near end.
std::vector<VertexIndex> attach(Hand& hand, std::span<const VertexIndex> shell) {
  const auto position = [&](VertexIndex v) { return hand.skin.positions[v]; };
  const auto away = [&](VertexIndex v) { return distance(position(v), hand.wrist); };
  const auto [nearest, furthest] = std::ranges::minmax(shell, {}, away);
  std::vector<VertexIndex> end;
  Vec3 middle(0);
  for (const VertexIndex v : shell) {
    if (away(v) > std::lerp(away(nearest), away(furthest), 0.2f)) continue;
    end.push_back(v);
    middle += position(v);
  }
  middle /= float(end.size());
  std::optional<VertexIndex> anchor;
  float gap = 0.18f * hand.length;
  for (VertexIndex v = 0; v < hand.distances.size(); ++v) {
    if (hand.distances[v] == infinity || distance(position(v), middle) >= gap) continue;
    gap = distance(position(v), middle);
    anchor = v;
  }
  if (!anchor) return {};
  for (const VertexIndex v : end) {
    hand.distances[v] = hand.distances[*anchor] + away(v) - away(nearest) + 1e-3f * hand.length;
    hand.links.emplace(*anchor, v);
  }
  return end;
}

void measure_distances(Hand& hand) {
  const Shells shells = find_shells(hand.neighbours);
  std::vector<std::vector<VertexIndex>> members(shells.count);
  for (VertexIndex v = 0; v < hand.distances.size(); ++v) members[shells.of_vertex[v]].push_back(v);
  const auto away = [&](VertexIndex v) { return distance(hand.skin.positions[v], hand.wrist); };
  for (std::vector<VertexIndex>& shell : members) std::ranges::stable_sort(shell, {}, away);
  std::ranges::stable_sort(members, {}, [&](const auto& shell) { return away(shell[0]); });
  members.resize(std::min(members.size(), most_shells));
  std::optional<VertexIndex> wrist;
  for (const std::vector<VertexIndex>& shell : members) {
    const auto is_far = [&](VertexIndex v) {
      return hand.ahead(v) > 0 && away(v) > hand_reach * hand.length;
    };
    const auto is_at_wrist = [&](VertexIndex v) { return hand.ahead(v) <= 0.1f * hand.length; };
    // What passes the wrist at a distance is a pouch or a belt beside a hanging hand.
    const bool passes_by =
        std::ranges::any_of(shell, is_at_wrist) &&
        away(shell[0]) > std::max(0.28f * hand.length, 1.5f * away(members[0][0]));
    if (passes_by || std::ranges::any_of(shell, is_far)) continue;
    std::vector<VertexIndex> sources;
    for (const VertexIndex v : shell) {
      if (!is_at_wrist(v)) continue;
      hand.distances[v] = std::max(hand.ahead(v), 0.0f);
      sources.push_back(v);
    }
    if (sources.empty()) {
      sources = attach(hand, shell);
    } else {
      // All that starts at the wrist meets there, as a palm and a thumb of its own do.
      if (!wrist) wrist = sources[0];
      hand.links.emplace(*wrist, sources[0]);
      hand.links.emplace(sources[0], *wrist);
    }
    spread_distances(hand, sources);
  }
}

/// The vertices above the level at which one peak meets another, highest first.
struct Peak {
  std::vector<VertexIndex> vertices;
  float web = 0;
};

/// Lowers a level from the furthest vertex to the wrist, joining what it uncovers.
std::vector<Peak> find_peaks(const Hand& hand) {
  struct Region {
    std::vector<VertexIndex> vertices;  ///< The first is its top.
    bool has_forked = false;
  };
  const std::vector<float>& level = hand.distances;
  std::vector<VertexIndex> order;
  for (VertexIndex v = 0; v < level.size(); ++v) {
    if (level[v] < infinity) order.push_back(v);
  }
  std::ranges::stable_sort(order, std::greater(), [&](VertexIndex v) { return level[v]; });
  std::vector<int> region_of(level.size(), none);
  std::vector<Region> regions;
  std::vector<Peak> peaks;
  for (const VertexIndex v : order) {
    region_of[v] = std::ssize(regions);
    regions.push_back({{v}});
    const auto meet = [&](VertexIndex other) {
      if (region_of[other] == none || region_of[other] == region_of[v]) return;
      int higher = region_of[other];
      int lower = region_of[v];
      const auto top = [&](int region) { return level[regions[region].vertices[0]]; };
      if (top(higher) < top(lower)) std::swap(higher, lower);
      if (top(lower) - level[v] > shortest_digit * hand.length) {
        for (const int region : {higher, lower}) {
          if (!std::exchange(regions[region].has_forked, true))
            peaks.push_back({regions[region].vertices, level[v]});
        }
      }
      for (const VertexIndex member : std::exchange(regions[lower].vertices, {})) {
        region_of[member] = higher;
        regions[higher].vertices.push_back(member);
      }
    };
    for (const VertexIndex other : hand.neighbours.of(v)) meet(other);
    for (auto [link, end] = hand.links.equal_range(v); link != end; ++link) meet(link->second);
  }
  return peaks;
}

/// Through the middles of the rings that lie at even distances along the skin.
std::optional<Digit> trace_digit(const Hand& hand, const Peak& peak) {
  constexpr int rings = 8;
  const std::vector<float>& level = hand.distances;
  std::vector<bool> is_own(level.size());
  for (const VertexIndex v : peak.vertices) is_own[v] = true;
  std::vector<Vec3> points;
  float girth = 0;
  for (int ring = 0; ring < rings; ++ring) {
    const float at = std::lerp(peak.web, level[peak.vertices[0]], (ring + 0.5f) / rings);
    Vec3 sum(0);
    float total = 0;
    for (const Triangle& triangle : hand.skin.triangles) {
      std::array<Vec3, 3> ends;
      int count = 0;
      for (int i = 0; i < 3; ++i) {
        auto [low, high] = std::pair(triangle[i], triangle[(i + 1) % 3]);
        if (level[low] > level[high]) std::swap(low, high);
        if (!is_own[high] || level[low] > at || level[high] <= at) continue;
        ends[count++] = mix(hand.skin.positions[low], hand.skin.positions[high],
                            (at - level[low]) / (level[high] - level[low]));
      }
      if (count != 2) continue;
      sum += distance(ends[0], ends[1]) * (ends[0] + ends[1]) / 2.0f;
      total += distance(ends[0], ends[1]);
    }
    if (total == 0) continue;
    points.push_back(sum / total);
    girth += total;
  }
  if (points.size() < rings / 2) return std::nullopt;
  const float radius = girth / (2 * pi * points.size());
  // The last ring is lopsided, round whichever corner of the fingertip is furthest.
  points.pop_back();
  const Vec3 onward = unit(points.back() - points[points.size() - 3]);
  const float rest = dot(hand.skin.positions[peak.vertices[0]] - points.back(), onward);
  points.push_back(points.back() + std::max(rest, 0.0f) * onward);
  return Digit{Line(std::move(points)), radius};
}

}  // namespace

std::vector<Digit> find_digits(const Soup& body, Vec3 wrist, Vec3 tip) {
  Hand hand{.wrist = wrist, .along = unit(tip - wrist), .length = distance(wrist, tip)};
  hand.skin = cropped(body, wrist, 1.05f * hand_reach * hand.length);
  std::erase_if(hand.skin.triangles, [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle, [&](VertexIndex v) { return hand.ahead(v) < 0; });
  });
  hand.skin = cropped(hand.skin, wrist, infinity);
  hand.neighbours = find_neighbours(hand.skin.positions.size(), hand.skin.triangles);
  hand.distances.assign(hand.skin.positions.size(), infinity);
  measure_distances(hand);

  std::vector<Digit> found;
  for (const Peak& peak : find_peaks(hand)) {
    if (auto digit = trace_digit(hand, peak)) found.push_back(std::move(*digit));
  }
  std::ranges::stable_sort(found, std::greater(), [](const Digit& it) { return it.line.length(); });
  std::vector<Digit> digits;
  for (const Digit& digit : found) {
    // Where fingers are shells of their own, the corner of the palm that one starts from is a peak.
    const Vec3 end = digit.line.at(1);
    const auto carries_on = [&](const Digit& other) {
      const Vec3 start = other.line.at(std::min(other.line.nearest_share(end), 0.5f));
      return distance(start, end) < 1.3f * std::max(digit.radius, other.radius) &&
             distance(other.line.at(1), wrist) >
                 distance(end, wrist) + shortest_digit * hand.length &&
             other.radius < 1.5f * digit.radius;
    };
    if (std::ranges::any_of(found, carries_on)) continue;
    // A glove's finger has the hand's own inside it; and a cuff's corner is no finger.
    const Vec3 middle = digit.line.at(0.6f);
    const auto is_same = [&](const Digit& other) {
      return distance(other.line.at(other.line.nearest_share(middle)), middle) <
             0.7f * std::min(other.radius, digit.radius);
    };
    const bool is_out = distance(digit.line.at(1), wrist) > 0.35f * hand.length &&
                        digit.line.length() > 0.5f * shortest_digit * hand.length;
    if (is_out && std::ranges::none_of(digits, is_same)) digits.push_back(digit);
  }
  return digits;
}

}  // namespace ossa::fitting
