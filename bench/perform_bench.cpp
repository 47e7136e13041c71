// Times live characters on the 65 joints of the Mixamo skeleton, for stage_perform.py.

#include <benchmark/benchmark.h>

#include "ossa/base/parallel.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/presets.h"
#include "ossa/motion/plan.h"
#include "ossa/motion/retarget.h"
#include "ossa/perform/performer.h"
#include "ossa/pipeline/builtin.h"
#include "ossa/pipeline/stage/job.h"
#include "ossa/runtime/blend.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/world.h"

namespace ossa {
namespace {

constexpr float frame_s = 1.0f / 60;
constexpr std::size_t crowd_size = 1000;

Rig rig_of(const Scene& scene) { return measure_rig(scene, *find_humanoid(scene).humanoid); }

CompiledClip builtin_on(const Rig& rig, std::string_view name) {
  const Scene source = builtin_scene(name);
  const Rig source_rig = rig_of(source);
  RetargetReport report;
  return {*rig.scene, retarget(Performer(source_rig), source.clips[0], Character(rig), {}, report)};
}

/// Nothing is retargeted ahead: each frame samples two clips on their own skeleton, blends them,
/// carries the pose to another skeleton and places its joints.
void time_live_retarget(benchmark::State& state) {
  const Scene source = preset_skeleton(SkeletonFamily::mixamo);
  Scene target = source;
  for (Node& node : target.nodes) node.rest.translation *= 1.2f;
  const Rig source_rig = rig_of(source);
  const RetargetPlan plan = make_plan(source_rig, rig_of(target));
  const CompiledClip walk = builtin_on(source_rig, "walk"), talk = builtin_on(source_rig, "talk");
  const std::vector<NodeIndex> parents = parents_of(source);
  Pose pose(parents.size()), other(parents.size());
  PlanPose result(plan);
  for (float time_s = 0.004f; state.KeepRunning(); time_s += time_s < 2 ? frame_s : -2) {
    sample_pose(walk, time_s, pose);
    sample_pose(talk, time_s, other);
    blend_poses(pose, other, 0.4f);
    local_to_world(parents, pose, pose);
    read_source(plan, pose, result);
    finish_pose(plan, result);
    benchmark::ClobberMemory();
  }
  state.counters["items"] = parents.size();
}

/// Performers that circle on rolling ground, each at a speed of its own between a stand and a run,
/// and look at the middle.
class Crowd {
 public:
  Crowd(const std::shared_ptr<const perform::Repertoire>& character, std::size_t size) {
    const auto ground = [](float x, float z) { return 0.1f * std::sin(x) * std::cos(0.7f * z); };
    for (std::size_t i = 0; i < size; ++i) performers_.emplace_back(character, ground, i);
  }

  void update(std::size_t index, double time_s) {
    constexpr float radius_m = 20, fastest_m_s = 4.4f;
    const double speed = fastest_m_s * (index + 0.5) / performers_.size();
    const double angle = index + time_s * speed / radius_m;
    performers_[index].update({.position = radius_m * Vec3(std::sin(angle), 0, std::cos(angle)),
                               .look_at = Vec3(0, 1.6f, 0)},
                              frame_s);
  }

 private:
  std::vector<perform::Performer> performers_;
};

std::shared_ptr<const perform::Repertoire> bare_skeleton() {
  static const auto character = [] {
    const Scene scene = preset_skeleton(SkeletonFamily::mixamo);
    Warnings warnings;
    return perform::make_repertoire(scene, *find_humanoid(scene).humanoid, {}, nullptr, warnings);
  }();
  return character;
}

/// Has soles to roll on and twist joints, which a bare skeleton has not.
std::shared_ptr<const perform::Repertoire> mannequin() {
  Warnings warnings;
  static const auto character = load_repertoire("builtin:mannequin", {}, {}, warnings);
  return character;
}

/// Its one speed is between a walk and a run, so that both are blended.
void time_performer(benchmark::State& state) {
  Crowd one(bare_skeleton(), 1);
  for (long frame = 0; state.KeepRunning(); ++frame) one.update(0, frame * double{frame_s});
  state.counters["items"] = bare_skeleton()->scene.nodes.size();
}

void time_crowd(benchmark::State& state) {
  constexpr std::size_t block = 25;
  constexpr int frames_to_set_off = 45;
  Crowd crowd(mannequin(), crowd_size);
  set_thread_count(state.range(0));
  for (long frame = 0; frame < frames_to_set_off || state.KeepRunning(); ++frame) {
    parallel_blocks(crowd_size, block, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) crowd.update(i, frame * double{frame_s});
    });
  }
  set_thread_count(0);
  state.counters["items"] = crowd_size;
}

BENCHMARK(time_live_retarget)->Name("perform/retarget");
BENCHMARK(time_performer)->Name("perform/performer");
BENCHMARK(time_crowd)->Name("perform/crowd")->Arg(1);
BENCHMARK(time_crowd)->Name("perform/crowd")->Arg(2)->UseRealTime();

}  // namespace
}  // namespace ossa
