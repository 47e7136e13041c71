#include "ossa/formats/npz/npz.h"

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/base/zip.h"

namespace ossa {
namespace {

constexpr std::string_view suffix = ".npy";
/// A matrix with one 1 a row packs about 300 to 1, and nothing but padding packs 1000 to 1.
constexpr std::uint64_t most_packing = 600;
/// Entries up to this size may pack as well as they like.
constexpr std::uint64_t harmless_bytes = std::uint64_t{32} << 20;

NpyArray decode_entry(const ZipEntry& entry, std::uint64_t& budget_bytes) {
  if (entry.size > harmless_bytes && entry.size / most_packing > entry.packed.size()) {
    fail(
        "{} bytes claim to unpack to {}, as a zip bomb does; if the array is real, save it with "
        "numpy.savez, uncompressed",
        entry.packed.size(), entry.size);
  }
  const std::string bytes = unzip(entry, budget_bytes);
  return decode_npy(bytes, budget_bytes);
}

}  // namespace

NpzArrays decode_npz(std::string_view bytes, std::uint64_t budget_bytes) {
  if (!bytes.starts_with("PK")) fail("this is no .npz archive; write one with numpy.savez");
  NpzArrays arrays;
  for (const ZipEntry& entry : list_zip(bytes)) {
    std::string name = valid_utf8(entry.name);
    if (!name.ends_with(suffix)) {
      fail("\"{}\" in the archive is no NumPy array; write the file with numpy.savez",
           printable(name));
    }
    name.resize(name.size() - suffix.size());
    with_context(fmt::format("array \"{}\"", printable(name)), [&] {
      if (arrays.contains(name)) fail("the archive has it twice");
      arrays[name] = decode_entry(entry, budget_bytes);
    });
  }
  return arrays;
}

std::string encode_npz(const NpzArrays& arrays) {
  std::vector<ZipMember> members;
  for (const auto& [name, array] : arrays) {
    members.push_back({name + std::string(suffix), encode_npy(array)});
  }
  return write_zip(members, ZipPacking::stored);
}

}  // namespace ossa
