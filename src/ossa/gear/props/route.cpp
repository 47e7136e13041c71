// The course, drawn out from front to back, is a sheet that can be laid flat. A taut band in that
// sheet is the convex hull of the body's section.

#include "ossa/gear/props/route.h"

namespace ossa::props {
namespace {

constexpr int stations_per_side = 40;
constexpr int soundings = 400;

/// Points at even distances along a line, from its first point to just short of its last.
template <class Point>
std::vector<Point> spaced_evenly(const std::vector<Point>& line, int count) {
  std::vector<float> run{0};
  for (std::size_t i = 1; i < line.size(); ++i) {
    run.push_back(run.back() + distance(line[i - 1], line[i]));
  }
  std::vector<Point> points;
  std::size_t i = 1;
  for (int k = 0; k < count; ++k) {
    const float along = run.back() * k / count;
    while (i + 1 < line.size() && run[i] <= along) ++i;
    const float span = run[i] - run[i - 1];
    points.push_back(mix(line[i - 1], line[i], span > 0 ? (along - run[i - 1]) / span : 0.0f));
  }
  return points;
}

/// The course in upright space, with its corners cut (Chaikin, 1974).
std::vector<Vec2> lay_out(const Bearer& bearer, const Humanoid& body, Course course) {
  const auto at = [&](Role role) { return Vec2(bearer.at(body[role])); };
  const Vec2 pelvis = (at(Role::left_upper_leg) + at(Role::right_upper_leg)) / 2.0f;
  const Vec2 across = (at(Role::left_upper_arm) - at(Role::right_upper_arm)) / 2.0f;
  const Vec2 up = at(Role::left_upper_arm) - across - pelvis;
  for (Vec2& point : course) point = pelvis + point.x * across + point.y * up;
  for (int pass = 0; pass < 3; ++pass) {
    Course cut{course.front()};
    for (std::size_t i = 1; i < course.size(); ++i) {
      for (const float t : {0.25f, 0.75f}) cut.push_back(mix(course[i - 1], course[i], t));
    }
    cut.push_back(course.back());
    course = std::move(cut);
  }
  return spaced_evenly(course, soundings);
}

/// Where the line meets the skin from one side, drawn taut (Andrew's monotone chain, 1979). X
/// counts the line's points, and Y is the depth towards `side`.
std::vector<Vec2> taut_profile(const Bed& skin, std::span<const Vec2> line, float side) {
  const Bounds bounds = bounds_of(skin.corners);
  const float far = side * bounds.centre().z + bounds.size().z;
  std::vector<Vec2> hull;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const auto hit = skin.rays.nearest({Vec3(line[i], side * far), -side * axis_z});
    if (!hit) continue;
    const Vec2 point(i, far - hit->t);
    while (hull.size() >= 2) {
      const Vec2 last = hull.back() - hull[hull.size() - 2];
      const Vec2 next = point - hull.back();
      if (last.x * next.y < last.y * next.x) break;
      hull.pop_back();
    }
    hull.push_back(point);
  }
  return hull;
}

/// The middle of the strap while it still lies on the skin: down the front, and up the back.
std::vector<Vec3> taut_loop(const Bed& skin, std::span<const Vec2> line) {
  std::array<std::vector<Vec3>, 2> halves;
  for (const int half : {0, 1}) {
    const float side = half == 0 ? 1 : -1;
    const std::vector<Vec2> hull = taut_profile(skin, line, side);
    if (hull.size() < 2) return {};
    for (std::size_t k = 1; k < hull.size(); ++k) {
      for (int i = hull[k - 1].x; i < hull[k].x + (k + 1 == hull.size() ? 1 : 0); ++i) {
        const float t = (i - hull[k - 1].x) / (hull[k].x - hull[k - 1].x);
        halves[half].emplace_back(line[i], side * std::lerp(hull[k - 1].y, hull[k].y, t));
      }
    }
  }
  std::ranges::reverse(halves[1]);
  const std::array joins{(halves[0].front() + halves[1].back()) / 2.0f,
                         (halves[0].back() + halves[1].front()) / 2.0f};
  std::vector<Vec3> loop;
  for (const int half : {0, 1}) {
    halves[half].insert(halves[half].begin(), joins[half]);
    halves[half].push_back(joins[1 - half]);
    std::ranges::copy(spaced_evenly(halves[half], stations_per_side), std::back_inserter(loop));
  }
  return loop;
}

template <class Value>
const Value& round_loop(const std::vector<Value>& loop, std::ptrdiff_t i) {
  return loop[(i + std::ssize(loop)) % std::ssize(loop)];
}

template <class Value>
void smooth_loop(std::vector<Value>& loop, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    const std::vector<Value> old = loop;
    for (int i = 0; i < std::ssize(loop); ++i) {
      loop[i] = 0.5f * old[i] + 0.25f * (round_loop(old, i - 1) + round_loop(old, i + 1));
    }
  }
}

