#include "ossa/pipeline/corpus/import_job.h"

#include "ossa/base/parallel.h"
#include "ossa/base/sha256.h"
#include "ossa/corpus/import/import.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/corpus/garments.h"

namespace ossa::corpus {
namespace {

/// Sets its name, full path, hash and size.
void look_at(Photograph& photograph, const Path& folder) {
  SourceRow& source = photograph.source;
  const Path path = absolute(folder / to_path(source.path)).lexically_normal();
  source.name = to_string(path.stem());
  source.path = to_string(path);
  if (std::error_code unseen; !is_regular_file(path, unseen)) {
    if (!photograph.size)
      fail("{} is not there; give --images FOLDER, or state its size", source.path);
    return;
  }
  with_context(source.path, [&] {
    const std::string bytes = read_file(path);
    const PixelSize size = image_size(bytes);
    if (photograph.size.value_or(size) != size) {
      fail("it has {} by {} pixels, but the estimates are for {} by {}", size.width, size.height,
           photograph.size->width, photograph.size->height);
    }
    photograph.size = size;
    source.sha256 = sha256(bytes);
  });
}

}  // namespace

Plan import_corpus(const Template& body, const ImportJob& job, Warnings& warnings) {
  const Path folder = job.images.empty() ? job.estimates.parent_path() : job.images;
  Estimates estimates = with_context(to_string(job.estimates), [&] {
    const std::string bytes = read_file(job.estimates);
    Estimates found = parse_estimates(bytes);
    found.model.path = to_string(job.estimates.filename());
    found.model.sha256 = sha256(bytes);
    keep_adults(found.photographs, warnings);
    if (found.photographs.empty()) fail("no photograph shows only adults");
    parallel_for(found.photographs.size(), [&](std::size_t p) {
      Photograph& photograph = found.photographs[p];
      with_context(fmt::format("line {}", photograph.line), [&] { look_at(photograph, folder); });
    });
    return found;
  });

  Plan plan{first_sources(0)};
  Registrar registrar(plan, job.declarations);
  const Id model = estimates.model.id = plan.sources.size();
  plan.sources.push_back(estimates.model);
  int missing = 0;
  for (Photograph& photograph : estimates.photographs) {
    photograph.source.id = registrar.add({photograph.source.path, folder}, photograph.source);
    missing += photograph.source.sha256.empty();
  }
  if (missing > 0) warn(warnings, "{} photographs are not there, and so have no hash", missing);
  plan.garments = make_garments(body, {}, {}, registrar, warnings);
  add_estimates(plan, body, model, estimates.photographs, job.split_shares);
  return plan;
}

}  // namespace ossa::corpus
