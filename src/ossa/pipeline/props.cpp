#include "ossa/pipeline/props.h"

#include "ossa/pipeline/load.h"

namespace ossa {
namespace {

bool names_a_file(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

/// Items are sized by the body, so a file's odd unit is no cause for a warning.
Scene load_prop(const std::string& source, const ReadOptions& read, Warnings& warnings) {
  Warnings noted;
  Scene loaded = load_scene(source, read, noted);
  std::ranges::remove_copy_if(noted, std::back_inserter(warnings),
                              [](const std::string& it) { return it.ends_with("give --units"); });
  if (!worn_nodes(loaded).empty()) {
    fail("{}: is already fitted; name it as an ITEM of `dress`, or give it to --wear", source);
  }
  return loaded;
}

}  // namespace

PropRequest prop_request(const std::string& text, bool held) {
  const std::size_t at = text.rfind('@');
  if (at == std::string::npos || names_a_file(to_path(text)) ||
      text.find_first_of("/\\", at) != std::string::npos) {
    return {text, "", held};
  }
  return {text.substr(0, at), text.substr(at + 1), held};
}

Path prop_settings_path(const std::string& source) {
  return to_path(source).replace_extension(".toml");
}

PropReport add_prop(Scene& scene, const Wearer& wearer, const PropRequest& request,
                    const ReadOptions& read, Warnings& warnings) {
  Scene source = load_prop(request.source, read, warnings);
  std::ranges::copy(source.origin.files, std::back_inserter(scene.origin.files));
  const std::string name = to_string(to_path(request.source).stem());
  PropDesign design{.kind = prop_kind_of(name)};
  if (const Path settings = prop_settings_path(request.source); names_a_file(settings)) {
    design = with_context(to_string(settings),
                          [&] { return parse_prop_design(read_file(settings), name); });
    scene.origin.files.push_back(settings);
  }
  const std::string socket =
      request.socket.empty() ? socket_for(design, request.held) : request.socket;
  const auto put = request.held ? hold_prop : attach_prop;
  Warnings own;
  PropReport report = with_context(request.source, [&] {
    return put(scene, wearer, item_from(std::move(source), name), design, socket, own);
  });
  add_warnings(warnings, request.source, own);
  return report;
}

}  // namespace ossa
