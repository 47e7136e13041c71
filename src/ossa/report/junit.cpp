#include "ossa/report/junit.h"

#include "ossa/report/markup.h"

namespace ossa {
namespace {

struct Suite {
  Markup cases;
  int tests = 0;
  int failures = 0;
  int skipped = 0;
};

/// The check as a whole, or one of its clips.
struct Case {
  const CheckResult& result;
  const ClipResult* clip = nullptr;
};

void add_case(std::string_view name, const Case& it, bool strict, Suite& suite) {
  const Markup newline = Markup::trusted("\n");
  const Status status = it.clip != nullptr ? it.clip->status : it.result.status;
  std::string message = it.clip != nullptr ? it.clip->note : it.result.summary;
  Markup details;
  for (const Place& fault : faults_of(it.result)) {
    if (it.clip != nullptr && fault.clip_index != it.clip->clip_index) continue;
    if (details.empty()) message = describe_place(fault);
    details += Markup(fmt::format("{}: {}; {}", status_name(fault.status), describe_place(fault),
                                  fault.remedy)) +
               newline;
  }
  Markup content;
  if (is_failure(status, strict)) {
    content = element("failure", {{"message", message}, {"type", it.result.name}}, details);
    ++suite.failures;
  } else if (status == Status::unchecked) {
    content = empty_element("skipped", {{"message", message}});
    ++suite.skipped;
  } else if (!details.empty()) {
    content = element("system-out", {}, details);
  }
  ++suite.tests;
  const std::string title =
      it.clip != nullptr ? fmt::format("{}: {}", it.result.name, it.clip->clip) : it.result.name;
  suite.cases += newline + element("testcase", {{"classname", name}, {"name", title}}, content);
}

}  // namespace

std::string encode_junit(std::string_view suite, std::span<const CheckResult> results,
                         bool strict) {
  Suite all;
  for (const CheckResult& result : results) {
    if (result.clips.empty()) add_case(suite, {result}, strict, all);
    for (const ClipResult& clip : result.clips) add_case(suite, {result, &clip}, strict, all);
  }
  const auto totals = [&](std::string_view name) {
    return MarkupAttributes{{"name", name},
                            {"tests", std::to_string(all.tests)},
                            {"failures", std::to_string(all.failures)},
                            {"errors", "0"},
                            {"skipped", std::to_string(all.skipped)}};
  };
  const Markup root =
      element("testsuites", totals("ossa check"), element("testsuite", totals(suite), all.cases));
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", root.source());
}

}  // namespace ossa
