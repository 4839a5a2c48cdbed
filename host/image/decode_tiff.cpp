// The first page of a TIFF file.

#include <dlfcn.h>
#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "image/decoders.h"
#include "io/error.h"

namespace shadecast {
namespace {

/// The machine's own libtiff. Distributions link it to a GPL library, so we do not ship it.
struct Libtiff {
  void* library = nullptr;

  Libtiff() {
    for (const char* file : {"libtiff.so.6", "libtiff.so.5"}) {
      if (library == nullptr) library = ::dlopen(file, RTLD_NOW | RTLD_LOCAL);
    }
    if (library == nullptr) return;
    find<decltype(TIFFSetErrorHandler)>("TIFFSetErrorHandler")(nullptr);
    find<decltype(TIFFSetWarningHandler)>("TIFFSetWarningHandler")(nullptr);
  }

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(::dlsym(library, name));
  }
};

const Libtiff& libtiff() {
  static const Libtiff loaded;
  return loaded;
}

#define CALL(function) libtiff().find<decltype(function)>(#function)

class TiffFile {
 public:
  TiffFile(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name) {
    if (libtiff().library == nullptr) {
      throw Error("{}: TIFF needs libtiff; install it, or convert the image to PNG", name);
    }
    file_.reset(CALL(TIFFClientOpen)(
        "", "r", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return of(self).bytes_.size(); }, nullptr, nullptr));
    if (!file_) fail();
  }

  ImageHeader header() const {
    std::uint32_t width = 0, height = 0;
    CALL(TIFFGetField)(file_.get(), TIFFTAG_IMAGEWIDTH, &width);
    CALL(TIFFGetField)(file_.get(), TIFFTAG_IMAGELENGTH, &height);
    if (std::max(width, height) > INT32_MAX) fail();
    char problem[1024] = "";
    if (CALL(TIFFRGBAImageOK)(file_.get(), problem) == 0) {
      throw Error("{}: this kind of TIFF image is not supported; convert it to PNG: {}", name_,
                  problem);
    }
    // libtiff allocates a whole strip or tile, which only the header bounds.
    const double piece = CALL(TIFFIsTiled)(file_.get()) != 0 ? CALL(TIFFTileSize64)(file_.get())
                                                             : CALL(TIFFStripSize64)(file_.get());
    if (piece > 16.0 * width * height + (32 << 20)) fail();
    return {static_cast<int>(width), static_cast<int>(height), alpha_kind() != nullptr};
  }

  void read_pixels(Image& image) const {
    // libtiff would multiply straight colours by their alpha, unless it thinks that they are.
    const std::uint16_t* kind = alpha_kind();
    const bool premultiplied = kind != nullptr && *kind == EXTRASAMPLE_ASSOCALPHA;
    const std::uint16_t associated = EXTRASAMPLE_ASSOCALPHA;
    if (kind != nullptr) CALL(TIFFSetField)(file_.get(), TIFFTAG_EXTRASAMPLES, 1, &associated);
    if (CALL(TIFFReadRGBAImageOriented)(file_.get(), image.width, image.height,
                                        reinterpret_cast<std::uint32_t*>(image.pixels.data()),
                                        ORIENTATION_TOPLEFT, 1) == 0) {
      fail();
    }
    for (Rgba8& pixel : image.pixels) {
      if (kind == nullptr) pixel.a = 255;
      if (!premultiplied || pixel.a == 0) continue;
      for (std::uint8_t* c : {&pixel.r, &pixel.g, &pixel.b}) {
        *c = static_cast<std::uint8_t>(std::min((*c * 255 + pixel.a / 2) / pixel.a, 255));
      }
    }
  }

 private:
  struct Close {
    void operator()(TIFF* file) const { CALL(TIFFClose)(file); }
  };

  static TiffFile& of(thandle_t self) { return *static_cast<TiffFile*>(self); }

  static tmsize_t read(thandle_t self, void* target, tmsize_t size) {
    TiffFile& file = of(self);
    if (file.at_ >= file.bytes_.size()) return 0;
    const std::size_t count = file.bytes_.copy(static_cast<char*>(target), size, file.at_);
    file.at_ += count;
    return static_cast<tmsize_t>(count);
  }

  static toff_t seek(thandle_t self, toff_t offset, int origin) {
    TiffFile& file = of(self);
    return file.at_ = offset + (origin == SEEK_SET   ? 0
                                : origin == SEEK_CUR ? file.at_
                                                     : file.bytes_.size());
  }

  /// Null without alpha.
  const std::uint16_t* alpha_kind() const {
    std::uint16_t count = 0, *kinds = nullptr;
    CALL(TIFFGetField)(file_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED ? kinds : nullptr;
  }

  [[noreturn]] void fail() const {
    throw Error("{}: the TIFF image is truncated or damaged", name_);
  }

  std::string_view bytes_, name_;
  toff_t at_ = 0;
  std::unique_ptr<TIFF, Close> file_;
};

}  // namespace

const Decoder tiff_decoder{
    [](std::string_view bytes, std::string_view name) { return TiffFile(bytes, name).header(); },
    [](std::string_view bytes, std::string_view name, Image& image) {
      TiffFile(bytes, name).read_pixels(image);
    }};

}  // namespace shadecast
