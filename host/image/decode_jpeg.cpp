#include <csetjmp>
#include <cstdio>

// Needs <cstdio> before it.
#include <jpeglib.h>

// Needs <jpeglib.h> before it.
#include <jerror.h>

#include "image/decoders.h"
#include "io/error.h"

namespace shadecast {
namespace {

/// Owns libjpeg's state, and turns its failures into exceptions.
class JpegReader {
 public:
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = leave;
    errors_.emit_message = leave_if_pixels_are_lost;
    progress_.progress_monitor = leave_if_endless;
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  /// Reads the header and calls `action`, which must hold nothing that has a destructor.
  template <class Action>
  void read(std::string_view bytes, std::string_view name, const Action& action) {
    if (setjmp(exit_) != 0) {
      if (errors_.msg_code == JWRN_JPEG_EOF) throw Error("{}: the JPEG image is truncated", name);
      char cause[JMSG_LENGTH_MAX];
      errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), cause);
      throw Error("{}: the JPEG image is damaged: {}", name, cause);
    }
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg_, TRUE);
    action(jpeg_);
  }

 private:
  static void leave(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->exit_, 1);
  }

  /// libjpeg only warns of these, and fills in grey. Its other warnings are harmless and common.
  static void leave_if_pixels_are_lost(j_common_ptr jpeg, int /*level*/) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
      leave(jpeg);
    }
  }

  /// A scan of a few bytes costs a pass over the whole image. Encoders write about ten.
  static void leave_if_endless(j_common_ptr jpeg) {
    constexpr int max_scans = 500;
    const int scan = reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number;
    if (scan > max_scans) ERREXIT1(jpeg, JERR_BAD_SCAN_SCRIPT, scan);
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf exit_{};
};

/// Adobe's files store the light that each ink lets through; others store the ink.
void convert_cmyk(Image& image, bool adobe) {
  const auto light = [adobe](int stored) { return adobe ? stored : 255 - stored; };
  for (Rgba8& pixel : image.pixels) {
    const auto under_black = [&](int stored) {
      return static_cast<std::uint8_t>((light(stored) * light(pixel.a) + 127) / 255);
    };
    pixel = {under_black(pixel.r), under_black(pixel.g), under_black(pixel.b), 255};
  }
}

ImageHeader read_header(std::string_view bytes, std::string_view name) {
  ImageHeader header;
  JpegReader().read(bytes, name, [&](const jpeg_decompress_struct& jpeg) {
    header = {static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height), false};
  });
  return header;
}

void read_pixels(std::string_view bytes, std::string_view name, Image& image) {
  JpegReader().read(bytes, name, [&](jpeg_decompress_struct& jpeg) {
    const bool cmyk = jpeg.jpeg_color_space == JCS_CMYK || jpeg.jpeg_color_space == JCS_YCCK;
    jpeg.out_color_space = cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      auto* row = reinterpret_cast<JSAMPROW>(&image.at(0, static_cast<int>(jpeg.output_scanline)));
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    if (cmyk) convert_cmyk(image, jpeg.saw_Adobe_marker != 0);
  });
}

}  // namespace

const Decoder jpeg_decoder{read_header, read_pixels};

}  // namespace shadecast
