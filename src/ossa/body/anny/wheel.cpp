#include "ossa/body/anny/wheel.h"

#include "ossa/base/text.h"
#include "ossa/body/anny/influences.h"
#include "ossa/body/anny/paint.h"
#include "ossa/media/codec.h"

namespace ossa::anny {
namespace {

Bitmap read_mask(const Wheel& wheel, std::string_view part) {
  const std::string name = fmt::format("mpfb2/textures/mpfb_{}.jpg", part);
  const std::string bytes = wheel.read(name);
  return with_context(name, [&] { return decode_image(bytes); });
}

}  // namespace

Wheel::Wheel(std::string_view bytes) {
  constexpr std::string_view folder = "anny/data/";
  for (ZipEntry& entry : list_zip(bytes)) {
    if (!entry.name.starts_with(folder)) continue;
    entry.name.erase(0, folder.size());
    entries_.push_back(std::move(entry));
  }
  std::ranges::sort(entries_, {}, &ZipEntry::name);
}

std::vector<std::string> Wheel::names_like(std::string_view glob) const {
  std::vector<std::string> names;
  for (const ZipEntry& entry : entries_) {
    if (matches_glob(glob, entry.name)) names.push_back(entry.name);
  }
  return names;
}

std::string Wheel::read(std::string_view name) const {
  const ZipEntry* entry = find_zip_entry(entries_, name);
  if (entry == nullptr) fail("lacks the file {}", name);
  std::string bytes = unzip(*entry);
  if (name.ends_with(".gz")) return with_context(name, [&] { return gunzip(bytes); });
  return bytes;
}

std::uint32_t checked_index(double number, std::size_t count) {
  if (!(number >= 0 && number < count)) fail("the index {} is not below {}", number, count);
  return static_cast<std::uint32_t>(number);
}

Model read_wheel(std::string_view bytes) {
  const Wheel wheel(bytes);
  Model model;
  read_base_mesh(wheel, model);
  read_rig(wheel, model);
  limit_influences(model);
  read_targets(wheel, model);
  const SkinMasks masks{read_mask(wheel, "lips"), read_mask(wheel, "inside-mouth"),
                        read_mask(wheel, "fingernails")};
  model.skin_png = encode_image(paint_skin(model, masks), ImageFormat::png);
  return model;
}

}  // namespace ossa::anny
