#include "render/output.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "image/encode.h"
#include "kernel/film/png_source.h"
#include "render/draw_views.h"

namespace shadecast {
namespace {

/// Half the side of the unit cube, with room for the rounding of a grazing ray's hit.
constexpr float half_cube = 0.501f;

enum class Encoding : std::uint8_t { png, png16, jpeg, npy, exr };

Encoding encoding_of(FloatFormat format) {
  if (format == FloatFormat::png16) return Encoding::png16;
  return format == FloatFormat::npy ? Encoding::npy : Encoding::exr;
}

Encoding encoding_of(Storage storage, const Scene& scene, const OutputOptions& options) {
  switch (storage) {
    case Storage::picture:
      return std::array{Encoding::png, Encoding::jpeg, Encoding::npy,
                        Encoding::exr}[static_cast<int>(options.color_format)];
    case Storage::png: return Encoding::png;
    case Storage::distance: return encoding_of(options.depth_format);
    case Storage::point: return encoding_of(options.position_format);
    case Storage::direction: return encoding_of(options.normal_format);
    case Storage::label:
      return scene.shapes.geometry->parts.size() > UINT16_MAX ? Encoding::npy : Encoding::png16;
    case Storage::array: break;
  }
  return Encoding::npy;
}

/// Stores `scale * v + 1 / 2`. The background has no alpha, and neither has what does not fit.
/// Without `ids`, the background is where the vector is zero.
std::string encode_vectors(ImageSize size, const glm::vec3* vectors, float scale,
                           const std::int32_t* ids, Effort effort) {
  std::vector<std::uint8_t> bytes(8 * size.count());
  for (std::size_t i = 0; i < size.count(); ++i) {
    if (ids != nullptr ? ids[i] == 0 : vectors[i] == glm::vec3(0.0f)) continue;
    if (largest(glm::abs(scale * vectors[i])) > half_cube) continue;
    const glm::vec4 levels = 65535.0f * glm::vec4(saturated(scale * vectors[i] + 0.5f), 1.0f);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const long level = std::lround(levels[channel]);
      bytes[8 * i + 2 * channel] = level >> 8;
      bytes[8 * i + 2 * channel + 1] = level & 0xff;
    }
  }
  return encode_png(png_head(size, PngLayout::rgba16), size, PngLayout::rgba16, bytes.data(),
                    effort);
}

/// OpenEXR's colours are premultiplied by their alpha.
std::string encode_exr_picture(ImageSize size, const glm::vec4* pixels) {
  std::vector<glm::vec4> light(pixels, pixels + size.count());
  for (glm::vec4& color : light) color = {glm::vec3(color) * color.a, color.a};
  return encode_exr(size, &light[0].r, 4, "RGBA");
}

bool has_png_positions(const OutputOptions& options) {
  return options.passes.has(Pass::position) && options.position_format == FloatFormat::png16;
}

void require_unit_cube(const Scene& scene) {
  const Bounds& bounds = scene.shapes.visible;
  if (largest(glm::vec3(glm::max(bounds.high, -bounds.low))) <= half_cube) return;
  throw Error(
      "{}: --position-format png16 holds the cube from -0.5 to 0.5, and this scene is outside it; "
      "use npy or exr, or let batch normalise a lone asset",
      scene.name);
}

/// How the images of one pass become files.
struct PassEncoder {
  PassRow row;
  Encoding encoding;
  ImageSize size;
  Effort effort;
  double depth_unit;

  /// Whether it is a PNG that a `PngSource` describes.
  bool is_png() const {
    return (encoding == Encoding::png || encoding == Encoding::png16) && row.pixel_bytes() == 4;
  }

  std::string head() const {
    if (encoding == Encoding::png) return png_head(size, PngLayout::rgba8);
    if (row.storage == Storage::label) return png_head(size, PngLayout::grey16);
    return png_head(size, PngLayout::grey16, "depth_unit_scale_factor",
                    fmt::format("{}", depth_unit));
  }

  PngSource source() const {
    if (encoding == Encoding::png) return {PngSource::Kind::rgba};
    if (row.storage == Storage::label) return {PngSource::Kind::label};
    return {PngSource::Kind::distance, static_cast<float>(1.0 / depth_unit)};
  }

  std::string encode(const std::byte* pixels, const std::int32_t* ids) const {
    switch (encoding) {
      case Encoding::png: return encode_png(head(), size, PngLayout::rgba8, pixels, effort);
      case Encoding::jpeg: return encode_jpeg(size, reinterpret_cast<const Rgba8*>(pixels));
      case Encoding::npy: return encode_npy(row, size, {pixels, row.pixel_bytes() * size.count()});
      case Encoding::exr:
        if (row.channels == 4)
          return encode_exr_picture(size, reinterpret_cast<const glm::vec4*>(pixels));
        // Depth's usual channel is Z, but OpenCV reads only Y as grey.
        return encode_exr(size, reinterpret_cast<const float*>(pixels), row.channels,
                          row.channels == 1 ? "YZ" : "RGB");
      case Encoding::png16: break;
    }
    if (row.channels == 3) {
      return encode_vectors(size, reinterpret_cast<const glm::vec3*>(pixels),
                            row.storage == Storage::direction ? 0.5f : 1.0f, ids, effort);
    }
    const auto* words = reinterpret_cast<const std::uint32_t*>(pixels);
    std::vector<std::uint16_t> grey(size.count());
    const PngSource from = source();
    for (std::size_t i = 0; i < grey.size(); ++i) grey[i] = from.png_bytes(words[i]);
    return encode_png(head(), size, PngLayout::grey16, grey.data(), effort);
  }
};

/// Isolated, so that a thread which waits here does not take up another scene's long task.
template <class Body>
void for_each_view(std::size_t count, const Body& body) {
  if (count == 1) return body(0);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
}

}  // namespace

