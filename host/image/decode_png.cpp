// libspng reads every kind of PNG. Nearly all textures are plain 8-bit RGB or RGBA, and those go
// through libdeflate and our own unfiltering, because decoding textures is most of loading, and
// loading sets a GPU's pace. tests/bench/png_bench.cpp times both; docs/performance.md has the
// result.

#include <libdeflate.h>
#include <spng.h>

#include <bit>
#include <cstring>
#include <memory>
#include <string>

#include "image/decoders.h"
#include "io/error.h"

namespace shadecast {
namespace {

class PngReader {
 public:
  PngReader(std::string_view bytes, std::string_view name) : name_(name) {
    if (!context_) throw std::bad_alloc();
    // Compressed text and profiles are unpacked on the way to the pixels.
    constexpr std::size_t max_metadata_bytes = 64 << 20;
    check(spng_set_chunk_limits(context_.get(), max_metadata_bytes, max_metadata_bytes));
    check(spng_set_png_buffer(context_.get(), bytes.data(), bytes.size()));
    check(spng_get_ihdr(context_.get(), &layout));
    spng_trns key{};
    const int status = spng_get_trns(context_.get(), &key);
    if (status != SPNG_ECHUNKAVAIL) check(status);
    has_transparency_chunk = status == SPNG_OK;
  }

  void decode(Image& image) {
    check(spng_decode_image(context_.get(), image.pixels.data(),
                            image.pixels.size() * sizeof(Rgba8), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  }

  spng_ihdr layout{};
  bool has_transparency_chunk = false;

 private:
  void check(int status) const {
    if (status == SPNG_OK) return;
    if (status == SPNG_IO_EOF) throw Error("{}: the PNG image is truncated", name_);
    throw Error("{}: the PNG image is damaged: {}", name_, spng_strerror(status));
  }

  std::string_view name_;
  std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context_{spng_ctx_new(0), spng_ctx_free};
};

/// The contents of the IDAT chunks, joined.
std::string compressed_rows(std::string_view bytes) {
  constexpr std::size_t signature_bytes = 8, frame_bytes = 12;  // Length, type and checksum.
  std::string joined;
  joined.reserve(bytes.size());
  bytes.remove_prefix(signature_bytes);
  while (bytes.size() >= frame_bytes) {
    std::size_t length = 0;
    for (const char byte : bytes.substr(0, 4)) length = length << 8 | std::uint8_t(byte);
    if (length > bytes.size() - frame_bytes) break;
    if (bytes.substr(4, 4) == "IDAT") joined += bytes.substr(8, length);
    bytes.remove_prefix(length + frame_bytes);
  }
  return joined;
}

// One pixel in the first four lanes of a vector register, widened so that sums cannot overflow.
using Lanes [[gnu::vector_size(16)]] = std::int16_t;
using WordLanes [[gnu::vector_size(16)]] = std::uint32_t;

// The lanes hold red, blue, green and alpha: that order takes only shifts and masks.
Lanes load_pixel(const void* source) {
  std::uint32_t word = 0;
  std::memcpy(&word, source, sizeof(word));
  return std::bit_cast<Lanes>(WordLanes{word, word >> 8, 0, 0}) & 0xFF;
}

std::uint32_t pack_pixel(Lanes pixel) {
  const auto words = std::bit_cast<WordLanes>(pixel);
  return words[0] | words[1] << 8;
}

/// The Paeth predictor, in the form with fewest dependent steps (F. Giesen, in stb_image).
Lanes paeth(Lanes left, Lanes above, Lanes corner) {
  const Lanes threshold = corner * 3 - above - left;
  const Lanes low = left < above ? left : above;
  const Lanes high = left < above ? above : left;
  return threshold > low ? (high > threshold ? corner : low) : high;
}

/// Undoes one row's filter (PNG specification, section 9). Reads one byte past an RGB row.
template <class Predictor>
void unfilter(const std::uint8_t* filtered, int channels, const Rgba8* row_above, Rgba8* row,
              int width, Predictor predict) {
  static_assert(std::endian::native == std::endian::little);
  const std::uint32_t opaque = channels == 3 ? 0xFF000000 : 0;
  Lanes left{}, corner{};
  for (int x = 0; x < width; ++x, filtered += channels) {
    const Lanes above = load_pixel(row_above + x);
    left = (load_pixel(filtered) + predict(left, above, corner)) & 0xFF;
    corner = above;
    row[x] = std::bit_cast<Rgba8>(pack_pixel(left) | opaque);
  }
}

/// Returns false for anything irregular, which libspng then reads or explains.
bool decode_with_libdeflate(std::string_view bytes, int channels, Image& image) {
  const std::string compressed = compressed_rows(bytes);
  const std::size_t stride = 1 + static_cast<std::size_t>(image.width) * channels;
  const std::size_t size = stride * image.height;
  const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(size + 1);
  rows[size] = 0;
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), rows.get(),
                                 size, nullptr) != LIBDEFLATE_SUCCESS) {
    return false;
  }

  const std::vector<Rgba8> zeros(image.width);
  for (int y = 0; y < image.height; ++y) {
    const std::uint8_t* row = rows.get() + y * stride;
    const auto undo = [&](auto predict) {
      unfilter(row + 1, channels, y > 0 ? &image.at(0, y - 1) : zeros.data(), &image.at(0, y),
               image.width, predict);
    };
    switch (row[0]) {
      case SPNG_FILTER_NONE: undo([](Lanes, Lanes, Lanes) { return Lanes{}; }); break;
      case SPNG_FILTER_SUB: undo([](Lanes a, Lanes, Lanes) { return a; }); break;
      case SPNG_FILTER_UP: undo([](Lanes, Lanes b, Lanes) { return b; }); break;
      case SPNG_FILTER_AVERAGE: undo([](Lanes a, Lanes b, Lanes) { return (a + b) >> 1; }); break;
      case SPNG_FILTER_PAETH: undo([](Lanes a, Lanes b, Lanes c) { return paeth(a, b, c); }); break;
      default: return false;
    }
  }
  return true;
}

ImageHeader read_header(std::string_view bytes, std::string_view name) {
  const PngReader png(bytes, name);
  const bool has_alpha_channel = png.layout.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA ||
                                 png.layout.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA;
  return {static_cast<int>(png.layout.width), static_cast<int>(png.layout.height),
          has_alpha_channel || png.has_transparency_chunk};
}

void read_pixels(std::string_view bytes, std::string_view name, Image& image) {
  PngReader png(bytes, name);
  const bool rgb = png.layout.color_type == SPNG_COLOR_TYPE_TRUECOLOR;
  const bool rgba = png.layout.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  const bool plain = (rgb || rgba) && png.layout.bit_depth == 8 && !png.has_transparency_chunk &&
                     png.layout.interlace_method == SPNG_INTERLACE_NONE;
  if (plain && decode_with_libdeflate(bytes, rgb ? 3 : 4, image)) return;
  png.decode(image);
}

}  // namespace

const Decoder png_decoder{read_header, read_pixels};

}  // namespace shadecast
