#pragma once

#include <optional>

#include "shaderlab/spirv/operations.h"
#include "shaderlab/spirv/uniforms.h"

namespace shadecast::shaderlab {

/// An input or output of a stage.
struct Port {
  std::string semantic;  ///< In upper case and always numbered, as in "COLOR0". May be empty.
  std::string name;      ///< Without the struct around it.
  bool flat = false;
  bool no_perspective = false;
  Scalars scalars;
};

struct Condition {
  ScalarCode::Id test;
  bool holds;
};

/// A vertex or fragment function. Its code returns 0 where it discards or runs out of loop rounds,
/// and otherwise reaches its end. Nothing sets its inputs or reads its outputs yet.
struct Stage {
  ScalarCode code;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<std::optional<Condition>> discards;  ///< The test right before each, if there is one.
  bool has_loops = false;
};

/// Translates a module whose one function calls no other.
Stage translate(const SpirvModule& module, UniformLayout& layout);

}  // namespace shadecast::shaderlab
