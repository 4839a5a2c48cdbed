// The pool beside another library's stream, which the simulator cannot have.

#include <cuda_runtime_api.h>

#include "gpu/device/gpus.h"
#include "gpu/runtime/stream.h"
#include "render/draw_views.h"
#include "render/render_fixture.h"

namespace shadecast {
namespace {

class ImagePoolTest : public RenderTest {
 protected:
  /// One pixel of that colour.
  std::shared_ptr<ImageMemory> result(const std::string& color) {
    const Scene scene = load(
        "'image': {'width': 1, 'height': 1, 'samples': 1}, 'objects': [{'sphere': {}, 'material': "
        "'it'}], 'materials': {'it': {'model': 'unlit', 'color': " +
        color + "}}");
    std::shared_ptr<ImageMemory> memory = renderer->allocate_images(sizeof(Rgba8));
    const Viewpoint view = scene_viewpoint(scene);
    draw_views(*renderer, scene, {&view, 1}, {Pass::color},
               [&](std::size_t, std::size_t) { renderer->keep(Pass::color, *memory, 0); });
    return memory;
  }
};
ON_CUDA(ImagePoolTest);

TEST_P(ImagePoolTest, ADroppedBlockIsNotRewrittenUnderItsReader) {
  Stream borrower(*choose_processor(Backend::cuda).gpu);
  Rgba8 seen{};
  std::shared_ptr<ImageMemory> red = result("[1, 0, 0]");
  const void* const address = red->data();
  borrower.copy_to_host(&seen, address, sizeof seen);
  red.reset();
  const std::shared_ptr<ImageMemory> green = result("[0, 1, 0]");
  borrower.synchronize();
  EXPECT_EQ(seen, (Rgba8{255, 0, 0, 255}));

  const std::string driver = survey_gpus().driver_version;
  const bool has_fences = !driver.starts_with("12.") || driver >= "12.5";
  const bool reused = green->data() == address || result("[0, 0, 1]")->data() == address;
  EXPECT_EQ(reused, has_fences);
}

/// How a graph capture ends if `work` runs in the middle of it, in the mode that PyTorch uses.
template <class Work>
cudaError_t capture_around(const Work& work) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  work();
  const cudaError_t result = cudaStreamEndCapture(stream, &graph);
  if (graph != nullptr) cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  cudaGetLastError();  // Or the next launch would report it.
  return result;
}

TEST_P(ImagePoolTest, DroppingABorrowedBlockLeavesAGraphCaptureValid) {
  std::shared_ptr<ImageMemory> red = result("[1, 0, 0]"), green = result("[0, 1, 0]");
  ASSERT_NE(red->data(), green->data());  // This lends both.
  EXPECT_EQ(capture_around([&] { red.reset(); }), cudaSuccess);
  // A block that has outlived its renderer is freed as it is dropped.
  renderer.reset();
  EXPECT_EQ(capture_around([&] { green.reset(); }), cudaSuccess);

  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  cudaThreadExchangeStreamCaptureMode(&mode);
  EXPECT_EQ(mode, cudaStreamCaptureModeGlobal) << "the thread did not get its mode back";
}

}  // namespace
}  // namespace shadecast
