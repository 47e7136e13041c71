#include <cctype>

#include "ossa/base/text.h"
#include "ossa/formats/usd/authoring.h"
#include "ossa/formats/usd/usd.h"

namespace ossa::usd {
namespace {

/// A node that only shows a mesh is the Mesh prim itself. A joint's mesh lies beside its Skeleton.
void add_nodes(Authoring& out) {
  const Scene& scene = out.scene;
  const auto children = children_of_all(scene);
  out.node_paths.resize(scene.nodes.size());
  std::vector<std::pair<NodeIndex, std::size_t>> meshes;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const Node& node = scene.nodes[n];
    const bool shows = node.mesh != none;
    const std::string mesh_name = shows ? scene.meshes[node.mesh].name : "";
    const std::size_t own_prim = out.stage.prims.size();
    if (out.rig_of[n] != none) {
      if (shows) {
        out.add_prim(out.path_of(out.rigs[out.rig_of[n]].parent), node.name + "_mesh", "Mesh");
      }
    } else if (shows && children[n].empty() && std::ranges::count(out.rigs, n, &Rig::parent) == 0) {
      const std::string& name = node.name.empty() ? mesh_name : node.name;
      out.node_paths[n] = out.add_prim(out.path_of(node.parent), name, "Mesh").path;
    } else {
      out.node_paths[n] = out.add_prim(out.path_of(node.parent), node.name, "Xform").path;
      if (shows) out.add_prim(out.node_paths[n], node.name + "_mesh", "Mesh");
    }
    if (out.rig_of[n] == none && out.notes.nodes.contains(n)) {
      out.stage.prims[own_prim].custom_data[note_key] = out.notes.nodes[n];
    }
    if (shows) meshes.emplace_back(n, out.stage.prims.size() - 1);
  }
  for (Rig& rig : out.rigs) add_skeleton(out, rig);
  for (const auto& [node, prim] : meshes) describe_mesh(out, node, prim);
  describe_skeletons(out);
}

void warn_of_losses(Authoring& out) {
  const Scene& scene = out.scene;
  const auto carries = [](const auto& parts) {
    return std::ranges::any_of(parts, [](const auto& it) { return !it.carried.json.empty(); });
  };
  out.lose(!scene.carried.json.empty() || carries(scene.nodes) || carries(scene.meshes) ||
               carries(scene.materials) || carries(scene.clips),
           "glTF extras and extensions");
  out.lose(!scene.patches.empty(), "patches");
  out.lose(!scene.templates.empty(), "body templates");
  for (const Clip& clip : scene.clips) {
    out.lose(!clip.carried_channels.empty(), "animated material properties");
  }
  if (out.lost.empty()) return;
  warn(out.warnings, "these are left out of USD: {}",
       join(std::vector(out.lost.begin(), out.lost.end())));
}

}  // namespace

std::string identifier(std::string_view name, std::string_view fallback) {
  std::string text(name.empty() ? fallback : name);
  std::ranges::replace_if(
      text, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
  return std::isdigit(text.front()) != 0 ? '_' + text : text;
}

Prim& Authoring::add_prim(const std::string& parent, const std::string& name, std::string type) {
  const std::string leaf = child_names[parent].claim(identifier(name, type));
  return stage.prims.emplace_back(
      Prim{parent + '/' + leaf, std::move(type), leaf == name ? "" : name});
}

Stage to_stage(const Scene& scene, const std::string& texture_prefix, Warnings& warnings) {
  Authoring out{scene, warnings};
  UniqueNames tokens;
  for (const Morph& morph : scene.morphs) {
    out.morph_tokens.push_back(tokens.claim(morph.name.empty() ? "shape" : morph.name));
  }
  plan_rigs(out);
  out.notes = rig_notes_of(out.scene);
  out.stage.prims.push_back({root_path, out.rigs.empty() ? "Xform" : "SkelRoot"});
  add_materials(out, texture_prefix);
  add_nodes(out);
  add_motion(out);
  warn_of_rounded_scales(out);
  warn_of_losses(out);
  return std::move(out.stage);
}

}  // namespace ossa::usd
