// A band of a look that has users' shaders.

#include "cpu/band.h"
#include "cpu/cpu_device.h"
#include "cpu/cpu_shaders.h"
#include "kernel/shader/shader_wave.h"

namespace shadecast {

void draw_with_shaders(const Band& band, const CpuShaders& shaders, Purpose purpose,
                       std::span<const Light> lights) {
  const Frame& frame = band.frame;
  constexpr std::uint32_t wave_slots = CpuDevice::wave_points / 2;
  const std::size_t slot_bytes = ShaderWave::bytes_per_slot(frame, shaders.arrays());
  CpuDevice device(
      frame, band.tree, band.bake,
      ShaderWave::min_arena_bytes(frame, shaders.arrays()) + 2 * wave_slots * slot_bytes);
  const ShaderWave walks = ShaderWave::allocate(device, purpose, shaders.arrays(),
                                                wave_slots + band.scene.image.samples);
  const int samples = walks.samples(frame);
  std::uint32_t count = 0;
  const auto finish = [&] {
    finish_walks(device, walks, lights, [&](Indices stopped) {
      for (std::uint32_t item = 0; item < stopped.count; ++item) {
        const std::uint32_t i = stopped[item];
        if (walks.fragments[i].program < 0) continue;
        shaders.shade(purpose, walks.fragments[i], walks.reaches_of(i));
      }
    });
    for (std::uint32_t first = 0; first < count; first += samples) {
      const SampleIndex at = walks.slots[first].at;
      store_walks(band.scene, band.camera, purpose, at.x, at.y, band.images, band.pixel(at.x, at.y),
                  [&](int sample) { return walks.slots[first + sample].walk; });
    }
    count = 0;
  };
  const bool has_ground =
      purpose.sampling == Sampling::lit && band.scene.occlusion.ground_opacity > 0.0f;
  band.for_each_pixel(has_ground, [&](const EmbreeTracer& tracer, PixelKeys, int x, int y) {
    for (int sample = 0; sample < samples; ++sample) {
      walks.start(frame, tracer, count++, {x, y, sample}, band.view);
    }
    if (count >= wave_slots) finish();
  });
  finish();
}

}  // namespace shadecast
