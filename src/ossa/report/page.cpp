#include "ossa/report/page.h"

#include "ossa/base/base64.h"
#include "ossa/base/version.h"
#include "ossa/media/codec.h"

namespace ossa::html {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1d2330; --quiet: #667085;
  --rule: #e3e6ec; --line: #2f6fdb; --pass: #17784a; --warn: #9a6200; --fail: #c22b2b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171d; --card: #1d2129; --ink: #e6e9ef; --quiet: #97a0b0; --rule: #303643;
    --line: #78aaff; --pass: #57c78f; --warn: #e6b450; --fail: #ff7b72; } }
.pass { --tone: var(--pass); } .warn { --tone: var(--warn); } .fail { --tone: var(--fail); }
.unchecked { --tone: var(--quiet); }
body { margin: 0 auto; padding: 28px 20px; max-width: 1120px; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 28px; } h2 { margin: 0 0 10px; font-size: 19px; }
a { color: inherit; } p { margin: 8px 0; } header > p, footer, figcaption { color: var(--quiet); }
section, .verdict { margin: 18px 0; padding: 18px 22px; background: var(--card);
  border: 1px solid var(--rule); border-radius: 10px; }
.verdict { border-left: 6px solid var(--tone); font-size: 18px; font-weight: 600; }
.badge, td.warn, td.fail { color: var(--tone);
  background: color-mix(in srgb, var(--tone) 14%, transparent); font-weight: 600; }
.badge { padding: 2px 10px; border-radius: 99px; font-size: 13px; white-space: nowrap; }
.scroll { overflow-x: auto; } table { width: 100%; border-collapse: collapse; font-size: 14px; }
th { color: var(--quiet); font-weight: 500; text-align: left; }
th, td { padding: 6px 10px; border-bottom: 1px solid var(--rule); vertical-align: top; }
tr:last-child td { border: 0; } td.pass, td.unchecked { color: var(--quiet); }
td[class] { font-variant-numeric: tabular-nums; white-space: nowrap; }
.gallery { display: grid; gap: 18px; margin: 16px 0;
  grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); }
figure { margin: 0; } figcaption { font-size: 13px; }
img, svg { display: block; width: 100%; height: auto; border-radius: 6px; }
svg text { fill: var(--quiet); font-size: 11px; } .grid { stroke: var(--rule); }
.trace { fill: none; stroke: var(--line); stroke-width: 1.6; stroke-linejoin: round; }
.limit { stroke: var(--fail); stroke-dasharray: 4 3; } .peak { fill: var(--line); }
footer { font-size: 13px; text-align: center; }
</style>
)";

}  // namespace

Markup badge(Status status) {
  return element("span", {{"class", fmt::format("badge {}", status_name(status))}},
                 status_name(status));
}

Markup prose(std::string_view text) {
  Markup all;
  for (bool is_code = false; !text.empty(); is_code = !is_code) {
    const std::string_view part = text.substr(0, text.find('`'));
    all += is_code ? element("code", {}, part) : Markup(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return all;
}

Markup paragraph(const Markup& content) { return element("p", {}, content); }

Markup bullets(std::span<const std::string> notes) {
  Markup items;
  for (const std::string& note : notes) items += element("li", {}, prose(note));
  return element("ul", {}, items);
}

Markup table(std::span<const std::string> headings, std::span<const Row> rows) {
  Markup top;
  for (const std::string& heading : headings) top += element("th", {}, heading);
  Markup all = element("tr", {}, top);
  for (const Row& row : rows) {
    Markup cells;
    for (const Cell& cell : row) {
      cells += element("td", {{"class", cell.style}, {"title", cell.hint}}, cell.content);
    }
    all += element("tr", {}, cells) + Markup::trusted("\n");
  }
  return element("div", {{"class", "scroll"}}, element("table", {}, all));
}

std::string quantity(float value, std::string_view unit) {
  const float size = std::abs(value);
  const int digits = size >= 100 || value == std::round(value) ? 0 : size >= 10 ? 1 : 2;
  return fmt::format("{:.{}f}{}{}", value, digits, unit.empty() || unit[0] == '%' ? "" : " ", unit);
}

Markup before_and_after(std::span<const Comparison> comparisons) {
  std::vector<Row> rows;
  for (const auto& [measure, before, after, unit] : comparisons) {
    rows.push_back({{measure},
                    {quantity(before, unit), "number"},
                    {quantity(after, unit), after > before ? "warn" : "number"}});
  }
  return table(std::vector<std::string>{"Measure", "Before", "After"}, rows);
}

Markup image(const Bitmap& bitmap, std::string_view description) {
  const std::string data = encode_base64(encode_image(bitmap, ImageFormat::jpeg));
  return empty_element(
      "img", {{"alt", description}, {"src", Markup::trusted("data:image/jpeg;base64," + data)}});
}

Markup figure(const Markup& content, const Markup& caption) {
  return element("figure", {}, content + element("figcaption", {}, caption));
}

Markup gallery(const Markup& figures) {
  return figures.empty() ? figures : element("div", {{"class", "gallery"}}, figures);
}

std::string encode_page(const Page& page) {
  Markup body = element("header", {}, element("h1", {}, page.title) + paragraph(page.subtitle));
  if (!page.verdict_text.empty()) {
    body += element("div", {{"class", fmt::format("verdict {}", status_name(page.verdict))}},
                    page.verdict_text);
  }
  for (const auto& [heading, content, anchor] : page.sections) {
    body += Markup::trusted("\n") +
            element("section", {{"id", anchor}}, element("h2", {}, heading) + content);
  }
  body += element("footer", {}, fmt::format("Ossa {}", version()));
  return fmt::format("{}{}\n{}</html>\n", head, element("title", {}, page.title).source(),
                     element("body", {}, body).source());
}

}  // namespace ossa::html
