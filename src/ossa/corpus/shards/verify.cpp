#include "ossa/corpus/shards/verify.h"

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/measures.h"
#include "ossa/corpus/shards/user_model.h"

namespace ossa::corpus {
namespace {

class Verifier {
 public:
  explicit Verifier(const Plan& plan) : plan_(plan) {
    for (const ProofRule& rule : proof_rules) {
      report_.checks.push_back({.name = std::string(rule.name),
                                .limit = rule.limit,
                                .unit = std::string(rule.unit),
                                .summary = "there was nothing to measure"});
    }
  }

  void verify(const Rendering& rendering) {
    const std::string name = to_string(rendering.folder());
    if (rendering.plan_digest != plan_digest(rendering.corpus)) {
      note({Proof::plan, 1,
            name + ": was rendered from another plan than the one that is there now"});
      return;
    }
    note({Proof::plan, 0, "every rung is of this plan"});
    Progress progress("verifying " + name, rendering.shard_count());
    for (int shard = 0; shard < rendering.shard_count(); ++shard, progress.advance()) {
      const Path folder = rendering.shard_folder(shard);
      if (!exists(folder)) {
        note({Proof::counts, 1, to_string(folder) + ": has not been rendered"},
             "run `ossa corpus render` again, which goes on where it stopped");
        continue;
      }
      std::optional<Shard> read;
      judge(folder, [&] { verify_shard(rendering, shard, read.emplace(read_shard(folder))); });
      if (!read) continue;
      for (const Path& results : result_folders(folder)) {
        judge(results, [&] { verify_hashes(read_results(results, *read).bundle); });
      }
    }
  }

  Verification finish() && {
    for (std::size_t c = 0; c < faults_.size(); ++c) {
      CheckResult& check = report_.checks[c];
      conclude(check);
      if (faults_[c] > 1) check.summary += fmt::format(", and {} more", faults_[c] - 1);
      if (check.limit > 0 || check.samples == 0) continue;
      check.value = faults_[c];
      if (faults_[c] == 0) check.summary = check.places.front().what;
    }
    return std::move(report_);
  }

 private:
  /// Keeps the first faults, and the worst of what passes.
  void note(Finding finding,
            std::string remedy = "give --discard to remove what is at fault, then render again") {
    constexpr std::size_t most_kept = 200;
    const auto c = static_cast<std::size_t>(finding.proof);
    CheckResult& check = report_.checks[c];
    const bool is_fault = finding.value > check.limit;
    ++check.samples;
    if (is_fault && ++faults_[c] > most_kept) return;
    if (!is_fault && !check.places.empty()) {
      if (faults_[c] > 0 || finding.value <= check.places.front().value) return;
      check.places.clear();
    }
    check.places.push_back({.value = finding.value,
                            .what = std::move(finding.what),
                            .kind = check.name,
                            .status = is_fault ? Status::fail : Status::pass,
                            .limit = check.limit,
                            .unit = check.unit,
                            .remedy = finding.proof == Proof::plan ? "render again with --replace"
                                                                   : std::move(remedy)});
  }

  /// Runs checks of one folder. What cannot be read fails the hashes.
  void judge(const Path& folder, const std::function<void()>& checks) {
    const auto before = faults_;
    try {
      checks();
    } catch (const Error& error) {
      note({Proof::hashes, 1, error.what()});
    }
    if (faults_ != before) report_.bad_folders.push_back(folder);
  }

  void verify_hashes(const Bundle& bundle) {
    for (const auto& [name, entry] : bundle.files) bundle.read(name);
    note({Proof::hashes, 0, all_intact});
  }

  /// Why the rows are not those that the plan asks for; empty if they are.
  std::string miscount(const Rendering& rendering, int index, const Shard& shard) const {
    const std::span<const CameraRow> cameras = cameras_of(plan_, rendering, index);
    const bool has_pictures = rendering.settings.shot.rung != Rung::labels;
    if (shard.images.size() != cameras.size()) {
      return fmt::format("has {} images, not {}", shard.images.size(), cameras.size());
    }
    std::size_t people = 0;
    for (std::size_t i = 0; const CameraRow& camera : cameras) {
      const ImageRow& image = shard.images[i++];
      if (image.id != camera.id || image.scene != camera.scene ||
          image.split != plan_.scenes[camera.scene].split || image.width != camera.width ||
          image.height != camera.height || image.file(Channel::color).empty() == has_pictures) {
        return fmt::format("the row of image {} is not the plan's", camera.id);
      }
      if (!std::ranges::equal(shard.labels_of(image.id), in_scene(plan_.people, image.scene), {},
                              &LabelRow::person, &PersonRow::id)) {
        return fmt::format("image {} does not have one label for each person", image.id);
      }
      people += shard.labels_of(image.id).size();
    }
    if (people != shard.labels.size()) return "has labels of images that are not its own";
    return {};
  }

  void verify_shard(const Rendering& rendering, int index, const Shard& shard) {
    const std::string name = to_string(shard.bundle.folder);
    if (shard.bundle.stamp != rendering.stamp()) {
      note({Proof::plan, 1, name + ": was made with other settings than its render.json gives"});
      return;
    }
    if (const std::string fault = miscount(rendering, index, shard); !fault.empty()) {
      note({Proof::counts, 1, fmt::format("{}: {}", name, fault)});
      return;
    }
    note({Proof::counts, 0, "every image and person of the plan is there, once"});
    std::vector<std::vector<Finding>> found(shard.images.size());
    parallel_for(found.size(), [&](std::size_t i) {
      try {
        found[i] = measure_shot(plan_, shard.read_shot(shard.images[i]));
        found[i].push_back({Proof::hashes, 0, all_intact});
      } catch (const Error& error) {
        found[i] = {{Proof::hashes, 1, error.what()}};
      }
    });
    for (Finding& finding : found | std::views::join) {
      if (finding.proof != Proof::hashes) {
        finding.what.insert(0, fmt::format("{} ", name_of(rendering.settings.shot.rung)));
      }
      note(std::move(finding));
    }
    report_.images += shard.images.size();
    report_.people += shard.labels.size();
  }

  static constexpr const char* all_intact = "every file is as it was written";

  const Plan& plan_;
  Verification report_;
  std::array<std::size_t, proof_rules.size()> faults_{};
};

}  // namespace

Verification verify_renderings(const Plan& plan, std::span<const Rendering> renderings) {
  Verifier verifier(plan);
  for (const Rendering& rendering : renderings) verifier.verify(rendering);
  return std::move(verifier).finish();
}

}  // namespace ossa::corpus
