#include "ossa/pipeline/info.h"

#include <nlohmann/json.hpp>

#include "ossa/base/text.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/map_file.h"
#include "ossa/model/pose.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/oddities.h"
#include "ossa/pipeline/skinning.h"
#include "ossa/rig/sockets.h"

namespace ossa {
namespace {

using Json = nlohmann::ordered_json;

/// The two forms of the report, which each section adds to together.
struct Report {
  std::vector<std::string> lines;
  Json json;

  /// The heading stands beside the first of its rows.
  void section(std::string_view heading, std::span<const std::string> rows) {
    for (const std::string& row : rows) {
      lines.push_back(fmt::format("{:<10} {}", std::exchange(heading, ""), row));
    }
  }
  void line(std::string_view heading, const std::string& row) { section(heading, {&row, 1}); }
};

/// So that a float is not printed with the noise of a double.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

/// "3: a, b, c", cut short for a long list.
std::string counted(std::span<const std::string> names) {
  constexpr std::size_t most_shown = 8;
  return fmt::format("{}: {}{}", names.size(),
                     join(names.first(std::min(names.size(), most_shown))),
                     names.size() > most_shown ? ", ..." : "");
}

void add_origin(const Scene& scene, Report& report) {
  const Origin& origin = scene.origin;
  report.json["format"] = origin.format;
  report.line("format", origin.format);
  Json& facts = report.json["source"] = Json::object();
  for (const auto& [key, value] : origin.facts) facts[key] = value;
  std::vector<std::string> rows;
  for (const auto& [key, value] : origin.facts) {
    if (key.ends_with("_reason")) continue;
    const std::string reason = facts.value(key + "_reason", "");
    rows.push_back(fmt::format("{}: {}{}", key, value, reason.empty() ? "" : " (" + reason + ")"));
  }
  report.section("source", rows);

  const Vec3 size = rest_bounds(scene).size();
  report.json["size_m"] = {rounded(size.x), rounded(size.y), rounded(size.z)};
  report.line("size",
              fmt::format("{:.3g} x {:.3g} x {:.3g} m (X, Y, Z at rest)", size.x, size.y, size.z));
  const auto joints = std::ranges::count(scene.nodes, NodeKind::joint, &Node::kind);
  report.json["nodes"] = scene.nodes.size();
  report.json["joints"] = joints;
  report.line("nodes", fmt::format("{}, of which {} are joints", scene.nodes.size(), joints));
}

std::size_t triangle_count(const Surface& surface) {
  if (surface.topology != Topology::polygons) return 0;
  if (surface.face_sizes.empty()) return surface.corners.size() / 3;
  return surface.corners.size() - 2 * surface.face_sizes.size();
}

void add_meshes(const Scene& scene, Report& report) {
  Json meshes = Json::array();
  std::size_t all_vertices = 0;
  std::size_t all_triangles = 0;
  for (const Mesh& mesh : scene.meshes) {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const Surface& surface : mesh.surfaces) {
      vertices += surface.positions.size();
      triangles += triangle_count(surface);
    }
    meshes.push_back({{"name", mesh.name}, {"vertices", vertices}, {"triangles", triangles}});
    all_vertices += vertices;
    all_triangles += triangles;
  }
  report.json["meshes"] = std::move(meshes);
  if (scene.meshes.empty()) return;
  report.line("meshes", fmt::format("{}, with {} vertices and {} triangles", scene.meshes.size(),
                                    all_vertices, all_triangles));
}

void add_skins(const Scene& scene, Report& report) {
  Json skins = Json::array();
  std::vector<std::string> sizes;
  for (const Skin& skin : scene.skins) {
    skins.push_back({{"name", skin.name}, {"joints", skin.joints.size()}});
    sizes.push_back(fmt::format("{} joints", skin.joints.size()));
  }
  report.json["skins"] = std::move(skins);
  report.json["skinning"] = skinning_name(scene.skinning);
  if (!sizes.empty()) report.line("skins", counted(sizes));
  if (scene.skinning != Skinning::linear) report.line("skinning", report.json["skinning"]);
}

Json to_json(Vec3 v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }
std::string to_text(Vec3 v) { return fmt::format("({:.3f}, {:.3f}, {:.3f})", v.x, v.y, v.z); }

/// The shape that the scene has, and where that puts its joints and sockets in the world.
void add_places(const Scene& scene, bool list_joints, Report& report) {
  std::vector<std::string> rows;
  Json& shape = report.json["shape"] = Json::object();
  for (const Morph& morph : scene.morphs) {
    if (morph.kind != MorphKind::shape) continue;
    shape[morph.name] = rounded(morph.rest_weight);
    rows.push_back(fmt::format("{}={:g}", morph.name, morph.rest_weight));
  }
  if (!rows.empty()) report.line("shape", join(std::exchange(rows, {})));

  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  Json& joints = report.json["joint_positions"] = Json::object();
  for (NodeIndex n = 0; n < std::ssize(world); ++n) {
    if (scene.nodes[n].kind != NodeKind::joint) continue;
    joints[node_label(scene, n)] = to_json(Vec3(world[n][3]));
    rows.push_back(fmt::format("{} at {}", node_label(scene, n), to_text(Vec3(world[n][3]))));
  }
  if (list_joints) report.section("joints", rows);

  rows.clear();
  Json& sockets = report.json["sockets"] = Json::array();
  for (const SocketPlace& it : list_sockets(scene)) {
    sockets.push_back({{"name", it.name},
                       {"parent", it.parent},
                       {"position", to_json(it.position)},
                       {"up", to_json(it.up)},
                       {"forward", to_json(it.forward)}});
    rows.push_back(fmt::format("{} on {} at {}, +Y along {}, +Z along {}", it.name, it.parent,
                               to_text(it.position), to_text(it.up), to_text(it.forward)));
  }
  report.section("sockets", rows);
}

template <class Item>
void add_names(const std::string& key, const std::vector<Item>& items, Report& report) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name);
  report.json[key] = names;
  std::ranges::replace(names, std::string(), std::string("(unnamed)"));
  if (!names.empty()) report.line(key, counted(names));
}

