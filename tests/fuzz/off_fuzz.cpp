#include "fuzz/fuzz_import.h"
#include "import/off/off.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  fuzz_import(import_off, "model.off", as_text(data, size));
  return 0;
}
