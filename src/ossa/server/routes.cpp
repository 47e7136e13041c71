#include "ossa/server/routes.h"

#include <ranges>

#include "ossa/base/base64.h"
#include "ossa/base/parse.h"
#include "ossa/base/temporary.h"
#include "ossa/formats/io.h"
#include "ossa/humanoid/map_file.h"
#include "ossa/server/describe.h"
#include "ossa/server/ledgers.h"
#include "ossa/server/page.h"

namespace ossa::server {
namespace {

constexpr const char* glb_type = "model/gltf-binary";
constexpr const char* toml_type = "application/toml";

/// A request that has found its route.
struct Call {
  Workbench& workbench;
  const Request& request;
  std::vector<std::string> blanks;  ///< What stood for each {name} of the route.

  int number(int blank) const { return parse_integer(blanks[blank], 0, 1'000'000'000); }

  BenchEntry entry() const { return workbench.bench.entry(number(0)); }

  const Path& ledger() const {
    if (number(0) >= std::ssize(workbench.ledgers)) throw Refusal(not_found, "no such ledger");
    return workbench.ledgers[number(0)];
  }

  std::string parameter(const std::string& name) const {
    const auto found = request.query.find(name);
    return found == request.query.end() ? "" : found->second;
  }

  Json arguments() const {
    Json json = with_context("the body", [&] { return Json::parse(request.body); });
    if (json && !json.is_object()) fail("the body must be a JSON object");
    return json ? json : object();
  }
};

Json describe_state(const Workbench& workbench) {
  Json figures = Json::Array();
  for (const BenchEntry& entry : workbench.bench.entries()) figures.push(describe_entry(entry));
  Json ledgers = Json::Array();
  for (const Path& ledger : workbench.ledgers) ledgers.push(describe_ledger(ledger));
  Json roles = Json::Array();
  for (const Role role : all_roles) roles.push(role_name(role));
  return object({{"figures", figures},
                 {"ledgers", ledgers},
                 {"roles", roles},
                 {"maxUpload", workbench.max_upload_bytes}});
}

Reply get_state(const Call& call) { return json_reply(describe_state(call.workbench)); }

/// The page names the revision that it wants. If that has gone, news of it is on its way.
std::optional<BenchEntry> wanted_entry(const Call& call) {
  const std::string revision = call.parameter("revision");
  if (revision.empty()) return call.entry();
  for (const BenchEntry& entry : call.workbench.bench.entries()) {
    if (entry.id == call.number(0) && std::to_string(entry.revision) == revision) return entry;
  }
  return std::nullopt;
}

Reply get_checks(const Call& call) {
  const std::optional<BenchEntry> entry = wanted_entry(call);
  if (!entry) return {.status = no_content};
  return json_reply(describe_checks(*entry, call.workbench.bench.read_options()));
}

Reply get_model(const Call& call) {
  const std::optional<BenchEntry> entry = wanted_entry(call);
  if (!entry) return {.status = no_content};
  return {glb_type, entry->figure->glb};
}

Reply get_character(const Call& call) {
  Warnings ignored;
  return {glb_type, encode_scene(call.entry().figure->scene, "a.glb", {}, ignored).front().bytes};
}

Reply get_map(const Call& call) {
  const BenchEntry entry = call.entry();
  return {toml_type, encode_map(entry.figure->scene, entry.figure->roles)};
}

Reply get_hints(const Call& call) {
  return {toml_type, print_pins(call.entry().figure->edits.hints)};
}

// Changes. The pages hear of each before its reply is sent, and so before a script's next order.

Reply changed(const Call& call, int id) {
  publish_state(call.workbench);
  return json_reply(object({{"figure", describe_entry(call.workbench.bench.entry(id))}}));
}

Reply edit(const Call& call, const std::function<Edits(const Figure&)>& change) {
  call.workbench.bench.edit(call.number(0), change);
  return changed(call, call.number(0));
}

/// It is read as if it lay in an empty folder, so that it can bring in no file of this machine.
Reading read_upload(const Call& call) {
  const std::string given = valid_utf8(call.parameter("name"));
  const std::string name = printable(given.substr(given.find_last_of("/\\:") + 1));
  if (name.empty()) fail("give the file's name, whose extension says its format: ?name=walk.bvh");
  ReadOptions read = call.workbench.bench.read_options();
  read.allowed_folders.clear();
  const TemporaryFolder empty;
  Warnings noted;
  Reading upload{name, with_context(name, [&] {
                   return decode_scene(call.request.body, empty / name, read, noted);
                 })};
  upload.scene.origin.files = {to_path(name)};
  add_warnings(upload.warnings, name, noted);
  return upload;
}

Reply add_figure(const Call& call, const Reading& upload) {
  return changed(call, call.workbench.bench.add_upload(upload));
}

Reply add_motion(const Call& call, const Reading& motion) {
  return edit(call, [&](const Figure& figure) {
    if (!figure.edits.map.empty() && !figure.role_problem.empty()) {
      fail("{}: correct its roles first: {}", figure.source.name, figure.role_problem);
    }
    Edits edits = figure.edits;
    edits.motions.push_back(motion);
    return edits;
  });
}

Reply post_figure(const Call& call) { return add_figure(call, read_upload(call)); }

Reply post_clips(const Call& call) { return add_motion(call, read_upload(call)); }

/// Goes by what the file holds, and asks where that is both a body and clips.
Reply post_drop(const Call& call) {
  const Reading upload = read_upload(call);
  if (upload.scene.clips.empty()) return add_figure(call, upload);
  if (upload.scene.meshes.empty()) return add_motion(call, upload);
  return json_reply(object({{"ambiguous", true}}));
}

Reply post_role(const Call& call) {
  const Json arguments = call.arguments();
  const std::string name = arguments.text("role");
  const std::optional<Role> role = role_named(name);
  if (!role) fail("\"{}\" is not a role; use VRM 1.0 bone names, such as leftUpperArm", name);
  return edit(call, [&](const Figure& figure) {
    return with_role(figure, *role, arguments.index("node", figure.scene.nodes.size()));
  });
}

Reply post_pins(const Call& call) {
  const Json arguments = call.arguments();
  std::vector<Pin> pins;
  for (const auto& [name, place] : arguments.members()) {
    Vec3 position;
    if (!place.read(position) || !is_finite(position)) fail("{}: a place is [x, y, z]", name);
    pins.push_back({name, position});
  }
  return edit(call, [&](const Figure& figure) { return with_pins(figure, pins); });
}

Reply post_rig(const Call& call) {
  return edit(call, [](const Figure& figure) { return with_pins(figure, {}); });
}

Reply post_revert(const Call& call) {
  return edit(call, [](const Figure&) { return Edits(); });
}

Reply post_close(const Call& call) {
  call.workbench.bench.remove(call.number(0));
  publish_state(call.workbench);
  return json_reply({});
}

Reply get_review(const Call& call) {
  return {.type = "video/mp4", .file = review_of(call.ledger(), call.number(1))};
}

Reply post_open(const Call& call) {
  Bench& bench = call.workbench.bench;
  const std::string clip = to_string(clip_of(call.ledger(), call.number(1)));
  const std::vector<BenchEntry> entries = bench.entries();
  const auto shown = std::ranges::find(entries, clip, &BenchEntry::input);
  return changed(call, shown == entries.end() ? bench.open(clip) : shown->id);
}

// Orders, which the page carries out: it alone has the camera and the clock.

Json relay(const Call& call) {
  const std::string& path = call.request.path;
  return call.workbench.pages.order(path.substr(path.rfind('/') + 1), call.arguments());
}

Reply post_order(const Call& call) { return json_reply(relay(call)); }

Reply post_screenshot(const Call& call) {
  return {"image/png", decode_base64(relay(call).text("png"))};
}

struct Route {
  std::string_view method;
  std::string_view pattern;
  Reply (*run)(const Call&);
};

constexpr std::array routes{
    Route{"POST", "api/look", post_order},
    Route{"POST", "api/shape", post_order},
    Route{"POST", "api/place", post_order},
    Route{"POST", "api/pose", post_order},
    Route{"POST", "api/screenshot", post_screenshot},
    Route{"GET", "api/state", get_state},
    Route{"POST", "api/figures", post_figure},
    Route{"GET", "api/figures/{id}/checks", get_checks},
    Route{"GET", "api/figures/{id}/model.glb", get_model},
    Route{"GET", "api/figures/{id}/character.glb", get_character},
    Route{"GET", "api/figures/{id}/map.toml", get_map},
    Route{"GET", "api/figures/{id}/hints.toml", get_hints},
    Route{"POST", "api/figures/{id}/clips", post_clips},
    Route{"POST", "api/figures/{id}/drop", post_drop},
    Route{"POST", "api/figures/{id}/role", post_role},
    Route{"POST", "api/figures/{id}/pins", post_pins},
    Route{"POST", "api/figures/{id}/rig", post_rig},
    Route{"POST", "api/figures/{id}/revert", post_revert},
    Route{"POST", "api/figures/{id}/close", post_close},
    Route{"GET", "api/ledgers/{ledger}/{row}/review.mp4", get_review},
    Route{"POST", "api/ledgers/{ledger}/{row}/open", post_open},
};

std::vector<std::string> steps_of(std::string_view path) {
  std::vector<std::string> steps;
  for (const auto step : std::views::split(path, '/')) steps.emplace_back(step.begin(), step.end());
  return steps;
}

/// What stands for each blank of the pattern, if the path fits it.
std::optional<std::vector<std::string>> fill(std::string_view pattern, std::string_view path) {
  const std::vector<std::string> wanted = steps_of(pattern);
  const std::vector<std::string> given = steps_of(path);
  if (wanted.size() != given.size()) return std::nullopt;
  std::vector<std::string> blanks;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].starts_with('{')) {
      blanks.push_back(given[i]);
    } else if (wanted[i] != given[i]) {
      return std::nullopt;
    }
  }
  return blanks;
}

}  // namespace

Reply answer(Workbench& workbench, const Request& request) {
  for (const Route& route : routes) {
    std::optional<std::vector<std::string>> blanks = fill(route.pattern, request.path);
    if (!blanks) continue;
    if (route.method != request.method)
      throw Refusal(wrong_method, fmt::format("use {}", route.method));
    return route.run({workbench, request, *std::move(blanks)});
  }
  if (request.method != "GET") throw Refusal(not_found, "there is no such route");
  return page_file(request.path);
}

void publish_state(Workbench& workbench) {
  workbench.pages.publish([&] { return describe_state(workbench); });
}

}  // namespace ossa::server
