#include "ossa/gear/props/mount.h"

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/rig/sockets.h"

namespace ossa::props {

NodeIndex require_socket(Scene& scene, const Humanoid& body, const std::string& name) {
  if (const NodeIndex found = find_node(scene, name); found != none) return found;
  std::vector<std::string> known(socket_names.begin(), socket_names.end());
  if (std::ranges::count(known, name) == 0) {
    fail("there is no socket \"{}\"; use one of {}, or a joint's name", name, join(known));
  }
  on_base_shape(scene, [&] { add_sockets(scene, body); });
  return find_node(scene, name);
}

float modelled_size(const GearItem& item, const Wearer& wearer) {
  const Vec3 sides = bounds_of(item.shape.positions).size();
  return std::max({sides.x, sides.y, sides.z}) / wearer.height;
}

Quat turn_for(const PropDesign& design, const GearItem& item, Vec3 flat) {
  if (design.turn) return *design.turn;
  const Vec3 sides = bounds_of(item.shape.positions).size();
  const bool has_edge = design.kind == PropKind::blade || design.kind == PropKind::knife;
  const bool lies_across = dot(sides, flat) > std::min(sides.x, sides.z);
  return has_edge && lies_across ? turn_about(axis_y, -pi / 2) : Quat();
}

void mount(GearItem& item, const Scene& scene, const Wearer& wearer, const Bearer& base,
           NodeIndex socket, const Mat4& place) {
  item.shape.positions = transformed(mat4_cast(wearer.facing) * place, item.shape.positions);
  item.holder = socket;
  item.in_holder = to_transform(inverse(base.world[socket]) * place);
  item.wear.socket = scene.nodes[socket].name;
  item.wear.layer = next_layer(scene);
}

}  // namespace ossa::props
