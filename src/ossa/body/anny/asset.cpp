#include "ossa/body/anny/asset.h"

#include "ossa/assets/download.h"
#include "ossa/body/anny/wheel.h"

namespace ossa::anny {

const Asset& asset() {
  static const Asset anny{
      .name = "anny",
      .summary = "The parametric human of `ossa body`",
      .licence = "CC0-1.0 (the data that is kept); Apache-2.0 (the package)",
      .credit = "ANNY by NAVER Corp., on MakeHuman's data; face shapes by Mika Suominen",
      .package = {&pip_client(), "anny", "0.6.2",
                  "bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2", 47'711'600},
      .build =
          [](std::string_view wheel) {
            return std::vector<ZipMember>{{"model", pack_model(read_wheel(wheel))}};
          },
      .format = 2};
  return anny;
}

Model model_of(const LoadedAsset& loaded) { return unpack_model(loaded.parts.begin()->second); }

}  // namespace ossa::anny
