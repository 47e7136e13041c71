#include "ossa/gear/shell/cut.h"

#include <map>

namespace ossa::tailoring {
namespace {

/// A hem passes no nearer to a vertex than this share of the edge, which would leave a sliver.
constexpr float least_share = 0.03f;

struct Corner {
  std::uint32_t point = 0;
  Vec2 uv{0};
};

struct HemEdge {
  Corner from;
  Corner to;
  Vec2 inward{0};  ///< In the texture, a short way into the cloth.
  MaterialIndex material = none;
};

class Cutter {
 public:
  explicit Cutter(std::span<const float> coverage) : coverage_(coverage) {
    cut_.mesh.uvs.resize(1);
  }

  void add(const Triangle& t, const std::array<Vec2, 3>& uvs, MaterialIndex material) {
    std::vector<Corner> face;
    HemEdge hem{.material = material};
    int crossings = 0;
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3;
      const bool covered = coverage_[t[i]] > 0;
      if (covered) face.push_back({point_on(t[i], t[i], 0), uvs[i]});
      if (covered == (coverage_[t[j]] > 0)) continue;
      const auto [in, out] = covered ? std::pair(i, j) : std::pair(j, i);
      const float share = std::clamp(coverage_[t[in]] / (coverage_[t[in]] - coverage_[t[out]]),
                                     least_share, 1 - least_share);
      face.push_back({point_on(t[in], t[out], share), mix(uvs[in], uvs[out], share)});
      (covered ? hem.from : hem.to) = face.back();
      hem.inward += 0.02f * (uvs[in] - uvs[out]);
      ++crossings;
    }
    if (!face.empty()) add_face(face, material);
    if (crossings > 0) hems_.push_back(hem);
  }

  ShellCut finish() && {
    cut_.first_rim_point = cut_.points.size();
    cut_.first_rim_face = cut_.mesh.face_sizes.size();
    std::map<std::uint32_t, std::uint32_t> inner;
    for (const auto& [from, to, inward, material] : hems_) {
      const auto under = [&](const Corner& outer) {
        const auto [entry, is_new] = inner.try_emplace(outer.point, cut_.points.size());
        if (is_new) cut_.points.push_back(cut_.points[outer.point]);
        return Corner{entry->second, outer.uv + inward};
      };
      add_face(std::array{to, from, under(from), under(to)}, material);
    }
    return std::move(cut_);
  }

 private:
  std::uint32_t point_on(VertexIndex from, VertexIndex to, float share) {
    const auto [entry, is_new] = numbers_.try_emplace({from, to}, cut_.points.size());
    if (is_new) cut_.points.push_back({{from, to, to}, {1 - share, share, 0}});
    return entry->second;
  }

  void add_face(std::span<const Corner> corners, MaterialIndex material) {
    cut_.mesh.face_sizes.push_back(corners.size());
    cut_.mesh.face_materials.push_back(material);
    for (const auto& [point, uv] : corners) {
      cut_.mesh.corners.push_back(point);
      cut_.mesh.uvs[0].push_back(uv);
    }
  }

  std::span<const float> coverage_;
  ShellCut cut_;
  std::map<std::array<VertexIndex, 2>, std::uint32_t> numbers_;
  std::vector<HemEdge> hems_;
};

}  // namespace

ShellCut cut_shell(const Scene& scene, const Wearer& wearer, std::span<const float> coverage) {
  Cutter cutter(coverage);
  std::span<const VertexIndex> welded = wearer.skin.welded;
  for (const NodeIndex node : wearer.nodes) {
    for (const Surface& surface : scene.meshes[scene.nodes[node].mesh].surfaces) {
      const auto uv = [&](VertexIndex v) {
        if (!surface.uvs.empty() && !surface.uvs[0].empty()) return surface.uvs[0][v];
        // Skin without UVs is seen from the front.
        const Vec3 upright =
            conjugate(wearer.facing) * wearer.skin.positions[welded[v]] / wearer.height;
        return Vec2(0.5f + upright.x, 1 - upright.y);
      };
      for (const auto [a, b, c] : triangulate(surface)) {
        const Triangle t{welded[a], welded[b], welded[c]};
        if (t[0] == t[1] || t[1] == t[2] || t[2] == t[0]) continue;
        cutter.add(t, {uv(a), uv(b), uv(c)}, surface.material);
      }
      welded = welded.subspan(surface.positions.size());
    }
  }
  return std::move(cutter).finish();
}

}  // namespace ossa::tailoring
