#include "ossa/pipeline/capture/watch.h"

#include <thread>

#include "ossa/base/file_state.h"
#include "ossa/base/staged_file.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/capture/arrivals.h"
#include "ossa/pipeline/capture/journal.h"
#include "ossa/pipeline/capture/observe.h"
#include "ossa/pipeline/capture/take_files.h"

namespace ossa {
namespace {

namespace fs = std::filesystem;

/// A stalled copy looks corrupt, so a file is rejected only after so many times the settling time.
constexpr float patience = 3;

bool is_taken(const Path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// `path`, or the first of "stem_2", "stem_3", ... that is free.
template <class IsTaken>
Path unused(const Path& path, const IsTaken& taken) {
  Path free = path;
  for (int number = 2; taken(free); ++number) {
    free = path.parent_path() / path.stem();
    free += fmt::format("_{}", number);
    free += path.extension();
  }
  return free;
}

bool is_clip_taken(const Path& clip) {
  const TakeFiles files(clip);
  return std::ranges::any_of(
      std::array{clip, files.bvh, files.sidecar, files.landmarks, files.review}, is_taken);
}

class Watcher {
 public:
  explicit Watcher(const WatchJob& job)
      : job_(job),
        report_{job.take.ledger.empty() ? job.folder / ledger_name : job.take.ledger},
        arrivals_(job.folder,
                  {report_.ledger, to_path(job.take.character), job.take.map, job.take.cameras,
                   job.take.bank, job.take.checks.limits, job.take.checks.baseline}) {
    std::error_code ignored;
    if (!fs::is_directory(job.folder, ignored)) {
      fail("{}: there is no such folder to watch", to_string(job.folder));
    }
    if (is_same_file(job.folder, job.take.save.path)) {
      fail("{}: clips cannot go into the drop folder itself; give -o another folder",
           to_string(job.folder));
    }
    if (is_taken(job.take.save.path) && !fs::is_directory(job.take.save.path, ignored)) {
      fail("{}: it is a file; -o names a folder for the clips", to_string(job.take.save.path));
    }
    read_ledger(report_.ledger);
    require_workable(job_for("take.mp4", "take" + job.extension));
    // Nobody may be there to read the error when the first video comes.
    if (!job.once) require_tracker(job.take.track);
  }

  WatchReport run() && {
    const std::chrono::duration<float> pause(std::clamp(job_.settle_s / 4, 0.01f, 0.5f));
    for (;;) {
      const Step step = take_step();
      if (step == Step::empty && job_.once) return std::move(report_);
      if (step != Step::worked) std::this_thread::sleep_for(pause);
    }
  }

 private:
  enum class Step { empty, waiting, worked };

  struct Refusal {
    std::optional<Arrivals::Clock::time_point> since;  ///< Of the file that was refused.
    LedgerRow row;
  };

  Step take_step() {
    const FileLock lock(job_.folder / ".ossa-watch.lock");
    std::optional<Journal> journal = read_journal(job_.folder);
    if (journal && !journal->kept.empty()) {
      file_away(*journal);
      return Step::worked;
    }
    std::vector<Path> files = arrivals_.look();
    if (journal) {
      // Its files may be half there, and must not be taken for another video's.
      const Path begun = job_.folder / journal->video;
      if (arrivals_.since(begun)) files = {begun};
      if (!arrivals_.since(begun)) journal.reset();
    }
    for (const Path& file : files) {
      const auto refused = refusals_.find(file);
      if (refused != refusals_.end() && refused->second.since == arrivals_.since(file)) {
        if (arrivals_.quiet_s(file) < patience * job_.settle_s) continue;
        conclude({file.filename()}, "rejected", refusals_.extract(refused).mapped().row);
      } else {
        if (arrivals_.quiet_s(file) < job_.settle_s) continue;
        work_on(file, journal ? journal->clip : clip_name_for(file));
      }
      return Step::worked;
    }
    return files.empty() ? Step::empty : Step::waiting;
  }

  Path clip_name_for(const Path& file) const {
    Path stem = file.stem();
    if (extension_of(stem) == ".landmarks") stem = stem.stem();
    return unused(job_.take.save.path / (stem += job_.extension), is_clip_taken).filename();
  }

  CaptureJob job_for(const Path& file, const Path& clip) const {
    CaptureJob take = job_.take;
    (holds_landmarks(file) ? take.landmarks : take.videos) = {file};
    take.save.path /= clip;
    take.ledger.clear();
    // Each take has reports of its own, beside its clip.
    for (Path* report : {&take.checks.report, &take.checks.junit, &take.checks.trace}) {
      if (report->empty()) continue;
      *report = (take.save.path.parent_path() / clip.stem() += ".") += report->filename();
    }
    return take;
  }

  void work_on(const Path& file, const Path& clip) {
    const Journal journal{file.filename(), clip};
    write_journal(job_.folder, journal);
    remove_abandoned_files(job_.take.save.path);
    const CaptureJob take = job_for(file, clip);
    const auto since = arrivals_.since(file);
    try {
      Warnings warnings;
      const CaptureReport made = capture_take(take, warnings);
      arrivals_.look();
      if (arrivals_.since(file) != since) return;  // It had only paused, and is done again.
      if (job_.once) std::ranges::copy(made.written, std::back_inserter(report_.written));
      conclude(journal, "done", ledger_row(report_.ledger, take, made, warnings));
    } catch (const BadTake& refusal) {
      refusals_[file] = {since, ledger_row(report_.ledger, take, refusal)};
      remove_journal(job_.folder);
    }
  }

  void conclude(Journal journal, const Path& shelf, LedgerRow row) {
    const Path kept = unused(job_.folder / shelf / journal.video, is_taken);
    journal.kept = shelf / kept.filename();
    journal.ledger_rows = read_ledger(report_.ledger).size();
    journal.row = std::move(row);
    journal.row.original = ledger_cell(report_.ledger, kept);
    write_journal(job_.folder, journal);
    file_away(journal);
  }

  /// Does whichever of its steps have not been done.
  void file_away(const Journal& journal) {
    const Path video = job_.folder / journal.video, kept = job_.folder / journal.kept;
    if (!is_taken(kept) && is_taken(video)) {
      std::error_code error;
      fs::create_directories(kept.parent_path(), error);
      if (!error) fs::rename(video, kept, error);
      if (error) {
        fail("{}: cannot be moved to {}: {}", to_string(video), to_string(kept),
             lower_case(error.message()));
      }
    }
    const std::vector<LedgerRow> rows = read_ledger(report_.ledger);
    const auto is_its_row = [&](const LedgerRow& it) {
      return it.time == journal.row.time && it.original == journal.row.original;
    };
    if (std::none_of(rows.begin() + std::min(journal.ledger_rows, rows.size()), rows.end(),
                     is_its_row)) {
      append_to_ledger(report_.ledger, journal.row);
    }
    remove_journal(job_.folder);
    if (job_.once) report_.rows.push_back(journal.row);
    if (job_.on_outcome) job_.on_outcome(journal.row);
  }

  const WatchJob& job_;
  WatchReport report_;
  Arrivals arrivals_;
  std::map<Path, Refusal> refusals_;
};

}  // namespace

WatchReport watch_folder(const WatchJob& job) { return Watcher(job).run(); }

}  // namespace ossa
