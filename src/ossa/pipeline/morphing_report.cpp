#include <nlohmann/json.hpp>

#include "ossa/base/plural.h"
#include "ossa/pipeline/check_json.h"
#include "ossa/pipeline/morphing.h"

namespace ossa {
namespace {

using Json = nlohmann::ordered_json;

Json gap_json(const SurfaceGap& gap) {
  return {{"mean_mm", gap.mean_mm},
          {"p95_mm", gap.p95_mm},
          {"unmatched_pct", gap.unmatched_pct},
          {"samples", gap.samples}};
}

Json quality_json(const MorphQuality& quality) {
  const auto value = [&](const char* name) { return find_result(quality.checks, name)->value; };
  return {{"mean_mm", value("mean")},
          {"p95_mm", value("p95")},
          {"unmatched_pct", value("unmatched")},
          {"folded_triangles", quality.folded},
          {"to_design", gap_json(quality.to_design)},
          {"from_design", gap_json(quality.from_design)},
          {"checks", Json::parse(checks_json(quality.checks, false))["checks"]}};
}

std::string quality_text(const MorphQuality& quality) {
  const auto value = [&](const char* name) { return find_result(quality.checks, name)->value; };
  return fmt::format("mean {:.1f} mm, 95% within {:.1f} mm, {:.1f}% unmatched, {} folded triangles",
                     value("mean"), value("p95"), value("unmatched"), quality.folded);
}

}  // namespace

std::string morph_report_json(const MorphReport& report) {
  Json json{{"morphs", Json::array()}};
  for (const DesignReport& design : report.designs) {
    Json entry{{"name", design.name},
               {"rigged", design.rigged},
               {"exact", design.exact},
               {"height_m", design.height_m},
               {"rescaled", design.rescaled},
               {"stray_parts", design.stray_parts},
               {"largest_turn_deg", design.largest_turn_deg}};
    for (int i = 0; i < 16; ++i) entry["placement"].push_back(design.placement[i / 4][i % 4]);
    entry.update(quality_json(design.quality));
    json["morphs"].push_back(std::move(entry));
  }
  if (report.transfer) {
    json["transfer"]["morphs"] = report.transfer->morphs;
    if (report.transfer->quality) json["transfer"].update(quality_json(*report.transfer->quality));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::vector<std::string> morph_report_lines(const MorphReport& report) {
  std::vector<std::string> lines;
  if (report.transfer) {
    lines.push_back("transferred " + counted(report.transfer->morphs.size(), "morph"));
    if (report.transfer->quality) lines.back() += ": " + quality_text(*report.transfer->quality);
  }
  for (const DesignReport& design : report.designs) {
    lines.push_back(fmt::format("{}: {}", design.name, quality_text(design.quality)));
    std::string line = fmt::format(
        "  {}{}, {} {:.2f} m, limbs turned by up to {:.0f} degrees",
        design.rigged ? "rigged" : "bare", design.exact ? " with the base's topology" : "",
        design.rescaled ? "scaled to" : "kept at", design.height_m, design.largest_turn_deg);
    if (design.stray_parts > 0)
      line += fmt::format(", stray parts dropped: {}", design.stray_parts);
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace ossa
