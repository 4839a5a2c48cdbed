#pragma once

#include "batch/job/job.h"

namespace shadecast {

/// A preset brings its own look, but a folder may hold its views in the `preview` look. Throws for
/// such a folder, unless the user names the look that they want.
void require_stored_look(const Job& job);

}  // namespace shadecast
