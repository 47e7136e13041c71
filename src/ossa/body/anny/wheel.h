#pragma once

#include "ossa/base/error.h"
#include "ossa/base/zip.h"
#include "ossa/body/anny/model.h"

namespace ossa::anny {

/// Builds the model from the wheel of the Python package `anny`. Only its CC0 files are opened.
Model read_wheel(std::string_view bytes);

// The steps of `read_wheel`.

/// The files under a wheel's "anny/data/", by their names below it.
class Wheel {
 public:
  explicit Wheel(std::string_view bytes);

  /// Sorted.
  std::vector<std::string> names_like(std::string_view glob) const;
  /// Unpacked, and then gunzipped if its name ends in ".gz".
  std::string read(std::string_view name) const;

 private:
  std::vector<ZipEntry> entries_;
};

/// MakeHuman's unit is the decimetre.
inline constexpr float wheel_unit_m = 0.1f;

/// The index of one of `count` things that a file's number names, or an Error.
std::uint32_t checked_index(double number, std::size_t count);

void read_base_mesh(const Wheel& wheel, Model& model);
void read_rig(const Wheel& wheel, Model& model);
void read_targets(const Wheel& wheel, Model& model);

/// A local change as the wheel lists it: the names of its two targets' files.
struct OppositeTargets {
  std::string region;
  std::string more;
  std::string less;
};

std::vector<OppositeTargets> read_opposites(const Wheel& wheel);

/// Removes the quads that touch points `first` to `last`, and closes the hole with a strip of
/// quads.
void flatten_patch(std::vector<Quad>& quads, VertexIndex first, VertexIndex last);

}  // namespace ossa::anny
