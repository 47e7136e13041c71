#include "ossa/check/playback.h"

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/model/pose.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/skin.h"
#include "ossa/runtime/world.h"

namespace ossa::checks {
namespace {

/// Enough to pay for a thread's buffers, and few enough to share a short clip among threads.
constexpr std::size_t frames_a_task = 16;
/// Over half an hour at 120 frames a second. A longer clip is sampled more thinly.
constexpr float most_frames = 250'000;

using Watchers = std::vector<std::unique_ptr<ClipWatcher>>;

/// What all threads read.
struct Stage {
  std::vector<NodeIndex> parents;
  std::optional<Skinner> skinner;
};

void show_frames(const Stage& stage, const PlayedClip& played, const CompiledClip& clip, int begin,
                 int end, const Watchers& watchers) {
  std::optional<Skinner> skinner = stage.skinner;
  std::vector<Transform> local(clip.node_count()), world(clip.node_count());
  std::vector<Mat4> matrices(clip.node_count());
  std::vector<float> morph_weights(clip.morph_count());
  std::vector<Vec3> points(skinner ? skinner->vertex_count() : 0);
  for (int frame = begin; frame < end; ++frame) {
    sample_pose(clip, played.time_s(frame), local);
    local_to_world(stage.parents, local, world);
    if (skinner) {
      local_to_world(stage.parents, local, matrices);
      sample_morphs(clip, played.time_s(frame), morph_weights);
      skinner->deform(matrices, morph_weights, points);
    }
    for (const auto& watcher : watchers) watcher->see({frame, local, world, points});
  }
}

void record(const PlayedClip& played, ClipFindings found, CheckResult& result) {
  result.samples += found.samples;
  std::ranges::move(found.places, std::back_inserter(result.places));
  result.clips.push_back({.clip = played.clip.name,
                          .status = found.samples > 0 ? Status::pass : Status::unchecked,
                          .series = std::move(found.series),
                          .start_s = played.start_s,
                          .step_s = played.step_s,
                          .clip_index = played.index,
                          .frames = played.frames,
                          .note = std::move(found.note)});
}

}  // namespace

Place PlayedClip::on_frame(int frame, Place place) const {
  place.clip = clip.name;
  place.clip_index = index;
  place.time_s = time_s(frame);
  return place;
}

std::vector<int> chosen_clips(const Scene& scene, const CheckOptions& options) {
  std::vector<int> all(scene.clips.size());
  std::iota(all.begin(), all.end(), 0);
  return options.clips.value_or(all);
}

std::optional<Vec3> position_on(const Subject& subject, const PlayedClip& played, NodeIndex node,
                                int frame) {
  if (node == none) return std::nullopt;
  const Pose pose = pose_at(subject.scene, played.clip, played.time_s(frame));
  return world_transforms(subject.scene, pose)[node].translation;
}

PlayedClip frames_of(const Scene& scene, int clip) {
  const Clip& keys = scene.clips[clip];
  const TimeRange range = time_range(keys);
  const float rate = frame_rate(keys);
  const float steps = std::min(std::round(range.duration_s() * rate), most_frames);
  return {keys, clip, static_cast<int>(steps) + 1, range.start_s,
          steps > 0 ? range.duration_s() / steps : 1 / rate};
}

void play_clips(const Subject& subject, std::span<const int> clips, std::span<MotionCheck> checks) {
  Stage stage{parents_of(subject.scene)};
  std::vector<MotionCheck*> active;
  for (MotionCheck& check : checks) {
    if (!check.watch) continue;
    active.push_back(&check);
    if (check.needs_skin && !stage.skinner) stage.skinner.emplace(subject.scene);
  }
  if (active.empty()) return;

  std::vector<PlayedClip> played;
  std::size_t frames = 0;
  for (const int clip : clips) frames += played.emplace_back(frames_of(subject.scene, clip)).frames;
  Progress progress("Checking", frames);
  std::vector<std::vector<ClipFindings>> found(clips.size());
  parallel_for(clips.size(), [&](std::size_t c) {
    Watchers watchers;
    for (const MotionCheck* check : active) watchers.push_back(check->watch(played[c]));
    const CompiledClip clip(subject.scene, played[c].clip);
    parallel_blocks(played[c].frames, frames_a_task, [&](std::size_t begin, std::size_t end) {
      show_frames(stage, played[c], clip, begin, end, watchers);
      progress.advance(end - begin);
    });
    for (const auto& watcher : watchers) found[c].push_back(watcher->judge());
  });

  for (std::size_t i = 0; i < active.size(); ++i) {
    CheckResult& result = active[i]->result;
    for (std::size_t c = 0; c < clips.size(); ++c)
      record(played[c], std::move(found[c][i]), result);
    if (result.samples == 0) result.summary = result.clips.front().note;
  }
}

}  // namespace ossa::checks
