#include "shaderlab/compile/nvrtc.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "io/error.h"
#include "io/files.h"

namespace shadecast::shaderlab {
namespace {

/// NVRTC opens its built-ins by their bare name, which finds them outside the loader's path only
/// if they are loaded already.
void* open_with_built_ins(const Path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr || !library.has_parent_path()) return handle;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(library.parent_path(), ignored)) {
    if (entry.path().filename().native().starts_with("libnvrtc-builtins.so."))
      dlopen(entry.path().c_str(), RTLD_NOW);
  }
  return handle;
}

void* open_nvrtc() {
  // A driver that runs this program runs the code of its own major version of CUDA.
  const std::string name = fmt::format("libnvrtc.so.{}", SHADECAST_CUDA_MAJOR);
  std::vector<Path> places = {name};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const char* root = std::getenv(variable)) {
      places.insert(places.end(), {Path(root) / "lib64" / name, Path(root) / "lib" / name});
    }
  }
  places.push_back("/usr/local/cuda/lib64" / Path(name));
  if (const char* chosen = std::getenv("SHADECAST_NVRTC")) places = {chosen};
  for (const Path& place : places) {
    if (void* handle = open_with_built_ins(place)) return handle;
  }
  throw Error(
      "user shaders need NVRTC on a GPU, and {} cannot be loaded. Install the CUDA Toolkit {}, "
      "name its {} in SHADECAST_NVRTC, or use --backend cpu",
      places[0].string(), SHADECAST_CUDA_MAJOR, name);
}

/// Returns NVRTC's status, which is 0 for success. Its arguments are all ints and pointers.
template <class... Arguments>
int try_call(const char* name, Arguments... arguments) {
  static void* const library = open_nvrtc();
  void* function = dlsym(library, name);
  return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  if (const int status = try_call(name, arguments...))
    throw Error("{} failed with status {}", name, status);
}

std::string fetch(void* program, const std::string& what) {
  std::size_t size = 0;
  call(("nvrtcGet" + what + "Size").c_str(), program, &size);
  std::string bytes(size, '\0');
  call(("nvrtcGet" + what).c_str(), program, bytes.data());
  return bytes;
}

/// The newest that NVRTC knows and the GPU runs.
int best_architecture(int compute_capability) {
  int count = 0, best = 0;
  call("nvrtcGetNumSupportedArchs", &count);
  std::vector<int> known(count);
  call("nvrtcGetSupportedArchs", known.data());
  for (const int each : known) best = each <= compute_capability ? std::max(best, each) : best;
  return best > 0 ? best : compute_capability;
}

}  // namespace

std::string nvrtc_version() {
  int major = 0, minor = 0;
  call("nvrtcVersion", &major, &minor);
  return fmt::format("{}.{}", major, minor);
}

std::string compile_with_nvrtc(const std::string& source, int compute_capability) {
  const int architecture = best_architecture(compute_capability);
  const bool exact = architecture == compute_capability;
  const std::string target = fmt::format("-arch={}_{}", exact ? "sm" : "compute", architecture);
  // Without fused multiply-add, a shader's steps and thresholds fall where the CPU's do.
  const char* const options[] = {target.c_str(), "-std=c++17", "-fmad=false", "-w"};

  void* program = nullptr;
  const char* const* const none = nullptr;
  call("nvrtcCreateProgram", &program, source.c_str(), "shader.cu", 0, none, none);
  const std::unique_ptr<void, void (*)(void*)> owner(
      program, [](void* p) { try_call("nvrtcDestroyProgram", &p); });
  if (try_call("nvrtcCompileProgram", program, static_cast<int>(std::size(options)), options) !=
      0) {
    throw Error("NVRTC failed: {}", fetch(program, "ProgramLog").substr(0, 1000).c_str());
  }
  return fetch(program, exact ? "CUBIN" : "PTX");
}

}  // namespace shadecast::shaderlab
