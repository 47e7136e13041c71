#include "ossa/report/check_page.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/report/close_up.h"
#include "ossa/report/plot.h"

namespace ossa {
namespace {

using namespace html;

// For each check, so that a library of clips still gives a page that can be read and mailed.
constexpr std::size_t most_places = 12;
constexpr std::size_t most_pictures = 6;
constexpr std::size_t most_plots = 6;

std::string style_of(Status status) { return std::string(status_name(status)); }
std::string clip_label(const std::string& name) { return name.empty() ? "unnamed clip" : name; }

Section summary_section(std::span<const CheckResult> results, const std::string& anchor) {
  std::vector<Row> rows;
  for (const CheckResult& it : results) {
    const bool has_value = it.status != Status::unchecked;
    const bool has_section = it.status >= Status::warn || (has_value && !it.clips.empty());
    rows.push_back(
        {{has_section ? element("a", {{"href", "#" + anchor + it.name}}, it.name) : it.name},
         {badge(it.status)},
         {has_value ? quantity(it.value, it.unit) : "", "number"},
         {has_value ? quantity(it.limit, it.unit) : "", "number"},
         {it.summary}});
  }
  return {"Checks",
          table(std::vector<std::string>{"Check", "Status", "Worst", "Limit", "Finding"}, rows),
          anchor};
}

Cell clip_cell(const CheckResult& result, const ClipResult& clip) {
  const auto worst = std::ranges::find(result.places, clip.clip_index, &Place::clip_index);
  if (worst == result.places.end()) {
    return {clip.status == Status::unchecked ? "unchecked" : "pass", style_of(clip.status),
            clip.note};
  }
  // A check with several measures says which one it was.
  const bool names_kind =
      clip.status >= Status::warn && (result.name == "clip" || result.name == "feet");
  const std::string amount = quantity(worst->value, worst->unit);
  return {!names_kind        ? amount
          : worst->limit > 0 ? worst->kind + " " + amount
                             : worst->kind,
          style_of(clip.status), describe_place(*worst)};
}

std::optional<Section> clips_section(std::span<const CheckResult> results) {
  std::vector<std::string> headings{"Clip"};
  std::map<int, Row> rows;
  for (const CheckResult& result : results) {
    if (result.clips.empty()) continue;
    headings.push_back(result.name);
    for (const ClipResult& clip : result.clips) {
      Row& row = rows.try_emplace(clip.clip_index, Row{{clip_label(clip.clip)}}).first->second;
      row.resize(headings.size() - 1);
      row.push_back(clip_cell(result, clip));
    }
  }
  if (rows.empty()) return std::nullopt;
  std::vector<Row> ordered;
  ordered.reserve(rows.size());
  for (auto& [index, row] : rows) ordered.push_back(std::move(row));
  return Section{"Clips", table(headings, ordered)};
}

Markup places_table(std::span<const Place> faults) {
  std::vector<Row> rows;
  for (const Place& it : faults.first(std::min(faults.size(), most_places))) {
    rows.push_back({{badge(it.status)},
                    {it.shape.empty() ? it.what : fmt::format("{} ({})", it.what, it.morph)},
                    {it.time_s ? clip_label(it.clip) : ""},
                    {it.time_s ? fmt::format("{:.2f} s", *it.time_s) : "", "number"},
                    {it.joint},
                    {it.cause}});
  }
  Markup all =
      table(std::vector<std::string>{"Status", "Fault", "Clip", "Time", "Joint", "Cause"}, rows);
  if (faults.size() > most_places)
    all += paragraph(fmt::format("And {} more.", faults.size() - most_places));
  return all;
}

/// The worst of each kind at each joint, since clips repeat a rig's faults.
Markup close_ups(const Scene& scene, const Humanoid* body, const CheckResult& result) {
  std::vector<const Place*> shown;
  // Gear is drawn at its worst even if that passes.
  const bool draws_pass = !result.parts.empty() && result.status == Status::pass;
  for (const Place& place : draws_pass ? std::span(result.places).first(1) : faults_of(result)) {
    const auto repeats = [&](const Place* it) {
      return it->kind == place.kind && it->item == place.item &&
             (place.item.empty() ? it->joint == place.joint : it->region == place.region);
    };
    if (shown.size() < most_pictures && std::ranges::none_of(shown, repeats))
      shown.push_back(&place);
  }
  std::vector<Markup> figures(shown.size());
  parallel_for(shown.size(), [&](std::size_t i) {
    if (const auto picture = close_up(scene, body, result.name, *shown[i])) {
      figures[i] = figure(image(*picture, shown[i]->what), describe_place(*shown[i]));
    }
  });
  return gallery(std::accumulate(figures.begin(), figures.end(), Markup()));
}

Markup plots(const CheckResult& result) {
  std::vector<const ClipResult*> clips;
  for (const ClipResult& clip : result.clips) {
    if (clip.series.size() > 1) clips.push_back(&clip);
  }
  std::ranges::stable_sort(clips, std::greater(), [](const ClipResult* it) {
    return std::pair(it->status, std::ranges::max(it->series));
  });
  clips.resize(std::min(clips.size(), result.status >= Status::warn ? most_plots : most_plots / 2));
  Markup figures;
  for (const ClipResult* it : clips) {
    figures += figure(time_plot({it->series, it->start_s, it->step_s, result.series_limit}),
                      fmt::format("{}: {}", clip_label(it->clip), result.series_label));
  }
  return gallery(figures);
}

/// The worst on each item, morph and region of the body.
Markup parts_tables(const CheckResult& result) {
  Markup tables;
  for (const std::string by : {"item", "morph", "region"}) {
    std::vector<std::string> headings{"By " + by};
    Row row{{"Worst"}};
    for (const ResultPart& part : result.parts) {
      if (part.by != by) continue;
      headings.push_back(part.name);
      row.push_back({quantity(part.value, result.unit)});
    }
    if (row.size() > 1) tables += table(headings, std::array{row});
  }
  return tables;
}

Section check_section(const Scene& scene, const Humanoid* body, const CheckResult& result) {
  const std::span<const Place> faults = faults_of(result);
  Markup content;
  std::vector<std::string> remedies;
  for (const Place& fault : faults) {
    if (std::ranges::count(remedies, fault.remedy) > 0) continue;
    content += paragraph(element("b", {}, "Remedy: ") + prose(remedies.emplace_back(fault.remedy)));
  }
  if (!faults.empty() || !result.parts.empty()) content += close_ups(scene, body, result);
  if (!faults.empty()) content += places_table(faults);
  content += parts_tables(result);
  return {Markup(result.name + " ") + badge(result.status), content + plots(result), result.name};
}

}  // namespace

std::string describe_verdict(std::span<const CheckResult> results) {
  const auto names_of = [&](Status status) {
    std::vector<std::string> names;
    for (const CheckResult& result : results) {
      if (result.status == status) names.push_back(result.name);
    }
    return names;
  };
  if (worst_status(results) == Status::unchecked) return "nothing could be checked";
  std::vector<std::string> parts;
  for (const auto& [status, verb] : {std::pair(Status::fail, "failed"), {Status::warn, "warned"}}) {
    const std::vector<std::string> names = names_of(status);
    if (!names.empty()) parts.push_back(fmt::format("{} {} ({})", names.size(), verb, join(names)));
  }
  parts.push_back(fmt::format("{} passed", names_of(Status::pass).size()));
  if (const std::size_t count = names_of(Status::unchecked).size(); count > 0) {
    parts.push_back(fmt::format("{} unchecked", count));
  }
  return join(parts);
}

std::vector<Section> check_sections(const Scene& scene, const Humanoid* body,
                                    std::span<const CheckResult> results,
                                    const std::string& anchor) {
  std::vector<Section> sections{summary_section(results, anchor)};
  if (auto clips = clips_section(results)) sections.push_back(std::move(*clips));
  for (const Status status : {Status::fail, Status::warn, Status::pass}) {
    for (const CheckResult& result : results) {
      if (result.status != status ||
          (status == Status::pass && result.clips.empty() && result.parts.empty()))
        continue;
      sections.emplace_back(check_section(scene, body, result)).anchor.insert(0, anchor);
    }
  }
  return sections;
}

std::string check_page(const Scene& scene, const Humanoid* body,
                       std::span<const CheckResult> results, const CheckPageOptions& options) {
  const Status worst = worst_status(results);
  Page page{.title = options.title,
            .subtitle = fmt::format("Checked with {} skinning{}",
                                    skinning_names[static_cast<int>(scene.skinning)],
                                    options.strict ? "; warnings fail" : ""),
            .verdict = options.strict && worst == Status::warn ? Status::fail : worst,
            .verdict_text = describe_verdict(results),
            .sections = options.notes};
  std::ranges::move(check_sections(scene, body, results), std::back_inserter(page.sections));
  return encode_page(page);
}

}  // namespace ossa
