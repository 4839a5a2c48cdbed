#pragma once

#include <map>
#include <mutex>

#include "shaderlab/generate/generate.h"

namespace shadecast::shaderlab {

class CompiledShader final : public ShaderCode {
 public:
  /// Compiles a plan, or finds it in this process or on disk. Any thread may call this.
  static std::shared_ptr<const CompiledShader> of(const ShaderPlan& plan);

  explicit CompiledShader(GeneratedShader generated);
  ~CompiledShader() override;

  const GeneratedShader& generated() const { return generated_; }

  /// Gives the SV_POSITION of a fragment's first corner, in one of the passes that may move it.
  using Placer = void (*)(const ShaderJob*, ShaderFragment*, int pass, float* position);

  Placer placer() const;
  Function for_cpu() const override;
  std::string_view for_gpu(int compute_capability) const override;

 private:
  class Library;

  void* symbol(const char* name) const;

  GeneratedShader generated_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Library> library_;
  mutable std::map<int, std::string> modules_;
};

}  // namespace shadecast::shaderlab
