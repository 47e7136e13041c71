#include "cli/outcome.h"

#include <cstdio>

#include <nlohmann/json.hpp>

#include "ossa/base/text.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Of the JSON reports. Keys are only ever added within a version.
constexpr int report_version = 1;

void print(std::FILE* stream, std::string_view prefix, std::string_view text) {
  fmt::print(stream, "{}{}\n", prefix, printable(text));
}

void print(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json to_json(const Changes& changes) {
  Json list = Json::array();
  for (const Change& change : changes) {
    Json& item = list.emplace_back(Json{{"kind", change.kind}, {"text", change.text}});
    for (const auto& [from, to] : change.renamed) {
      item["renamed"].push_back({{"from", from}, {"to", to}});
    }
  }
  return list;
}

}  // namespace

void Outcome::add_json(std::string_view object) {
  Json all = Json::parse(json);
  all.update(Json::parse(object));
  json = all.dump();
}

int report(const Outcome& outcome, bool as_json) {
  for (const std::string& warning : outcome.warnings) print(stderr, "warning: ", warning);
  for (const std::string& failure : outcome.failures) print(stderr, "failed: ", failure);
  std::vector<std::string> written(outcome.written.size());
  std::ranges::transform(outcome.written, written.begin(), to_string);
  if (as_json) {
    Json json{{"version", report_version}, {"ok", outcome.failures.empty()}};
    json.update(Json::parse(outcome.json));
    json["written"] = written;
    json["changes"] = to_json(outcome.changes);
    json["warnings"] = outcome.warnings;
    json["failures"] = outcome.failures;
    print(json);
  } else {
    for (const std::string& line : outcome.lines) print(stdout, "", line);
    for (const Change& change : outcome.changes) print(stdout, "changed: ", change.text);
    for (const std::string& path : written) print(stdout, "wrote ", path);
  }
  return outcome.failures.empty() ? 0 : 1;
}

int report_error(std::string_view message, bool as_json) {
  print(stderr, "ossa: ", message);
  if (as_json) print(Json{{"version", report_version}, {"ok", false}, {"error", message}});
  return 2;
}

}  // namespace ossa::cli
