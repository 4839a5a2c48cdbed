#include "fuzz/fuzz_import.h"
#include "shaderlab/parse/plan.h"

// All that reads a shader's text before the HLSL compiler does.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  const std::string_view text = as_text(data, size);
  // A shader may include any file. Without a slash, it stays in the fuzzer's own folder.
  if (text.find("include") != text.npos && text.find_first_of("/\\") != text.npos) return 0;
  const Path path = fuzz_folder().path() / "fuzz.shader";
  write_file(path, text);
  try {
    plan_shader(shaderlab::read_shader_file(path), {.numbers = {{"_Mode", 1.0}}});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
