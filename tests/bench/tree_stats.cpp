// tree-stats [ASSET...]: the work that the GPU's tree takes for the orbit's camera rays. The counts
// do not depend on the processor, so the simulator gives them.

#include "bench/orbit.h"
#include "gpu/bvh/builder.h"
#include "gpu/bvh/traverse.h"
#include "io/error.h"
#include "kernel/scene/host_memory.h"

namespace shadecast {
namespace {

struct Counts {
  double nodes = 0, leaves = 0;
};

struct Counter {
  Counts* counts;
  void node() const { ++counts->nodes; }
  void leaf() const { ++counts->leaves; }
};

void print_counts(const Scene& scene) {
  const Geometry& geometry = *scene.shapes.geometry;
  Stream stream(0);
  GeometryArrays<DeviceBuffer> buffers;
  GeometryView view;
  for_each_array([&](auto& host, auto& device, auto& to) { to = device.upload(stream, host); },
                 geometry, buffers, view);
  view.flat_triangles = geometry.flat_triangles();
  BvhBuilder builder;
  const Bvh built = builder.build(stream, view, geometry.bounds);
  PinnedBuffer node_copy, leaf_copy;
  const auto nodes = node_copy.download(stream, built.nodes);
  const auto leaves = leaf_copy.download(stream, built.leaves);

  Counts counts;
  const BvhTracer<feature::instances, Counter> tracer{
      {HostMemory::view(nodes), HostMemory::view(leaves), HostMemory::view(geometry.instances)},
      {&counts}};
  double rays = 0, hits = 0;
  for (const Viewpoint& viewpoint : orbit_views(64, scene.image)) {
    const Camera camera = to_camera(viewpoint, scene);
    // Every third row and column is plenty for a mean.
    for (int y = 1; y < scene.image.height; y += 3) {
      for (int x = 1; x < scene.image.width; x += 3, ++rays) {
        hits += tracer.nearest(camera.ray_through(glm::vec2(x, y) + 0.5f), AnyHit{}) ? 1 : 0;
      }
    }
  }
  fmt::print("| {} | {} | {:.0f}% | {:.1f} | {:.2f} |\n", Path(scene.name).filename().string(),
             view.primitive_count(), 100 * hits / rays, counts.nodes / rays, counts.leaves / rays);
}

}  // namespace
}  // namespace shadecast

int main(int count, char** words) {
  using namespace shadecast;
  fmt::print(
      "| Model | Primitives | Rays that hit | Nodes a ray | Tests a ray "
      "|\n|---|--:|--:|--:|--:|\n");
  for (const OrbitModel& model : orbit_models({words + 1, words + count})) {
    print_counts(load_orbit(model, 0));
  }
}
