#pragma once

#include <string_view>
#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

/// Adds the templates of a TOML file, with their images, in place of any of the same names. Every
/// file that is read is added to the scene's origin. A morph or material that the scene lacks is an
/// Error.
void load_templates(Scene& scene, const Path& file);

/// An unknown name is an Error that lists the known.
const BodyTemplate& template_named(const Scene& scene, std::string_view name);

/// Puts the template's images on their materials. Its shape is for `set_shape`.
void apply_textures(Scene& scene, const BodyTemplate& figure);

/// Removes the templates, and those of their images that no texture shows.
void drop_templates(Scene& scene);

/// For a game to switch figures at run time: "hero.templates.json" beside "hero.glb", and each
/// template's images. The JSON also has where each template puts the joints that it moves.
std::vector<OutputFile> export_templates(const Scene& scene, const Path& character);

}  // namespace ossa
