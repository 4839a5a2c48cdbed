#include <unistd.h>

#include <chrono>
#include <thread>

#include "api/cameras.h"
#include "api/guest.h"
#include "api/state.h"
#include "api/wrong_argument.h"
#include "gpu/device/gpu_error.h"
#include "io/error.h"
#include "render/draw_views.h"

namespace shadecast::v1 {
namespace {

shadecast::Pass inner(Pass pass) {
  static_assert(static_cast<int>(Pass::float_color) ==
                static_cast<int>(shadecast::Pass::float_color));
  if (static_cast<std::size_t>(pass) >= pass_count) {
    wrong_argument("there is no pass {}", static_cast<int>(pass));
  }
  return static_cast<shadecast::Pass>(pass);
}

/// Linux grants any allocation and kills the process when it is used, so this asks first.
void require_host_memory(double bytes) {
  const double memory = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize();
  if (bytes <= memory) return;
  throw Error("the images need {:.1f} GiB, and this machine has {:.1f}; render fewer views a call",
              std::ldexp(bytes, -30), std::ldexp(memory, -30));
}

std::shared_ptr<ImageMemory> allocate_result(Renderer& renderer, std::size_t bytes) {
  try {
    return renderer.allocate_images(bytes);
  } catch (const GpuOutOfMemory&) {
    renderer.release_images();  // An earlier call's working memory may be in the way.
  }
  try {
    return renderer.allocate_images(bytes);
  } catch (const GpuOutOfMemory&) {
    throw Error(
        "the GPU is out of memory for {:.1f} MiB of images; render fewer views a call, or let go "
        "of earlier results",
        std::ldexp(static_cast<double>(bytes), -20));
  }
}

/// Lets the caller's functions run during one render: on the caller's thread, and not too often, as
/// Python's have to wait for its interpreter. `rendering` is true meanwhile.
class CallerHooks {
 public:
  CallerHooks(bool& rendering, const RenderOptions& options)
      : rendering_(rendering), options_(options) {
    rendering_ = true;
  }
  CallerHooks(const CallerHooks&) = delete;
  CallerHooks& operator=(const CallerHooks&) = delete;
  ~CallerHooks() { rendering_ = false; }

  void operator()(DrawProgress now) {
    if (std::this_thread::get_id() != caller_) return;
    const bool is_due = Clock::now() >= due_;
    if (options_.check_interrupt && is_due) options_.check_interrupt();
    if (options_.progress && (is_due || now.share == 1.0))
      options_.progress(now.stage_name(), now.share);
    if (is_due) due_ = Clock::now() + std::chrono::milliseconds(100);
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool& rendering_;
  const RenderOptions& options_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point due_;
};

}  // namespace

std::vector<Images> Scene::render(std::span<const Camera> cameras, const RenderOptions& options) {
  const Visit visit;
  state_->refuse_while_rendering();
  shadecast::Scene& scene = state_->placed.scene;
  Renderer& renderer = *state_->renderer;
  const std::vector<Viewpoint> views = to_viewpoints(cameras, scene);
  PassSet passes;
  for (const Pass pass : options.passes) {
    if (passes.has(inner(pass))) wrong_argument("passes: one is given twice");
    passes.add(inner(pass));
  }
  if (options.passes.empty()) wrong_argument("passes: give at least one");
  if (passes.has(picture_pass) && passes.has(shadecast::Pass::float_color))
    wrong_argument("passes: give color or float_color, not both");
  if (passes.has(shadecast::Pass::flow) && !state_->has_frames) {
    wrong_argument("passes: flow is the motion until the next frame; set \"frames\" first");
  }
  scene.image.normals_in_camera_space = options.normals_in_camera_space;

  Images::State layout{.views = static_cast<int>(views.size()),
                       .height = scene.image.height,
                       .width = scene.image.width,
                       .device = state_->processor.gpu.value_or(-1)};
  double all_bytes = 0.0;
  for (const PassRow& row : passes.rows()) {
    all_bytes += 1.0 * row.pixel_bytes() * layout.width * layout.height * layout.views;
  }
  if (!renderer.on_gpu()) require_host_memory(all_bytes);
  std::vector<Images> results;
  for (const Pass pass : options.passes) {
    layout.pass = pass;
    layout.memory = allocate_result(renderer, layout.view_bytes() * views.size());
    results.push_back(Images(make_guest<Images::State>(layout)));
  }

  CallerHooks hooks(state_->rendering, options);
  draw_views(
      renderer, scene, views, passes,
      [&](std::size_t first, std::size_t) {
        for (const Images& images : results) {
          renderer.keep(inner(images.pass()), *images.state_->memory,
                        first * images.state_->view_bytes());
        }
      },
      std::ref(hooks));
  const auto repair = drawing_repair(renderer, scene, state_->scene_options.load.strict);
  if (repair && std::ranges::count(scene.repairs, *repair) == 0) scene.repairs.push_back(*repair);
  return results;
}

}  // namespace shadecast::v1
