#include "fuzz/fuzz_import.h"
#include "import/obj/obj.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  fuzz_import(import_obj, "model.obj", as_text(data, size));
  return 0;
}
