#include "fuzz/fuzz_import.h"
#include "import/molecule/pdb.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  fuzz_import(import_pdb, "model.pdb", as_text(data, size));
  fuzz_import(import_pdb, "model.pdb1", as_text(data, size));
  return 0;
}
