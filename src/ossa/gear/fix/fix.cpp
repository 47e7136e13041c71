#include "ossa/gear/fix/fix.h"

#include <numeric>

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/gear/fix/solve.h"
#include "ossa/gear/fix/test_poses.h"
#include "ossa/gear/item.h"

namespace ossa {
namespace {

using namespace clipping;

/// An item that has moved by more than this many margins on average has been inflated, not fixed.
constexpr float inflated_margins = 2;
constexpr float noticed_offset_m = 1e-3f;
constexpr float noticed_weight = 0.1f;
/// The worst frame may grow by this many percent, a few vertices, in a pass that helps on the
/// whole.
constexpr float worst_frame_play = 0.05f;
/// Under this many percent, or after a pass that kept this share of the score, no more is tried.
constexpr float clean_percent = 0.05f;
constexpr float stalled_share = 0.9f;

float score_of(const Survey& it) {
  return it.mean_square + square(it.worst.show_through + it.worst.layers);
}

/// The item as the scene holds it after some passes, and how it does on each shape.
struct Version {
  Scene scene;
  GearItem item;
  std::vector<Survey> surveys;

  /// As a share of the checks' limits, which are 1, 2 and 1 percent.
  float worst() const {
    ClippingLevels all;
    for (const Survey& it : surveys) all = worse_of(all, it.worst);
    return std::max({all.show_through, all.layers / 2, all.holes});
  }
  float score() const {
    float sum = 0;
    for (const Survey& it : surveys) sum += score_of(it);
    return sum;
  }
};

class ItemFixer {
 public:
  ItemFixer(const Scene& scene, const Outfit& outfit, int layer, const FixOptions& options)
      : fitting_{outfit, lattice_of(outfit.layers[layer], outfit.size()),
                 options.margin_m * outfit.size()},
        wearer_(outfit.wearer),
        index_(layer),
        layer_(outfit.layers[layer]),
        original_(worn_item(scene, wearer_, layer_.node)),
        areas_(vertex_areas(layer_.mesh.positions, layer_.mesh.triangles)) {
    const float whole = std::accumulate(areas_.begin(), areas_.end(), 0.0f);
    for (float& area : areas_) area /= whole > 0 ? whole : 1;
    std::vector<int> clips(scene.clips.size());
    std::iota(clips.begin(), clips.end(), 0);
    frames_ = frames_to_check(scene, clips);
    for (int m = 0; m < std::ssize(wearer_.morphs); ++m) {
      const WearerMorph& morph = wearer_.morphs[m];
      if (morph.kind != MorphKind::shape) continue;
      morphs_.push_back(m);
      shapes_.push_back({{scene.morphs[morph.target.morph].name, morph.target.full_at}});
    }
  }

  ItemFix run(Scene& scene, int most_passes) const {
    Version best{scene, original_};
    ItemFix report{.item = layer_.name};
    for (std::size_t s = 0; s < shapes_.size(); ++s) {
      best.surveys.push_back(survey_of(scene, s, nullptr));
      report.shapes.push_back({shape_label(shapes_[s]), best.surveys[s].worst});
    }
    while (report.passes < most_passes && best.score() > 0) {
      Version next = next_version(best);
      report.undone = fault_of(next, best);
      if (!report.undone.empty()) break;
      const bool is_done =
          next.worst() < clean_percent || next.score() > stalled_share * best.score();
      best = std::move(next);
      ++report.passes;
      if (is_done) break;
    }
    describe(best, report);
    scene = std::move(best.scene);
    return report;
  }

 private:
  template <class Item>
  auto& positions_of(Item& item, std::size_t shape) const {
    return morphs_[shape] == none ? item.shape.positions : item.morphed[morphs_[shape]];
  }

  Survey survey_of(const Scene& scene, std::size_t shape, const Survey* earlier) const {
    return survey(scene, fitting_.outfit, index_, shapes_[shape], frames_, earlier);
  }

  /// Expressions and correctives keep their differences from the base.
  Scene wearing(Scene scene, GearItem item) const {
    for (std::size_t m = 0; m < item.morphed.size(); ++m) {
      if (wearer_.morphs[m].kind == MorphKind::shape) continue;
      for (std::size_t v = 0; v < areas_.size(); ++v) {
        item.morphed[m][v] += item.shape.positions[v] - original_.shape.positions[v];
      }
    }
    update_item(scene, wearer_, layer_.node, item);
    return scene;
  }

  /// Shapes are apart but for the weights, so one whose offsets do harm just goes without them.
  Version tried(GearItem item, const Version& last) const {
    Version next{wearing(last.scene, item), std::move(item)};
    for (std::size_t s = 0; s < shapes_.size(); ++s) {
      next.surveys.push_back(survey_of(next.scene, s, &last.surveys[s]));
      if (score_of(next.surveys[s]) <= score_of(last.surveys[s])) continue;
      positions_of(next.item, s) = positions_of(last.item, s);
      next.scene = wearing(next.scene, next.item);
      next.surveys[s] = survey_of(next.scene, s, &next.surveys[s]);
    }
    return next;
  }

