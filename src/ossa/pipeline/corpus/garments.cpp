#include "ossa/pipeline/corpus/garments.h"

#include "ossa/corpus/people/wardrobe.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/body.h"
#include "ossa/pipeline/dressing.h"

namespace ossa::corpus {
namespace {

bool is_binding(const Path& file) { return extension_of(file) == ".mhclo"; }

/// The mesh beside a MakeHuman binding is a part of that.
bool is_gear(const Path& file) {
  if (extension_of(file) != ".obj") return is_binding(file) || is_scene_file(file);
  return std::ranges::none_of(std::filesystem::directory_iterator(file.parent_path()),
                              [](const auto& entry) { return is_binding(entry.path()); });
}

}  // namespace

std::vector<GarmentRow> make_garments(const Template& body, std::span<const std::string> gear,
                                      const ReadOptions& read, Registrar& registrar,
                                      Warnings& warnings) {
  Scene dummy =
      make_body(body.model, {.parameters = {{"height", body.phenotype.height}}}, warnings).scene;
  const Wearer wearer = prepare_wearer(dummy);
  std::vector<GarmentRow> garments = shell_garments(body, dummy, wearer);

  for (Input input : list_inputs(gear, is_gear)) {
    const bool is_shell = extension_of(to_path(input.name)) == ".toml";
    const GearRequest request =
        gear_request(is_shell ? GearRequest::Kind::shell : GearRequest::Kind::garment, input.name);
    input.name = request.source;
    Scene dressed = dummy;
    const std::vector<DressedItem> items = dress_in(dressed, wearer, request, read, warnings);
    const Id source = registrar.add(input, describe_input(input, SourceKind::gear));
    for (const DressedItem& item : items) {
      GarmentRow row = bind_garment(body, dressed, wearer, item.node);
      row.id = garments.size();
      row.source = source;
      garments.push_back(std::move(row));
    }
  }
  return garments;
}

}  // namespace ossa::corpus
