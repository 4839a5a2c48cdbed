#include "cpu/cpu_shaders.h"

#include "kernel/scene/host_memory.h"

namespace shadecast {

CpuShaders::CpuShaders(const SceneView& scene, const Geometry& geometry, const Look& look,
                       std::span<const Camera> cameras)
    : scene_(scene),
      shaders_(*look.shaders),
      cameras_(cameras),
      parts_(shader_parts(shaders_, geometry)),
      frame_(look, cameras, scene.image),
      arrays_{HostMemory::view(shaders_.materials), HostMemory::view(shaders_.values),
              HostMemory::view(shaders_.samplers),  HostMemory::view(parts_),
              HostMemory::view(frame_.views),       HostMemory::view(frame_.light_sources),
              HostMemory::view(frame_.lights)} {
  jobs_.fill(shader_job(look, scene, arrays_, &runaway_));
  for (int quantity = 0; quantity < std::ssize(jobs_); ++quantity)
    jobs_[quantity].quantity = quantity;
  for (const ShaderLook::Program& program : shaders_.programs)
    functions_.push_back(program.code->for_cpu());
}

void CpuShaders::draw(const Band& band, const CameraPass& camera_pass) const {
  const Vector<Purpose> purposes = purposes_of(band.images);
  const bool has_ground = camera_pass.picture && scene_.occlusion.ground_opacity > 0.0f;
  band.for_each_pixel(has_ground, [&](const EmbreeTracer& tracer, PixelKeys, int x, int y) {
    for (const Purpose purpose : purposes) {
      if (!camera_pass.serves(purpose.sampling)) continue;
      draw_pixel(tracer, band.view, purpose, x, y, band.images, band.pixel(x, y));
    }
  });
}

void CpuShaders::draw_pixel(const EmbreeTracer& tracer, int view, Purpose purpose, int x, int y,
                            const PassImages& images, std::size_t pixel) const {
  thread_local std::vector<ShaderReach> storage;
  storage.resize(frame_.light_sources.size());
  ShaderReach* reaches = storage.data();
  const ShaderJob& job = jobs_[shader_quantity(purpose)];
  with_shader_variant(scene_, purpose, [&]<Features features>() {
    store_walks(scene_, cameras_[view], purpose, x, y, images, pixel, [&](int sample) {
      const Walker<features, EmbreeTracer> walker(scene_, tracer, cameras_[view], purpose,
                                                  {x, y, sample});
      const FragmentFinder<features, EmbreeTracer> finder(walker, arrays_, view);
      ShaderWalk walk;
      ShaderFragment fragment;
      while (!walk.ended() && finder.advance(walk, fragment, reaches)) {
        const ShaderBatch batch{&fragment, reaches, 1, fragment.program};
        functions_[fragment.program](&job, &batch, 0);
        walk.add_shaded(purpose.sampling, fragment);
      }
      return walk;
    });
  });
}

}  // namespace shadecast
