#include "gpu/shader_pass.h"

#include <algorithm>

#include "gpu/bvh/traverse.h"
#include "gpu/runtime/launch.h"
#include "kernel/shader/fragments.h"

namespace shadecast {
namespace {

/// For the samples in flight: about 800,000 with few lights, which fill a GPU several times over.
constexpr std::size_t scratch_bytes = std::size_t{160} << 20;

/// Consecutive pixels of a stack of images, and a slot for each of their samples.
struct Run {
  Extent extent;
  std::size_t first_pixel;
  int samples;
  Purpose purpose;
  View<ShaderWalk> walks;
  View<ShaderFragment> fragments;

  HOST_DEVICE PixelIndex pixel(std::size_t index) const {
    const std::size_t row = (first_pixel + index) / extent.width;
    return {static_cast<int>(first_pixel + index - row * extent.width),
            static_cast<int>(row % extent.height), static_cast<int>(row / extent.height)};
  }

  /// The slot's walk, with the fragment that has just been shaded for it.
  HOST_DEVICE ShaderWalk walk(std::size_t slot) const {
    ShaderWalk walk = walks[slot];
    if (fragments[slot].program >= 0) walk.add_shaded(purpose.sampling, fragments[slot]);
    return walk;
  }
};

template <Features features>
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
    ShaderWalk walk = starts ? ShaderWalk{} : run.walk(slot);
    const auto number = static_cast<unsigned>(slot);
    const PixelIndex at = run.pixel(number / run.samples);
    const Camera& camera = job.cameras[at.view];
    using Tracer = BvhTracer<features>;
    const Tracer tracer{job.bvh};
    const Walker<features, Tracer> walker(job.scene, tracer, camera, run.purpose,
                                          {at.x, at.y, static_cast<int>(number % run.samples)});
    if (!camera.may_see(at.x, at.y) ||
        !FragmentFinder<features, Tracer>(walker, shaders, at.view)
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
  PassImages images;

  HOST_DEVICE void operator()(std::size_t index) const {
    const PixelIndex at = run.pixel(index);
    store_walks(job.scene, job.cameras[at.view], run.purpose, at.x, at.y, images,
                run.first_pixel + index,
                [&](int sample) { return run.walk(index * run.samples + sample); });
  }
};

}  // namespace

void ShaderPass::prepare(Stream& stream, const Geometry& geometry, const ShaderLook& shaders) {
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
  arrays_.materials = materials_.upload_own(stream, shaders.materials);
  arrays_.values = values_.upload_own(stream, shaders.values);
  arrays_.samplers = samplers_.upload_own(stream, shaders.samplers);
  arrays_.parts = parts_.upload_own(stream, shader_parts(shaders, geometry));
}

void ShaderPass::draw(Stream& stream, const std::shared_ptr<const Geometry>& geometry,
                      const std::shared_ptr<const Look>& look, std::span<const Camera> cameras,
                      const DrawJob& job, const PassImages& images) {
  const ShaderLook& shaders = *look->shaders;
  if (geometry != geometry_.lock() || look != look_.lock()) {
    look_.reset();
    prepare(stream, *geometry, shaders);
    geometry_ = geometry;
    look_ = look;
  }
  const auto frame = std::make_shared<const ShaderFrame>(*look, cameras, job.scene.image);
  stream.hold(frame);
  arrays_.views = views_.upload(stream, frame->views);
  arrays_.light_sources = light_sources_.upload(stream, frame->light_sources);
  arrays_.lights = lights_.upload(stream, frame->lights);
  const ShaderJob inputs = shader_job(*look, job.scene, arrays_, runaway_.zeros(stream, 1).data());
  for (const Purpose purpose : purposes_of(images))
    draw_for(purpose, stream, shaders, job, inputs, images);
  if (has_loops_) shaders.require_ended(flag_.download(stream, runaway_.view())[0]);
}

void ShaderPass::draw_for(Purpose purpose, Stream& stream, const ShaderLook& shaders,
                          const DrawJob& job, ShaderJob inputs, const PassImages& images) {
  inputs.quantity = shader_quantity(purpose);
  Run run{job.extent(), 0, purpose.sampling == Sampling::centre ? 1 : job.scene.image.samples,
          purpose};
  const std::size_t slot_bytes =
      sizeof(ShaderWalk) + sizeof(ShaderFragment) + inputs.light_count * sizeof(ShaderReach);
  const std::size_t max_pixels = std::min(
      std::max<std::size_t>(scratch_bytes / slot_bytes / run.samples, 1), run.extent.count());
  run.walks = walks_.resize(stream, max_pixels * run.samples);
  run.fragments = fragments_.resize(stream, run.walks.size());
  const View<ShaderReach> reaches = reaches_.resize(stream, run.walks.size() * inputs.light_count);

  for (; run.first_pixel < run.extent.count(); run.first_pixel += max_pixels) {
    const std::size_t pixels = std::min(max_pixels, run.extent.count() - run.first_pixel);
    const auto slots = static_cast<unsigned>(pixels * run.samples);
    // An opaque shader ends its walk, so one round does it and the host need not wait.
    for (bool starts = true; starts || sees_through_; starts = false) {
      const View<int> waiting = starts ? View<int>() : waiting_.zeros(stream, 1);
      with_shader_variant(job.scene, purpose, [&]<Features features>() {
        launch("cast to shaders", stream, std::size_t{slots},
               AdvanceWalk<features>{job, arrays_, run, reaches, waiting, starts});
      });
      if (!starts && flag_.download(stream, waiting)[0] == 0) break;
      for (int i = 0; i < std::ssize(shaders.programs); ++i) {
        kernels_.at(shaders.programs[i].code)
            ->launch(inputs, {run.fragments.data(), reaches.data(), slots, i});
      }
    }
    launch("resolve shaders", stream, pixels, ResolveWalks{job, run, images});
  }
}

}  // namespace shadecast
