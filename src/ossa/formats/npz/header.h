#pragma once

#include <bit>
#include <string>
#include <string_view>
#include <vector>

namespace ossa::npy {

struct Header {
  char kind = 'f';  ///< NumPy's letter: b, i, u, f, S or U.
  std::size_t item_bytes = 4;
  std::endian order = std::endian::little;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
};

/// Reads the header off the front of an `.npy` file, leaving its data.
Header take_header(std::string_view& bytes);
/// Version 1, little-endian and in C order.
std::string print_header(char kind, std::size_t item_bytes, std::string_view shape);

}  // namespace ossa::npy
