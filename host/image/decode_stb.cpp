// BMP, TGA, GIF, PSD and PNM.

#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>
#include <sstream>
#include <string>

#include "image/decoders.h"
#include "io/error.h"

namespace shadecast {
namespace {

/// stb_image takes zeros for whatever a file lacks. Feeding it by callbacks shows when it does.
struct Feed {
  std::string_view rest;
  const char* read_ahead_buffer = nullptr;
  bool ran_out = false;

  static int read(void* self, char* target, int size) {
    Feed& feed = *static_cast<Feed*>(self);
    if (feed.read_ahead_buffer == nullptr) feed.read_ahead_buffer = target;
    const int count = static_cast<int>(feed.rest.copy(target, size));
    feed.rest.remove_prefix(count);
    // Reading ahead needs only one byte; any other read needs all that it asks for.
    feed.ran_out |= count < (target == feed.read_ahead_buffer ? 1 : size);
    return count;
  }

  static void skip(void* self, int size) {
    std::string_view& rest = static_cast<Feed*>(self)->rest;
    rest.remove_prefix(std::min<std::size_t>(size, rest.size()));
  }

  static int at_end(void* self) { return static_cast<Feed*>(self)->rest.empty() ? 1 : 0; }
};

/// stb_image does not scale a PNM's values by their stated maximum.
void require_full_range_pnm(std::string_view bytes, std::string_view name) {
  constexpr std::size_t header_bytes = 4096;
  std::istringstream header{std::string(bytes.substr(2, header_bytes))};
  int number = 0;
  for (int field = 0; field < 3; ++field) {  // Width, height, maximum.
    while ((header >> std::ws).peek() == '#') header.ignore(header_bytes, '\n');
    header >> number;
  }
  if (number != 255) {
    throw Error("{}: only PNM images with a maximum of 255 are supported; convert it to PNG", name);
  }
}

ImageHeader read_header(std::string_view bytes, std::string_view name) {
  int width = 0, height = 0, channels = 0;
  if (bytes.size() > INT_MAX ||
      stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, &channels) == 0) {
    throw Error(
        "{}: this is not a whole PNG, JPEG, WebP, TIFF, DDS, EXR, BMP, TGA, GIF, PSD or PNM image",
        name);
  }
  if (bytes.starts_with("P5") || bytes.starts_with("P6")) require_full_range_pnm(bytes, name);
  // A BMP stored from the top has a negative height.
  if (height < 0 && height != INT_MIN) height = -height;
  return {width, height, channels % 2 == 0};
}

void read_pixels(std::string_view bytes, std::string_view name, Image& image) {
  const stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::at_end};
  Feed feed{bytes};
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &feed, &width, &height, &channels, STBI_rgb_alpha),
      stbi_image_free);
  if (feed.ran_out) throw Error("{}: the image is truncated", name);
  if (!pixels || width != image.width || height != image.height) {
    throw Error("{}: the image is damaged, or a variant that is not supported", name);
  }
  std::memcpy(image.pixels.data(), pixels.get(), image.pixels.size() * sizeof(Rgba8));
}

}  // namespace

const Decoder stb_decoder{read_header, read_pixels};

}  // namespace shadecast
