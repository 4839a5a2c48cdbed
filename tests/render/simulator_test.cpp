// What only the simulator can show: that it is strict, and what happens when memory runs out.

#include <map>
#include <mutex>

#include "bench/orbit.h"
#include "gpu/runtime/buffers.h"
#include "render/output.h"
#include "render/render_fixture.h"
#include "support/fails_with.h"

namespace shadecast {
namespace {

class Simulator : public RenderTest {
 protected:
  void TearDown() override { unsetenv("SHADECAST_SIM_MEMORY"); }

  std::map<std::size_t, std::string> files_with(const char* memory_bytes) {
    setenv("SHADECAST_SIM_MEMORY", memory_bytes, 1);
    const Scene scene = load(
        "'image': {'width': 64, 'height': 64}, 'objects': [{'sphere': {'center': [0.3, 0, 0]}}]");
    std::map<std::size_t, std::string> files;
    std::mutex mutex;
    render_files(*make_renderer({0}), scene, orbit_views(40, scene.image), {},
                 [&](std::size_t view, Pass, std::string_view bytes) {
                   const std::lock_guard lock(mutex);
                   files[view] = bytes;
                 });
    return files;
  }
};
ON_CUDA(Simulator);

TEST_P(Simulator, HostCannotReadDeviceMemory) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Stream stream(0);
  DeviceBuffer<int> buffer;
  const volatile int* device = buffer.zeros(stream, 1).data();
  stream.synchronize();
  EXPECT_DEATH(std::exit(*device), "");
}

TEST_P(Simulator, FreshMemoryIsRubbishAndCopiesWait) {
  Stream stream(0);
  DeviceBuffer<int> buffer;
  PinnedBuffer pinned;
  EXPECT_EQ(pinned.download(stream, buffer.resize(stream, 1))[0], -1);
  int value = 1;
  const View<int> copy = buffer.upload(stream, {&value, 1});
  value = 2;
  EXPECT_EQ(pinned.download(stream, copy)[0], 2);
}

TEST_P(Simulator, JobTooLargeForTheGpuIsSplitByViews) {
  const auto whole = files_with("100000000");
  EXPECT_EQ(whole.size(), 40);
  EXPECT_EQ(files_with("400000"), whole);
  EXPECT_TRUE(fails_with([&] { files_with("10000"); }, {"out of memory", "--size"}));
}

}  // namespace
}  // namespace shadecast
