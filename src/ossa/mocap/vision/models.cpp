#include "ossa/mocap/vision/models.h"

#include <mutex>

#include "ossa/assets/cache.h"
#include "ossa/assets/download.h"
#include "ossa/assets/tar.h"
#include "ossa/base/bytes.h"
#include "ossa/base/digest.h"
#include "ossa/base/error.h"
#include "ossa/base/parallel.h"

namespace ossa::mocap {
namespace {

/// The first value of an output, for the pattern of `test_models`.
struct Known {
  float value;
  float tolerance;
};

struct ModelFile {
  const char* name;
  /// Where it lies in the package's file of packed assets; a size of 0 for a file of its own.
  std::size_t offset, size;
  std::vector<Known> known;  ///< By output.
};

constexpr std::array all_models{PoseModel::detector, PoseModel::body_full, PoseModel::body_heavy,
                                PoseModel::hand};

const ModelFile& file_of(PoseModel model) {
  static const std::array<ModelFile, all_models.size()> files{{
      {"pose_detection", 13'915'467, 2'962'288, {{-3.2791f, 0.01f}, {-73.0799f, 0.01f}}},
      {"pose_landmark_full",
       0,
       0,
       {{112.0035f, 0.01f}, {0.1342f, 0.001f}, {-23.4708f, 0.01f}, {-0.0685f, 0.001f}}},
      {"pose_landmark_heavy",
       0,
       0,
       {{139.9704f, 0.01f}, {0.0826f, 0.001f}, {-22.3414f, 0.01f}, {0.0259f, 0.001f}}},
      {"hand_landmark_full",
       3'986'256,
       5'478'688,
       {{117.2295f, 0.01f}, {0.0022f, 0.001f}, {0.3006f, 0.001f}, {0.0141f, 0.001f}}},
  }};
  return files[static_cast<int>(model)];
}

std::vector<ZipMember> unpack_models(std::string_view download) {
  const std::string archive = gunzip(download);
  const auto packed = tar_member(archive, "package/holistic_solution_packed_assets.data");
  std::vector<ZipMember> parts;
  for (const PoseModel model : all_models) {
    const ModelFile& file = file_of(model);
    const std::string name = name_of(model) + ".tflite";
    parts.push_back({name, std::string(file.size > 0 ? packed.substr(file.offset, file.size)
                                                     : tar_member(archive, "package/" + name))});
  }
  return parts;
}

/// Takes an output off the list in a TFLite file, which is a FlatBuffer. The runtime then drops
/// the layers that only it needed.
std::string without_output(std::string tflite, std::uint32_t output) {
  const auto number = [&]<class T>(std::size_t at, T) {
    if (at > tflite.size() || tflite.size() - at < sizeof(T)) fail("is no TFLite model");
    return load_number<T>(&tflite[at]);
  };
  const auto follow = [&](std::size_t at) { return at + number(at, std::uint32_t{}); };
  const auto field = [&](std::size_t table, int index) {
    const std::size_t offsets = table - number(table, std::int32_t{}) + 4;
    return follow(table + number(offsets + 2 * index, std::uint16_t{}));
  };
  constexpr int subgraphs_field = 2, outputs_field = 2;
  const std::size_t list = field(follow(field(follow(0), subgraphs_field) + 4), outputs_field);
  const std::uint32_t count = number(list, std::uint32_t{});
  std::string shorter;
  append_number(shorter, count - 1);
  for (std::size_t i = 0; i < count; ++i) {
    if (i != output) append_number(shorter, number(list + 4 + 4 * i, std::uint32_t{}));
  }
  tflite.replace(list, shorter.size(), shorter);
  return tflite;
}

std::shared_ptr<const CompiledModel> compile(PoseModel model, const LoadedAsset& asset) {
  return with_context(name_of(model), [&] {
    const auto part = asset.parts.find(name_of(model) + ".tflite");
    if (part == asset.parts.end()) fail("is not in the cache; delete the asset and fetch it again");
    constexpr int segmentation = 2;
    const bool is_body = model == PoseModel::body_full || model == PoseModel::body_heavy;
    return is_body ? compile_model(without_output(std::string(part->second), segmentation))
                   : compile_model(part->second);
  });
}

/// Where a compiled model is kept between runs. It is a zip file for the sake of its CRC.
Path compiled_path(PoseModel model) {
  const Path asset = asset_path(pose_asset(), asset_cache_folder());
  const std::string key = digest_of(to_string(asset.filename()) + compile_target()).substr(0, 12);
  return asset.parent_path() / "pose-compiled" / fmt::format("{}-{}.zip", name_of(model), key);
}

/// Null if none was kept, or it is damaged.
std::shared_ptr<const CompiledModel> read_compiled(PoseModel model) try {
  const std::string archive = read_file(compiled_path(model));
  const std::vector<ZipEntry> entries = list_zip(archive);
  return entries.empty() ? nullptr : import_model(view_stored(entries.front()));
} catch (const Error&) {
  return nullptr;
}

void write_compiled(PoseModel model, const CompiledModel& compiled) try {
  const ZipMember member{"model.blob", export_model(compiled)};
  write_file(compiled_path(model), write_zip({&member, 1}, ZipPacking::stored));
} catch (const Error&) {
  return;  // A cache may be read-only.
}

/// Kept for the life of the process, as the runtime is.
struct Compiled {
  std::mutex lock;
  std::array<std::shared_ptr<const CompiledModel>, all_models.size()> models;

