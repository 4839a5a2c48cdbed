#include "backend/shader_pass.h"

#include <algorithm>
#include <cstring>

#include "bvh/traverse.h"
#include "runtime/launch.h"
#include "shader/fragments.h"

namespace shadecast {
namespace {

/// For the samples in flight: about 800,000 with few lights, which fill a GPU several times over.
constexpr std::size_t scratch_bytes = std::size_t{160} << 20;

/// Consecutive pixels of a stack of images, and a slot for each of their samples.
struct Run {
  Extent extent;
  std::size_t first_pixel;
  int samples;
  int quantity;
  View<Walk> walks;
  View<ShaderFragment> fragments;

  HOST_DEVICE PixelIndex pixel(std::size_t index) const {
    const std::size_t row = (first_pixel + index) / extent.width;
    return {static_cast<int>(first_pixel + index - row * extent.width),
            static_cast<int>(row % extent.height), static_cast<int>(row / extent.height)};
  }

  /// The slot's walk, with the fragment that has just been shaded for it.
  HOST_DEVICE Walk walk(std::size_t slot) const {
    Walk walk = walks[slot];
    if (fragments[slot].program >= 0) walk.add(quantity, fragments[slot]);
    return walk;
  }
};

struct AdvanceWalk {
  DrawJob job;
  ShaderArrays shaders;
  Run run;
  View<ShaderReach> reaches;
  View<int> waiting;  ///< Set if any walk stops at a fragment; may be empty.
  bool starts;

  HOST_DEVICE void operator()(std::size_t slot) const {
    ShaderFragment& fragment = run.fragments[slot];
    if (!starts && fragment.program < 0) return;
    Walk walk = starts ? Walk{} : run.walk(slot);
    const auto number = static_cast<unsigned>(slot);
    const PixelIndex at = run.pixel(number / run.samples);
    const Camera& camera = job.cameras[at.view];
    const BvhTracer<> tracer{job.bvh};
    const SampleIndex sample{at.x, at.y, static_cast<int>(number % run.samples)};
    if (!camera.may_see(at.x, at.y) ||
        !Walker<BvhTracer<>>(job.scene, shaders, tracer, camera, at.view, run.quantity, sample)
             .advance(walk, fragment, &reaches[slot * shaders.light_sources.size()])) {
      fragment.program = -1;
    } else if (!waiting.empty()) {
      atomic(waiting[0]).store(1, relaxed);
    }
    run.walks[slot] = walk;
  }
};

struct ResolveWalks {
  DrawJob job;
  Run run;
  DrawTargets targets;

  template <class T>
  HOST_DEVICE void write(View<std::uint32_t> images, std::size_t index, T value) const {
    static_assert(sizeof(T) == sizeof(std::uint32_t));
    std::uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (!images.empty()) images[run.first_pixel + index] = bits;
  }

