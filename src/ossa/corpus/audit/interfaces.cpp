#include "ossa/corpus/audit/audit.h"

namespace ossa::corpus {

std::vector<Interface> all_interfaces() {
  return {
      {"clip to skeleton", "a wrong unit, axis or bind orientation", {"units", "poses", "floor"}},
      {"skeleton to mesh",
       "another body's joints, or skin that does not follow them",
       {"skeleton", "twist", "penetration"}},
      {"mesh to garment", "a figure that is not dressed", {"dressed"}},
      {"garment to pose",
       "cloth that passes through skin or other cloth",
       {},
       "look at `ossa corpus preview`"},
      {"mesh to camera", "a subject that is behind the camera, cut off or hidden", {"framing"}},
      {"plan to file", "a lost column, row or reference", {"schema", "references", "ranges"}},
      {"camera to label",
       "labels that do not lie on the image",
       {},
       "`ossa corpus verify` checks it after rendering"},
      {"label to file",
       "a shard that is missing or damaged",
       {},
       "`ossa corpus verify` checks it after rendering"},
  };
}

}  // namespace ossa::corpus
