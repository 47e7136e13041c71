#include "ossa/corpus/audit/audit.h"

#include <chrono>
#include <numeric>

#include "ossa/base/error.h"
#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/corpus/audit/identity_checks.h"
#include "ossa/corpus/audit/pose_checks.h"
#include "ossa/corpus/audit/table_checks.h"

namespace ossa::corpus {
namespace {

constexpr std::size_t identities_in_block = 128;

constexpr Measure readable{Check::schema, "tables", "plan again"};
constexpr Measure linked{Check::references, "ids", plan_again};
constexpr Measure present{Check::references, "pictures", "put it back, or plan again"};
constexpr Measure certified{Check::sample, "certify", "raise --sample, or leave it out"};

/// Adds the time for which it lives to a sum.
class Stopwatch {
 public:
  explicit Stopwatch(double& sum_s) : sum_s_(sum_s) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { sum_s_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  double& sum_s_;
  Clock::time_point start_ = Clock::now();
};

/// Whether any id may be used as an index.
bool check_references(const Plan& plan, const Template& body, Findings& findings) {
  each_table(plan, [&](const char*, const auto& rows) {
    findings.looked_at(Check::schema);
    findings.looked_at(Check::references, rows.size());
  });
  const std::vector<std::string> broken = broken_references(plan);
  for (const std::string& sentence : broken) findings.note(linked, 1, "{}", sentence);
  const auto is_skin = [&](const auto& points) {
    return std::ranges::all_of(
        points, [&](std::int32_t p) { return p >= 0 && p < body.model.skin_points; });
  };
  for (const GarmentRow& row : plan.garments) {
    findings.require(linked, is_skin(row.covers) && std::ranges::all_of(row.anchors, is_skin),
                     "garments, row {}: it names a point that the skin does not have", row.id);
  }
  for (const SourceRow& source : plan.sources) {
    if (source.kind != SourceKind::background && source.kind != SourceKind::photograph) continue;
    std::error_code unseen;
    findings.require(present.warning_if(source.kind == SourceKind::photograph),
                     is_regular_file(to_path(source.path), unseen), "the picture {} is not there",
                     source.path);
  }
  return broken.empty();
}

std::vector<Id> choose_identities(const Plan& plan, std::optional<int> sample) {
  std::vector<Id> ids(plan.identities.size());
  std::iota(ids.begin(), ids.end(), 0);
  if (!sample || *sample >= std::ssize(ids)) return ids;
  Random random(plan.seed(), "sample", 0);
  for (int i = 0; i < *sample; ++i) std::swap(ids[i], ids[i + random.below(ids.size() - i)]);
  ids.resize(*sample);
  std::ranges::sort(ids);
  return ids;
}

/// Each identity is decoded once, checked, and put in all its poses while it is at hand.
void check_bodies(const Plan& plan, const Template& body, std::span<const Id> chosen,
                  Findings& findings, AuditReport& report) {
  const Gauge gauge(body);
  const IdentityChecker check_identity(body, gauge, plan.garments);
  const std::vector<std::vector<Id>> parts = people_by_identity(plan);
  struct Block {
    Findings findings;
    double identities_s = 0;
    double poses_s = 0;
  };
  std::vector<Block> blocks(chosen.size() / identities_in_block + 1);
  std::vector<Bounds> bounds(plan.people.size());
  Progress progress("Auditing", chosen.size());
  parallel_blocks(chosen.size(), identities_in_block, [&](std::size_t begin, std::size_t end) {
    Block& block = blocks[begin / identities_in_block];
    for (const Id id : chosen.subspan(begin, end - begin)) {
      const std::optional<Measured> measured = [&] {
        const Stopwatch watch(block.identities_s);
        return check_identity(plan.identities[id], block.findings);
      }();
      if (!measured) continue;
      const Stopwatch watch(block.poses_s);
      for (const Id person : parts[id])
        bounds[person] = check_person(plan, plan.people[person], *measured, block.findings);
    }
    progress.advance(end - begin);
  });
  for (const Block& block : blocks) {
    findings.add(block.findings);
    report.identities_s += block.identities_s;
    report.poses_s += block.poses_s;
  }
  const Stopwatch watch(report.poses_s);
  check_poses(plan, Measured(gauge, make_build(body, body.points, body.joints, true), 0), findings);
  check_crowds(plan, bounds, findings);
}

void check_sample(const AuditOptions& options, Findings& findings, AuditReport& report) {
  findings.looked_at(Check::sample, report.decoded);
  const bool is_all = report.decoded == report.identities;
  report.confidence = is_all ? 1 : options.confidence;
  report.detectable_ppm = 1e6 *
                          fewest_detectable(report.identities, report.decoded, options.confidence) /
                          report.identities;
  if (is_all) {
    findings.note(certified, 0, "all {} identities were decoded", report.identities);
    return;
  }
  Measure measure = certified;
  measure.unit = "ppm";
  measure.limit = options.certify_ppm.value_or(1e6);
  findings.note(measure, report.detectable_ppm,
                "{} of {} identities were decoded: the smallest defect rate that this finds with "
                "{:g}% confidence is {:.0f} ppm{}",
                report.decoded, report.identities, 100 * report.confidence, report.detectable_ppm,
                options.certify_ppm
                    ? fmt::format(", and --certify asks for {:g}", *options.certify_ppm)
                    : "");
}

}  // namespace

std::size_t fewest_detectable(std::size_t population, std::size_t sample, double confidence) {
  std::size_t defects = 0;
  for (double all_missed = 1; all_missed > 1 - confidence && defects < population; ++defects)
    all_missed *= 1 - static_cast<double>(sample) / (population - defects);
  return defects;
}

AuditReport audit_plan(const Plan& plan, const Template& body, const AuditOptions& options) {
  AuditReport report{.identities = plan.identities.size()};
  Findings findings;
  if (check_references(plan, body, findings)) {
    constexpr std::array table_checks{check_ranges, check_distributions, check_duplicates,
                                      check_splits, check_licences};
    std::array<Findings, table_checks.size()> found;
    parallel_for(found.size(), [&](std::size_t c) { table_checks[c](plan, found[c]); });
    for (const Findings& it : found) findings.add(it);

    const std::vector<Id> chosen = choose_identities(plan, options.sample);
    report.decoded = chosen.size();
    check_bodies(plan, body, chosen, findings, report);
    check_sample(options, findings, report);
  }
  report.checks = findings.results();
  return report;
}

AuditReport audit_folder(const Path& folder, const Template& body, const AuditOptions& options) {
  require_plan(folder);
  Plan plan;
  try {
    plan = read_tables(folder);
  } catch (const Error& error) {
    Findings findings;
    findings.note(readable, 1, "{}", error.what());
    return {findings.results()};
  }
  return audit_plan(plan, body, options);
}

}  // namespace ossa::corpus
