#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "image/encode.h"
#include "kernel/scene/renderer.h"
#include "scene/read/json_field.h"
#include "scene/viewpoint.h"

namespace shadecast {

enum class ColorFormat : std::uint8_t { png, jpeg, npy, exr };
inline constexpr Choice<ColorFormat> color_formats[] = {
    {"png", ColorFormat::png}, {"npy", ColorFormat::npy}, {"exr", ColorFormat::exr}};
/// For a pass of floats.
enum class FloatFormat : std::uint8_t { npy, exr, png16 };
inline constexpr Choice<FloatFormat> float_formats[] = {
    {"npy", FloatFormat::npy}, {"exr", FloatFormat::exr}, {"png16", FloatFormat::png16}};

struct OutputOptions {
  PassSet passes{picture_pass};
  ColorFormat color_format = ColorFormat::png;
  FloatFormat depth_format = FloatFormat::npy;
  bool depth_format_is_given = false;
  FloatFormat position_format = FloatFormat::npy;
  FloatFormat normal_format = FloatFormat::npy;  ///< Of `Pass::float_normal`.
  bool small_png = false;                        ///< Compresses harder, on the CPU.

  Pass picture() const { return passes.has(Pass::float_color) ? Pass::float_color : picture_pass; }

  /// Also chooses the picture's pass.
  void set_color_format(ColorFormat format) {
    passes.remove(picture());
    passes.add(format == ColorFormat::npy || format == ColorFormat::exr ? Pass::float_color
                                                                        : picture_pass);
    color_format = format;
  }
};

/// NumPy's name for it, such as "<f4".
const char* npy_type(Scalar scalar);

/// One view of a pass. A single channel has no axis of its own.
std::string encode_npy(const PassRow& row, ImageSize size, std::span<const std::byte> pixels);

/// What follows a view's name: ".png", "_depth.npy" and so on.
std::string file_suffix(Pass pass, const Scene& scene, const OutputOptions& options);

/// `depth_unit_scale_factor`: the depth of one step of a 16-bit PNG, which all these views share.
double depth_unit(const Scene& scene, std::span<const Viewpoint> views);

/// Takes one finished file. It is called from several threads at once, and in no order. The bytes
/// are valid during the call. A file may come twice, if a GPU ran out of memory in between.
using FileSink = std::function<void(std::size_t view, Pass pass, std::string_view bytes)>;

/// Takes a view's object pass, in the same way.
using ObjectSink = std::function<void(std::size_t view, std::span<const std::int32_t> objects)>;

/// Encodes every pass of the `count` views that the renderer drew last.
void encode_drawn(Renderer& renderer, const Scene& scene, std::size_t count,
                  const OutputOptions& options, double depth_unit, const FileSink& sink);

/// Draws and encodes every pass of every view.
void render_files(Renderer& renderer, const Scene& scene, std::span<const Viewpoint> views,
                  const OutputOptions& options, const FileSink& sink,
                  const DrawObserver& observer = {});

/// The same for some of the views that share a `depth_unit`.
void render_files(Renderer& renderer, const Scene& scene, std::span<const Viewpoint> views,
                  const OutputOptions& options, double depth_unit, const FileSink& sink,
                  const DrawObserver& observer, const ObjectSink& objects = {});

}  // namespace shadecast
