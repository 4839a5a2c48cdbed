#include "gpu/shader_pass.h"

#include <algorithm>

#include "gpu/gpu_device.h"
#include "kernel/shader/shader_wave.h"

namespace shadecast {
namespace {

/// Consecutive pixels of a stack of images, and a slot for each of their samples.
struct PixelRun {
  ShaderWave walks;
  Extent extent;
  std::size_t first_pixel;

  HOST_DEVICE PixelIndex pixel(std::size_t index) const {
    const std::size_t row = (first_pixel + index) / extent.width;
    return {static_cast<int>(first_pixel + index - row * extent.width),
            static_cast<int>(row % extent.height), static_cast<int>(row / extent.height)};
  }
};

struct StartWalks : PixelRun {
  template <Features, class Tracer>
  HOST_DEVICE void trace(const Frame& frame, const Tracer& tracer, std::uint32_t slot) const {
    const std::uint32_t samples = walks.samples(frame);
    const PixelIndex at = pixel(slot / samples);
    walks.start(frame, tracer, slot, {at.x, at.y, static_cast<int>(slot % samples)}, at.view);
  }
};

struct ResolveWalks : PixelRun {
  PassImages images;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t index) const {
    const PixelIndex at = pixel(index);
    store_walks(
        frame.scene, frame.cameras[at.view], walks.purpose, at.x, at.y, images, first_pixel + index,
        [&](int sample) { return walks.slots[index * walks.samples(frame) + sample].walk; });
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
  has_loops_ = false;
  for (const ShaderMaterial& material : shaders.materials) {
    has_loops_ |= material.traits.has_loops;
  }
  arrays_.materials = materials_.upload_own(stream, shaders.materials);
  arrays_.values = values_.upload_own(stream, shaders.values);
  arrays_.samplers = samplers_.upload_own(stream, shaders.samplers);
  arrays_.parts = parts_.upload_own(stream, shader_parts(shaders, geometry));
}

void ShaderPass::draw(Stream& stream, const std::shared_ptr<const Geometry>& geometry,
                      const std::shared_ptr<const Look>& look, std::span<const Camera> cameras,
                      const DrawJob& job, WaveMemory& memory, const PassImages& images) {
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
    draw_for(purpose, stream, *look, job, memory, inputs, images);
  if (has_loops_) shaders.require_ended(flag_.download(stream, runaway_.view())[0]);
}

void ShaderPass::draw_for(Purpose purpose, Stream& stream, const Look& look, const DrawJob& job,
                          WaveMemory& memory, ShaderJob inputs, const PassImages& images) {
  inputs.quantity = shader_quantity(purpose);
  const std::size_t samples = purpose.sampling == Sampling::centre ? 1 : job.scene.image.samples;
  const std::size_t pixel_bytes = samples * ShaderWave::bytes_per_slot(job, arrays_);
  const std::size_t pixels = job.extent().count();
  GpuDevice device(stream, job, memory, ShaderWave::min_arena_bytes(job, arrays_),
                   2 * pixels * pixel_bytes);
  device.in_chunks(pixels, pixel_bytes, [&](std::size_t first, std::size_t count) {
    const auto slots = static_cast<unsigned>(count * samples);
    const PixelRun run{ShaderWave::allocate(device, purpose, arrays_, slots), job.extent(), first};
    device.trace_layers("start walks", slots, StartWalks{run});
    finish_walks(device, run.walks, look.lights, [&](Indices) {
      for (int i = 0; i < std::ssize(look.shaders->programs); ++i) {
        kernels_.at(look.shaders->programs[i].code)
            ->launch(inputs, {run.walks.fragments.data(), run.walks.reaches.data(), slots, i});
      }
    });
    device.for_each("resolve walks", count, ResolveWalks{run, images});
  });
}

}  // namespace shadecast
