#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/file.h"

namespace ossa {

struct Sound {
  int rate_hz = 0;
  int channels = 1;
  std::vector<float> samples;  ///< Channels interleaved; finite, and full scale is -1 to 1.

  std::size_t frames() const { return samples.size() / channels; }
  double duration_s() const { return rate_hz > 0 ? static_cast<double>(frames()) / rate_hz : 0; }
};

/// Integers of 8 to 32 bits, floats of 32 or 64, A-law and mu-law, in any number of channels, under
/// a plain, extensible, RF64 or big-endian header. A file that ends early gives what it holds,
/// since programs that write to a pipe cannot state a length. Anything else is an Error.
Sound decode_wav(std::string_view bytes);
/// The same, with the file's name in the Error.
Sound read_wav(const Path& path);

/// As 16-bit integers, clipped at full scale.
std::string encode_wav(const Sound& sound);

/// The mean of the channels at another rate, without aliasing.
Sound to_mono(const Sound& sound, int rate_hz);

}  // namespace ossa
