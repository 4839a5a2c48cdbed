#include "fuzz/fuzz_import.h"
#include "image/decode.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  try {
    decode_image(as_text(data, size), "image", {"texture-pixels", 1 << 16, 1 << 16});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
