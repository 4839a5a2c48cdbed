#include "image/exr.h"

#include <ImfAttribute.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <IexBaseExc.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "image/encode.h"
#include "io/error.h"
#include "kernel/material/color.h"

namespace shadecast {
namespace {

class MemoryStream : public Imf::IStream {
 public:
  MemoryStream(std::string_view bytes, std::string_view name)
      : Imf::IStream(std::string(name).c_str()), bytes_(bytes) {}

  bool read(char* destination, int count) override {
    const auto size = static_cast<std::size_t>(count);
    if (at_ > bytes_.size() || size > bytes_.size() - at_) throw Iex::InputExc("It ends early");
    at_ += bytes_.copy(destination, size, at_);
    return at_ < bytes_.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t at) override { at_ = at; }

  std::size_t size() const { return bytes_.size(); }

 private:
  std::string_view bytes_;
  std::uint64_t at_ = 0;
};

/// Imf::Header allocates an attribute by the size that it claims, before it reads a byte of it.
void check_attribute_sizes(MemoryStream& stream, int version) {
  Imf::staticInitialize();
  const std::uint64_t start = stream.tellg();
  constexpr int longest_name = 255;
  for (char name[longest_name + 1], type[longest_name + 1];;) {
    Imf::Xdr::read<Imf::StreamIO>(stream, longest_name, name);
    if (name[0] == '\0') break;
    Imf::Xdr::read<Imf::StreamIO>(stream, longest_name, type);
    unsigned size = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, size);
    if (size > stream.size() - stream.tellg()) throw Iex::InputExc("It ends inside its header");
    const std::uint64_t end = stream.tellg() + size;
    // It reads a known type by its structure, so a wrong size would have it find other attributes.
    if (Imf::Attribute::knownType(type)) {
      const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type));
      attribute->readValueFrom(stream, static_cast<int>(size), version);
      if (stream.tellg() != end)
        throw Iex::InputExc("An attribute has another size than it claims");
    }
    stream.seekg(end);
  }
  stream.seekg(start);
}

/// Imf::InputFile allocates by the sizes in the header, so they are checked before it sees them.
ImageHeader check_header(MemoryStream& stream, std::string_view name, const Limit& pixels) {
  int magic = 0, version = 0;
  Imf::Xdr::read<Imf::StreamIO>(stream, magic);
  Imf::Xdr::read<Imf::StreamIO>(stream, version);
  if (Imf::isMultiPart(version) || Imf::isNonImage(version)) {
    throw Error("{}: deep and multi-part EXR images are not supported", name);
  }
  check_attribute_sizes(stream, version);
  Imf::Header header;
  header.readFrom(stream, version);

  const Imath::Box2i& window = header.dataWindow();
  const double width = 1.0 + window.max.x - window.min.x;
  const double height = 1.0 + window.max.y - window.min.y;
  if (width <= 0 || height <= 0) throw Error("{}: the image has no pixels", name);
  double area = width * height;
  if (header.hasTileDescription()) {
    const Imf::TileDescription& tile = header.tileDescription();
    area = std::max(area, static_cast<double>(tile.xSize) * tile.ySize);
  }
  // Every channel is unpacked, so layers beyond RGBA count as further pixels.
  int channels = 0;
  for (auto at = header.channels().begin(); at != header.channels().end(); ++at) ++channels;
  if (channels == 0) throw Error("{}: the image has no channels", name);
  pixels.require(area * std::ceil(channels / 4.0), name);
  // Deflate packs a thousand bytes into one. This leaves DWA's transform room on top of that.
  constexpr double max_pixels_per_byte = 32'768;
  if (area * std::ceil(channels / 4.0) > max_pixels_per_byte * stream.size())
    throw Iex::InputExc("It is too short for its size in pixels");
  stream.seekg(0);
  return {static_cast<int>(width), static_cast<int>(height),
          header.channels().findChannel("A") != nullptr, true};
}

