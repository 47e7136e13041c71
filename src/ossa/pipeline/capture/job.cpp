#include "ossa/pipeline/capture/job.h"

#include "ossa/base/text.h"
#include "ossa/formats/io.h"
#include "ossa/mocap/faults.h"
#include "ossa/mocap/io/cameras.h"
#include "ossa/mocap/io/landmark_file.h"
#include "ossa/mocap/vision/models.h"
#include "ossa/pipeline/capture/casting.h"
#include "ossa/pipeline/capture/observe.h"
#include "ossa/pipeline/capture/review.h"
#include "ossa/pipeline/capture/sidecar.h"
#include "ossa/pipeline/capture/take_files.h"
#include "ossa/pipeline/fetch.h"

namespace ossa {
namespace {

const std::vector<Path>& sources_of(const CaptureJob& job) {
  return job.landmarks.empty() ? job.videos : job.landmarks;
}

/// "wave" for "wave.mov" and for "wave.landmarks.json".
std::string default_name(const CaptureJob& job) {
  const Path stem = sources_of(job).front().stem();
  return valid_utf8(to_string(extension_of(stem) == ".landmarks" ? stem.stem() : stem));
}

/// One line for each reason, with the first few of its spans.
std::vector<std::string> describe(std::span<const mocap::Doubt> spans) {
  constexpr std::size_t most_listed = 5;
  std::vector<std::string> lines;
  for (const mocap::Doubt& first : spans) {
    if (&*std::ranges::find(spans, first.reason, &mocap::Doubt::reason) != &first) continue;
    std::vector<std::string> times;
    for (const auto& [time, reason] : spans) {
      if (reason == first.reason)
        times.push_back(fmt::format("{:.1f} to {:.1f} s", time.start_s, time.end_s));
    }
    if (const std::size_t count = times.size(); count > most_listed) {
      times.resize(most_listed);
      times.back() += fmt::format(" and {} more spans", count - most_listed);
    }
    lines.push_back(fmt::format("{}: {}", join(times), first.reason));
  }
  return lines;
}

float doubted_share(const mocap::Capture& capture) {
  float doubted_s = 0;
  for (const mocap::Doubt& it : capture.doubts) doubted_s += it.time.duration_s();
  return doubted_s * capture.fps / capture.frames.size();
}

Status status_of_feet(const CheckReport& checks) {
  const CheckResult* feet = find_result(checks.results, "feet");
  return feet != nullptr ? feet->status : Status::unchecked;
}

bool fails(const CheckReport& checks) {
  return is_failure(worst_status(checks.results), checks.strict);
}

/// The checks' own remedies suit a clip that was animated, and the flags of `make`.
void advise_on_capture(CheckResult& result, bool has_character) {
  for (Place& place : result.places) {
    if (place.status < Status::warn) continue;
    if (place.remedy.find("--mend") == std::string::npos) {
      if (place.cause == "clip")
        place.remedy = "see the review there, and film it again or cut it off with --trim";
    } else if (has_character) {
      place.remedy = "it comes from the character's own rig, which `ossa mend` can repair";
    } else if (place.cause == "clip") {
      place.remedy = "see the review there";
    } else {
      place.status = Status::pass;  // The mannequin's skin only stands in for a character's.
    }
  }
  conclude(result);
}

class Capturer {
 public:
  Capturer(const CaptureJob& job, Warnings& warnings)
      : job_(job), warnings_(warnings), files_(job.save.path), cast_(load_cast(job, warnings)) {
    made_.name = job.name.empty() ? default_name(job) : job.name;
    inputs_ = {job.cameras, job.map, job.bank, job.ledger};
    gather(job.videos);
    gather(job.landmarks);
    if (cast_) gather(cast_->origin.files);
    if (is_input(files_.sidecar)) files_.sidecar.replace_extension(".sidecar.json");
    if (is_input(files_.review)) files_.review.replace_extension(".2.mp4");
    for (const Path& beside : {files_.bvh, files_.sidecar}) require_replaceable(beside);
  }

  CaptureReport run() && {
    try {
      made_.views = observe(job_, warnings_);
      with_context(to_string(sources_of(job_).front()), [&] { solve(); });
    } catch (const Error& error) {
      throw BadTake(error.what());
    }
    check();
    save();
    if (!job_.bank.empty()) attempt([&] { bank(); });
    if (job_.review) attempt([&] { review(); });
    return std::move(made_);
  }

