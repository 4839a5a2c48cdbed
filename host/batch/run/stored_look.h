#pragma once

#include "batch/job/recipe.h"
#include "batch/store/record.h"

namespace shadecast {

/// A preset brings its own look, but a folder may hold its views in the `preview` look. Throws for
/// such a folder, unless the user names the look that they want.
void require_stored_look(const Job& job);

/// The same for one asset that is about to be replaced.
void require_stored_look(const Job& job, const Recipe& recipe, const Record& record,
                         const Path& stored);

}  // namespace shadecast