void add_clips(const Scene& scene, Report& report) {
  Json clips = Json::array();
  std::vector<std::string> rows;
  for (const Clip& clip : scene.clips) {
    const float duration_s = time_range(clip).duration_s();
    const float fps = frame_rate(clip);
    const float speed = length(clip.ground_velocity);
    const std::size_t channels =
        clip.channels.size() + clip.morph_channels.size() + clip.carried_channels.size();
    clips.push_back({{"name", clip.name},
                     {"duration_s", rounded(duration_s)},
                     {"fps", rounded(fps)},
                     {"channels", channels},
                     {"loop", clip.loop},
                     {"root_space", root_space_name(clip.root_space)},
                     {"ground_speed_m_s", rounded(speed)}});
    rows.push_back(fmt::format(
        "{}: {:.2f} s at {:.4g} fps, {} channels{}{}", clip.name.empty() ? "(unnamed)" : clip.name,
        duration_s, fps, channels, clip.loop ? ", loops" : "",
        speed > 0.005f ? fmt::format(", in place at {:.2f} m/s", speed) : ""));
  }
  report.json["clips"] = std::move(clips);
  report.section("clips", rows);
}

std::vector<std::string> labels_of(const Scene& scene, std::span<const NodeIndex> nodes) {
  std::vector<std::string> labels;
  for (const NodeIndex node : nodes) labels.push_back(node_label(scene, node));
  return labels;
}

/// One row for each part of the body, with its joints from the trunk outward.
std::vector<std::string> body_rows(const Scene& scene, const Humanoid& humanoid) {
  std::vector<std::string> rows;
  const auto add = [&](std::string_view part, std::vector<NodeIndex> nodes) {
    std::erase(nodes, none);
    if (!nodes.empty()) rows.push_back(fmt::format("{}: {}", part, join(labels_of(scene, nodes))));
  };
  add("hips", {humanoid[Role::hips]});
  add("spine", humanoid.spine);
  add("neck", humanoid.neck);
  add("head", {humanoid[Role::head]});
  for (const Limb& limb : all_limbs) {
    const auto joint = [&](Role role) { return humanoid[on(limb.side, role)]; };
    add(fmt::format("{} {}", limb.side == Side::left ? "left" : "right",
                    limb.is_leg ? "leg" : "arm"),
        {limb.is_leg ? none : joint(Role::left_shoulder), joint(limb.upper), joint(limb.lower),
         joint(limb.end), limb.is_leg ? joint(Role::left_toes) : none});
  }
  return rows;
}

