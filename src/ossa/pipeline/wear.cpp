#include "ossa/pipeline/wear.h"

#include "ossa/gear/item_file.h"
#include "ossa/pipeline/load.h"

namespace ossa {

void wear_files(Scene& scene, std::span<const std::string> files, const ReadOptions& read,
                Warnings& warnings) {
  for (const std::string& file : files) {
    Scene items = load_scene(file, read, warnings);
    std::ranges::copy(items.origin.files, std::back_inserter(scene.origin.files));
    with_context(file, [&] { put_on(scene, std::move(items), warnings); });
  }
}

}  // namespace ossa
