// The calls of the CUDA driver: contexts, and PTX modules, which are translated as they load.

#include <cuda.h>
#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "state.h"

namespace ptx {
namespace {

using Path = std::filesystem::path;

/// Where link.py has put this library and the translator.
Path own_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(own_folder), &library);
  return Path(library.dli_fname).parent_path();
}

/// Returns a library of the kernels in `ptx`, kept from an earlier run if there is one.
Path translate(const char* ptx) {
  const Path folder = own_folder();
  std::ostringstream inputs(ptx, std::ios::ate);
  for (const Path& file :
       std::set<Path>(std::filesystem::directory_iterator(folder / "translator"), {})) {
    inputs << std::ifstream(file).rdbuf();
  }
  const std::string stem = folder / "jit" / std::to_string(std::hash<std::string>()(inputs.str()));
  if (std::filesystem::exists(stem + ".so")) return stem + ".so";

  // Other processes may be translating the same module.
  const std::string own_stem = stem + "-" + std::to_string(getpid());
  const std::string source = own_stem + ".ptx", library = own_stem + ".so";
  std::string words[] = {PYTHON, "-B", folder / "translator/ptx2c.py", source, library, CLANG};
  std::ofstream(source) << ptx;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, PYTHON, nullptr, nullptr, arguments.data(), environ) == 0) {
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  }
  if (status != 0) stop("cuModuleLoadData cannot translate " + source);
  std::filesystem::rename(library, stem + ".so");
  return stem + ".so";
}

}  // namespace
}  // namespace ptx

using namespace ptx;

// NVRTC takes these two answers to mean that there is no driver, and so no cache to use.
CUresult cuInit(unsigned) { return CUDA_ERROR_NO_DEVICE; }
CUresult cuGetExportTable(const void**, const CUuuid*) { return CUDA_ERROR_NOT_SUPPORTED; }

// A context's handle is its device's number plus one.
CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = reinterpret_cast<CUcontext>(has_context ? current_device + 1l : 0);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  has_context = context != nullptr;
  current_device = has_context ? reinterpret_cast<long>(context) - 1 : 0;
  return CUDA_SUCCESS;
}

// Named through the assembler, since only the headers of CUDA 12.5 and later declare it.
CUresult record_context(CUcontext context, CUevent event) asm("cuCtxRecordEvent");
CUresult record_context(CUcontext context, CUevent event) {
  const auto lock = enter("cuCtxRecordEvent");
  if (context == nullptr || reinterpret_cast<long>(context) - 1 != event->device) {
    return CUDA_ERROR_INVALID_CONTEXT;
  }
  if (break_capture()) return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  event->waits.clear();
  for (CUstream_st* stream : state().streams) {
    if (stream->device == event->device && !stream->queue.empty()) {
      event->waits.emplace_back(stream, stream->runs);
    }
  }
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  const auto lock = enter(__func__);
  if (!has_context) {
    warn("cuModuleLoadData with no current context");
    return CUDA_ERROR_INVALID_CONTEXT;
  }
  const auto* const text = static_cast<const char*>(image);
  if (strstr(text, ".version") == nullptr) stop("cuModuleLoadData supports only PTX");
  static auto& loaded = *new std::map<Path, const Kernel*>;
  const Path library = translate(text);
  if (!loaded.contains(library)) {
    if (dlopen(library.c_str(), RTLD_NOW) == nullptr) stop(dlerror());
    loaded[library] = state().newest_module;
  }
  *module = reinterpret_cast<CUmodule>(const_cast<Kernel*>(loaded[library]));
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  const auto lock = enter(__func__);
  for (auto* kernel = reinterpret_cast<Kernel*>(module); kernel->name != nullptr; ++kernel) {
    if (strcmp(kernel->name, name) != 0) continue;
    *function = reinterpret_cast<CUfunction>(kernel);
    return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleUnload(CUmodule) {
  const auto lock = enter(__func__);
  return has_context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  const auto lock = enter(__func__);
  if (extra != nullptr) stop("cuLaunchKernel with `extra` is unsupported");
  // The runtime's error numbers are the driver's.
  return static_cast<CUresult>(enqueue(reinterpret_cast<Kernel*>(function),
                                       {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                                       arguments, shared_bytes, stream));
}
