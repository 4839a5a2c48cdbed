#include "fuzz/fuzz_import.h"
#include "import/assimp/mend_collada.h"
#include "import/assimp/mend_fbx.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  fuzz_import([](Source& source) { mend_collada(source); }, "model.dae", as_text(data, size));
  if (mend_fbx({as_text(data, size)}).bytes.size() != size) std::abort();
  return 0;
}
