#include "api/guest.h"

#include <unistd.h>

#include <atomic>

#include "gpu/device/driver.h"
#include "io/error.h"

namespace shadecast {
namespace {

std::atomic<pid_t> first_user = 0;

/// The driver's calls, as the runtime's cudaSetDevice would create a context where there was none.
struct Driver {
  int (*start)(unsigned) = from_driver<int(unsigned)>("cuInit");
  int (*get_context)(void**) = from_driver<int(void**)>("cuCtxGetCurrent");
  int (*set_context)(void*) = from_driver<int(void*)>("cuCtxSetCurrent");
};

const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

}  // namespace

bool is_forked() { return first_user != 0 && first_user != ::getpid(); }

void refuse_if_forked() {
  if (!is_forked()) return;
  throw Error(
      "this process was forked from one that had used shadecast, and neither CUDA nor a thread "
      "pool survives a fork; make the first scene after the fork, or spawn workers instead "
      "(in Python, the start method or multiprocessing_context \"spawn\")");
}

void refuse_if_cuda_was_forked() {
  constexpr int not_initialized = 3;  // CUDA_ERROR_NOT_INITIALIZED.
  if (driver().start == nullptr || driver().start(0) != not_initialized) return;
  throw Error(
      "CUDA cannot start in this process, as happens after a fork from one that had used it, for "
      "example through PyTorch; spawn workers instead (in Python, the start method or "
      "multiprocessing_context \"spawn\"), or choose the cpu back end");
}

Visit::Visit() {
  refuse_if_forked();
  first_user = ::getpid();
  // Before CUDA has started, this fails and leaves the context null.
  if (driver().get_context != nullptr) driver().get_context(&context_);
}

Visit::~Visit() {
  if (driver().set_context != nullptr) driver().set_context(context_);
}

}  // namespace shadecast
