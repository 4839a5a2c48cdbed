#include "fuzz/fuzz_import.h"
#include "import/obj/obj.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  // Through an OBJ file, so that the materials are converted and their textures looked for.
  fuzz_folder().write("m.mtl", as_text(data, size));
  fuzz_import(import_obj, "model.obj",
              "mtllib m.mtl\nv 0 0 0\nf 1 1 1\nusemtl a\nf 1 1 1\nusemtl b\nf 1 1 1\n");
  return 0;
}
