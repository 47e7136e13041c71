#include "cli/checking.h"

#include "ossa/pipeline/check_json.h"
#include "ossa/report/check_page.h"

namespace ossa::cli {

void add_check_flags(Command& command, CheckSettings& settings) {
  command.flag("--strict", "Fail on the checks' warnings too", set(settings.strict, true));
  command.option("--limits", "FILE", "TOML limits in place of the checks' defaults",
                 into(settings.limits));
  command.option("--baseline", "REPORT", "Judge motion against the JSON report of a trusted rig",
                 into(settings.baseline));
  command.option("--report", "FILE", "Write the checks as one HTML page, with pictures and plots",
                 into(settings.report));
  command.option("--junit", "FILE", "Write the checks as JUnit XML", into(settings.junit));
  command.option("--trace", "FILE", "Write each frame's rolls and shares as CSV",
                 into(settings.trace));
}

void list_results(std::span<const CheckResult> results, std::vector<std::string>& lines) {
  constexpr std::size_t places_shown = 3;
  const auto add = [&](std::string_view name, std::string_view status, std::string_view text) {
    lines.push_back(fmt::format("{:<14}{:<11}{}", name, status, text));
  };
  for (const CheckResult& result : results) {
    add(result.name, status_name(result.status), result.summary);
    const std::span<const Place> faults = faults_of(result);
    for (std::size_t i = 1; i < std::min(faults.size(), places_shown); ++i) {
      add("", status_name(faults[i].status), describe_place(faults[i]));
    }
    if (faults.size() > places_shown)
      add("", "", fmt::format("and {} more", faults.size() - places_shown));
    if (!result.cause.empty()) add("", "", fmt::format("cause: the {}", result.cause));
  }
}

void add_checks(const CheckReport& report, Outcome& outcome) {
  for (const CheckResult& result : report.results) {
    if (result.status < Status::warn) continue;
    const bool fails = is_failure(result.status, report.strict);
    (fails ? outcome.failures : outcome.warnings)
        .push_back(fmt::format("{}: {}; {}", result.name, result.summary, result.remedy));
  }
  const auto is_unchecked = [](const CheckResult& it) { return it.status == Status::unchecked; };
  if (report.strict && std::ranges::all_of(report.results, is_unchecked)) {
    outcome.failures.emplace_back("nothing could be checked, which --strict does not pass");
  }
  outcome.lines.push_back("checks: " + describe_verdict(report.results));
  outcome.add_json(checks_json(report.results, report.strict));
}

}  // namespace ossa::cli
