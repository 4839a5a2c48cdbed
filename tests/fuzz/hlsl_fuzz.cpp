#include "fuzz/fuzz_import.h"
#include "shaderlab/typed/program.h"

// What gives preprocessed HLSL its types.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  try {
    shaderlab::TypedProgram program(shaderlab::clean_source(as_text(data, size), "fuzz"));
    program.text_for(program.function("main"));
  } catch (const Error&) {
    return 0;
  } catch (const shaderlab::HlslError&) {
    return 0;
  }
  return 0;
}
