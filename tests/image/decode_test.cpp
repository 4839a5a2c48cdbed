#include "image/decode.h"

#include <gtest/gtest.h>
#include <spng.h>
#include <stb_image_write.h>
#include <webp/encode.h>

#include <cstdio>
#include <random>

// Needs <cstdio> before it.
#include <jpeglib.h>

#include "support/fails_with.h"

namespace shadecast {
namespace {

using namespace std::string_literals;

const Limit roomy = Limits().texture_pixels;
constexpr int width = 19, height = 11;

Image decode(std::string_view bytes) { return decode_image(bytes, "a.img", roomy); }

Image noise(bool opaque) {
  std::mt19937 random(1);
  const auto byte = [&] { return static_cast<std::uint8_t>(random() % 255 + 1); };
  Image image(width, height);
  for (Rgba8& pixel : image.pixels) {
    pixel = {byte(), byte(), byte(), opaque ? std::uint8_t{255} : byte()};
  }
  return image;
}

std::string take_malloced(void* data, std::size_t size) {
  std::string bytes(static_cast<const char*>(data), size);
  std::free(data);
  return bytes;
}

std::string png_of(const Image& image, bool alpha, int filters, bool interlaced = false,
                   spng_trns* key = nullptr) {
  std::string samples;
  for (const Rgba8& pixel : image.pixels) {
    samples.append(reinterpret_cast<const char*>(&pixel), alpha ? 4 : 3);
  }
  spng_ctx* png = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_ihdr layout{width, height, 8};
  layout.color_type = alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR;
  layout.interlace_method = interlaced ? 1 : 0;
  spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_option(png, SPNG_FILTER_CHOICE, filters);
  spng_set_ihdr(png, &layout);
  if (key != nullptr) spng_set_trns(png, key);
  spng_encode_image(png, samples.data(), samples.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  std::size_t size = 0;
  int status = 0;
  void* data = spng_get_png_buffer(png, &size, &status);
  spng_ctx_free(png);
  return take_malloced(data, size);
}

std::string jpeg_of(const Image& image, J_COLOR_SPACE space) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &data, &size);
  jpeg.image_width = width;
  jpeg.image_height = height;
  jpeg.input_components = 4;
  jpeg.in_color_space = space;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < height; ++y) {
    auto* row = const_cast<JSAMPROW>(&image.at(0, y).r);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return take_malloced(data, size);
}

std::string webp_of(const Image& image) {
  std::uint8_t* data = nullptr;
  const std::size_t size =
      WebPEncodeLosslessRGBA(&image.pixels[0].r, width, height, width * 4, &data);
  return take_malloced(data, size);
}

void append(void* bytes, void* data, int size) {
  static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), size);
}

template <class Writer>
std::string written_by(Writer write, const Image& image) {
  std::string bytes;
  write(append, &bytes, width, height, 4, image.pixels.data());
  return bytes;
}

Image filled(Rgba8 color) {
  Image image(width, height);
  image.pixels.assign(image.pixels.size(), color);
  return image;
}

TEST(DecodeImage, UndoesEveryPngFilter) {
  for (const bool alpha : {false, true}) {
    const Image image = noise(!alpha);
    for (const int filter : {SPNG_FILTER_CHOICE_NONE, SPNG_FILTER_CHOICE_SUB, SPNG_FILTER_CHOICE_UP,
                             SPNG_FILTER_CHOICE_AVG, SPNG_FILTER_CHOICE_PAETH}) {
      EXPECT_EQ(decode(png_of(image, alpha, filter)).pixels, image.pixels) << filter;
    }
    const std::string interlaced = png_of(image, alpha, SPNG_FILTER_CHOICE_ALL, true);
    EXPECT_EQ(decode(interlaced).pixels, image.pixels);
    EXPECT_EQ(read_image_header(interlaced, "a").has_alpha, alpha);
  }
}

