#include "image/compare.h"

#include <cstring>

#include "cli/arguments.h"
#include "cli/warnings.h"
#include "image/decode.h"
#include "image/encode.h"
#include "io/json.h"
#include "render/draw_views.h"
#include "session/documents.h"
#include "session/guard_inputs.h"

namespace shadecast {
namespace {

Image read_image(const Path& path, const Limits& limits) {
  const Blob file = read_file(path);
  // A PNG's bit depth is its byte 24. Depth passes that differ in their low bytes would seem equal.
  if (file.bytes.starts_with("\x89PNG") && file.bytes.size() > 24 && file.bytes[24] == 16) {
    throw Error("{}: this image has 16 bits a channel, and compare reads 8", path.string());
  }
  return decode_image(file.bytes, path.native(), limits.image_pixels);
}

Image draw(Renderer& renderer, const Scene& scene) {
  const Viewpoint view = scene_viewpoint(scene);
  Image image(scene.image.width, scene.image.height);
  draw_views(renderer, scene, {&view, 1}, {picture_pass}, [&](std::size_t, std::size_t) {
    const std::span<const std::byte> pixels = renderer.pixels(picture_pass);
    std::memcpy(image.pixels.data(), pixels.data(), pixels.size());
  });
  return image;
}

std::pair<Image, Image> images_to_compare(const CompareArguments& arguments) {
  const std::vector<Path>& inputs = arguments.inputs;
  Provenance read{.named_files = {inputs.begin(), inputs.end()}};
  const auto spare_inputs = [&] {
    if (arguments.difference)
      refuse_to_replace(*arguments.difference, read, arguments.scene.load.import, "--diff");
  };
  if (inputs.size() == 2) {
    spare_inputs();
    const Limits& limits = arguments.scene.load.import.limits;
    return {read_image(inputs[0], limits), read_image(inputs[1], limits)};
  }
  const StartedRenderer tested = start_renderer(arguments.backend, arguments.device);
  const StartedRenderer reference = start_renderer(Backend::reference, {});
  const SceneDescription description = describe_input(inputs[0], arguments.scene);
  const Scene scene = SceneLoader(arguments.scene.load).load(description);
  read.add(scene.others);
  for (const Path& file : named_files(description)) read.named_files.push_back(file);
  spare_inputs();
  warn_of_repairs(scene);
  fmt::print(stderr, "Comparing {} with {}\n", tested.description(), reference.description());
  return {draw(*tested.renderer, scene), draw(*reference.renderer, scene)};
}

}  // namespace

int run(const CompareArguments& arguments) {
  const auto [a, b] = images_to_compare(arguments);
  if (a.width != b.width || a.height != b.height) {
    throw Error("the images differ in size: {} x {} and {} x {}", a.width, a.height, b.width,
                b.height);
  }
  const int tolerance = arguments.tolerance;
  const Comparison result = compare_images(a, b, tolerance);
  const bool same = 100.0 * result.differing_share() <= arguments.allowed_percent;
  if (arguments.json) {
    const Json report{{"same", same},
                      {"largest_error", result.largest_error},
                      {"covered_pixels", result.covered},
                      {"differing_pixels", result.differing},
                      {"differing_share", json_number(result.differing_share())},
                      // For equal images it is infinite, which is written as null.
                      {"psnr", std::round(result.psnr * 1000.0) / 1000.0}};
    fmt::print("{}\n", json_line(report));
  } else {
    fmt::print(
        "largest error       {} of 255\n"
        "off by more than {:<2} {} of {} covered pixels ({:.4f}%)\n"
        "PSNR                {:.2f} dB\n{}\n",
        result.largest_error, tolerance, result.differing, result.covered,
        100.0 * result.differing_share(), result.psnr,
        same ? "The images agree." : "The images differ.");
  }
  if (arguments.difference) {
    make_folder(arguments.difference->parent_path());
    write_file(*arguments.difference, encode_png(difference_image(a, b, tolerance)));
  }
  return same ? success : failure;
}

}  // namespace shadecast
