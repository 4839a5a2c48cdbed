#pragma once

#include <string>

#include "shaderlab/embedded.h"

// Which of our files stands for each of Unity's. A name is as an #include line has it.

namespace shadecast::shaderlab {

/// Whether it lies in the package of a render pipeline, which is never read even if it is there.
bool is_pipeline_include(const std::string& name);

/// Null if we have none.
const EmbeddedFile* our_include(const std::string& name);

/// Of a name that is neither the user's file nor one of ours: the word for its #error line.
std::string_view include_fault(const std::string& name);

/// The message for such a word, or nothing if `text` has none.
std::string_view include_message(std::string_view text);

}  // namespace shadecast::shaderlab