  HOST_DEVICE void operator()(std::size_t index) const {
    if (run.quantity != shader_normal) {
      const auto walk_of = [&](int sample) { return run.walk(index * run.samples + sample); };
      write(run.quantity == shader_color ? targets.color : targets.albedo, index,
            resolve_walks(job.scene.image, run.quantity, walk_of));
      return;
    }
    const PixelIndex at = run.pixel(index);
    const PixelGeometry found =
        probe_walk(job.scene, job.cameras[at.view], at.x, at.y, run.walk(index));
    write(targets.normal, index, found.normal);
    write(targets.depth, index, found.depth);
    write(targets.id, index, found.id);
  }
};

}  // namespace

void ShaderPass::prepare(Stream& stream, const Geometry& geometry, const ShaderLook& shaders) {
  const Vector<ShaderPart> parts = shader_parts(shaders, geometry);
  const Uploads uploads{stream};
  // No queued work may still need a kernel that is about to go.
  stream.drain();
  std::erase_if(kernels_, [&](const auto& kernel) {
    return std::none_of(shaders.programs.begin(), shaders.programs.end(),
                        [&](const auto& program) { return program.code == kernel.first; });
  });
  for (const ShaderLook::Program& program : shaders.programs) {
    std::unique_ptr<ShaderKernel>& kernel = kernels_[program.code];
    if (!kernel) kernel = std::make_unique<ShaderKernel>(stream, *program.code);
  }
  sees_through_ = has_loops_ = false;
  for (const ShaderMaterial& material : shaders.materials) {
    sees_through_ |= material.traits.sees_through;
    has_loops_ |= material.traits.has_loops;
  }
  arrays_.materials = materials_.upload(stream, shaders.materials);
  arrays_.values = values_.upload(stream, shaders.values);
  arrays_.samplers = samplers_.upload(stream, shaders.samplers);
  arrays_.parts = parts_.upload(stream, parts);
}

void ShaderPass::draw(Stream& stream, const std::shared_ptr<const Geometry>& geometry,
                      const std::shared_ptr<const Look>& look, std::span<const Camera> cameras,
                      const DrawJob& job, const DrawTargets& targets) {
  const ShaderLook& shaders = *look->shaders;
  if (geometry != geometry_.lock() || look != look_.lock()) {
    look_.reset();
    prepare(stream, *geometry, shaders);
    geometry_ = geometry;
    look_ = look;
  }
  {
    const ShaderFrame frame(*look, cameras, job.scene.image);
    const Uploads uploads{stream};
    arrays_.views = views_.upload(stream, frame.views);
    arrays_.light_sources = light_sources_.upload(stream, frame.light_sources);
    arrays_.lights = lights_.upload(stream, frame.lights);
  }
  ShaderJob inputs = shader_job(*look, job.scene, arrays_, runaway_.zeros(stream, 1).data());
  const auto draw_if = [&](bool wanted, ShaderQuantity quantity) {
    inputs.quantity = quantity;
    if (wanted) draw_quantity(stream, shaders, job, inputs, targets);
  };
  draw_if(!targets.color.empty(), shader_color);
  draw_if(!targets.albedo.empty(), shader_albedo);
  draw_if(!targets.normal.empty() || !targets.depth.empty() || !targets.id.empty(), shader_normal);
  if (has_loops_) shaders.require_ended(flag_.download(stream, runaway_.view())[0]);
}

void ShaderPass::draw_quantity(Stream& stream, const ShaderLook& shaders, const DrawJob& job,
                               const ShaderJob& inputs, const DrawTargets& targets) {
  const ImageSettings& image = job.scene.image;
  Run run{{image.width, image.height, static_cast<int>(job.cameras.size())},
          0,
          inputs.quantity == shader_normal ? 1 : image.samples,
          inputs.quantity};
  const std::size_t slot_bytes =
      sizeof(Walk) + sizeof(ShaderFragment) + inputs.light_count * sizeof(ShaderReach);
  const std::size_t most_pixels = std::min(
      std::max<std::size_t>(scratch_bytes / slot_bytes / run.samples, 1), run.extent.count());
  run.walks = walks_.resize(stream, most_pixels * run.samples);
  run.fragments = fragments_.resize(stream, run.walks.size());
  const View<ShaderReach> reaches = reaches_.resize(stream, run.walks.size() * inputs.light_count);

  for (; run.first_pixel < run.extent.count(); run.first_pixel += most_pixels) {
    const std::size_t pixels = std::min(most_pixels, run.extent.count() - run.first_pixel);
    const auto slots = static_cast<unsigned>(pixels * run.samples);
    // An opaque shader ends its walk, so one round does it and the host need not wait.
    for (bool starts = true; starts || sees_through_; starts = false) {
      const View<int> waiting = starts ? View<int>() : waiting_.zeros(stream, 1);
      launch("cast to shaders", stream, std::size_t{slots},
             AdvanceWalk{job, arrays_, run, reaches, waiting, starts});
      if (!starts && flag_.download(stream, waiting)[0] == 0) break;
      for (int i = 0; i < std::ssize(shaders.programs); ++i) {
        kernels_.at(shaders.programs[i].code)
            ->launch(inputs, {run.fragments.data(), reaches.data(), slots, i});
      }
    }
    launch("resolve shaders", stream, pixels, ResolveWalks{job, run, targets});
  }
}

}  // namespace shadecast
