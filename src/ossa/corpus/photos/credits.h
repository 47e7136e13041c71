#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ossa/corpus/photos/record.h"
#include "ossa/corpus/photos/terms.h"

// The two CSV files that go with filtered photographs.
namespace ossa::corpus {

/// One licence of a COCO file, and how many of its images have it.
struct PhotoLicence {
  std::string id;
  std::string name;
  std::string url;
  PhotoTerms terms = PhotoTerms::unknown;
  bool is_allowed = false;
  std::size_t images = 0;
  std::size_t person_images = 0;

  std::size_t kept() const { return is_allowed ? person_images : 0; }
};

std::string licence_table(std::span<const PhotoLicence> licences);

inline constexpr std::string_view attribution_header =
    "image_id,file_name,author,page,flickr_url,coco_url,licence,licence_url,share_alike\n";

/// `image` is an item of the file's `images`.
std::string attribution_row(const Record& image, const PhotoLicence& licence);

}  // namespace ossa::corpus
