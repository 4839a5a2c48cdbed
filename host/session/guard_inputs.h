#pragma once

#include "asset/provenance.h"
#include "import/common/import_options.h"

// No output replaces a file that an input names, whether that file is drawn or not.

namespace shadecast {

/// Throws if `output` is one of the inputs, or would be taken for a missing texture next time.
/// `option` gives an output another name.
void refuse_to_replace(const Path& output, const Provenance& inputs, const ImportOptions& options,
                       std::string_view option = "-o");

/// The inputs that exist in this folder's tree.
std::vector<Path> files_within(const Path& folder, const Provenance& inputs);

}  // namespace shadecast