void add_humanoid(const Scene& scene, const HumanoidSearch& search, Report& report) {
  if (!search.humanoid) {
    for (const char* key : {"humanoid", "coverage", "evidence", "chains"})
      report.json[key] = nullptr;
    report.json["humanoid_problem"] = search.problem;
    report.line("humanoid", "none: " + search.problem);
    return;
  }
  const Humanoid& humanoid = *search.humanoid;
  Json roles;
  Json evidence;
  std::vector<std::string> missing;
  int core = 0;
  for (const Role role : all_roles) {
    const std::string key(role_name(role));
    if (!humanoid.has(role)) {
      missing.push_back(key);
      continue;
    }
    roles[key] = node_label(scene, humanoid[role]);
    evidence[key] = search.evidence[role];
    if (is_core(role)) ++core;
  }
  const auto core_count = std::ranges::count_if(all_roles, is_core);
  std::vector<NodeIndex> twists;
  twists.reserve(humanoid.twists.size());
  for (const TwistJoint& twist : humanoid.twists) twists.push_back(twist.node);

  std::vector<std::string> rows = body_rows(scene, humanoid);
  rows.insert(rows.begin(), fmt::format("{} of {} core roles, {} of {} in all, {} twist joints",
                                        core, core_count, roles.size(), role_count, twists.size()));
  report.section("humanoid", rows);
  report.json["humanoid"] = roles;
  report.json["coverage"] = {{"core", core},
                             {"core_total", core_count},
                             {"roles", roles.size()},
                             {"roles_total", role_count},
                             {"missing", missing}};
  report.json["evidence"] = evidence;
  report.json["chains"] = {{"spine", labels_of(scene, humanoid.spine)},
                           {"neck", labels_of(scene, humanoid.neck)},
                           {"twist", labels_of(scene, twists)}};
  report.json["humanoid_problem"] = nullptr;
}

/// Depth first, with the numbers by which a map can address the nodes.
void add_hierarchy(const Scene& scene, Report& report) {
  const std::vector<std::vector<NodeIndex>> children = children_of_all(scene);
  Json nodes = Json::array();
  std::vector<std::string> rows;
  const auto visit = [&](const auto& self, NodeIndex node, std::size_t depth) -> void {
    const Node& it = scene.nodes[node];
    nodes.push_back({{"number", node_number(scene, node)},
                     {"name", it.name},
                     {"parent", it.parent == none ? Json() : Json(node_number(scene, it.parent))},
                     {"joint", it.kind == NodeKind::joint}});
    rows.push_back(fmt::format("{:<5}{:{}}{}", node_number(scene, node), "", depth + 1,
                               it.kind == NodeKind::tip && it.name.empty() ? "(tip)" : it.name));
    for (const NodeIndex child : children[node]) self(self, child, depth + 1);
  };
  for (NodeIndex i = 0; i < std::ssize(scene.nodes); ++i) {
    if (scene.nodes[i].parent == none) visit(visit, i, 0);
  }
  report.json["hierarchy"] = std::move(nodes);
  report.section("hierarchy", rows);
}

HumanoidSearch roles_of(const Scene& scene, const Path& map) {
  if (map.empty()) return find_humanoid(scene);
  HumanoidSearch given{require_humanoid(scene, map)};
  given.evidence.values.fill("given by the map");
  return given;
}

}  // namespace

Info describe(std::string_view name, const InfoOptions& options, Warnings& warnings) {
  Scene scene = load_scene(name, options.read, warnings);
  apply_shape(scene, options.shape);
  const HumanoidSearch search = roles_of(scene, options.map);
  Report report;
  report.json["file"] = name;
  add_origin(scene, report);
  add_meshes(scene, report);
  add_skins(scene, report);
  add_names("morphs", scene.morphs, report);
  add_names("materials", scene.materials, report);
  add_names("images", scene.images, report);
  add_names("templates", scene.templates, report);
  report.json["patches"] = scene.patches;
  if (!scene.patches.empty()) report.line("patches", counted(scene.patches));
  add_clips(scene, report);
  add_humanoid(scene, search, report);
  add_places(scene, !options.shape.shape.empty() || !options.shape.template_name.empty(), report);
  const std::vector<std::string> oddities = find_oddities(scene, search.humanoid);
  report.json["oddities"] = oddities;
  report.section("odd", oddities);
  if (options.list_nodes) add_hierarchy(scene, report);

  Info info{std::move(report.lines),
            report.json.dump(-1, ' ', false, Json::error_handler_t::replace)};
  if (options.write_map.empty()) return info;
  if (!search.humanoid)
    warn(warnings, "{}: no humanoid found, so the map is blank; fill it in", name);
  const OutputFile map{options.write_map,
                       encode_map(scene, search.humanoid ? search.humanoid->roles : RoleMap())};
  write_files({&map, 1}, scene.origin.files);
  info.written.push_back(map.path);
  return info;
}

}  // namespace ossa