/// Lays a strap flat along a loop, and lifts it clear.
class StrapLayer {
 public:
  StrapLayer(const Bearer& bearer, const StrapGaps& gaps)
      : bearer_(bearer), gaps_(gaps), nearest_(bearer.skin.points, bearer.skin.triangles) {}

  std::vector<Station> lay(std::vector<Vec3> loop) const {
    smooth_loop(loop, 2);
    const std::vector<Vec3> normals = skin_normals(loop);
    std::vector<Station> stations;
    for (int i = 0; i < std::ssize(loop); ++i) {
      const Vec3 along = unit(round_loop(loop, i + 1) - round_loop(loop, i - 1));
      const Vec3 normal = unit(reject(normals[i], along), any_perpendicular(along));
      const Vec3 across = cross(normal, along) * (gaps_.width / 2);
      stations.push_back({{loop[i] - across, loop[i] + across}, normal});
    }
    // The first lifts are smoothed, and the last only takes up what they left.
    for (const int smoothing : {6, 3, 1, 0}) lift(stations, smoothing);
    return stations;
  }

 private:
  std::vector<Vec3> skin_normals(const std::vector<Vec3>& loop) const {
    const std::vector<Vec3> of_skin = vertex_normals(bearer_.skin.points, bearer_.skin.triangles);
    const Vec3 middle = bounds_of(loop).centre();
    std::vector<Vec3> normals;
    float outward = 0;
    for (const Vec3 point : loop) {
      const NearestPoint below = *nearest_.to(point);
      normals.push_back(blend(of_skin, bearer_.skin.triangles[below.triangle], below.weights));
      outward += dot(normals.back(), point - middle);
    }
    for (Vec3& normal : normals) normal *= outward < 0 ? -1.0f : 1.0f;
    smooth_loop(normals, 8);
    return normals;
  }

  /// How far a point must rise.
  float shortfall(Vec3 point, Vec3 normal) const {
    const auto below_top = [&](const Bed& bed, float from) {
      const auto hit = bed.rays.nearest({point + normal * from, -normal, 0, 2 * from});
      return hit ? from - hit->t : -infinity;
    };
    const float sunk = below_top(bearer_.skin, gaps_.over_skin);
    const float distance = sunk > 0 ? -sunk : nearest_.to(point)->distance;
    const float in_gear = below_top(bearer_.gear, 3 * gaps_.over_skin);
    return std::max({0.0f, gaps_.over_skin - distance, in_gear + gaps_.over_gear});
  }

  void lift(std::vector<Station>& stations, int smoothing) const {
    std::vector<Vec2> lifts;
    for (int i = 0; i < std::ssize(stations); ++i) {
      Vec2 most(0);
      for (const float along : {-0.35f, 0.0f, 0.35f}) {
        const Station& other = round_loop(stations, along < 0 ? i - 1 : i + 1);
        const auto at = [&](float across) {
          const Vec3 here = mix(stations[i].edges[0], stations[i].edges[1], across);
          const Vec3 there = mix(other.edges[0], other.edges[1], across);
          return shortfall(mix(here, there, std::abs(along)), stations[i].normal);
        };
        const Vec2 edges(at(0), at(1));
        most = max(most, edges + std::max(0.0f, at(0.5f) - (edges.x + edges.y) / 2));
      }
      lifts.push_back(most);
    }
    smooth_loop(lifts, smoothing);
    for (std::size_t i = 0; i < stations.size(); ++i) {
      for (const int edge : {0, 1}) stations[i].edges[edge] += stations[i].normal * lifts[i][edge];
    }
  }

  const Bearer& bearer_;
  StrapGaps gaps_;
  NearestSurface nearest_;
};

}  // namespace

std::vector<Station> route_strap(const Bearer& bearer, const Humanoid& body, const Course& course,
                                 const StrapGaps& gaps) {
  std::vector<Vec3> loop = taut_loop(bearer.skin, lay_out(bearer, body, course));
  if (loop.empty()) return {};
  return StrapLayer(bearer, gaps).lay(std::move(loop));
}

}  // namespace ossa::props
