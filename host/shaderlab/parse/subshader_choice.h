#pragma once

#include "shaderlab/parse/shader_file.h"
#include "shaderlab/project/unity_project.h"

namespace shadecast::shaderlab {

/// A tag's value in lower case, or nothing.
std::string tag(const Commands& commands, const std::string& name);

/// Whether Unity's forward renderer keeps a pass of this LightMode out of the picture.
bool is_never_drawn(std::string_view light_mode);

/// Whether it is for URP: by its tag, or else by its passes' light modes or includes.
bool is_universal(const ShaderFile& shader, const SubShader& subshader);

/// The first that runs on OpenGL, or else on another desktop renderer. In a project without URP,
/// those for URP come last. Throws if there is none, or if it needs a GrabPass.
const SubShader& choose_subshader(const ShaderFile& shader);

/// What a UsePass borrows.
struct BorrowedPasses {
  ShaderFile shader;
  std::vector<PassSource> passes;
};

/// `name` is as in "Toon/Lit/FORWARD". Nothing if the project has no such shader; throws if that
/// has no such pass.
std::optional<BorrowedPasses> borrow_passes(UnityProject& project, const std::string& name);

}  // namespace shadecast::shaderlab
