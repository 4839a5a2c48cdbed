#include "fuzz/fuzz_import.h"
#include "import/molecule/xyz.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  fuzz_import(import_xyz, "model.xyz", as_text(data, size));
  return 0;
}
