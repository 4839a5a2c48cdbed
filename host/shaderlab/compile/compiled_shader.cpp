#include "shaderlab/compile/compiled_shader.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "io/error.h"
#include "shaderlab/compile/disk_cache.h"
#include "shaderlab/compile/nvrtc.h"
#include "shaderlab/compile/tools.h"
#include "shaderlab/embedded.h"

namespace shadecast::shaderlab {
namespace {

std::string compile_for_cpu(const std::string& source) {
  const WorkFolder folder;
  write_file(folder / "shader.c", source);
  const ToolResult result =
      run_tool(c_compiler,
               {"-std=c11", "-O2", "-w", "-fPIC", "-shared", "-fno-math-errno", "-ffp-contract=off",
#ifdef __x86_64__
                "-msse4.1",
#endif
                "-o", folder / "shader.so", folder / "shader.c", "-lm"});
  if (!result.succeeded)
    throw Error("the C compiler failed on a shader: {}", result.messages.substr(0, 1000));
  return std::string(read_file(folder / "shader.so").bytes);
}

std::string processor_family() {
  utsname system{};
  uname(&system);
  return system.machine;
}

}  // namespace

/// A shared library that is loaded from memory, since clusters mount homes and /tmp with noexec.
/// The loader knows it by its descriptor's number, so that stays open for as long.
class CompiledShader::Library {
 public:
  explicit Library(std::string_view bytes) : file_(memfd_create("shader", MFD_CLOEXEC)) {
    if (write(file_, bytes.data(), bytes.size()) == std::ssize(bytes)) {
      handle_ = dlopen(fmt::format("/proc/self/fd/{}", file_).c_str(), RTLD_NOW);
    }
    if (handle_ != nullptr) return;
    const char* reason = dlerror();
    close(file_);
    throw Error("cannot load a compiled shader: {}",
                reason != nullptr ? reason : "there is no memory or file descriptor for it");
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() {
    dlclose(handle_);
    close(file_);
  }

  void* symbol(const char* name) const { return dlsym(handle_, name); }

 private:
  int file_;
  void* handle_ = nullptr;
};

CompiledShader::CompiledShader(GeneratedShader generated) : generated_(std::move(generated)) {}
CompiledShader::~CompiledShader() = default;

std::shared_ptr<const CompiledShader> CompiledShader::of(const ShaderPlan& plan) {
  using Entry = std::pair<std::string, std::shared_ptr<const CompiledShader>>;
  constexpr std::size_t max_kept = 64;
  // Threads mostly want the same shader, so they wait here for the first to compile it.
  static std::mutex mutex;
  static std::list<Entry> recent;
  const std::string key = to_text(plan);
  const std::scoped_lock lock(mutex);
  if (const auto known = std::ranges::find(recent, key, &Entry::first); known != recent.end()) {
    recent.splice(recent.begin(), recent, known);
    return known->second;
  }
  const std::string text = cached(key, [&] { return to_text(generate_shader(plan)); });
  if (recent.size() == max_kept) recent.pop_back();
  return recent.emplace_front(key, std::make_shared<CompiledShader>(generated_from_text(text)))
      .second;
}

void* CompiledShader::symbol(const char* name) const {
  const std::scoped_lock lock(mutex_);
  if (!library_) {
    library_ = std::make_unique<Library>(cached(processor_family() + generated_.code, [&] {
      return compile_for_cpu(std::string(shader_library()) + generated_.code);
    }));
  }
  return library_->symbol(name);
}

ShaderCode::Function CompiledShader::for_cpu() const {
  return reinterpret_cast<Function>(symbol("shadecast_shade"));
}

CompiledShader::Placer CompiledShader::placer() const {
  return reinterpret_cast<Placer>(symbol("shadecast_place"));
}

std::string_view CompiledShader::for_gpu(int compute_capability) const {
  const std::scoped_lock lock(mutex_);
  std::string& module = modules_[compute_capability];
  if (module.empty()) {
    module = cached(
        fmt::format("CUDA {} sm_{}{}", SHADECAST_CUDA_MAJOR, compute_capability, generated_.code),
        [&] {
          return compile_with_nvrtc(std::string(shader_library()) + generated_.code,
                                    compute_capability);
        });
  }
  return module;
}

}  // namespace shadecast::shaderlab
