// Usage: png-bench MODEL...
//
// Times the decoding of each model's textures, as shadecast does it and with libspng alone for the
// PNG images. This is the reason for the second decoder in host/image/decode_png.cpp.

#include <fmt/format.h>
#include <spng.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <memory>

#include "image/decode.h"
#include "import/import.h"
#include "io/error.h"

namespace shadecast {
namespace {

Image decode_with_shadecast(const SourceImage& source) {
  return decode_image(source.file.bytes, source.name, Limits().texture_pixels);
}

/// At its fastest: it skips the checksums.
Image decode_with_libspng(const SourceImage& source) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(
      spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), spng_ctx_free);
  spng_set_crc_action(png.get(), SPNG_CRC_USE, SPNG_CRC_USE);
  spng_set_png_buffer(png.get(), source.file.bytes.data(), source.file.bytes.size());
  spng_ihdr layout{};
  spng_get_ihdr(png.get(), &layout);
  Image image(static_cast<int>(layout.width), static_cast<int>(layout.height));
  spng_decode_image(png.get(), image.pixels.data(), image.pixels.size() * sizeof(Rgba8),
                    SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
  return image;
}

/// CPU time, the least of nine runs.
double milliseconds(Image (*decode)(const SourceImage&), const SourceImage& source) {
  double least = INFINITY;
  for (int run = 0; run < 9; ++run) {
    const std::clock_t start = std::clock();
    decode(source);
    least = std::min(least, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

void time_textures(const Path& model) {
  double ours = 0, libspng = 0, others = 0;
  for (const SourceImage& source : import_asset(model, {}).images) {
    if (!source.file.bytes.starts_with("\x89PNG")) {
      others += milliseconds(decode_with_shadecast, source);
      continue;
    }
    if (decode_with_shadecast(source).pixels != decode_with_libspng(source).pixels) {
      throw Error("{}: the decoders disagree", source.name);
    }
    ours += milliseconds(decode_with_shadecast, source);
    libspng += milliseconds(decode_with_libspng, source);
  }
  fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} |\n", model.filename().string(), ours, libspng,
             others);
}

}  // namespace
}  // namespace shadecast

int main(int argc, char** argv) {
  fmt::print("| Model | PNG, ms | PNG through libspng | Other textures |\n|---|---|---|---|\n");
  for (int i = 1; i < argc; ++i) shadecast::time_textures(argv[i]);
}