 private:
  void gather(std::span<const Path> inputs) {
    inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
  }

  bool is_input(const Path& path) const {
    return std::ranges::any_of(inputs_, [&](const Path& it) { return is_same_file(it, path); });
  }

  void require_replaceable(const Path& beside) const {
    std::error_code unseen;
    if (beside == job_.save.path || files_.are_captured() || !exists(beside, unseen)) return;
    fail(
        "{}: a capture writes this beside its clip, and the one that is there is from no capture; "
        "move it, or name another output",
        to_string(beside));
  }

  /// For what comes after the clip has been written.
  template <class Work>
  void attempt(const Work& work) try {
    work();
  } catch (const Error& error) {
    made_.failures.emplace_back(error.what());
  }

  void solve() {
    for (const mocap::View& view : made_.views) {
      const std::vector<mocap::Doubt> faults = mocap::filming_faults(view);
      for (const mocap::Doubt& span : faults) made_.faults.push_back({view.source, span});
      for (const std::string& line : describe(faults)) warn(warnings_, "{}: {}", view.source, line);
    }
    mocap::Capture& capture = made_.capture;
    capture = mocap::solve(made_.views, job_.solve, warnings_);
    capture.scene.clips.front().name = made_.name;
    for (const std::string& line : describe(capture.doubts)) {
      warn(warnings_, "the clip is doubtful from {}", line);
    }
    if (made_.views.size() > 1 && doubted_share(capture) > 0.5f) {
      warn(warnings_,
           "the videos were solved as views of one take; if they are several takes, capture each "
           "alone, or use `ossa watch`");
    }
    Warnings told_below;
    made_.performer = perform_on(capture.scene, capture, job_, cast_ ? told_below : warnings_);
    made_.result = cast_ ? perform_on(*cast_, capture, job_, warnings_) : made_.performer;
  }

  /// The rig's own faults are excused, but not those of the clip.
  CheckReport checks_of(const Scene& scene) {
    Scene unmoved = scene;
    unmoved.clips.clear();
    CheckReport report = check_result(
        scene, job_.checks, {job_.save.path, {.character = std::move(unmoved)}}, warnings_);
    for (CheckResult& result : report.results) advise_on_capture(result, cast_.has_value());
    return report;
  }

  /// Taking out an uneven path makes planted feet slide, which is no fault of the take. It is then
  /// judged with its travel.
  void check() {
    made_.checks = checks_of(made_.result);
    gather(made_.checks.inputs);
    const Status feet = status_of_feet(made_.checks);
    if (job_.clip.root_space != RootSpace::in_place || feet < Status::warn) return;
    CaptureJob travelling = job_;
    travelling.clip.root_space = RootSpace::travel;
    Warnings told_above;
    CheckReport with_travel = checks_of(
        perform_on(cast_ ? *cast_ : made_.capture.scene, made_.capture, travelling, told_above));
    if (status_of_feet(with_travel) >= feet) return;
    made_.checks = std::move(with_travel);
    warn(warnings_,
         "the performer's path is uneven, so in place their planted feet slide; the clip was "
         "checked "
         "with its travel, which --root-motion or --travel keeps");
  }

  void save() {
    const std::string format = extension_of(job_.save.path);
    std::vector<OutputFile> files = made_.checks.files;
    if (format != ".bvh") {
      Warnings plain_to_see;
      files.push_back(encode_scene(made_.performer, files_.bvh, {}, plain_to_see).front());
    }
    files.push_back({files_.sidecar, encode_sidecar(made_)});
    // Files are renamed into place from the last to the first.
    if (!is_input(files_.landmarks)) {
      files.push_back({files_.landmarks, mocap::encode_landmarks(made_.views)});
    }
    SaveOptions options = job_.save;
    options.anim_only |= format == ".fbx" && !job_.with_mesh;
    made_.written =
        save_scene(made_.result, options, inputs_, made_.changes, warnings_, std::move(files));
  }

  void bank() {
    if (fails(made_.checks)) {
      fail("{}: \"{}\" is not added, since it fails its checks", to_string(job_.bank), made_.name);
    }
    made_.banked_as = add_to_bank(job_, made_, warnings_);
    made_.written.push_back(job_.bank);
  }

