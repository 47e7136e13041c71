#include "ossa/corpus/photos/terms.h"

#include <string>

#include "ossa/base/text.h"

namespace ossa::corpus {
namespace {

/// Dedications, and statements that no copyright is known or held.
constexpr std::array<std::string_view, 6> free_addresses{
    "creativecommons.org/publicdomain/", "creativecommons.org/licenses/publicdomain/",
    "flickr.com/commons/usage/",         "usa.gov/copyright.shtml/",
    "usa.gov/government-works/",         "usa.gov/government-copyright/"};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Host and path in lower case, ending in a slash.
std::string address_of(std::string_view url) {
  const std::string lower = lower_case(trim(url.substr(0, url.find_first_of("?#"))));
  std::string_view rest = lower;
  for (const std::string_view prefix : {"https:", "http:", "//", "www."}) take_prefix(rest, prefix);
  return std::string(rest) + '/';
}

}  // namespace

PhotoTerms terms_of_url(std::string_view url) {
  const std::string address = address_of(url);
  if (address.find("/../") != std::string::npos) return PhotoTerms::unknown;
  for (const std::string_view known : free_addresses) {
    if (address.starts_with(known)) return PhotoTerms::free;
  }
  std::string_view rest = address;
  if (!take_prefix(rest, "creativecommons.org/licenses/")) return PhotoTerms::unknown;
  const std::string code = '-' + std::string(rest.substr(0, rest.find('/'))) + '-';
  if (code.find("-nc-") != std::string::npos) return PhotoTerms::non_commercial;
  if (code.find("-nd-") != std::string::npos) return PhotoTerms::no_derivatives;
  if (code == "-by-sa-" || code == "-sa-") return PhotoTerms::share_alike;
  return code == "-by-" ? PhotoTerms::attribution : PhotoTerms::unknown;
}

}  // namespace ossa::corpus