TEST(DecodeImage, PngColourKeyIsTransparent) {
  spng_trns key{0, 1, 2, 3};
  const std::string png = png_of(filled({1, 2, 3, 255}), false, 0, false, &key);
  EXPECT_TRUE(read_image_header(png, "a").has_alpha);
  EXPECT_EQ(decode(png).at(0, 0).a, 0);
}

TEST(DecodeImage, ReadsRgbAndCmykJpeg) {
  const Rgba8 rgb = decode(jpeg_of(filled({200, 100, 50, 0}), JCS_EXT_RGBX)).at(3, 3);
  // The round trip through YCbCr rounds twice.
  EXPECT_NEAR(rgb.r, 200, 1);
  EXPECT_NEAR(rgb.g, 100, 1);
  EXPECT_NEAR(rgb.b, 50, 1);
  EXPECT_EQ(rgb.a, 255);
  // Black ink that lets 51/255 of the light through leaves a fifth of each colour.
  EXPECT_EQ(decode(jpeg_of(filled({200, 100, 50, 51}), JCS_CMYK)).at(3, 3),
            (Rgba8{40, 20, 10, 255}));
}

TEST(DecodeImage, ReadsTheLosslessFormats) {
  const Image image = noise(false), opaque = noise(true);
  EXPECT_EQ(decode(webp_of(image)).pixels, image.pixels);
  EXPECT_EQ(decode(written_by(stbi_write_tga_to_func, image)).pixels, image.pixels);
  EXPECT_EQ(decode(written_by(stbi_write_bmp_to_func, opaque)).pixels, opaque.pixels);
  EXPECT_EQ(decode("P6\n# note\n1 1\n255\nabc").at(0, 0), (Rgba8{'a', 'b', 'c', 255}));
}

TEST(DecodeImage, RefusesTruncatedFilesAndTooManyPixels) {
  const Image image = noise(false);
  const Limit small{"texture-pixels", width * height - 1, 1000};
  for (const std::string& file :
       {png_of(image, true, 0), jpeg_of(image, JCS_EXT_RGBX), webp_of(image),
        written_by(stbi_write_tga_to_func, image), written_by(stbi_write_bmp_to_func, image),
        "P5 19 11 255\n" + std::string(width * height, 'a')}) {
    EXPECT_TRUE(fails_with([&] { decode_image(file, "a.img", small); }, {"a.img", "--limit"}));
    // A PNG's last 20 bytes are checksums and the end mark.
    for (std::size_t size = 0; size + 20 < file.size(); size += 7) {
      EXPECT_TRUE(fails_with([&] { decode(file.substr(0, size)); }, {"a.img"})) << size;
    }
  }
  EXPECT_TRUE(fails_with([] { decode("P5 16000 16000 255\n"); }, {"truncated"}));
}

TEST(DecodeImage, NamesWhatItCannotRead) {
  EXPECT_TRUE(fails_with([] { decode("\xABKTX 20\xBB"); }, {"a.img", "KTX2"}));
  EXPECT_TRUE(fails_with([] { decode("DDS |"); }, {"DDS"}));
  EXPECT_TRUE(fails_with([] { decode("II*\0"s); }, {"TIFF"}));
  EXPECT_TRUE(fails_with([] { decode("\0\0\0 ftypavif"s); }, {"AVIF"}));
  EXPECT_TRUE(fails_with([] { decode("P5 1 1 15\n\x0F"); }, {"maximum"}));
}

TEST(DecodeHdrImage, ReadsRadianceWithAndWithoutRuns) {
  for (const int columns : {2, 40}) {
    std::vector<glm::vec3> pixels(columns * 2, {8, 0.5f, 2});
    pixels[1] = {0.25f, 0, 0};
    std::string file;
    stbi_write_hdr_to_func(append, &file, columns, 2, 3, &pixels[0].x);
    EXPECT_EQ(decode_hdr_image(file, "a.hdr", roomy).pixels, pixels);
    file.pop_back();
    EXPECT_TRUE(fails_with([&] { decode_hdr_image(file, "a.hdr", roomy); }, {"truncated"}));
  }
}

}  // namespace
}  // namespace shadecast
