#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "image/image.h"
#include "render/backend.h"
#include "scene/scene.h"
#include "support/scratch_folder.h"

namespace shadecast {

/// Runs a test on one back end, and skips it if that needs a GPU which is not there.
class RenderTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;

  /// Scene JSON with single quotes and without its outer braces. Each of `overrides` is
  /// "key=value". Files lie in `folder`.
  Scene load(std::string json, const std::vector<std::string>& overrides = {}) const;

  /// Draws the scene's own view.
  template <class Pixel = Rgba8>
  BasicImage<Pixel> draw(const Scene& scene, Pass pass = Pass::color) {
    BasicImage<Pixel> image(scene.image.width, scene.image.height);
    draw_into(scene, pass, image.pixels.data());
    return image;
  }

  void write_png(const std::string& name, int width, const std::vector<Rgba8>& pixels) const;

  /// The square from -1 to 1 in the plane z = 0, facing +Z, with texture coordinates.
  void write_square() const;

  /// Why users' shaders cannot be compiled here. If they can, it gives them a fresh cache.
  std::string missing_for_shaders() const;

  ScratchFolder folder;
  std::unique_ptr<Renderer> renderer;

 private:
  void draw_into(const Scene& scene, Pass pass, void* pixels);
};

std::string backend_name(const testing::TestParamInfo<Backend>& info);

/// Holds if each channel is within `levels` of 255 times the expected fraction. Half a level is
/// rounding; the rest allows for floats.
testing::AssertionResult shows(Rgba8 pixel, glm::dvec4 expected, double levels = 0.52);
inline glm::dvec4 grey(double value, double alpha = 1.0) { return {value, value, value, alpha}; }

#define ON_ALL_BACKENDS(suite) \
  INSTANTIATE_TEST_SUITE_P(    \
      , suite, testing::Values(Backend::cpu, Backend::cuda, Backend::reference), backend_name)
/// For a test that holds a renderer against the reference.
#define ON_CPU_AND_CUDA(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Backend::cpu, Backend::cuda), backend_name)
#define ON_CUDA(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Backend::cuda), backend_name)

}  // namespace shadecast
