#pragma once

#include <dlfcn.h>

namespace shadecast {

/// One of the NVIDIA driver's functions, or null if it is missing. Linking the driver would keep
/// the program from starting without one.
template <class Function>
Function* from_driver(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<Function*>(driver != nullptr ? dlsym(driver, name) : nullptr);
}

}  // namespace shadecast
