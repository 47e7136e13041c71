#include "ossa/pipeline/project/project.h"

namespace ossa::projects {
namespace {

constexpr std::string_view starter =
    R"toml(# An Ossa project: `ossa build` makes everything that it describes.
# Paths are relative to this file. A commented key shows an example.
version = 1
name = "hero"  # The character is written as out/hero.glb.
output = "out"

[base]
source = "builtin:mannequin"  # Or a file, bare or rigged; or "anny", the parametric human.
height = 1.75                 # Metres. Without it, the source keeps its size.
mend = true                   # Repair the weights, and keep the limbs' volume.
# skeleton = "unreal"         # Or mixamo, vrm or godot.

[clips]
sources = ["builtin:idle", "builtin:walk"]  # Files or folders of motion.
# only = ["*_Loop"]
# in_place = true
# settings = "clips.toml"     # Settings clip by clip.

# Body shapes. Every item follows each of them, and is checked on each.
[morphs]
# presets = ["heavy", "thin"]  # If the base is "anny".

# [morphs.ogre]
# source = "art/ogre.obj"  # Any mesh of a body.
# height = 2.1

# Images that take the place of the base's own.
# [skins.green]
# base_color = "art/green.png"

# Named figures for a game to switch between.
# [templates.brute]
# shape = { ogre = 0.8 }
# skin = "green"

# Each item is written as its own file, with an icon.
[gear]
fix = false  # Move items as little as will keep skin from showing through them.

[gear.vest]
shell = "chest_sleeveless"  # Grown from the body's own faces.
color = "#3a5f8a"

[gear.trousers]
shell = "legs_long"
color = "#5a4632"

# [gear.coat]
# garment = "art/coat.obj"
# over = ["vest"]  # Fit and check it on top of these.

# [gear.pack]
# attach = "art/pack.glb"
# socket = "socket.back"

# [gear.sword]
# hold = "art/sword.glb"

[target]
# engine = "godot"  # Or unity, unreal, bevy, threejs or vrm.
format = "glb"      # Or gltf, fbx or usdz.

# The longest side, in pixels.
[textures]
character = 2048
items = 1024
icons = 256

# Where checks fail, in place of their defaults.
[limits]
strict = false  # Fail on warnings too.
# show_through = 2

# A source that a program of yours makes. It runs only with `ossa build --generate`.
# [generate.sheet]
# command = ["python3", "draw.py", "prompt.txt", "art/sheet.png"]
# inputs = ["draw.py", "prompt.txt"]
# outputs = ["art/sheet.png"]
# approve = true  # Stop until `ossa build --approve sheet`.

# The front view of a three-view sheet, centred in a square.
# [generate.front]
# front_view = "art/sheet.png"
# outputs = ["art/front.png"]

# Who made a file, or a folder of them, for out/credits.txt.
# [credits."art/coat.obj"]
# author = "A. Tailor"
# licence = "CC-BY-4.0"
# version = "1.2"
)toml";

}  // namespace

Path init_project(const Path& folder) {
  const Path file = (folder / default_file_name).lexically_normal();
  if (std::error_code ignored; exists(symlink_status(file, ignored))) {
    fail("{}: there is a project here already; edit it, or name another folder", to_string(file));
  }
  write_file(file, std::string(starter));
  return file;
}

}  // namespace ossa::projects
