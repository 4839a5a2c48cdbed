#include <atomic>

#include "bench/orbit.h"
#include "cli/arguments.h"
#include "cli/warnings.h"
#include "io/json.h"

namespace shadecast {
namespace {

struct Stages {
  Timing upload, build, bake, draw, copy_back, encode;
  std::size_t png_bytes = 0;
};

bool has_bake(const Scene& scene) { return scene.look->transport.integrator == Integrator::baked; }

/// A renderer bakes at its first picture, so this draws one of a single pixel.
void bake(Renderer& renderer, Scene scene, const Viewpoint& view) {
  scene.image.width = scene.image.height = 1;
  const Camera camera = to_camera(view, scene);
  renderer.draw({&camera, 1}, scene.image, {picture_pass}, {});
}

void run_stages(Renderer& renderer, const Scene& scene, std::span<const Viewpoint> views,
                Stages& stages) {
  const auto time = [&](Timing& timing, const auto& work) {
    timing.measure([&] {
      work();
      renderer.finish();
    });
  };
  // Copies, since a renderer keeps what it is given twice.
  const auto geometry = std::make_shared<const Geometry>(*scene.shapes.geometry);
  renderer.set_look(std::make_shared<const Look>());
  time(stages.upload, [&] {
    renderer.set_geometry(geometry);
    renderer.set_look(scene.look);
  });
  time(stages.build, [&] { renderer.build(); });
  if (has_bake(scene)) time(stages.bake, [&] { bake(renderer, scene, views[0]); });
  std::vector<Camera> cameras;
  for (const Viewpoint& view : views) cameras.push_back(to_camera(view, scene));
  time(stages.draw, [&] { renderer.draw(cameras, scene.image, {picture_pass}, {}); });
  time(stages.copy_back, [&] { renderer.pixels(picture_pass); });
  std::atomic<std::size_t> bytes = 0;
  time(stages.encode, [&] {
    encode_drawn(renderer, scene, views.size(), {}, 1.0,
                 [&](std::size_t, Pass, std::string_view file) { bytes += file.size(); });
  });
  stages.png_bytes = bytes;
}

Json measure(Renderer& renderer, const OrbitModel& model, const BenchArguments& arguments) {
  Timing loading;
  Scene scene;
  loading.measure([&] { scene = load_orbit(model, arguments.subdivisions, arguments.scene); });
  warn_of_repairs(scene);
  const double pixels = 1.0 * arguments.views * scene.image.width * scene.image.height;
  arguments.scene.load.import.limits.image_pixels.require(pixels, "all views together");
  const std::vector<Viewpoint> views = model.is_scene() ? turned_views(arguments.views, scene)
                                                        : orbit_views(arguments.views, scene.image);
  Stages stages;
  run_stages(renderer, scene, views, stages);
  stages = {};
  for (int i = 0; i < arguments.runs; ++i) run_stages(renderer, scene, views, stages);

  Json times;
  const std::pair<const char*, const Timing&> all[] = {
      {"load", loading},        {"upload", stages.upload}, {"build", stages.build},
      {"bake", stages.bake},    {"draw", stages.draw},     {"copy_back", stages.copy_back},
      {"encode", stages.encode}};
  for (const auto& [name, timing] : all) {
    if (&timing == &stages.bake && !has_bake(scene)) continue;
    times[name] = {
        {"median", timing.median_ms()}, {"min", timing.min_ms()}, {"max", timing.max_ms()}};
  }
  const double draws = 1000.0 / stages.draw.median_ms();
  return {{"model", model.name},
          {"triangles", scene.shapes.geometry->triangle_count()},
          {"spheres", scene.shapes.geometry->spheres.size()},
          {"views", views.size()},
          {"width", scene.image.width},
          {"height", scene.image.height},
          {"samples", scene.image.samples},
          {"milliseconds", times},
          {"views_per_second", draws * views.size()},
          {"rays_per_second", draws * pixels * scene.image.samples},
          {"encoded_per_second", 1000.0 * views.size() / stages.encode.median_ms()},
          {"png_bytes", stages.png_bytes}};
}

void print_text(const Json& result) {
  const auto number = [&](const char* key) { return result[key].get<double>(); };
  fmt::print(
      "\n{}: {} triangles, {} spheres; {} views of {} x {} x {}\n  {:10} {:>10} {:>10} {:>10}\n",
      result["model"].get<std::string>(), result["triangles"].dump(), result["spheres"].dump(),
      number("views"), number("width"), number("height"), number("samples"), "ms", "median", "min",
      "max");
  for (const auto& [stage, time] : result["milliseconds"].items()) {
    fmt::print("  {:10} {:10.3f} {:10.3f} {:10.3f}\n", stage, time["median"].get<double>(),
               time["min"].get<double>(), time["max"].get<double>());
  }
  fmt::print("  {:.0f} views/s, {:.1f} million camera rays/s, {:.0f} PNG files/s of {:.1f} kB\n",
             number("views_per_second"), number("rays_per_second") / 1e6,
             number("encoded_per_second"), number("png_bytes") / number("views") / 1e3);
}

}  // namespace

int run(const BenchArguments& arguments) {
  const StartedRenderer started = start_renderer(arguments.backend, arguments.device);
  if (!arguments.json) fmt::print("{}, {} runs\n", started.description(), arguments.runs);
  Json report{{"backend", to_string(started.processor.backend())},
              {"hardware", started.renderer->hardware()},
              {"runs", arguments.runs}};
  for (const OrbitModel& model : orbit_models(arguments.inputs)) {
    report["results"].push_back(measure(*started.renderer, model, arguments));
    if (!arguments.json) print_text(report["results"].back());
  }
  if (arguments.json) fmt::print("{}", json_file(report));
  return success;
}

}  // namespace shadecast
