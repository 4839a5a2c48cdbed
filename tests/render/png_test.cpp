// The encoder of both back ends against libpng and zlib.

#include <png.h>
#include <zlib.h>

#include <bit>
#include <random>

#include "cpu/png_writer.h"
#include "gpu/encode/png_encoder.h"
#include "image/encode.h"
#include "kernel/scene/host_memory.h"
#include "render/render_fixture.h"

namespace shadecast {
namespace {

/// The rows as libpng reads them, with warnings and bad checksums as errors.
std::string decode_strictly(std::string_view file) {
  const auto refuse = [](png_structp, png_const_charp message) {
    throw std::runtime_error(message);
  };
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, refuse, refuse);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &file, [](png_structp from, png_bytep bytes, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
    if (rest.copy(reinterpret_cast<char*>(bytes), count) != count) png_error(from, "cut short");
    rest.remove_prefix(count);
  });
  png_read_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  std::string rows;
  for (png_uint_32 y = 0; y < png_get_image_height(png, info); ++y) {
    rows.append(reinterpret_cast<char*>(png_get_rows(png, info)[y]), png_get_rowbytes(png, info));
  }
  png_destroy_read_struct(&png, &info, nullptr);
  EXPECT_EQ(file.size(), 0);
  return rows;
}

class GpuPng : public RenderTest {
 protected:
  void SetUp() override {
    RenderTest::SetUp();
    if (!IsSkipped()) gpu_ = std::make_unique<Parts>();
  }

  std::vector<std::string> encode(const std::vector<std::uint32_t>& words, ImageSize size,
                                  PngSource source) {
    const bool rgba = source.kind == PngSource::Kind::rgba;
    const std::string head = png_head(size, rgba ? PngLayout::rgba8 : PngLayout::grey16);
    const Pieces pieces{gpu_->pixels.upload(gpu_->stream, words), source, size.width, size.height};
    const auto files = gpu_->encoder.encode(gpu_->stream, pieces, head);
    const Pieces on_cpu{HostMemory::view(words), source, size.width, size.height};
    std::size_t view = 0;
    for (const std::string_view file : files) {
      EXPECT_TRUE(file == shadecast::write_png(on_cpu, view++, head))
          << "the CPU writes other bytes";
      // The stream must inflate to exactly the filtered rows, and end where its chunk does.
      std::vector<Bytef> rows(pieces.row_bytes() * size.height);
      uLongf length = rows.size();
      uLong packed = file.size() - head.size() - 8;
      const auto* start = reinterpret_cast<const Bytef*>(file.data()) + head.size() + 8;
      EXPECT_EQ(uncompress2(rows.data(), &length, start, &packed), Z_OK);
      EXPECT_EQ(length, rows.size());
      EXPECT_EQ(head.size() + 8 + packed + 16, file.size());
    }
    return {files.begin(), files.end()};
  }

  /// Noise, blank, flat, a gradient, runs, or bytes so skewed that codes hit their length limit.
  std::uint32_t content(int kind, std::uint32_t index, std::uint32_t previous) {
    switch (kind) {
      case 0: return random();
      case 1: return 0;
      case 2: return 0x80c0ffee;
      case 3: return index * 0x01020304;
      case 4: return random() % 40 == 0 ? random() : previous;
      default:
        return previous + std::countr_zero(static_cast<std::uint32_t>(random())) * 0x01010101;
    }
  }

  std::mt19937 random{11};

 private:
  struct Parts {
    Stream stream{0};
    DeviceBuffer<std::uint32_t> pixels;
    PngEncoder encoder;
  };
  std::unique_ptr<Parts> gpu_;
};
ON_CUDA(GpuPng);

TEST_P(GpuPng, AnySizeAndContentDecodesToItsPixels) {
  std::vector<ImageSize> sizes{{1, 1},  {2, 1},   {1, 300},   {63, 2},    {64, 64},
                               {65, 3}, {128, 1}, {129, 130}, {3000, 127}};
  for (int i = 0; i < 25; ++i)
    sizes.push_back({1 + static_cast<int>(random() % 300), 1 + static_cast<int>(random() % 70)});
  for (const ImageSize size : sizes) {
    for (const bool rgba : {true, false}) {
      constexpr int kinds = 6;
      std::vector<std::uint32_t> words;
      std::string expected[kinds];
      for (int kind = 0; kind < kinds; ++kind) {
        for (std::uint32_t i = 0, word = 0; i < size.count(); ++i) {
          word = content(kind, i, word) & (rgba ? ~0U : 0xffff);
          words.push_back(word);
          const char grey[] = {static_cast<char>(word >> 8), static_cast<char>(word)};
          expected[kind].append(rgba ? reinterpret_cast<const char*>(&word) : grey, rgba ? 4 : 2);
        }
      }
      const auto files =
          encode(words, size, {rgba ? PngSource::Kind::rgba : PngSource::Kind::label});
      ASSERT_EQ(files.size(), kinds);
      for (int kind = 0; kind < kinds; ++kind) {
        ASSERT_TRUE(decode_strictly(files[kind]) == expected[kind])
            << size.width << " x " << size.height << ", content " << kind << ", rgba " << rgba;
      }
    }
  }
}

TEST_P(GpuPng, DepthRoundsToStepsAndIsZeroOnlyWhereThereIsNone) {
  std::vector<std::uint32_t> words;
  for (const float depth : {0.0f, 1e-6f, 2.576f, 655.35f, 1e9f})
    words.push_back(std::bit_cast<std::uint32_t>(depth));
  EXPECT_EQ(decode_strictly(encode(words, {5, 1}, {PngSource::Kind::distance, 100.0f})[0]),
            std::string("\0\0\0\1\1\2\xff\xff\0\0", 10));
}

TEST_P(GpuPng, AFileDoesNotDependOnItsStack) {
  std::vector<std::uint32_t> words;
  for (std::uint32_t i = 0; i < 2 * 100 * 50; ++i)
    words.push_back(content(i < 100 * 50 ? 0 : 3, i, 0));
  const std::string second = encode(words, {100, 50}, {})[1];
  EXPECT_EQ(encode({words.begin() + 100 * 50, words.end()}, {100, 50}, {})[0], second);
}

TEST(Huffman, CodeIsCompleteWithinTheLengthLimit) {
  // Doubling weights would make a code 28 bits deep.
  std::uint32_t weights[symbol_count];
  for (int i = 0; i < symbol_count; ++i)
    weights[i] = i < symbol_count - 20 ? 1 : 512U << (i + 20 - symbol_count);
  int per_length[longest_code + 1];
  count_code_lengths(weights, per_length);
  int symbols = 0, space = 0;
  for (int length = 1; length <= longest_code; ++length) {
    symbols += per_length[length];
    space += per_length[length] << (longest_code - length);
  }
  EXPECT_EQ(symbols, symbol_count);
  EXPECT_EQ(space, 1 << longest_code);
  EXPECT_EQ(per_length[1], 1);
}

}  // namespace
}  // namespace shadecast
