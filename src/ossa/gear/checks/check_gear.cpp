#include "ossa/gear/checks/check_gear.h"

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/check/playback.h"
#include "ossa/gear/checks/floating.h"
#include "ossa/gear/checks/holes.h"
#include "ossa/gear/checks/tally.h"

namespace ossa {
namespace {

using namespace clipping;

/// Everything that is measured of one item on one shape.
class ItemWatch {
 public:
  ItemWatch(Moment& standing, const Underside& underside, std::size_t frames)
      : underside_(&underside), overlaps_(overlaps_under(standing, underside.item)) {
    const Layer& item = standing.outfit.layers[underside.item];
    const auto add = [&](GearCheck check, int inner, std::size_t samples) {
      tracks.push_back({check, underside.item, inner, samples, std::vector<Finding>(frames)});
    };
    add(GearCheck::holes, skin_layer, item.wear.covers.vertices.size());
    add(GearCheck::floating, skin_layer, underside.points.size());
    for (const Overlap& it : overlaps_) {
      add(it.inner == skin_layer ? GearCheck::show_through : GearCheck::layers, it.inner,
          it.under.size());
    }
  }

  void see(Moment& moment, std::size_t frame, bool is_as_recorded) {
    Finding& holes = tracks[holes_track].frames[frame];
    for (std::size_t i = 0; i < overlaps_.size(); ++i) {
      const Overlap& overlap = overlaps_[i];
      const auto sightings = look(moment, overlap, std::ssize(moment.outfit.layers) - 1);
      tracks[first_overlap_track + i].frames[frame] = find_pokes(moment, overlap, sightings);
      if (overlap.inner == skin_layer) holes = find_holes(moment, overlap, sightings);
    }
    if (is_as_recorded) {
      const Finding hollow = find_holes_over_nothing(moment, underside_->item);
      if (hollow.percent > holes.percent) holes = hollow;
    }
    tracks[floating_track].frames[frame] = find_floating(moment, *underside_);
  }

  std::vector<Track> tracks;

 private:
  enum { holes_track, floating_track, first_overlap_track };

  const Underside* underside_;
  std::vector<Overlap> overlaps_;
};

std::vector<ShapeMix> all_shapes(const Scene& scene) {
  std::vector<ShapeMix> shapes(1);
  const auto add = [&](const ShapeMix& shape) {
    if (std::ranges::count(shapes, shape_label(shape), shape_label) == 0) shapes.push_back(shape);
  };
  for (const Morph& morph : scene.morphs) {
    if (morph.kind == MorphKind::shape) add({{morph.name, 1}});
  }
  add(present_shape(scene));
  return shapes;
}

/// One for each item to be measured. Those of garments have no points: cloth may hang free.
std::vector<Underside> undersides_of(const Outfit& outfit, std::span<const NodeIndex> chosen) {
  std::vector<Underside> undersides;
  for (int item = skin_layer + 1; item < std::ssize(outfit.layers); ++item) {
    const Layer& layer = outfit.layers[item];
    if (!chosen.empty() && std::ranges::count(chosen, layer.node) == 0) continue;
    undersides.push_back(layer.wear.kind == WearKind::garment ? Underside{item}
                                                              : find_underside(outfit, item));
  }
  return undersides;
}

}  // namespace

ShapeMix present_shape(const Scene& scene) {
  ShapeMix shape;
  for (const Morph& morph : scene.morphs) {
    if (morph.kind != MorphKind::shape || morph.rest_weight == 0) continue;
    shape.push_back({morph.name, morph.rest_weight});
  }
  return shape;
}

std::string shape_label(const ShapeMix& shape) {
  std::string label;
  for (const auto& [morph, weight] : shape) {
    label += (label.empty() ? "" : ",") + morph + (weight == 1 ? "" : fmt::format("={:g}", weight));
  }
  return shape.empty() ? "base" : label;
}

std::vector<CheckResult> check_gear(const Scene& scene, const Humanoid& body,
                                    const GearCheckOptions& options) {
  const Outfit outfit = outfit_of(scene, body);
  const std::vector<Underside> undersides = undersides_of(outfit, options.items);
  const std::vector<ShapeMix> shapes = options.shapes.empty() ? all_shapes(scene) : options.shapes;
  const std::vector<FrameOfClip> frames =
      frames_to_check(scene, checks::chosen_clips(scene, {.clips = options.clips}));
  Tally tally(scene, outfit, options.limits, frames);
  if (undersides.empty()) return std::move(tally).finish();

  Progress progress("Checking gear", shapes.size() * frames.size());
  for (const ShapeMix& shape : shapes) {
    const ShapedBody shaped(scene, outfit.wearer, shape);
    std::vector<std::unique_ptr<ItemWatch>> watches(undersides.size());
    parallel_for(watches.size(), [&](std::size_t i) {
      Moment standing(outfit, shaped);
      watches[i] = std::make_unique<ItemWatch>(standing, undersides[i], frames.size());
    });
    play(outfit, shaped, frames, [&](Moment& moment, std::size_t f) {
      for (const auto& watch : watches) watch->see(moment, f, f == 0 && shape.empty());
      progress.advance();
    });
    for (const auto& watch : watches) {
      for (const Track& track : watch->tracks) tally.add(shape, track);
    }
  }
  return std::move(tally).finish();
}

}  // namespace ossa
