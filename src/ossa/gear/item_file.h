#pragma once

#include <vector>

#include "ossa/base/error.h"
#include "ossa/model/scene.h"

namespace ossa {

// An item as a file of its own, which says by itself how it is worn.

/// One item without the body or its clips. A skinned item comes with the body's skeleton. Any other
/// stands alone in the space of the socket that its Wear names.
Scene item_alone(const Scene& scene, NodeIndex item);

/// The scene without any of its gear, or the joints that only gear uses.
Scene without_gear(Scene scene);

/// Puts on every item of `items` as it is, matching joints, sockets and morphs by name, and returns
/// their nodes. Throws an Error if there is none, or if they were fitted to another skeleton.
std::vector<NodeIndex> put_on(Scene& scene, Scene items, Warnings& warnings);

/// Whether `items` has gear that `put_on` takes.
bool fits_as_it_is(const Scene& scene, const Scene& items);

}  // namespace ossa
