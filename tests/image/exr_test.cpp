#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>
#include <gtest/gtest.h>
#include <half.h>

#include <cmath>
#include <cstring>
#include <random>

#include "image/decode.h"
#include "image/encode.h"
#include "io/error.h"
#include "support/fails_with.h"

namespace shadecast {
namespace {

constexpr int width = 21, height = 37;  // More rows than a block of most compressions.

HdrImage decode(std::string_view bytes, const Limit& pixels = Limits().texture_pixels) {
  return decode_hdr_image(bytes, "a.exr", pixels);
}

/// Smooth, exact as halves, and different in each direction and channel.
HdrImage ramp() {
  HdrImage image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.at(x, y) = {2 + x / 32.0f, 4 + y / 16.0f, 3};
  }
  return image;
}

/// The channels take red, green and blue in turn.
std::string exr_of(const HdrImage& image, Imf::Header header,
                   std::initializer_list<const char*> channels = {"R", "G", "B"},
                   Imf::PixelType type = Imf::FLOAT) {
  const float* floats = &image.pixels[0].r;
  const std::vector<Imath::half> halves(floats, floats + 3 * image.pixels.size());
  const Imath::Box2i window = header.dataWindow();
  Imf::FrameBuffer frame;
  int c = 0;
  for (const char* name : channels) {
    header.channels().insert(name, Imf::Channel(type));
    frame.insert(name, type == Imf::HALF ? Imf::Slice::Make(type, &halves[c], window, 6)
                                         : Imf::Slice::Make(type, floats + c, window, 12));
    c = (c + 1) % 3;
  }
  Imf::StdOSStream stream;
  if (header.hasTileDescription()) {
    Imf::TiledOutputFile file(stream, header);
    file.setFrameBuffer(frame);
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
  } else {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(frame);
    file.writePixels(image.height);
  }
  return stream.str();
}

float worst_difference(const HdrImage& a, const HdrImage& b) {
  if (a.width != b.width || a.height != b.height) return INFINITY;
  float worst = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    for (int c = 0; c < 3; ++c) worst = std::max(worst, std::abs(a.pixels[i][c] - b.pixels[i][c]));
  }
  return worst;
}

TEST(Exr, ReadsEveryCompressionOrderAndLayout) {
  const HdrImage image = ramp();
  for (int compression = 0; compression <= Imf::DWAB_COMPRESSION; ++compression) {
    for (const Imf::PixelType type : {Imf::HALF, Imf::FLOAT}) {
      for (const Imf::LineOrder order : {Imf::INCREASING_Y, Imf::DECREASING_Y}) {
        for (const bool tiled : {false, true}) {
          Imf::Header header(width, height);
          header.dataWindow() = {{-5, 7}, {width - 6, height + 6}};
          header.compression() = static_cast<Imf::Compression>(compression);
          header.lineOrder() = order;
          if (tiled) header.setTileDescription(Imf::TileDescription(16, 16));
          // B44 and DWA lose about 1%. A flipped picture would be off by 2.25.
          const float allowed = compression >= Imf::B44_COMPRESSION ? 0.1f : 0.0f;
          const std::string file = exr_of(image, header, {"R", "G", "B", "A"}, type);
          EXPECT_LE(worst_difference(decode(file), image), allowed)
              << compression << ", " << type << ", " << order << ", " << tiled;
        }
      }
    }
  }
}

TEST(Exr, ReadsLuminanceAsGreyAndNamesMissingChannels) {
  const Imf::Header header(width, height);
  EXPECT_EQ(decode(exr_of(ramp(), header, {"Y"})).at(16, 3), glm::vec3(2.5f));
  EXPECT_EQ(decode(exr_of(ramp(), header, {"Y", "A"})).at(16, 3), glm::vec3(2.5f));
  EXPECT_TRUE(fails_with([&] { decode(exr_of(ramp(), header, {"U", "V"})); }, {"a.exr", "RGB"}));
}

