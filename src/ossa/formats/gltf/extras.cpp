#include "ossa/formats/gltf/extras.h"

#include "ossa/formats/gltf/schema.h"

namespace ossa::gltf {
namespace {

constexpr Names<3> node_kind_names{"object", "joint", "tip"};
constexpr Names<3> drive_names{"keys", "twist", "halfAngle"};
constexpr Names<3> morph_kind_names{"expression", "shape", "corrective"};

BodyTemplate read_template(const Json& entry, std::size_t image_count) {
  BodyTemplate figure{entry.text("name")};
  for (const auto& [morph, weight] : entry["shape"].members()) {
    figure.shape.push_back({morph, entry["shape"].get(morph, 0.0f)});
  }
  for (const Json& use : entry.list("textures")) {
    figure.textures.push_back(
        {use.text("material"), use.text("slot"), use["image"].as_index("image", image_count)});
  }
  return figure;
}

Json template_extras(const BodyTemplate& figure) {
  Json entry = object({{"name", figure.name}});
  for (const auto& [morph, weight] : figure.shape) entry.at("shape").set(morph, weight);
  for (const auto& [material, slot, image] : figure.textures) {
    entry.at("textures").push(object({{"material", material}, {"slot", slot}, {"image", image}}));
  }
  return entry;
}

}  // namespace

Json take_ossa(Json& holder) { return holder.take_from("extras", "ossa"); }

void put_ossa(Json& holder, Json ossa) {
  if (ossa.empty()) return;
  Json& extras = holder.at("extras");
  if (extras && !extras.is_object()) extras = object({{"value", extras}});
  extras.set("ossa", std::move(ossa));
}

void read_scene_extras(const Json& ossa, Scene& scene) {
  if (const Json& bones = ossa["humanBones"]) {
    scene.declared_roles = read_human_bones(bones, scene.nodes.size());
  }
  scene.skinning = named<Skinning>(ossa.text("skinning", "linear"), skinning_names);
  for (const Json& name : ossa.list("patches")) name.read(scene.patches.emplace_back());
  for (const Json& entry : ossa.list("templates")) {
    scene.templates.push_back(read_template(entry, scene.images.size()));
  }
}

Json scene_extras(const Scene& scene, std::span<const int> numbers) {
  Json ossa = object({{"version", extras_version}});
  if (scene.declared_roles) ossa.set("humanBones", human_bones(*scene.declared_roles, numbers));
  if (scene.skinning != Skinning::linear) {
    ossa.set("skinning", name_of(scene.skinning, skinning_names));
  }
  for (const std::string& name : scene.patches) ossa.at("patches").push(name);
  for (const BodyTemplate& it : scene.templates) ossa.at("templates").push(template_extras(it));
  return ossa;
}

void read_node_extras(const Json& ossa, Node& node) {
  if (ossa["kind"]) node.kind = named<NodeKind>(ossa.text("kind"), node_kind_names);
  node.drive = {named<Drive::Kind>(ossa.text("drive", "keys"), drive_names),
                ossa.get("share", 0.0f)};
  node.is_socket = ossa.get("socket", false);
}

Json node_extras(const Node& node, NodeKind implied) {
  Json ossa;
  if (node.kind != implied) ossa.set("kind", name_of(node.kind, node_kind_names));
  if (node.drive.kind != Drive::Kind::keys) {
    ossa.set("drive", name_of(node.drive.kind, drive_names));
    ossa.set_unless("share", node.drive.share, 0.0f);
  }
  ossa.set_unless("socket", node.is_socket, false);
  return ossa;
}

void read_clip_extras(const Json& ossa, Clip& clip) {
  clip.loop = ossa.get("loop", false);
  for (const RootSpace space : {RootSpace::travel, RootSpace::in_place, RootSpace::root_motion}) {
    if (ossa.text("rootSpace") == root_space_name(space)) clip.root_space = space;
  }
  clip.ground_velocity = ossa.get("groundVelocity", Vec3(0));
  for (const Json& contact : ossa.list("contacts")) {
    const std::optional<Role> role = role_named(contact.text("role"));
    if (!role) fail("a contact has the unknown role \"{}\"", contact.text("role"));
    clip.contacts.push_back({*role, contact.get("start", 0.0f), contact.get("end", 0.0f)});
  }
  for (const Json& event : ossa.list("events")) {
    clip.events.push_back({event.text("name"), event.get("time", 0.0f)});
  }
}

Json clip_extras(const Clip& clip) {
  Json ossa;
  ossa.set_unless("loop", clip.loop, false);
  if (clip.root_space != RootSpace::unknown)
    ossa.set("rootSpace", root_space_name(clip.root_space));
  ossa.set_unless("groundVelocity", clip.ground_velocity, Vec3(0));
  for (const auto& [role, start_s, end_s] : clip.contacts) {
    ossa.at("contacts")
        .push(object({{"role", role_name(role)}, {"start", start_s}, {"end", end_s}}));
  }
  for (const auto& [name, time_s] : clip.events) {
    ossa.at("events").push(object({{"name", name}, {"time", time_s}}));
  }
  return ossa;
}

Morph read_morph_extras(const Json& entry, std::size_t node_count) {
  Morph morph{entry.text("name"),
              named<MorphKind>(entry.text("kind", "expression"), morph_kind_names),
              entry.get("weight", 0.0f)};
  for (const Json& joint : entry.list("jointOffsets")) {
    morph.joint_offsets.push_back(
        {joint["node"].as_index("node", node_count), joint.get("offset", Vec3(0))});
  }
  if (const Json& driver = entry["driver"]) {
    morph.driver =
        PoseDriver{driver["node"].as_index("node", node_count), driver.get("rotation", Quat()),
                   driver.get("radius", 1.0f), driver.index("relativeTo", node_count)};
  }
  return morph;
}

Json morph_extras(const Morph& morph, std::span<const int> numbers) {
  Json entry = object({{"name", morph.name}, {"kind", name_of(morph.kind, morph_kind_names)}});
  entry.set_unless("weight", morph.rest_weight, 0.0f);
  for (const auto& [node, offset] : morph.joint_offsets) {
    entry.at("jointOffsets").push(object({{"node", numbers[node]}, {"offset", offset}}));
  }
  if (const std::optional<PoseDriver>& driver = morph.driver) {
    entry.set("driver", object({{"node", numbers[driver->node]},
                                {"rotation", driver->rotation},
                                {"radius", driver->radius_rad}}));
    if (driver->relative_to != none) {
      entry.at("driver").set("relativeTo", numbers[driver->relative_to]);
    }
  }
  return entry;
}

MorphChannel read_morph_curve(const Json& entry, std::size_t morph_count) {
  if (entry.list("times").empty()) fail("a morph curve has no keys");
  return {entry["morph"].as_index("morph", morph_count),
          {named<Interpolation>(entry.text("interpolation"), interpolation_names),
           entry.get("times", std::vector<float>()), entry.get("values", std::vector<float>())}};
}

Json morph_curve_extras(int morph, const Curve& curve) {
  return object({{"morph", morph},
                 {"interpolation", name_of(curve.interpolation, interpolation_names)},
                 {"times", curve.times.span()},
                 {"values", curve.values.span()}});
}

RoleMap read_human_bones(const Json& bones, std::size_t node_count) {
  RoleMap roles;
  for (const auto& [name, bone] : bones.members()) {
    const std::optional<Role> role = role_named(name);
    if (role && bone.get("node", none) >= 0) roles[*role] = bone.index("node", node_count);
  }
  return roles;
}

Json human_bones(const RoleMap& roles, std::span<const int> numbers) {
  Json bones = object();
  for (const Role role : all_roles) {
    const NodeIndex node = roles[role];
    if (node == none) continue;
    bones.set(role_name(role), object({{"node", numbers.empty() ? node : numbers[node]}}));
  }
  return bones;
}

}  // namespace ossa::gltf
