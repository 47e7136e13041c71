// The libFuzzer target for every parser of ours. `--input=DIR/input.obj` chooses the parser by its
// extension, and is where the bytes are said to come from. An Error is the right answer to bad
// bytes; any other exception, a sanitizer's report, a hang or a huge allocation is a finding.

#include "ossa/base/parallel.h"
#include "ossa/formats/io.h"
#include "ossa/formats/mhclo/mhclo.h"
#include "ossa/formats/npz/npz.h"
#include "ossa/formats/obj/mtl.h"
#include "ossa/media/codec.h"
#include "ossa/media/wav.h"
#include "ossa/mocap/io/cameras.h"
#include "ossa/mocap/io/landmark_file.h"
#include "ossa/pipeline/capture/ledger.h"
#include "ossa/pipeline/stage/production.h"
#include "ossa/rig/prediction/prediction.h"
#include "settings.h"
#include "support/sample_scene.h"

namespace ossa {
namespace {

Path input;

/// An archive's checksums stop most mutations, so its arrays are also fuzzed alone, as ".npy".
void write_numpy_seeds() {
  const std::string archive = encode_request(sample_scene(0), true);
  const Path seeds = input.parent_path() / "seeds";
  if (extension_of(input) == ".npz") return write_file(seeds / "request", archive);
  for (const auto& [name, array] : decode_npz(archive)) write_file(seeds / name, encode_npy(array));
}

/// Puts what our own writer makes in `seeds` beside the input, and its side files with the input.
void write_seeds() {
  const std::string extension = extension_of(input);
  if (extension.starts_with(".np")) return write_numpy_seeds();
  if (extension == ".wav") {
    return write_file(input.parent_path() / "seeds" / "0",
                      encode_wav({44100, 2, std::vector(64, 0.5f)}));
  }
  if (extension == ".mhclo") {
    write_file(input.parent_path() / "cloth.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  }
  if (extension != ".mtl" && !is_scene_file(input)) return;  // Its seeds are in fuzz/seeds.
  const Path written = Path(input).replace_extension(extension == ".mtl" ? ".obj" : extension);
  std::vector<WriteOptions> variants{{}, {.encoding = Encoding::ascii}};
  if (extension == ".ply") variants.push_back({.encoding = Encoding::big_endian});
  if (extension == ".glb") variants.push_back({.compress = true});
  for (std::size_t i = 0; i < variants.size(); ++i) {
    Warnings ignored;
    write_files(encode_scene(sample_scene(0), written, variants[i], ignored));
    write_file(input.parent_path() / "seeds" / std::to_string(i), read_file(input));
  }
}

void parse(std::string_view bytes) {
  const ReadOptions options;
  Warnings warnings;
  const std::string extension = extension_of(input);
  if (extension == ".npz") {
    decode_prediction(bytes);
  } else if (extension == ".npy") {
    std::uint64_t budget_bytes = max_npz_bytes;
    decode_npy(bytes, budget_bytes);
  } else if (extension == ".wav") {
    to_mono(decode_wav(bytes), 8000);
  } else if (extension == ".mtl") {
    Scene scene;
    TextureFiles textures{scene, input, options, warnings};
    read_mtl(bytes, textures, warnings);
  } else if (extension == ".mhclo") {
    write_file(input, std::string(bytes));
    bound_mesh(read_mhclo(input, options, warnings), std::array{axis_x, axis_y, axis_z});
  } else if (extension == ".trc" || extension == ".landmarks") {
    mocap::encode_landmarks(mocap::decode_landmarks(bytes, {}, warnings));
  } else if (extension == ".cameras") {
    std::array views{mocap::View{"cam1.mp4", 1080, 1920}};
    mocap::assign_cameras(mocap::decode_cameras(bytes), views);
  } else if (extension == ".toml") {
    parse_as_every_settings_file(bytes, input);
  } else if (extension == ".scene") {
    write_file(input, std::string(bytes));
    staging::open_production(input, options, warnings);
  } else if (extension == ".tsv") {
    write_file(input, std::string(bytes));
    read_ledger(input);
  } else if (extension == ".image") {
    constexpr std::int64_t most_pixels = 1 << 20;  // More would only slow the run.
    if (image_size(bytes).area() <= most_pixels) decode_image(bytes);
  } else {
    decode_scene(bytes, input, options, warnings);
  }
}

}  // namespace
}  // namespace ossa

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  constexpr std::string_view flag = "--input=";
  for (const std::string_view argument : std::span(*argv, *argc)) {
    if (argument.starts_with(flag)) ossa::input = ossa::to_path(argument.substr(flag.size()));
  }
  if (ossa::input.empty()) {
    fmt::print(stderr, "give {}DIR/input.EXTENSION, or use `./x fuzz`\n", flag);
    std::exit(2);
  }
  ossa::set_thread_count(1);  // The same input must take the same path.
  ossa::write_seeds();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    ossa::parse({reinterpret_cast<const char*>(data), size});
  } catch (const ossa::Error&) {
    return 0;
  }
  return 0;
}
