#include "shaderlab/generate/shadow_lookups.h"

#include "shaderlab/generate/trial_vertex.h"

namespace shadecast::shaderlab {

bool shifts_shadow_lookup(const CompiledPass& pass) {
  if (pass.moves) return false;
  const TrialVertex trial;
  const auto input = [&](const ScalarCode::Origin& from) {
    const double known = trial(from);
    return std::isnan(known) ? 0.3 + 0.1 * from.index : known;
  };
  const std::vector<double> at_vertex = pass.vertex.code.evaluate(input);
  const ScalarCode& code = pass.fragment.code;
  const std::vector<double> values = code.evaluate([&](const ScalarCode::Origin& from) {
    for (const Port& output : pass.vertex.outputs) {
      if (from.name == ":" + output.semantic && from.index < std::ssize(output.scalars))
        return at_vertex[output.scalars[from.index]];
    }
    return input(from);
  });
  const glm::dvec4 own = trial.model * trial.point;
  for (ScalarCode::Id id = 0; id < std::ssize(values); ++id) {
    const ScalarCode::Origin& origin = code.origin(id);
    if (origin.name != "shadecast_shadow" || origin.coordinates.empty()) continue;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(values[origin.coordinates[axis]] - own[axis]) > 1e-6) return true;
    }
  }
  return false;
}

}  // namespace shadecast::shaderlab
