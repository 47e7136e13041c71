#include "ossa/gear/borrow.h"

#include <map>

#include "ossa/formats/gltf/carry.h"

namespace ossa {
namespace {

using gltf::Json;

constexpr std::string_view spring_extension = "VRMC_springBone";

/// The copy of `index`, which `make` gives when it is first asked for.
template <class Make>
int copy_once(std::map<int, int>& copies, int index, const Make& make) {
  if (index == none) return none;
  if (!copies.contains(index)) copies[index] = make();
  return copies[index];
}

/// Renumbers, anywhere in extensions, each member `key` of an object whose own key ends in
/// `holder`.
template <class Renumber>
void renumber(Json& json, std::string_view holder, std::string_view key, const Renumber& anew) {
  for (Json& item : json.items()) renumber(item, holder, key, anew);
  for (auto& [name, value] : json.members()) {
    if (name == "extras") continue;
    int index = none;
    if (name.ends_with(holder) && value[key].read(index)) value.set(key, anew(index));
    renumber(value, holder, key, anew);
  }
}

template <class Renumber>
Carried renumbered(const Carried& carried, std::string_view holder, std::string_view key,
                   const Renumber& anew) {
  if (carried.json.empty()) return {};
  Json json = Json::parse(carried.json);
  renumber(json, holder, key, anew);
  return {json.dump()};
}

class MaterialCopier {
 public:
  MaterialCopier(Scene& to, const Scene& from) : to_(to), from_(from) {}

  MaterialIndex material(MaterialIndex index) {
    return copy_once(materials_, index, [&] {
      Material copy = from_.materials[index];
      for (TextureUse* use : {&copy.base_color_map, &copy.metallic_roughness_map, &copy.normal_map,
                              &copy.occlusion_map, &copy.emissive_map}) {
        use->texture = texture(use->texture);
      }
      copy.carried =
          renumbered(copy.carried, "Texture", "index", [&](int i) { return texture(i); });
      to_.materials.push_back(std::move(copy));
      return std::ssize(to_.materials) - 1;
    });
  }

 private:
  TextureIndex texture(TextureIndex index) {
    if (index < 0 || index >= std::ssize(from_.textures)) return none;
    return copy_once(textures_, index, [&] {
      Texture copy = from_.textures[index];
      copy.image = image(copy.image);
      copy.carried = renumbered(copy.carried, "", "source", [&](int i) { return image(i); });
      to_.textures.push_back(std::move(copy));
      return std::ssize(to_.textures) - 1;
    });
  }

  ImageIndex image(ImageIndex index) {
    if (index < 0 || index >= std::ssize(from_.images)) return none;
    Image copy = from_.images[index];
    const auto same = std::ranges::find_if(to_.images, [&](const Image& it) {
      return it.bytes == copy.bytes && (!it.bytes.empty() || it.uri == copy.uri);
    });
    if (same != to_.images.end()) return same - to_.images.begin();
    copy.carried = {};
    to_.images.push_back(std::move(copy));
    return std::ssize(to_.images) - 1;
  }

  Scene& to_;
  const Scene& from_;
  std::map<int, int> materials_;
  std::map<int, int> textures_;
};

class SpringCopier {
 public:
  SpringCopier(Json& to, const Json& from, std::span<const BorrowedNode> nodes)
      : to_(to), from_(from), nodes_(nodes) {}

  void add_if_new(Json spring) {
    bool swings_new = false;
    for (Json& joint : spring.at("joints").items()) {
      const BorrowedNode now = node_of(joint, "node");
      if (now.node == none) return;
      swings_new = swings_new || now.is_new;
      joint.set("node", now.node);
      rescale(joint, "hitRadius", now.change);
    }
    if (!swings_new) return;
    const NodeIndex centre = node_of(spring, "center").node;
    spring.take("center");
    if (centre != none) spring.set("center", centre);
    renew_list(spring, "colliderGroups", [&](int index) { return group(index); });
    to_.at("springs").push(std::move(spring));
  }

 private:
  BorrowedNode node_of(const Json& holder, std::string_view key) const {
    const NodeIndex old = holder.index(key, nodes_.size());
    return old == none ? BorrowedNode() : nodes_[old];
  }

  static void rescale(Json& holder, std::string_view key, const Mat4& change) {
    if (holder[key]) holder.set(key, holder.get(key, 0.0f) * length(Vec3(change[0])));
  }

  template <class Copy>
  void renew_list(Json& holder, std::string_view key, const Copy& copy) {
    Json renewed;
    for (const Json& old : holder.take_list(key)) {
      const int index = copy(old.as_index(key, from_.list(key).size()));
      if (index != none) renewed.push(index);
    }
    holder.set_if_any(key, std::move(renewed));
  }

  int group(int index) {
    return copy_once(groups_, index, [&] {
      Json copy = from_.list("colliderGroups")[index];
      renew_list(copy, "colliders", [&](int i) { return collider(i); });
      return copy["colliders"] ? to_.at("colliderGroups").push(std::move(copy)) : none;
    });
  }

  int collider(int index) {
    return copy_once(colliders_, index, [&] {
      Json copy = from_.list("colliders")[index];
      const BorrowedNode now = node_of(copy, "node");
      if (now.node == none) return none;
      copy.set("node", now.node);
      for (auto& [kind, shape] : copy.at("shape").members()) {
        shape.set("offset", transform_point(now.change, shape.get("offset", Vec3(0))));
        if (shape["tail"])
          shape.set("tail", transform_point(now.change, shape.get("tail", Vec3(0))));
        rescale(shape, "radius", now.change);
      }
      return to_.at("colliders").push(std::move(copy));
    });
  }

  Json& to_;
  const Json& from_;
  std::span<const BorrowedNode> nodes_;
  std::map<int, int> groups_;
  std::map<int, int> colliders_;
};

}  // namespace

void borrow_materials(Scene& to, const Scene& from, Mesh& mesh) {
  MaterialCopier copier(to, from);
  for (Surface& surface : mesh.surfaces) surface.material = copier.material(surface.material);
}

void borrow_springs(Scene& to, const Scene& from, std::span<const BorrowedNode> nodes) {
  const Json source = gltf::reopen(from.carried);
  const Json& springs = source["extensions"][spring_extension];
  if (!springs) return;
  Json root = gltf::reopen(to.carried);
  Json merged = root["extensions"][spring_extension];
  const std::size_t before = merged.list("springs").size();
  SpringCopier copier(merged, springs, nodes);
  for (const Json& spring : springs.list("springs")) copier.add_if_new(spring);
  if (merged.list("springs").size() == before) return;
  merged.set("specVersion", "1.0");
  root.at("extensions").set(spring_extension, std::move(merged));
  gltf::recarry(to.carried, std::move(root), to.nodes.size());
}

std::string unused_node_name(const Scene& scene, const std::string& wanted) {
  std::string name = wanted;
  for (int copy = 2; find_node(scene, name) != none; ++copy) {
    name = fmt::format("{}_{}", wanted, copy);
  }
  return name;
}

}  // namespace ossa
