#include "ossa/corpus/photos/credits.h"

#include <fmt/format.h>

#include "ossa/base/csv.h"

namespace ossa::corpus {
namespace {

/// COCO names no photographer, but the photograph's page does, and Flickr's files start with the
/// number of that page.
std::string flickr_page(std::string_view file_url) {
  if (!matches_glob("*.static*flickr.com/*", file_url)) return {};
  const std::string_view name = file_url.substr(file_url.rfind('/') + 1);
  const std::size_t digits = name.find_first_not_of("0123456789");
  if (digits == 0 || digits == std::string_view::npos || name[digits] != '_') return {};
  return fmt::format("https://www.flickr.com/photo.gne?id={}", name.substr(0, digits));
}

}  // namespace

std::string licence_table(std::span<const PhotoLicence> licences) {
  std::string table = "id,name,url,terms,allowed,images,person_images,kept\n";
  for (const PhotoLicence& it : licences) {
    table += fmt::format("{},{},{},{},{},{},{},{}\n", csv_text(it.id), csv_text(it.name),
                         csv_text(it.url), terms_name(it.terms), it.is_allowed, it.images,
                         it.person_images, it.kept());
  }
  return table;
}

std::string attribution_row(const Record& image, const PhotoLicence& licence) {
  return fmt::format("{},{},{},{},{},{},{},{},{}\n", csv_text(image["id"]),
                     csv_text(image["file_name"]),
                     csv_text(image.first_of({"author", "creator", "photographer"})),
                     csv_text(flickr_page(image["flickr_url"])), csv_text(image["flickr_url"]),
                     csv_text(image.first_of({"coco_url", "url"})), csv_text(licence.name),
                     csv_text(licence.url), licence.terms == PhotoTerms::share_alike);
}

}  // namespace ossa::corpus
