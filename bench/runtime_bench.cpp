// Times the runtime's inner loops beside their plain twins; `python -m bench` takes the ratios.
// Usage: ossa_bench [CHARACTER] [--benchmark_...]

#include <cstdio>
#include <string>

#include <benchmark/benchmark.h>

#include "ossa/humanoid/dual_shares.h"
#include "ossa/humanoid/presets.h"
#include "ossa/model/pose.h"
#include "ossa/pipeline/load.h"
#include "ossa/runtime/sample.h"
#include "ossa/runtime/skin.h"
#include "scalar_skin.h"

namespace ossa {
namespace {

/// Times `work`, which handles `items` things in each call.
template <class Work>
void add(const std::string& name, std::size_t items, Work work) {
  benchmark::RegisterBenchmark(name,
                               [items, call = std::move(work)](benchmark::State& state) mutable {
                                 for ([[maybe_unused]] const auto iteration : state) {
                                   call();
                                   benchmark::ClobberMemory();
                                 }
                                 state.counters["items"] = items;
                               });
}

/// Every node turning about its own axis and the first travelling, at 30 frames a second.
Clip busy_clip(const Scene& scene, int frames) {
  std::vector<float> seconds(frames);
  std::vector<Vec3> path(frames);
  for (int f = 0; f < frames; ++f) path[f].z = seconds[f] = f / 30.0f;
  const Shared<float> times = std::move(seconds);
  Clip clip{.channels = {{0, Property::translation, vector_curve(times, path)}}};
  std::vector<Quat> keys(frames);
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Vec3 axis = unit({std::sin(n), std::cos(n), 0.5f});
    for (int f = 0; f < frames; ++f) {
      keys[f] = scene.nodes[n].rest.rotation * turn_about(axis, 0.5f * std::sin(0.3f * f + n));
    }
    clip.channels.push_back({n, Property::rotation, rotation_curve(times, keys)});
  }
  return clip;
}

/// Gives every vertex four influences: joints that follow its strongest fill the empty places.
Scene with_four_influences(Scene scene) {
  const std::uint32_t joint_count = scene.skins.at(0).joints.size();
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) {
      std::vector<std::uint32_t> first{0};
      std::vector<Influence> items;
      for (std::size_t v = 0; v < surface.positions.size(); ++v) {
        const std::span given = surface.influences.of(v);
        std::vector<Influence> own(given.begin(), given.end());
        std::uint32_t next = std::ranges::max(own, {}, &Influence::weight).joint;
        while (own.size() < 4) {
          next = (next + 1) % joint_count;
          if (std::ranges::count(own, next, &Influence::joint) == 0) own.push_back({next});
        }
        for (const auto [joint, weight] : own) items.push_back({joint, 0.96f * weight + 0.01f});
        first.push_back(items.size());
      }
      surface.influences = {std::move(first), std::move(items)};
    }
  }
  return scene;
}

using Yardstick = std::pair<const char*, decltype(&ScalarSkin::deform)>;

void add_skinning(const std::string& name, Scene scene, Skinning rule,
                  std::span<const Yardstick> yardsticks) {
  use_skinning(scene, rule);
  const std::vector<Mat4> world = world_matrices(scene, pose_at(scene, busy_clip(scene, 2), 0));
  ScalarSkin scalar(scene);
  Skinner skinner(scene);
  std::vector<Vec3> positions(skinner.vertex_count()), normals = positions;
  skinner.deform(world, {}, positions, normals);
  add(name + "/ossa", positions.size(),
      [=]() mutable { skinner.deform(world, {}, positions, normals); });

  for (const auto& [kind, loop] : yardsticks) {
    std::vector<Vec3> its_positions(positions.size()), its_normals(positions.size());
    (scalar.*loop)(world, its_positions, its_normals);
    const auto close = [](Vec3 a, Vec3 b) { return distance(a, b) < 1e-4f; };
    if (!std::ranges::equal(positions, its_positions, close) ||
        !std::ranges::equal(normals, its_normals, close)) {
      fail("{}{} gives other vertices than Ossa, so the times cannot be compared", name, kind);
    }
    add(name + kind, positions.size(),
        [=, deform = loop]() mutable { (scalar.*deform)(world, positions, normals); });
  }
}

void add_each_skinning(const Scene& scene) {
  const std::array linear{Yardstick("/plain", &ScalarSkin::deform),
                          Yardstick("/tuned", &ScalarSkin::deform_tuned)};
  add_skinning("skin", scene, Skinning::linear, linear);
  add_skinning("skin_four", with_four_influences(scene), Skinning::linear, linear);
  add_skinning("skin_dual", scene, Skinning::dual,
               std::array{Yardstick("/plain", &ScalarSkin::deform_dual)});
  add_skinning("skin_blend", scene, Skinning::blend, {});
}

void add_sampling() {
  constexpr int frames = 600;
  const Scene scene = preset_skeleton(SkeletonFamily::mixamo);
  const Clip clip = busy_clip(scene, frames);
  const std::size_t joints = scene.nodes.size();
  // Playing at 60 frames a second, a little off the keys.
  auto next_time = [time_s = 0.004f, end_s = time_range(clip).end_s]() mutable {
    return time_s += (time_s < end_s ? 1 / 60.0f : -end_s);
  };
  add("sample/ossa", joints,
      [=, compiled = CompiledClip(scene, clip), pose = Pose(joints)]() mutable {
        sample_pose(compiled, next_time(), pose);
      });
  add("sample/plain", joints,
      [=]() mutable { benchmark::DoNotOptimize(pose_at(scene, clip, next_time())); });
  add("compile/ossa", frames, [=] { benchmark::DoNotOptimize(CompiledClip(scene, clip)); });
}

}  // namespace
}  // namespace ossa

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    ossa::Warnings warnings;
    const ossa::Scene character =
        ossa::load_scene(argc > 1 ? argv[1] : "builtin:mannequin", {}, warnings);
    ossa::add_each_skinning(character);
    ossa::add_sampling();
  } catch (const ossa::Error& error) {
    fmt::print(stderr, "ossa_bench: {}\n", error.what());
    return 2;
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