  Version next_version(const Version& last) const {
    GearItem item = last.item;
    const bool is_skinned = !item.weights.empty();
    std::vector<Draft> stored(shapes_.size());
    for (std::size_t s = 0; s < shapes_.size(); ++s) {
      stored[s] = {positions_of(last.item, s), is_skinned ? last.item.weights : layer_.weights};
    }
    if (is_skinned && layer_.wear.kind != WearKind::rigid) {
      item.weights = solve_weights(fitting_, last.surveys, stored);
    }
    parallel_for(shapes_.size(), [&](std::size_t s) {
      positions_of(item, s) =
          solve_offsets(fitting_, last.surveys[s], stored[s],
                        is_skinned ? item.weights : layer_.weights, positions_of(original_, s));
    });
    return tried(std::move(item), last);
  }

  std::string fault_of(const Version& next, const Version& last) const {
    if (next.worst() > last.worst() + worst_frame_play) return "it made the worst frame worse";
    if (next.score() >= last.score()) return "it did not help";
    for (std::size_t s = 0; s < shapes_.size() && fitting_.lattice.spacing.size() > 1; ++s) {
      ShapeFix moves;
      measure_offsets(next.item, s, moves);
      if (moves.mean_offset_m > inflated_margins * fitting_.margin_m) {
        return fmt::format("it inflated the whole item on {}", shape_label(shapes_[s]));
      }
    }
    return "";
  }

  void measure_offsets(const GearItem& item, std::size_t shape, ShapeFix& out) const {
    for (std::size_t v = 0; v < areas_.size(); ++v) {
      const float offset =
          distance(positions_of(item, shape)[v], positions_of(original_, shape)[v]);
      out.mean_offset_m += areas_[v] * offset;
      out.largest_offset_m = std::max(out.largest_offset_m, offset);
      out.moved_share += offset > noticed_offset_m * wearer_.size() ? areas_[v] : 0;
    }
  }

  void describe(const Version& version, ItemFix& report) const {
    ShapeFix& all = report.overall;
    for (std::size_t s = 0; s < shapes_.size(); ++s) {
      ShapeFix& it = report.shapes[s];
      it.after = version.surveys[s].worst;
      measure_offsets(version.item, s, it);
      all = {.before = worse_of(all.before, it.before),
             .after = worse_of(all.after, it.after),
             .mean_offset_m = std::max(all.mean_offset_m, it.mean_offset_m),
             .largest_offset_m = std::max(all.largest_offset_m, it.largest_offset_m),
             .moved_share = std::max(all.moved_share, it.moved_share)};
    }
    for (std::size_t v = 0; v < original_.weights.size(); ++v) {
      const float change = weight_difference(original_.weights[v], version.item.weights[v]);
      report.reweighted_share += change > noticed_weight ? areas_[v] : 0;
    }
  }

  Fitting fitting_;
  const Wearer& wearer_;
  int index_;
  const Layer& layer_;
  GearItem original_;
  std::vector<float> areas_;  ///< As shares of the whole.
  std::vector<FrameOfClip> frames_;
  std::vector<ShapeMix> shapes_{ShapeMix()};
  std::vector<int> morphs_{none};  ///< Of each shape, among the wearer's.
};

}  // namespace

FixReport fix_gear(Scene& scene, const Humanoid& body, const FixOptions& options) {
  std::vector<NodeIndex> nodes = worn_nodes(scene);
  std::erase_if(nodes, [&](NodeIndex n) {
    return scene.meshes[scene.nodes[n].mesh].wear->kind == WearKind::held ||
           (!options.items.empty() && std::ranges::count(options.items, n) == 0);
  });
  if (nodes.empty()) return {};
  FixReport report{.used_test_poses = scene.clips.empty()};
  Scene fixed = scene;
  if (report.used_test_poses) fixed.clips.push_back(test_poses(scene, body));

  Progress progress("Fixing", nodes.size());
  for (const NodeIndex node : nodes) {
    const Outfit outfit = outfit_of(fixed, body);
    const auto item = std::ranges::find(outfit.layers, node, &Layer::node);
    if (!item->mesh.triangles.empty()) {
      const ItemFixer fixer(fixed, outfit, item - outfit.layers.begin(), options);
      report.items.push_back(fixer.run(fixed, options.most_passes));
    }
    progress.advance();
  }
  fixed.clips = scene.clips;
  scene = std::move(fixed);
  return report;
}

}  // namespace ossa
