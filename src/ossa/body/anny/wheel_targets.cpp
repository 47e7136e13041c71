#include <map>

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/body/anny/wheel.h"
#include "ossa/formats/polygons/words.h"

namespace ossa::anny {
namespace {

/// The blocks in which a target moves anything, by place.
using Offsets = std::map<std::uint32_t, Block>;

/// Each line is a point's number and its offset.
void read_lines(Words& words, std::size_t point_count, Offsets& offsets) {
  while (words.next_line()) {
    if (words.at_end()) continue;
    const std::uint32_t point = checked_index(words.number(), point_count);
    const Vec3 steps = round(words.vector() * (wheel_unit_m / offset_step_m));
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(steps[axis]) > INT16_MAX) fail("the offset is over 3 m");
      if (steps[axis] == 0) continue;
      offsets[point / block_points][3 * (point % block_points) + axis] = steps[axis];
    }
  }
}

/// Reads the files, and gives the target that each became.
std::vector<TargetIndex> add_files(const Wheel& wheel, std::span<const std::string> names,
                                   Model& model) {
  std::vector<Offsets> files(names.size());
  Progress progress("Reading ANNY's targets", names.size());
  parallel_for(names.size(), [&](std::size_t i) {
    const std::string text = wheel.read(names[i]);
    Words words(text);
    with_context(names[i], [&] {
      words.with_line_number([&] { read_lines(words, model.points.size(), files[i]); });
    });
    progress.advance();
  });

  std::map<Block, std::uint32_t> known_blocks;
  std::map<Target, TargetIndex> known_targets;
  std::vector<TargetIndex> indices;
  for (const Offsets& offsets : files) {
    Target target;
    for (const auto& [place, block] : offsets) {
      const auto [known, is_new] = known_blocks.try_emplace(block, model.blocks.size());
      if (is_new) model.blocks.push_back(block);
      target.push_back({place, known->second});
    }
    const auto [known, is_new] = known_targets.try_emplace(target, model.targets.size());
    if (is_new) model.targets.push_back(std::move(target));
    indices.push_back(known->second);
  }
  return indices;
}

std::string_view stem_of(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);
  return name.substr(0, name.find('.'));
}

/// "universal-male-old-maxmuscle-minweight" lists its extremes. Gives 0 if any other word is there,
/// as in the names of children's targets and of local changes.
Extremes extremes_in(std::string_view stem) {
  Extremes all = 0;
  for (std::size_t start = 0; start < stem.size();) {
    const std::string_view word = stem.substr(start, stem.find('-', start) - start);
    start += word.size() + 1;
    const Extremes one = extreme_named(word);
    if (one == 0 && word != "universal") return 0;
    all |= one;
  }
  return all;
}

}  // namespace

void read_targets(const Wheel& wheel, Model& model) {
  // Until the files are read, each TargetIndex is a position in `names`.
  std::vector<std::string> names;
  const auto list = [&](std::string name) {
    names.push_back(std::move(name));
    return static_cast<TargetIndex>(names.size() - 1);
  };
  for (const std::string& name : wheel.names_like("mpfb2/targets/*.target.gz")) {
    const Extremes extremes = extremes_in(stem_of(name));
    if (extremes != 0) model.trait_targets.push_back({extremes, list(name)});
  }
  for (const OppositeTargets& pair : read_opposites(wheel)) {
    const auto file = [&](std::string_view stem) {
      return list(fmt::format("mpfb2/targets/{}/{}.target.gz", pair.region, stem));
    };
    model.local_changes.push_back({pair.more, pair.region, file(pair.more), file(pair.less)});
  }
  std::ranges::sort(model.local_changes, {}, &LocalChange::name);
  for (const std::string& name : wheel.names_like("faceunits01/targets/faceunits/*.target")) {
    model.face_shapes.push_back({std::string(stem_of(name)), list(name)});
  }

  const std::vector<TargetIndex> targets = add_files(wheel, names, model);
  for (TraitTarget& it : model.trait_targets) it.target = targets[it.target];
  for (FaceShape& it : model.face_shapes) it.target = targets[it.target];
  for (LocalChange& it : model.local_changes) {
    it.more = targets[it.more];
    it.less = targets[it.less];
  }
}

}  // namespace ossa::anny