  static Compiled& get() {
    static auto* compiled = new Compiled;
    return *compiled;
  }
  std::shared_ptr<const CompiledModel> find(PoseModel model) {
    const std::scoped_lock guard(lock);
    return models[static_cast<int>(model)];
  }
  void keep(PoseModel model, std::shared_ptr<const CompiledModel> compiled) {
    const std::scoped_lock guard(lock);
    if (auto& slot = models[static_cast<int>(model)]; !slot) slot = std::move(compiled);
  }
};

bool is_loaded(PoseModel model) { return Compiled::get().find(model) != nullptr; }

}  // namespace

const Asset& pose_asset() {
  static const Asset pose{
      .name = "pose",
      .summary = "The person, body and hand models of `ossa mocap`",
      .licence = "Apache-2.0",
      .credit = "MediaPipe's BlazePose and hand landmark models, by Google LLC",
      .package = {&npm_client(), "@mediapipe/holistic", "0.5.1675471629",
                  "8a3c0632e40e761e637d020738e96dc54d9bbbd4330ce2b206469fe467fd708b", 52'558'610},
      .build = unpack_models};
  return pose;
}

std::string name_of(PoseModel model) { return file_of(model).name; }

void load_models(std::span<const PoseModel> models) {
  std::vector<PoseModel> wanted(models.begin(), models.end());
  const auto load_rest = [&](const auto& load) {
    parallel_for(wanted.size(),
                 [&](std::size_t i) { Compiled::get().keep(wanted[i], load(wanted[i])); });
    std::erase_if(wanted, is_loaded);
  };
  std::erase_if(wanted, is_loaded);
  if (wanted.empty()) return;
  runtime_version();
  const Path cache = asset_cache_folder();
  if (std::error_code unseen; std::filesystem::exists(asset_path(pose_asset(), cache), unseen))
    load_rest(read_compiled);
  if (wanted.empty()) return;
  const LoadedAsset asset = load_asset(pose_asset(), cache);
  load_rest([&](PoseModel model) {
    std::shared_ptr<const CompiledModel> compiled = compile(model, asset);
    write_compiled(model, *compiled);
    return compiled;
  });
}

Network make_network(PoseModel model) {
  load_models({&model, 1});
  return Network(*Compiled::get().find(model));
}

std::string test_models() {
  load_models(all_models);
  for (const PoseModel model : all_models) {
    Network network = make_network(model);
    for (std::size_t i = 0; float& value : network.input()) {
      value = 0.5 + 0.5 * std::sin(0.0007 * i + i % 3);
      ++i;
    }
    network.run();
    for (int output = 0; const Known& known : file_of(model).known) {
      const float value = network.output(output++).front();
      if (!(std::abs(value - known.value) <= known.tolerance)) {
        fail(
            "{} fails its test vector, giving {:.4f} for {:.4f}; fetch the asset again, or try "
            "another OpenVINO",
            name_of(model), value, known.value);
      }
    }
  }
  return fmt::format("all {} pass their test vectors", all_models.size());
}

}  // namespace ossa::mocap