/// Red, green and blue, or one channel for all three.
std::vector<const char*> channels_to_read(const Imf::ChannelList& channels, std::string_view name) {
  const auto has = [&](const char* channel) { return channels.findChannel(channel) != nullptr; };
  if (has("R") && has("G") && has("B")) return {"R", "G", "B"};
  if (has("Y") && !has("RY")) return {"Y"};
  if (auto second = channels.begin(); second != channels.end()) {
    if (++second == channels.end()) return {channels.begin().name()};
  }
  throw Error("{}: the EXR image has neither R, G and B channels nor Y alone; save it as RGB",
              name);
}

/// With a fourth channel, that is alpha.
template <class Pixel>
BasicImage<Pixel> read_exr(Imf::IStream& stream, std::string_view name) {
  Imf::InputFile file(stream);
  if (!file.isComplete()) throw Iex::InputExc("Some of its pixels are missing");
  const std::vector<const char*> channels = channels_to_read(file.header().channels(), name);
  const Imath::Box2i& window = file.header().dataWindow();
  BasicImage<Pixel> image(window.size().x + 1, window.size().y + 1);
  Imf::FrameBuffer frame;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    float* first = &image.pixels[0][static_cast<int>(c)];
    frame.insert(channels[c], Imf::Slice::Make(Imf::FLOAT, first, window, sizeof(Pixel)));
  }
  if constexpr (Pixel::length() == 4) {
    constexpr double absent = 1.0;
    frame.insert("A", Imf::Slice::Make(Imf::FLOAT, &image.pixels[0].a, window, sizeof(Pixel), 0, 1,
                                       1, absent));
  }
  file.setFrameBuffer(frame);
  file.readPixels(window.min.y, window.max.y);

  for (Pixel& pixel : image.pixels) {
    if (channels.size() == 1) pixel.g = pixel.b = pixel.r;
    for (int c = 0; c < Pixel::length(); ++c)
      pixel[c] = std::isfinite(pixel[c]) ? std::max(pixel[c], 0.0f) : 0;
  }
  return image;
}

template <class Read>
auto with_stream(std::string_view bytes, std::string_view name, Read read) {
  try {
    MemoryStream stream(bytes, name);
    return read(stream);
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    // OpenEXR throws the standard library's exceptions as well as its own.
    std::string cause = error.what();
    cause.erase(cause.find_last_not_of(".\n") + 1);
    throw Error("{}: the EXR image is truncated, damaged or not supported: {}", name, cause);
  }
}

}  // namespace

ImageHeader read_exr_header(std::string_view bytes, std::string_view name) {
  Limit any_size = Limits().texture_pixels;
  any_size.value = any_size.ceiling;
  return with_stream(bytes, name,
                     [&](MemoryStream& stream) { return check_header(stream, name, any_size); });
}

HdrImage decode_exr(std::string_view bytes, std::string_view name, const Limit& pixels) {
  return with_stream(bytes, name, [&](MemoryStream& stream) {
    check_header(stream, name, pixels);
    return read_exr<glm::vec3>(stream, name);
  });
}

Image decode_exr_texture(std::string_view bytes, std::string_view name, const Limit& pixels) {
  return with_stream(bytes, name, [&](MemoryStream& stream) {
    check_header(stream, name, pixels);
    const auto light = read_exr<glm::vec4>(stream, name);
    Image image(light.width, light.height);
    std::ranges::transform(light.pixels, image.pixels.begin(), [](glm::vec4 c) {
      const glm::vec4 straight(glm::vec3(c) / (c.a > 0.0f ? c.a : 1.0f), c.a);
      return to_bytes(glm::min(straight, 1.0f), true);
    });
    return image;
  });
}

std::string encode_exr(ImageSize size, const float* values, std::size_t values_per_pixel,
                       std::string_view channels) {
  Imf::Header header(size.width, size.height);
  header.compression() = Imf::ZIP_COMPRESSION;
  Imf::FrameBuffer frame;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const std::string name(1, channels[i]);
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    frame.insert(name, Imf::Slice::Make(Imf::FLOAT, values + std::min(i, values_per_pixel - 1),
                                        header.dataWindow(), values_per_pixel * sizeof(float)));
  }
  Imf::StdOSStream stream;
  try {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(frame);
    file.writePixels(size.height);
  } catch (const Iex::BaseExc& error) {
    throw Error("a pass could not be encoded as EXR ({}); write it as npy", error.what());
  }
  return stream.str();
}

}  // namespace shadecast
