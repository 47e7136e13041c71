#include "ossa/pipeline/wear.h"

#include "ossa/gear/item_file.h"
#include "ossa/gear/props/fist.h"
#include "ossa/geometry/weld.h"
#include "ossa/pipeline/dressing.h"
#include "ossa/pipeline/load.h"

namespace ossa {
namespace {

/// An item's file does not hold the body's fingers.
void close_holding_hands(Scene& scene) {
  std::optional<Wearer> wearer;
  for (const NodeIndex n : worn_nodes(scene)) {
    const Node node = scene.nodes[n];
    const Mesh mesh = scene.meshes[node.mesh];
    if (mesh.wear->kind != WearKind::held || node.parent == none || node.skin != none) continue;
    if (!wearer) wearer.emplace(prepare_wearer(scene));
    const WeldedMesh item =
        weld_scene({.nodes = {{.mesh = 0}}, .meshes = {mesh}}, std::array{to_matrix(node.rest)});
    const bool is_left = descends_from(scene, n, wearer->body[Role::left_upper_arm]);
    close_hand(scene, *wearer, is_left ? Side::left : Side::right, node.parent, item.positions,
               item.triangles);
  }
}

}  // namespace

void wear_files(Scene& scene, std::span<const std::string> files, const ReadOptions& read,
                Warnings& warnings) {
  for (const std::string& file : files) {
    Scene items = load_scene(file, read, warnings);
    std::ranges::copy(items.origin.files, std::back_inserter(scene.origin.files));
    with_context(file, [&] { put_on(scene, std::move(items), warnings); });
  }
  if (!files.empty()) close_holding_hands(scene);
}

}  // namespace ossa