  void review() {
    write_review(files_.review, job_.videos, made_, warnings_);
    made_.review = files_.review;
    made_.written.push_back(files_.review);
  }

  const CaptureJob& job_;
  Warnings& warnings_;
  TakeFiles files_;
  std::optional<Scene> cast_;
  std::vector<Path> inputs_;
  CaptureReport made_;
};

/// Throws what is wrong with the options, without reading the character.
void require_consistent(const CaptureJob& job) {
  require_writable(job.save.path);
  if (!job.character.empty() && job.skeleton) {
    fail("--character cannot go with --skeleton; `ossa rig --skeleton` converts a character");
  }
  if (job.character.empty() && !job.map.empty()) fail("--map needs a --character to describe");
  if (job.with_mesh && (job.save.anim_only || job.skeleton)) {
    fail("--with-mesh cannot go with {}", job.skeleton ? "--skeleton" : "--anim-only");
  }
  if (is_same_file(to_path(job.character), job.save.path)) {
    fail(
        "{}: the take would replace all the character's clips; name another output, and add the "
        "take to the character with --bank",
        job.character);
  }
  if (!job.cameras.empty()) mocap::read_cameras(job.cameras);
  if (!job.ledger.empty()) read_ledger(job.ledger);
  if (!job.bank.empty()) require_bank(job);
}

LedgerRow row_about(const Path& ledger, const CaptureJob& job) {
  std::vector<std::string> names;
  for (const Path& source : sources_of(job)) names.push_back(to_string(source.filename()));
  return {.time = ledger_time(),
          .video = join(names),
          .original = ledger_cell(ledger, sources_of(job).front())};
}

}  // namespace

void require_tracker(const mocap::TrackOptions& options) {
  const Asset& models = mocap::pose_asset();
  if (std::error_code unseen;
      !std::filesystem::exists(asset_path(models, asset_cache_folder()), unseen))
    require_asset(models);
  mocap::check_tracker(options);
}

void require_workable(const CaptureJob& job) {
  require_consistent(job);
  Warnings told_with_each_take;
  load_cast(job, told_with_each_take);
}

CaptureReport capture_take(const CaptureJob& job, Warnings& warnings) {
  if (sources_of(job).empty()) fail("there is nothing to solve; name a video, or --from-landmarks");
  for (const Path& video : job.videos) {
    if (holds_landmarks(video)) {
      fail("{}: is no video; give it with --from-landmarks", to_string(video));
    }
  }
  require_consistent(job);
  if (job.landmarks.empty()) require_tracker(job.track);
  try {
    CaptureReport report = Capturer(job, warnings).run();
    if (job.ledger.empty()) return report;
    append_to_ledger(job.ledger, ledger_row(job.ledger, job, report, warnings));
    report.written.push_back(job.ledger);
    return report;
  } catch (const BadTake& refusal) {
    if (!job.ledger.empty()) append_to_ledger(job.ledger, ledger_row(job.ledger, job, refusal));
    throw;
  }
}

LedgerRow ledger_row(const Path& ledger, const CaptureJob& job, const CaptureReport& report,
                     const Warnings& warnings) {
  std::vector<std::string> reasons;
  for (const Status status : {Status::fail, Status::warn}) {
    for (const CheckResult& it : report.checks.results) {
      if (it.status == status) reasons.push_back(fmt::format("{}: {}", it.name, it.summary));
    }
  }
  reasons.insert(reasons.end(), report.failures.begin(), report.failures.end());
  const bool failed = fails(report.checks) || !report.failures.empty();
  reasons.insert(reasons.end(), warnings.begin(), warnings.end());

  LedgerRow row = row_about(ledger, job);
  row.outcome = failed ? "failed" : reasons.empty() ? "ok" : "warned";
  row.reason = reasons.empty() ? "passed its checks" : join(reasons, " | ");
  row.clip = ledger_cell(ledger, job.save.path);
  row.review = ledger_cell(ledger, report.review);
  return row;
}

LedgerRow ledger_row(const Path& ledger, const CaptureJob& job, const BadTake& refusal) {
  LedgerRow row = row_about(ledger, job);
  row.outcome = "rejected";
  row.reason = refusal.what();
  const std::string place = to_string(sources_of(job).front()) + ": ";
  if (sources_of(job).size() == 1 && row.reason.starts_with(place)) {
    row.reason.erase(0, place.size());
  }
  return row;
}

}  // namespace ossa
