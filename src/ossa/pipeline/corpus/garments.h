#pragma once

#include "ossa/corpus/people/template.h"
#include "ossa/formats/format.h"
#include "ossa/pipeline/corpus/provenance.h"

namespace ossa::corpus {

/// The shells, and then the user's gear: files and folders of whatever `ossa dress` puts on.
std::vector<GarmentRow> make_garments(const Template& body, std::span<const std::string> gear,
                                      const ReadOptions& read, Registrar& registrar,
                                      Warnings& warnings);

}  // namespace ossa::corpus
