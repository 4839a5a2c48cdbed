// Runs a workload of docs/performance.md on a peer, and prints one line of JSON for each result.

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <cstring>

#include "bench/orbit.h"
#include "image/compare.h"
#include "image/encode.h"
#include "io/error.h"
#include "peer.h"
#include "render/backend.h"
#include "render/draw_views.h"
#include "session/documents.h"
#include "session/placement.h"

namespace shadecast {
namespace {

struct Options {
  std::vector<std::string> files;
  std::string output;
  int views = 64;
  int runs = 5;
  int subdivisions = 0;
  bool libdeflate = false;
};

std::vector<Camera> cameras_of(const std::vector<Viewpoint>& views, const Scene& scene) {
  std::vector<Camera> cameras;
  cameras.reserve(views.size());
  for (const Viewpoint& view : views) cameras.push_back(to_camera(view, scene));
  return cameras;
}

Image reference_image(const Scene& scene, const Viewpoint& view) {
  Image image(scene.image.width, scene.image.height);
  const auto renderer = make_renderer({.is_reference = true});
  draw_views(*renderer, scene, {&view, 1}, {Pass::color}, [&](std::size_t, std::size_t) {
    std::memcpy(image.pixels.data(), renderer->pixels(Pass::color).data(), 4 * image.pixels.size());
  });
  return image;
}

/// The peers know no instances.
const LoadOptions flat{.flatten = true};

template <class Use>
void for_each_orbit(const Options& options, const Use& use) {
  for (const OrbitModel& model : orbit_models({options.files.begin(), options.files.end()})) {
    const Scene scene = load_orbit(model, options.subdivisions, {.load = flat});
    use(scene, orbit_views(options.views, scene.image));
  }
}

void time_orbits(const Options& options) {
  for_each_orbit(options, [&](const Scene& scene, const std::vector<Viewpoint>& views) {
    const std::vector<Camera> cameras = cameras_of(views, scene);
    const std::unique_ptr<Peer> peer = make_peer();
    peer->load(scene);
    std::vector<Image> images;
    peer->draw(cameras, &images);
    Timing timing;
    for (int i = 0; i < options.runs; ++i) timing.measure([&] { peer->draw(cameras, nullptr); });
    const std::size_t middle = views.size() / 2;
    const Comparison check =
        compare_images(images[middle], reference_image(scene, views[middle]), 2);
    fmt::print(R"({{"hardware": "{}", "median": {}, "min": {}, "max": {}, "differing": {}}})"
               "\n",
               peer->hardware(), timing.median_ms(), timing.min_ms(), timing.max_ms(),
               check.differing_share());
  });
}

/// Writes each orbit's arrays and our picture of its middle view, for peers in Python.
void export_orbits(const Options& options) {
  int index = 0;
  for_each_orbit(options, [&](const Scene& scene, const std::vector<Viewpoint>& views) {
    const Path folder = Path(options.output) / fmt::format("{:03}", index++);
    make_folder(folder);
    const auto save = [&]<class T>(const char* name, const char* type, const std::vector<T>& rows) {
      write_file(folder / name,
                 encode_npy(type, {rows.size(), sizeof(T) / 4}, std::as_bytes(std::span(rows))));
    };
    const Geometry& geometry = *scene.shapes.geometry;
    std::vector<glm::uvec3> triangles;
    for (const Triangle& t : geometry.triangles) {
      triangles.push_back(t.flipped ? glm::uvec3(t.corners.x, t.corners.z, t.corners.y)
                                    : t.corners);
    }
    std::vector<glm::mat4x3> cameras;
    for (const Camera& c : cameras_of(views, scene)) {
      cameras.emplace_back(c.position, c.right * c.pixel_size.x, c.up * c.pixel_size.y, c.forward);
    }
    const Look& look = *scene.look;
    save("positions.npy", "<f4", geometry.positions);
    save("normals.npy", "<f4", geometry.normals);
    save("triangles.npy", "<i4", triangles);
    save("spheres.npy", "<f4", geometry.spheres);
    save("cameras.npy", "<f4", cameras);
    save("shading.npy", "<f4",
         std::vector<glm::vec3>{look.materials[0].color, look.environment.ambient,
                                look.lights[0].color, look.lights[0].to_light,
                                glm::vec3(look.materials[0].shininess)});
    save("expected.npy", "<u4", reference_image(scene, views[views.size() / 2]).pixels);
  });
}

/// Each core takes an asset from its file to its images. The caller times the whole process.
void render_dataset(const Options& options) {
  const SceneOptions scene_options{.settings = {{"model", "blinn-phong"}}};
  const ViewPlan plan = parse_views(fmt::format("sphere:{}", options.views), false);
  const auto render_asset = [&](const Path& file) {
    SceneLoader loader(flat);
    const PlacedScene placed = place_asset(loader, describe_input(file, scene_options), false);
    const Scene& scene = placed.scene;
    std::vector<Image> images;
    {
      const std::unique_ptr<Peer> peer = make_peer();
      peer->load(scene);
      peer->draw(cameras_of(make_views(plan, scene, placed.subject, file.native()), scene),
                 &images);
    }
    const Path folder = options.output / file.filename();
    make_folder(folder);
    tbb::parallel_for(std::size_t{0}, images.size(), [&](std::size_t i) {
      write_file(folder / fmt::format("{:03}.png", i),
                 options.libdeflate ? encode_png(images[i]) : encode_with_stock_stb(images[i]));
    });
  };
  tbb::parallel_for(
      std::size_t{0}, options.files.size(),
      [&](std::size_t i) {
        tbb::this_task_arena::isolate([&] { render_asset(options.files[i]); });
      },
      tbb::simple_partitioner());
}

}  // namespace
}  // namespace shadecast

int main(int count, char** words) {
  using namespace shadecast;
  CLI::App app("Another renderer, on shadecast's benchmarks.");
  std::string workload;
  Options options;
  app.add_option("workload", workload, "orbit, export or dataset")->required();
  app.add_option("files", options.files);
  app.add_option("-o", options.output);
  app.add_option("--views", options.views);
  app.add_option("--runs", options.runs);
  app.add_option("--subdivide", options.subdivisions);
  app.add_flag("--libdeflate", options.libdeflate);
  CLI11_PARSE(app, count, words);
  try {
    const std::map<std::string, void (*)(const Options&)> workloads{
        {"orbit", time_orbits}, {"export", export_orbits}, {"dataset", render_dataset}};
    if (!workloads.contains(workload)) throw Error("there is no workload {}", workload);
    workloads.at(workload)(options);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
  // At an ordinary exit libEGL frees its threads' state, and then TBB's threads free it again.
  std::fflush(stdout);
  std::_Exit(0);
}
