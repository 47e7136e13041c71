#include "ossa/pipeline/project/records.h"

#include <nlohmann/json.hpp>

#include "ossa/base/text.h"
#include "ossa/base/zip.h"

namespace ossa::projects {
namespace {

using Json = nlohmann::ordered_json;

constexpr int ledger_version = 1;

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// The first entry is the record. The others are the products, and then the outputs.
Step unpack_step(std::span<const ZipEntry> entries) {
  if (entries.empty()) fail("it has no record");
  const Json record = Json::parse(unzip(entries.front()));
  Step step;
  record.at("inputs").get_to(step.inputs);
  record.at("facts").get_to(step.facts);
  record.at("digest").get_to(step.digest);
  record.at("warnings").get_to(step.warnings);
  record.at("failures").get_to(step.failures);
  record.at("status").get_to(step.status);
  record.at("verdict").get_to(step.verdict);
  record.at("checks").get_to(step.checks);
  for (const Json& it : record.at("changes")) {
    Change& change = step.changes.emplace_back();
    it.at(0).get_to(change.kind);
    it.at(1).get_to(change.text);
    it.at(2).get_to(change.renamed);
  }
  for (const Json& it : record.at("sections")) {
    step.sections.push_back({Markup::trusted(it.at(0).get<std::string>()),
                             Markup::trusted(it.at(1).get<std::string>()),
                             it.at(2).get<std::string>()});
  }
  const auto products = record.at("products").get<std::size_t>();
  for (const ZipEntry& entry : entries.subspan(1)) {
    (step.products.size() < products ? step.products : step.outputs)
        .push_back({to_path(entry.name), unzip(entry, max_file_bytes)});
  }
  return step;
}

}  // namespace

std::string encode_step(const Step& step) {
  Json record{{"inputs", step.inputs},     {"facts", step.facts},       {"digest", step.digest},
              {"warnings", step.warnings}, {"failures", step.failures}, {"status", step.status},
              {"verdict", step.verdict},   {"checks", step.checks},     {"changes", Json::array()},
              {"sections", Json::array()}};
  record["products"] = step.products.size();
  for (const Change& it : step.changes) {
    record["changes"].push_back(Json::array({it.kind, it.text, it.renamed}));
  }
  for (const html::Section& it : step.sections) {
    record["sections"].push_back(Json::array({it.heading.source(), it.body.source(), it.anchor}));
  }
  std::vector<ZipMember> members{{"record.json", dump(record)}};
  for (const auto* files : {&step.products, &step.outputs}) {
    for (const OutputFile& file : *files) members.push_back({to_string(file.path), file.bytes});
  }
  return write_zip(members, ZipPacking::stored);
}

std::optional<Step> decode_step(std::string_view bytes) {
  try {
    return unpack_step(list_zip(bytes));
  } catch (const Error&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string encode_ledger(const Ledger& ledger) {
  return dump({{"version", ledger_version}, {"entries", ledger}}, 2) + '\n';
}

Ledger read_ledger(const Path& path) {
  if (std::error_code ignored; !exists(path, ignored)) return {};
  return with_context(to_string(path), [&] {
    try {
      const Json json = Json::parse(decode_text(read_file(path)));
      if (json.at("version").get<int>() > ledger_version) fail("needs a newer Ossa");
      return json.at("entries").get<Ledger>();
    } catch (const Json::exception&) {
      fail("is damaged; restore it, or delete it to start its record anew");
    }
  });
}

std::string steps_json(std::span<const Step> steps) {
  Json list = Json::array();
  for (const Step& step : steps) {
    Json entry{{"name", step.name},
               {"status", step_state_names[static_cast<int>(step.state)]},
               {"seconds", std::round(1000.0 * static_cast<double>(step.seconds)) / 1000}};
    if (!step.checks.empty()) entry.update(Json::parse(step.checks));
    list.push_back(std::move(entry));
  }
  return dump({{"steps", list}});
}

}  // namespace ossa::projects
