#pragma once

#include "batch/inputs/input.h"
#include "batch/job/recipe.h"
#include "batch/store/input_places.h"

// What an earlier run's work means for this one.

namespace shadecast {

/// An input's output holds the pictures of another file.
class NameTaken : public Error {
 public:
  using Error::Error;
};

InputPlaces places_of(const Job& job, const Recipe& recipe, const Input& input);

/// Empty if the output is missing or its record is damaged. Throws if it is another program's.
std::optional<Record> stored_record(const Job& job, const Input& input);

/// Whether the output is whole, and was made from this source by this recipe. Throws if it is not
/// ours to replace.
bool is_finished(const Job& job, const Recipe& recipe, const Input& input);

/// The same, unless a run was killed just as it finished, and left its list of files behind.
bool needs_nothing(const Job& job, const Recipe& recipe, const Input& input);

}  // namespace shadecast
