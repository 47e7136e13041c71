#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "handles.h"
#include "ossa/humanoid/find.h"
#include "ossa/runtime/skin.h"
#include "ossa/runtime/world.h"

namespace ossa::capi {

/// A scene that never changes, with what is derived from it when first asked for.
class SceneObject : public Object {
 public:
  using Handle = ossa_scene;
  static constexpr std::string_view noun = "scene";

  explicit SceneObject(Scene made) : scene(std::move(made)), parents(parents_of(scene)) {}

  const HumanoidSearch& body() {
    const std::scoped_lock guard(lock_);
    return body_ ? *body_ : body_.emplace(find_humanoid(scene));
  }

  const Skinner& skinner() {
    const std::scoped_lock guard(lock_);
    return skinner_ ? *skinner_ : skinner_.emplace(scene);
  }

  const std::vector<Triangle>& triangles(const Surface& surface) {
    const std::scoped_lock guard(lock_);
    if (!triangles_.contains(&surface)) triangles_.emplace(&surface, triangulate(surface));
    return triangles_[&surface];
  }

  const Scene scene;
  const std::vector<NodeIndex> parents;

 private:
  std::mutex lock_;
  std::optional<HumanoidSearch> body_;
  std::optional<Skinner> skinner_;
  std::map<const Surface*, std::vector<Triangle>> triangles_;
};

}  // namespace ossa::capi
