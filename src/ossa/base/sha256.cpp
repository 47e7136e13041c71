#include "ossa/base/sha256.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ossa/base/bytes.h"

namespace ossa {
namespace {

using Word = std::uint32_t;
using Digest = std::array<Word, 8>;
using Rounds = std::array<Word, 64>;

constexpr std::size_t block_bytes = 64;

/// The standard's constants: the first 32 fractional bits of a root of each of the first primes.
template <class Words>
Words prime_roots(double exponent) {
  Words words{};
  int prime = 1;
  for (Word& word : words) {
    for (int divisor = 0; divisor != prime;) {
      ++prime;
      for (divisor = 2; prime % divisor != 0;) ++divisor;
    }
    word = static_cast<Word>(std::ldexp(std::fmod(std::pow(prime, exponent), 1), 32));
  }
  return words;
}

void absorb(Digest& digest, const Rounds& constants, const char* block) {
  using std::rotr;
  Rounds w{};
  for (int t = 0; t < 16; ++t) w[t] = load_number<Word>(block + 4 * t, std::endian::big);
  for (int t = 16; t < 64; ++t) {
    const Word early = rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3;
    const Word late = rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10;
    w[t] = w[t - 16] + early + w[t - 7] + late;
  }
  auto [a, b, c, d, e, f, g, h] = digest;
  for (int t = 0; t < 64; ++t) {
    const Word choice = (e & f) ^ (~e & g);
    const Word majority = (a & b) ^ (a & c) ^ (b & c);
    const Word sum = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + choice + constants[t] + w[t];
    const Word first = sum + (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + majority;
    h = g, g = f, f = e, e = d + sum, d = c, c = b, b = a, a = first;
  }
  const Digest added{a, b, c, d, e, f, g, h};
  for (std::size_t i = 0; i < digest.size(); ++i) digest[i] += added[i];
}

}  // namespace

std::string sha256(std::string_view bytes) {
  const std::size_t whole = bytes.size() / block_bytes * block_bytes;
  std::string tail = std::string(bytes.substr(whole)) + '\x80';
  while ((tail.size() + sizeof(std::uint64_t)) % block_bytes != 0) tail += '\0';
  append_number(tail, std::uint64_t{8} * bytes.size(), std::endian::big);

  const auto constants = prime_roots<Rounds>(1.0 / 3);
  auto digest = prime_roots<Digest>(1.0 / 2);
  for (const std::string_view part : {bytes.substr(0, whole), std::string_view(tail)}) {
    for (std::size_t at = 0; at < part.size(); at += block_bytes) {
      absorb(digest, constants, part.data() + at);
    }
  }
  return fmt::format("{:08x}", fmt::join(digest, ""));
}

}  // namespace ossa
