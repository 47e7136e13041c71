#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ossa {

/// A NumPy array, in C order. Every floating type is held as float, and every integer type and bool
/// as a 64-bit integer. Text is UTF-8.
struct NpyArray {
  std::vector<std::size_t> shape;  ///< Empty for a scalar.
  std::variant<std::vector<float>, std::vector<std::int64_t>, std::vector<std::string>> values;

  bool operator==(const NpyArray&) const = default;
};

using NpzArrays = std::map<std::string, NpyArray, std::less<>>;

/// The most memory that the arrays of one file may take.
inline constexpr std::uint64_t max_npz_bytes = std::uint64_t{2} << 30;

/// As Python prints it: "(12, 3)".
std::string shape_text(const NpyArray& array);

/// One `.npy` file of version 1, 2 or 3, in either byte order and either layout. Pickled objects
/// are an Error, and are never run; so are records, complex numbers, and a shape that the bytes do
/// not fill. What the array takes is deducted from `budget_bytes`.
NpyArray decode_npy(std::string_view bytes, std::uint64_t& budget_bytes);
std::string encode_npy(const NpyArray& array);

/// What `numpy.savez` or `savez_compressed` wrote. Errors name the array but not the file.
NpzArrays decode_npz(std::string_view bytes, std::uint64_t budget_bytes = max_npz_bytes);
/// Uncompressed, as `numpy.savez` writes it.
std::string encode_npz(const NpzArrays& arrays);

}  // namespace ossa
