#include "ossa/server/figure.h"

#include "ossa/base/temporary.h"
#include "ossa/formats/gltf/gltf.h"
#include "ossa/humanoid/dual_shares.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/map_file.h"
#include "ossa/pipeline/animate.h"
#include "ossa/pipeline/rigging.h"

namespace ossa::server {
namespace {

void take_map(Figure& figure) {
  figure.roles = with_context("the map of " + figure.source.name,
                              [&] { return decode_map(figure.scene, figure.edits.map); });
  try {
    figure.scene.declared_roles = complete_humanoid(figure.scene, figure.roles).roles;
  } catch (const Error& error) {
    figure.role_problem = error.what();
  }
}

void search_roles(Figure& figure) {
  const HumanoidSearch search = find_humanoid(figure.scene);
  figure.roles = search.humanoid ? search.humanoid->roles : RoleMap();
  figure.role_problem = search.humanoid ? "" : search.problem;
}

void rig(Figure& figure, const ReadOptions& read) {
  const TemporaryFolder folder;
  const RigOptions options{.hints = folder / "hints.toml",
                           .refit = pins_joints(figure.edits.hints)};
  write_file(options.hints, print_pins(figure.edits.hints));
  // Only a fit says how it has turned the character, which pins must undo.
  const bool keeps_rig = !options.refit && has_usable_skin(figure.scene);
  const RigReport report =
      rig_character(figure.scene, options, keeps_rig ? ReadOptions() : read, figure.warnings);
  std::ranges::copy(report.failures, std::back_inserter(figure.warnings));
  if (report.fit) {
    figure.fitted = Transform{.scale = Vec3(report.conform.scale)} * report.fit->placement;
  } else if (const std::optional<Humanoid> body = find_humanoid(figure.scene).humanoid) {
    add_sockets(figure.scene, *body);
  }
}

void retarget(Figure& figure) {
  for (const Reading& motion : figure.edits.motions) {
    std::ranges::copy(motion.warnings, std::back_inserter(figure.warnings));
    const AnimateReport report = animate(figure.scene, motion.scene, {}, figure.warnings);
    std::ranges::copy(report.failures, std::back_inserter(figure.warnings));
  }
}

std::string page_glb(Scene scene) {
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) scene.nodes[n].file_order = n;
  for (std::size_t c = 0; c < scene.clips.size(); ++c) scene.clips[c].name = std::to_string(c);
  // Any skin gets the shares with which to try blending, and keeps its own rule.
  const Skinning own = scene.skinning;
  use_skinning(scene, Skinning::blend);
  scene.skinning = own;
  Warnings of_no_saved_file;
  return std::move(write_glb(scene, "figure.glb", {}, of_no_saved_file).front().bytes);
}

Role role_of(const Figure& figure, const std::string& name) {
  if (const std::optional<Role> role = role_named(name)) return *role;
  const NodeIndex node = find_node(figure.scene, name);
  for (const Role role : all_roles) {
    if (node != none && figure.roles[role] == node) return role;
  }
  fail("\"{}\" is no socket, role or joint with a role, so hints cannot place it", name);
}

}  // namespace

bool lacks_rig(const Scene& scene) { return !scene.meshes.empty() && !has_usable_skin(scene); }

bool pins_joints(const RigHints& hints) { return hints.fit.pins != JointPlaces(); }

Figure make_figure(const Reading& source, Edits edits, const ReadOptions& read) {
  Figure figure{.source = source,
                .edits = std::move(edits),
                .scene = source.scene,
                .warnings = source.warnings};
  const bool has_map = !figure.edits.map.empty();
  if (has_map) take_map(figure);
  // The other edits wait while a map is half corrected.
  if (figure.role_problem.empty()) {
    if (figure.edits.rig) rig(figure, read);
    retarget(figure);
  }
  if (!has_map) search_roles(figure);
  figure.glb = page_glb(figure.scene);
  return figure;
}

Edits with_role(const Figure& figure, Role role, NodeIndex node) {
  if (figure.fitted) fail("a skeleton that was fitted here has its roles; move its joints instead");
  RoleMap roles = figure.roles;
  if (node != none) std::ranges::replace(roles.values, node, figure.roles[role]);
  roles[role] = node;
  Edits edits = figure.edits;
  edits.map = encode_map(figure.scene, roles);
  return edits;
}

Edits with_pins(const Figure& figure, std::span<const Pin> pins) {
  Edits edits = figure.edits;
  edits.rig = true;
  for (const Pin& pin : pins) {
    const Vec3 place = local_point(figure.fitted.value_or(Transform()), pin.position);
    if (std::ranges::count(socket_names, pin.name) > 0) {
      std::erase_if(edits.hints.sockets, [&](const SocketPin& it) { return it.name == pin.name; });
      edits.hints.sockets.push_back({pin.name, place});
      continue;
    }
    const Role role = role_of(figure, pin.name);
    if (role == Role::jaw || on(Side::left, role) == Role::left_eye) {
      fail("eyes and jaws are not fitted, so hints cannot place them");
    }
    edits.hints.fit.pins[role] = place;
    edits.map.clear();  // It names joints of the skeleton that is now replaced.
  }
  return edits;
}

}  // namespace ossa::server
