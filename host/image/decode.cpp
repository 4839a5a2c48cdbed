#include "image/decode.h"

#include "image/decoders.h"
#include "image/exr.h"
#include "io/error.h"

namespace shadecast {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view format;
};

constexpr Signature unsupported_formats[] = {
    {0, "\xABKTX 20", "KTX2"},
    {0, "\xABKTX 11", "KTX"},
    {4, "ftypavi", "AVIF"},
    {0, "#?", "Radiance HDR"},
};

bool has_at(std::string_view bytes, std::size_t offset, std::string_view signature) {
  return bytes.size() >= offset && bytes.substr(offset).starts_with(signature);
}

const Decoder& decoder_for(std::string_view bytes, std::string_view name) {
  if (bytes.starts_with("\x89PNG")) return png_decoder;
  if (bytes.starts_with("\xFF\xD8")) return jpeg_decoder;
  if (bytes.starts_with("RIFF") && has_at(bytes, 8, "WEBP")) return webp_decoder;
  if (bytes.starts_with("DDS ")) return dds_decoder;
  for (const std::string_view order : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (bytes.starts_with(order)) return tiff_decoder;
  }
  if (bytes.empty()) throw Error("{}: the image is empty", name);
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error("{}: this is a Git LFS pointer, not an image; run git lfs pull", name);
  }
  for (const Signature& signature : unsupported_formats) {
    if (!has_at(bytes, signature.offset, signature.bytes)) continue;
    throw Error(
        "{}: {} is not supported here; convert the image to PNG or JPEG{}", name, signature.format,
        signature.format == "KTX2" ? ", as `ktx extract --transcode rgba8 IN.ktx2 OUT.png` does"
                                   : "");
  }
  return stb_decoder;
}

}  // namespace

ImageHeader read_image_header(std::string_view bytes, std::string_view name) {
  if (is_exr(bytes)) return read_exr_header(bytes, name);
  const ImageHeader header = decoder_for(bytes, name).read_header(bytes, name);
  if (header.width <= 0 || header.height <= 0) throw Error("{}: the image has no pixels", name);
  return header;
}

Image decode_image(std::string_view bytes, std::string_view name, const Limit& pixels) {
  if (is_exr(bytes)) return decode_exr_texture(bytes, name, pixels);
  const Decoder& decoder = decoder_for(bytes, name);
  const ImageHeader header = read_image_header(bytes, name);
  const double area = static_cast<double>(header.width) * header.height;
  pixels.require(area, name);
  // A one-bit PNG at deflate's best ratio is the densest file, apart from WebP, which has no bound.
  constexpr double max_pixels_per_byte = 8 * 1032;
  if (&decoder != &webp_decoder && area > max_pixels_per_byte * bytes.size()) {
    throw Error("{}: the image is truncated: {} bytes cannot hold {}x{} pixels", name, bytes.size(),
                header.width, header.height);
  }
  Image image(header.width, header.height);
  decoder.read_pixels(bytes, name, image);
  return image;
}

}  // namespace shadecast
