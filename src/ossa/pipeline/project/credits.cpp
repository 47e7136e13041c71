#include "ossa/pipeline/project/credits.h"

#include <set>

#include <nlohmann/json.hpp>

#include "ossa/base/bytes.h"
#include "ossa/base/text.h"
#include "ossa/base/version.h"
#include "ossa/body/anny/asset.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/builtin.h"

namespace ossa::projects {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t fields_always_shown = 4;
constexpr std::string_view unstated = "not stated";

/// Where glTF files state each field; the first that is there counts. Sketchfab writes the extras.
constexpr std::pair<const char*, const char*> gltf_fields[] = {
    {"author", "/extensions/VRMC_vrm/meta/authors"},
    {"author", "/extensions/VRM/meta/author"},
    {"author", "/asset/extras/author"},
    {"licence", "/extensions/VRMC_vrm/meta/licenseUrl"},
    {"licence", "/extensions/VRM/meta/licenseName"},
    {"licence", "/asset/extras/license"},
    {"version", "/extensions/VRMC_vrm/meta/version"},
    {"version", "/extensions/VRM/meta/version"},
    {"generator", "/asset/generator"},
    {"url", "/asset/extras/source"},
    {"notice", "/asset/copyright"},
};

Credit gltf_credit(std::string_view bytes) {
  constexpr std::size_t length_at = 12, json_at = 20;  // In a GLB.
  if (bytes.starts_with("glTF") && bytes.size() > json_at) {
    bytes = bytes.substr(json_at, load_number<std::uint32_t>(bytes.data() + length_at));
  }
  const auto is_wanted = [](int depth, Json::parse_event_t event, const Json& key) {
    return depth != 1 || event != Json::parse_event_t::key || key == "asset" || key == "extensions";
  };
  const Json root = Json::parse(bytes, is_wanted, false);
  Credit credit;
  for (const auto& [field, place] : gltf_fields) {
    const Json::json_pointer pointer(place);
    if (!root.is_object() || !root.contains(pointer)) continue;
    std::vector<std::string> values;
    for (const Json& value : root.at(pointer)) {  // A lone value is its own list.
      if (value.is_string()) values.push_back(value.get<std::string>());
    }
    std::erase(values, "");
    if (!values.empty()) credit.try_emplace(field, join(values));
  }
  return credit;
}

/// "# author: A. Tailor", "# license CC0", "# Copyright (C) ...".
Credit comment_credit(std::string_view text) {
  constexpr std::pair<std::string_view, const char*> openings[] = {
      {"author", "author"}, {"license", "licence"}, {"licence", "licence"}};
  Credit credit;
  while ((text = trim(text)).starts_with('#')) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size());
    const std::string comment = valid_utf8(trim(line.substr(1)));
    if (matches_glob("copyright *", comment)) {
      std::string& notice = credit["notice"];
      notice += (notice.empty() ? "" : "; ") + comment;
    }
    if (matches_glob("* released as CC0*", comment)) credit.try_emplace("licence", "CC0");
    const std::size_t end = comment.find_first_of(": \t");
    for (const auto& [word, field] : openings) {
      if (end == std::string::npos || lower_case(comment.substr(0, end)) != word) continue;
      const std::string_view value = trim(std::string_view(comment).substr(end + 1));
      if (!value.empty()) credit.try_emplace(field, value);
    }
  }
  return credit;
}

/// Each source, with what it is used for. A folder stands for the files in it that Ossa reads.
std::map<std::string, std::set<std::string>> uses_of(const Project& project, Step& step) {
  std::map<std::string, std::set<std::string>> uses;
  for (const Source& source : project.sources) {
    if (source.use.empty()) continue;
    const Path path = to_path(source.name);
    if (std::error_code ignored; !is_directory(path, ignored)) {
      uses[source.name].insert(source.use);
      continue;
    }
    step.note_inputs({&path, 1});
    for (const Path& file : files_below(path)) {
      if (is_scene_file(file) && !is_inside(file, project.output)) {
        uses[to_string(file.lexically_normal())].insert(source.use);
      }
    }
  }
  for (const Item& item : project.items) {
    if (!uses.contains(item.source)) uses["builtin:" + item.source].insert("gear " + item.name);
  }
  return uses;
}

