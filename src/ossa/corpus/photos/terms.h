#pragma once

#include <array>
#include <string_view>

namespace ossa::corpus {

/// What a photograph's licence says of commercial use and of derivatives.
enum class PhotoTerms { free, attribution, share_alike, non_commercial, no_derivatives, unknown };

/// As reports spell them.
inline constexpr std::array<std::string_view, 6> photo_terms_names{
    "free", "attribution", "share_alike", "non_commercial", "no_derivatives", "unknown"};

constexpr std::string_view terms_name(PhotoTerms terms) {
  return photo_terms_names[static_cast<int>(terms)];
}

/// Goes by the licence's address alone, since data sets number and name licences as they please.
/// Any version, port or translation of a licence is that licence.
PhotoTerms terms_of_url(std::string_view url);

}  // namespace ossa::corpus
