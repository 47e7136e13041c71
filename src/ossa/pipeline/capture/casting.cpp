#include "ossa/pipeline/capture/casting.h"

#include "ossa/base/file_state.h"
#include "ossa/formats/io.h"
#include "ossa/gear/props/fist.h"
#include "ossa/gear/wearer.h"
#include "ossa/model/pose.h"
#include "ossa/pipeline/animate.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/reskeleton.h"

namespace ossa {
namespace {

/// The take has been trimmed and resampled already.
RetargetOptions clip_options(const CaptureJob& job, const mocap::Capture& capture) {
  RetargetOptions options = job.clip;
  options.fps = capture.fps;
  options.trim.reset();
  return options;
}

bool is_same_motion(const Scene& scene, const Clip& a, const Clip& b) {
  const float duration_s = time_range(a).duration_s();
  if (std::abs(duration_s - time_range(b).duration_s()) > 1e-4f) return false;
  constexpr int moments = 16;
  const auto is_alike = [](const Transform& x, const Transform& y) {
    return angle_between(x.rotation, y.rotation) < 1e-3f &&
           distance(x.translation, y.translation) <= 1e-4f * (1 + length(x.translation));
  };
  for (int i = 0; i <= moments; ++i) {
    const float time_s = duration_s * i / moments;
    if (!std::ranges::equal(pose_at(scene, a, time_s), pose_at(scene, b, time_s), is_alike)) {
      return false;
    }
  }
  return true;
}

std::optional<Scene> read_bank(const CaptureJob& job, Warnings& warnings) {
  if (std::error_code ignored; !std::filesystem::exists(job.bank, ignored)) return std::nullopt;
  return read_scene(job.bank, job.read, warnings);
}

}  // namespace

std::optional<Scene> load_cast(const CaptureJob& job, Warnings& warnings) {
  if (job.skeleton) return preset_skeleton(*job.skeleton);
  if (job.character.empty()) return std::nullopt;
  Scene character = load_scene(job.character, job.read, warnings);
  if (!job.map.empty()) adopt_map(character, job.map);
  require_humanoid(character, {});
  return character;
}

Scene perform_on(Scene body, const mocap::Capture& capture, const CaptureJob& job,
                 Warnings& warnings) {
  const RetargetOptions options = clip_options(job, capture);
  if (job.skeleton && body.meshes.empty()) {
    Warnings of_the_mannequin;
    return on_preset_skeleton(capture.scene, *job.skeleton, {}, options, of_the_mannequin);
  }
  animate(body, capture.scene, {.retarget = options, .drop_clips = true}, warnings);
  if (!worn_nodes(body).empty()) keep_hands_closed(body, require_humanoid(body, {}));
  return body;
}

void require_bank(const CaptureJob& job) {
  const std::string name = to_string(job.bank);
  if (extension_of(job.bank) != ".glb") fail("{}: a bank is a .glb file", name);
  const auto whole = [](const Path& it) {
    return std::filesystem::absolute(it).lexically_normal();
  };
  if (whole(job.bank) == whole(job.save.path) || is_same_file(job.bank, job.save.path)) {
    fail("{}: the clip would take the bank's place; give -o another name", name);
  }
  Warnings told_later;
  if (const std::optional<Scene> bank = read_bank(job, told_later)) require_humanoid(*bank, {});
}

std::string add_to_bank(const CaptureJob& job, const CaptureReport& take, Warnings& warnings) {
  std::error_code ignored;  // Taking the lock gives the better message.
  std::filesystem::create_directories(job.bank.parent_path(), ignored);
  const FileLock lock(job.bank.parent_path() / ".ossa-bank.lock");

  std::optional<Scene> bank = read_bank(job, warnings);
  std::string name = take.name;
  if (bank) {
    Warnings renamed;
    const AnimateOptions options{.retarget = clip_options(job, take.capture),
                                 .replace = job.replace};
    name = animate(*bank, take.capture.scene, options, renamed).clips.front().name;
    for (const Clip& earlier : std::span(bank->clips).first(bank->clips.size() - 1)) {
      if (name == take.name || !earlier.name.starts_with(take.name)) continue;
      if (is_same_motion(*bank, earlier, bank->clips.back())) return earlier.name;
    }
    add_warnings(warnings, to_string(job.bank), renamed);
  }
  write_files(encode_scene(bank ? *bank : take.result, job.bank, {}, warnings));
  return name;
}

}  // namespace ossa
