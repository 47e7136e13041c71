#include "ossa/pipeline/prediction.h"

#include "ossa/base/text.h"
#include "ossa/rig/convert/convert.h"
#include "ossa/rig/prediction/predictor.h"
#include "ossa/rig/weights/bind.h"

namespace ossa {

PredictionReport rig_by_prediction(Scene& scene, const PredictionOptions& options,
                                   bool keep_skeleton, SkeletonFamily family, Warnings& warnings) {
  if (options.command && !options.file.empty()) fail("give --prediction or --predictor, not both");
  if (keep_skeleton && joints_of(scene).empty()) {
    fail("there is no skeleton to keep; leave out --keep-skeleton to take the predicted one");
  }
  PredictionReport report;
  const std::string source = options.command
                                 ? fmt::format("--predictor \"{}\"", printable(*options.command))
                                 : to_string(options.file);
  with_context(source, [&] {
    Prediction prediction = decode_prediction(
        options.command ? run_predictor(*options.command, encode_request(scene, keep_skeleton),
                                        options.time_limit_s)
                        : read_file(options.file));
    report.skin = apply_prediction(scene, std::move(prediction), keep_skeleton, warnings);
  });
  if (!options.command) scene.origin.files.push_back(options.file);
  report.body = find_upright_body(scene);
  if (report.body && !keep_skeleton) report.body = convert_rig(scene, *report.body, family).body;
  return report;
}

}  // namespace ossa