std::string encode_npy(const PassRow& row, ImageSize size, std::span<const std::byte> pixels) {
  const char* type = npy_type(row.scalar);
  if (row.channels == 1) return encode_npy(type, {size.rows(), size.columns()}, pixels);
  return encode_npy(type, {size.rows(), size.columns(), static_cast<std::size_t>(row.channels)},
                    pixels);
}

const char* npy_type(Scalar scalar) {
  return scalar == Scalar::uint8 ? "|u1" : scalar == Scalar::float32 ? "<f4" : "<i4";
}

std::string file_suffix(Pass pass, const Scene& scene, const OutputOptions& options) {
  constexpr const char* extensions[] = {".png", ".png", ".jpg", ".npy", ".exr"};
  const char* extension =
      extensions[static_cast<int>(encoding_of(row_of(pass).storage, scene, options))];
  if (pass == options.picture()) return extension;
  return fmt::format("_{}{}", row_of(pass == Pass::float_normal ? Pass::normal : pass).name,
                     extension);
}

double depth_unit(const Scene& scene, std::span<const Viewpoint> views) {
  const auto depth_of = [&](const Bounds& bounds) {
    double depth = 1e-3 * bounds.longest_side();  // Positive, even if every view looks away.
    for (const Viewpoint& view : views) {
      for (int corner = 0; corner < 8; ++corner)
        depth = std::max(depth, glm::dot(view.position - bounds.corner(corner), view.axes[2]));
    }
    return depth;
  };
  // Stray points may cost the subject two of its sixteen bits. Farther ones get no depth.
  const double deepest =
      std::min(depth_of(scene.shapes.bounds), 4.0 * depth_of(scene.shapes.visible));
  // Two digits, rounded up, read well and are the same for assets of one size.
  const double unit = deepest / UINT16_MAX;
  const int exponent = static_cast<int>(std::floor(std::log10(unit))) - 1;
  const double digits = std::ceil(unit / std::pow(10.0, exponent));
  return exponent < 0 ? digits / std::pow(10.0, -exponent) : digits * std::pow(10.0, exponent);
}

void encode_drawn(Renderer& renderer, const Scene& scene, std::size_t count,
                  const OutputOptions& options, double depth_unit, const FileSink& sink) {
  const ImageSize size{scene.image.width, scene.image.height};
  for (const PassRow& row : options.passes.rows()) {
    const Pass pass = row.value;
    const PassEncoder encoder{row, encoding_of(row.storage, scene, options), size,
                              options.small_png ? Effort::small : Effort::fast, depth_unit};
    if (encoder.is_png() && !options.small_png) {
      const auto files = renderer.png_files(pass, encoder.source(), encoder.head());
      if (!files.empty()) {
        for_each_view(count, [&](std::size_t i) { sink(i, pass, files[i]); });
        continue;
      }
    }
    // A surface can pass through the origin, so positions alone do not tell the background.
    std::vector<std::int32_t> ids;
    if (pass == Pass::position && has_png_positions(options)) {
      const auto* drawn = reinterpret_cast<const std::int32_t*>(renderer.pixels(Pass::id).data());
      ids.assign(drawn, drawn + count * size.count());
    }
    const std::byte* pixels = renderer.pixels(pass).data();
    for_each_view(count, [&](std::size_t i) {
      sink(i, pass,
           encoder.encode(pixels + row.pixel_bytes() * size.count() * i,
                          ids.empty() ? nullptr : &ids[size.count() * i]));
    });
  }
}

void render_files(Renderer& renderer, const Scene& scene, std::span<const Viewpoint> views,
                  const OutputOptions& options, const FileSink& sink,
                  const DrawObserver& observer) {
  render_files(renderer, scene, views, options, depth_unit(scene, views), sink, observer);
}

void render_files(Renderer& renderer, const Scene& scene, std::span<const Viewpoint> views,
                  const OutputOptions& options, double depth_unit, const FileSink& sink,
                  const DrawObserver& observer, const ObjectSink& objects) {
  PassSet passes = options.passes;
  if (objects) passes.add(Pass::object);
  if (has_png_positions(options)) {
    require_unit_cube(scene);
    passes.add(Pass::id);
  }
  const auto take_images = [&](std::size_t first, std::size_t count) {
    encode_drawn(
        renderer, scene, count, options, depth_unit,
        [&](std::size_t i, Pass pass, std::string_view bytes) { sink(first + i, pass, bytes); });
    if (!objects) return;
    const std::size_t pixels = ImageSize{scene.image.width, scene.image.height}.count();
    const auto* drawn = reinterpret_cast<const std::int32_t*>(renderer.pixels(Pass::object).data());
    for_each_view(count, [&](std::size_t i) { objects(first + i, {drawn + i * pixels, pixels}); });
  };
  draw_views(renderer, scene, views, passes, take_images, observer);
}

}  // namespace shadecast