TEST(Exr, ZeroesWhatIsNotLight) {
  HdrImage image(2, 1);
  image.pixels = {{1, 2, 300}, {-1, INFINITY, NAN}};
  EXPECT_EQ(decode(exr_of(image, Imf::Header(2, 1))).pixels,
            (std::vector<glm::vec3>{{1, 2, 300}, {0, 0, 0}}));
}

TEST(Exr, ChecksTheLimitOnTheHeaderAlone) {
  std::string file = exr_of(ramp(), Imf::Header(width, height));
  EXPECT_EQ(decode(file, {"p", width * height, 9999}).width, width);
  EXPECT_TRUE(fails_with([&] { decode(file, {"p", width * height - 1, 9999}); }, {"--limit p"}));

  // After the attribute's name come its type and its size.
  const std::size_t window = file.find("dataWindow") + sizeof "dataWindow" + sizeof "box2i" + 4;
  const auto claim = [&](std::int32_t last) {
    const std::int32_t corners[] = {0, 0, last, last};
    std::memcpy(&file[window], corners, sizeof corners);
    decode(file);
  };
  EXPECT_TRUE(fails_with([&] { claim(1'000'000'000); }, {"a.exr", "texture-pixels"}));
  EXPECT_TRUE(fails_with([&] { claim(16'000); }, {"a.exr", "truncated"}));
  EXPECT_TRUE(fails_with([&] { claim(-1); }, {"a.exr", "no pixels"}));
}

TEST(Exr, DamageGivesAnErrorOrAPicture) {
  std::mt19937 random(1);
  for (const auto compression :
       {Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::DWAA_COMPRESSION}) {
    Imf::Header header(width, height);
    header.compression() = compression;
    const std::string file = exr_of(ramp(), header, {"R", "G", "B"}, Imf::HALF);
    for (std::size_t size = 0; size < file.size(); size += 7) {
      EXPECT_TRUE(fails_with([&] { decode(file.substr(0, size)); }, {"a.exr"})) << size;
    }
    for (int trial = 0; trial < 200; ++trial) {
      std::string damaged = file;
      damaged[random() % file.size()] ^= static_cast<char>(1 << random() % 8);
      try {
        decode(damaged, {"p", 9999, 9999});
      } catch (const Error& error) {
        EXPECT_TRUE(std::string_view(error.what()).starts_with("a.exr")) << error.what();
      }
    }
  }
}

TEST(Exr, AnAttributeCannotHideInsideAnother) {
  using namespace std::string_literals;
  // The list of channels ends at once, and the rest of its 21 bytes claims a string of 2 GB.
  const std::string hidden = "\0comments\0string\0\0\0\0\x7f"s;
  const std::string bytes = "v/1\1\2\0\0\0channels\0chlist\0\x15\0\0\0"s + hidden + '\0';
  EXPECT_TRUE(fails_with([&] { decode(bytes); }, {"another size than it claims"}));
}

TEST(Exr, AnImageWithoutChannelsDoesNotEscapeTheLimit) {
  using namespace std::string_literals;
  const std::string window =
      "dataWindow\0box2i\0\x10\0\0\0"s + "\0\0\0\x80\0\0\0\0"s + "\0\0\0\x7f\0\0\0\0"s;
  EXPECT_TRUE(fails_with([&] { decode("v/1\1\2\0\0\0"s + window + '\0'); }, {"no channels"}));
}

TEST(Exr, WritesDepthAsFloatChannelsNamedYAndZ) {
  const std::vector<float> depths{0, 1.0000001f, 2, 3, 1e30f, 5};
  const std::string bytes = encode_exr({3, 2}, depths.data(), 1, "YZ");
  Imf::StdISStream stream;
  stream.str(bytes);
  Imf::ChannelList expected;
  for (const char* name : {"Y", "Z"}) expected.insert(name, Imf::Channel(Imf::FLOAT));
  const Imf::InputFile file(stream);
  EXPECT_TRUE(file.header().channels() == expected);

  const HdrImage image = decode(bytes);
  ASSERT_EQ(image.width, 3);
  for (std::size_t i = 0; i < depths.size(); ++i) EXPECT_EQ(image.pixels.at(i).g, depths[i]);
}

}  // namespace
}  // namespace shadecast
