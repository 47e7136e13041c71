#include "cli/flags.h"

#include "ossa/base/parse.h"
#include "ossa/pipeline/clip_settings.h"

namespace ossa::cli {
namespace {

Encoding parse_encoding(std::string_view text) {
  if (text == "binary") return Encoding::binary;
  if (text == "ascii") return Encoding::ascii;
  if (text == "big-endian") return Encoding::big_endian;
  fail("\"{}\" is not an encoding; give binary, ascii or big-endian", text);
}

}  // namespace

void add_read_flags(Command& command, ReadOptions& options) {
  command.option("--units", "UNIT",
                 "Unit of a file that does not state it: m, cm, mm, in, ft, or a number of metres",
                 parsed(options.metres_per_unit, parse_unit));
  command.option("--up", "AXIS", "Up axis of a file that does not state it: y, z, -y, ...",
                 parsed(options.up, parse_axis));
  command.option("--facing", "AXIS", "Axis that the body faces in a file that does not state it",
                 parsed(options.facing, parse_axis));
  command.option(
      "--allow-folder", "DIR", "Let inputs refer to files under DIR as well as their own folder",
      [&](const std::string& text) { options.allowed_folders.push_back(to_path(text)); },
      Option::Count::any);
}

void add_save_flags(Command& command, SaveOptions& options) {
  command.option("-o,--output", "OUT", "File to write; its extension chooses the format",
                 into(options.path), Option::Count::required);
  command.flag("--compress", "Compress glTF geometry and motion with meshopt",
               set(options.write.compress, true));
  command.option("--encoding", "KIND",
                 "For PLY and STL: binary (the default), ascii, or big-endian",
                 parsed(options.write.encoding, parse_encoding));
  add_vrm_flags(command, options.write);
  command.option("--target", "ENGINE",
                 "Fit the file to godot, unity, unreal, bevy, threejs or vrm, and say what changed",
                 [&](const std::string& text) { options.target = &engine_named(text); });
  command.option(
      "--max-texture", "N", "Scale textures down to at most N pixels a side",
      [&](const std::string& text) { options.max_texture = parse_integer(text, 1, 65536); });
  command.flag("--anim-only", "Write the skeleton and motion alone", set(options.anim_only, true));
  command.option("--split", "clips", "Write one file for each clip, named OUT_CLIP",
                 [&](const std::string& text) {
                   if (text != "clips") fail("cannot split by \"{}\"; give --split clips", text);
                   options.split_clips = true;
                 });
}

void add_clip_flags(Command& command, RetargetOptions& options) {
  const auto flag = [&](const char* name, const char* key, const char* value, const char* help) {
    command.flag(name, help, [&options, key, value](const std::string&) {
      set_clip_option(options, key, value);
    });
  };
  const auto option = [&](const std::string& key, const char* placeholder, const char* help) {
    command.option("--" + key, placeholder, help, [&options, key](const std::string& text) {
      set_clip_option(options, key, text);
    });
  };
  const auto chosen = std::make_shared<std::string>();
  const auto root_space = [&](const std::string& name, RootSpace space, std::string help) {
    if (space == options.root_space) help += " (default)";
    command.flag(name, std::move(help), [&options, chosen, name, space](const std::string&) {
      if (!chosen->empty()) fail("cannot go with {}; choose one", *chosen);
      *chosen = name;
      options.root_space = space;
    });
  };
  root_space("--travel", RootSpace::travel, "Keep the travel on the hips");
  root_space("--in-place", RootSpace::in_place, "Remove the travel and record its speed");
  root_space("--root-motion", RootSpace::root_motion, "Put the travel on a root joint");
  flag("--no-contacts", "contacts", "false", "Copy the limbs' directions, and plant nothing");
  flag("--mirror", "mirror", "true", "Swap left and right");
  flag("--loop", "loop", "true", "Make each clip end as it starts, and flag it as a loop");
  option("fps", "N", "Keys a second (default: each clip's own rate)");
  option("trim", "START:END", "Keep only these seconds of each clip");
  option("reduce", "MM", "Drop keys while the body moves by no more than MM millimetres");
}

}  // namespace ossa::cli