Credit own_credit(const Project& project, const std::string& name, Step& step) {
  if (name.starts_with(builtin_prefix)) {
    return {{"author", "The Ossa contributors"},
            {"licence", "Apache-2.0 OR MIT"},
            {"version", std::string(version())},
            {"generator", "Ossa"}};
  }
  if (name == anny_source) {
    const Asset& asset = anny::asset();
    return {{"author", asset.credit},
            {"licence", asset.licence},
            {"version", asset.package.version},
            {"generator", "Ossa"}};
  }
  const Path path = to_path(name);
  step.note_inputs({&path, 1});
  Credit credit = stated_credit(with_context(name, [&] { return read_file(path); }), path);
  for (const Generator& maker : project.generators) {
    if (std::ranges::count(maker.outputs, name) == 0) continue;
    // A command's other arguments may hold a key, and credits are published.
    credit["generator"] = maker.command.empty()
                              ? "Ossa, from " + maker.inputs.front()
                              : fmt::format("{} (the step {})", maker.command.front(), maker.name);
  }
  return credit;
}

void write_credits(const Project& project, Step& step) {
  std::string text = fmt::format("Credits for {}\n", project.name);
  std::vector<html::Row> rows;
  std::set<std::string> matched;
  for (const auto& [name, uses] : uses_of(project, step)) {
    Credit credit = own_credit(project, name, step);
    for (const auto& [owner, given] : project.credits) {  // A folder sorts before its files.
      if (name != owner && !name.starts_with(owner + '/') && owner != ".") continue;
      for (const auto& [field, value] : given) credit[field] = value;
      matched.insert(owner);
    }
    text += fmt::format("\n{}\n  {:<11}{}\n", printable(name),
                        "used for:", printable(join(std::vector(uses.begin(), uses.end()))));
    html::Row& row = rows.emplace_back(html::Row{{name}});
    for (std::size_t i = 0; i < credit_fields.size(); ++i) {
      const std::string field(credit_fields[i]);
      if (i >= fields_always_shown && !credit.contains(field)) continue;
      const std::string& value = credit.try_emplace(field, unstated).first->second;
      text += fmt::format("  {:<11}{}\n", field + ':', printable(value));
      if (i < fields_always_shown) row.push_back({value, value == unstated ? "unchecked" : ""});
    }
  }
  for (const auto& [owner, given] : project.credits) {
    if (matched.contains(owner)) continue;
    warn(step.warnings, "[credits.\"{}\"] names no source of the project; correct its path", owner);
  }
  step.outputs.push_back({"credits.txt", text});
  const std::vector<std::string> headings{"Source", "Author", "Licence", "Version", "Generator"};
  step.sections.push_back({"Credits", html::table(headings, rows)});
}

}  // namespace

Credit stated_credit(std::string_view bytes, const Path& path) {
  const std::string extension = extension_of(path);
  if (extension.starts_with(".gl") || extension.starts_with(".vrm")) return gltf_credit(bytes);
  return comment_credit(bytes);
}

Step credits_step(const Project& project, StepCache& cache) {
  Recipe recipe(project.name, to_string(project.output));
  for (const Source& it : project.sources) recipe.add(std::vector{it.name, it.use});
  for (const Item& it : project.items) recipe.add(std::vector{it.name, it.source});
  for (const Generator& it : project.generators) {
    recipe.add(Recipe(it.name, it.command, it.inputs, it.outputs).text());
  }
  for (const auto& [owner, credit] : project.credits) {
    for (const auto& [field, value] : credit) recipe.add(std::vector{owner, field, value});
  }
  return cache.run("credits", recipe, [&](Step& step) { write_credits(project, step); });
}

}  // namespace ossa::projects
