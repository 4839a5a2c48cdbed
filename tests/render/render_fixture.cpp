#include "render/render_fixture.h"

#include <algorithm>

#include "gpu/device/gpus.h"
#include "image/encode.h"
#include "render/draw_views.h"
#include "scene/read/document.h"
#include "session/loader.h"
#include "shaderlab/compile/nvrtc.h"
#include "shaderlab/compile/tools.h"

namespace shadecast {

void RenderTest::SetUp() {
  if (GetParam() == Backend::cuda && survey_gpus().gpus.empty()) {
    GTEST_SKIP() << survey_gpus().problem;
  }
  renderer = make_renderer(choose_processor(GetParam()));
}

Scene RenderTest::load(std::string json, const std::vector<std::string>& overrides) const {
  std::ranges::replace(json, '\'', '"');
  auto document = SceneDocument::from_text("{" + json + "}", folder.path() / "scene.json", {});
  for (std::string text : overrides) {
    std::ranges::replace(text, '\'', '"');
    document.set(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  return SceneLoader().load(document.describe());
}

void RenderTest::draw_into(const Scene& scene, Pass pass, void* pixels) {
  const Viewpoint view = scene_viewpoint(scene);
  draw_views(*renderer, scene, {&view, 1}, {pass}, [&](std::size_t, std::size_t) {
    const std::span<const std::byte> bytes = renderer->pixels(pass);
    std::memcpy(pixels, bytes.data(), bytes.size());
  });
}

void RenderTest::write_png(const std::string& name, int width,
                           const std::vector<Rgba8>& pixels) const {
  Image image(width, static_cast<int>(pixels.size()) / width);
  image.pixels = pixels;
  folder.write(name, encode_png(image));
}

void RenderTest::write_square() const {
  folder.write("square.obj",
               "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
               "f 1/1 2/2 3/3 4/4\n");
}

std::string RenderTest::missing_for_shaders() const {
  try {
    shaderlab::locate(shaderlab::glslang);
    shaderlab::locate(shaderlab::spirv_opt);
    if (renderer->on_gpu()) shaderlab::nvrtc_version();
  } catch (const Error& missing) {
    return missing.what();
  }
  setenv("SHADECAST_CACHE", (folder.path() / "cache").c_str(), 1);
  return {};
}

std::string backend_name(const testing::TestParamInfo<Backend>& info) {
  return to_string(info.param);
}

testing::AssertionResult shows(Rgba8 pixel, glm::dvec4 expected, double levels) {
  const glm::dvec4 actual(pixel.r, pixel.g, pixel.b, pixel.a), wanted = 255.0 * expected;
  if (glm::all(glm::lessThanEqual(glm::abs(actual - wanted), glm::dvec4(levels)))) {
    return testing::AssertionSuccess();
  }
  testing::AssertionResult failure = testing::AssertionFailure();
  for (int i = 0; i < 4; ++i)
    failure << "rgba"[i] << " is " << actual[i] << " for " << wanted[i] << "; ";
  return failure;
}

}  // namespace shadecast
