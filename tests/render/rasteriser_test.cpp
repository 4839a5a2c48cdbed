// Hits in object order and shading in stages, against rays and a pixel at a time.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "kernel/scene/raster_choice.h"
#include "render/draw_views.h"
#include "render/render_fixture.h"

namespace shadecast {
namespace {

class InObjectOrder : public RenderTest {
 protected:
  static constexpr int side = 96;

  /// Fails unless the camera's hits are really found in object order.
  Scene listed(const std::string& rest, const std::vector<std::string>& overrides = {}) const {
    Scene scene = load(R"('image': {'width': 96, 'height': 96, 'samples': 4},
        'camera': {'position': [0.3, 0.4, 4], 'look_at': [0, 0, 0]},
        'lights': [{'type': 'directional', 'to_light': [3, 1, 4]},
                   {'type': 'point', 'position': [-2, 1, 2]}],)" +
                           rest,
                       overrides);
    const Camera camera = to_camera(scene_viewpoint(scene), scene);
    EXPECT_GT(RasterChoice(*scene.shapes.geometry).buffer_for(*scene.look, camera, 1).key_count(),
              0);
    return scene;
  }

  template <class Pixel = Rgba8>
  BasicImage<Pixel> by_reference(const Scene& scene, Pass pass = Pass::color) {
    std::unique_ptr<Renderer> own = std::exchange(renderer, make_renderer({.is_reference = true}));
    BasicImage<Pixel> image = draw<Pixel>(scene, pass);
    renderer = std::move(own);
    return image;
  }

  static int differing(const Image& a, const Image& b, int levels) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
      const Rgba8 p = a.pixels[i], q = b.pixels[i];
      const glm::ivec4 d = glm::abs(glm::ivec4(p.r - q.r, p.g - q.g, p.b - q.b, p.a - q.a));
      count += std::max({d.x, d.y, d.z, d.w}) > levels ? 1 : 0;
    }
    return count;
  }

  /// Triangles from a twentieth of a pixel to half the image, a third of them slivers.
  std::vector<std::string> soup(int count) {
    std::uniform_real_distribution<float> any(-1.0f, 1.0f);
    std::vector<std::string> faces;
    for (int i = 0; i < count; ++i) {
      const float size = std::pow(10.0f, 1.5f * any(random) - 1.6f);
      const glm::vec3 a{any(random), any(random), any(random)};
      const glm::vec3 b = a + size * glm::vec3{any(random), any(random), any(random)};
      const glm::vec3 c =
          b + (i % 3 == 0 ? 0.03f : 1.0f) * size * glm::vec3{any(random), any(random), any(random)};
      std::string face;
      for (const glm::vec3 p : {a, b, c}) face += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
      faces.push_back(face + "f -3 -2 -1\n");
    }
    return faces;
  }

  void write_faces(const std::string& name, const std::vector<std::string>& faces) const {
    std::string text;
    for (const std::string& face : faces) text += face;
    folder.write(name, text);
  }

  std::mt19937 random{14};
};
ON_CPU_AND_CUDA(InObjectOrder);

TEST_P(InObjectOrder, NoSampleSlipsThroughAMesh) {
  for (const int cells : {1, 6, 48, 190}) {  // The last makes two runs on the CPU.
    for (const float jitter : {0.0f, 0.45f}) {
      // Unjittered and seen straight on, its edges and vertices lie on the samples.
      std::uniform_real_distribution<float> shift(-jitter, jitter);
      std::string text;
      for (int y = 0; y <= cells; ++y) {
        for (int x = 0; x <= cells; ++x) {
          const float inner = x % cells != 0 && y % cells != 0 ? 0.5f : 0.0f;
          const glm::vec3 p{x + inner * shift(random), y + inner * shift(random), shift(random)};
          text +=
              fmt::format("v {} {} {}\n", 6 * p.x / cells - 3, 6 * p.y / cells - 3, p.z / cells);
          const int last = y * (cells + 1) + x + 1, below = last - cells - 1;
          if (x > 0 && y > 0)
            text += fmt::format("f {} {} {} {}\n", below - 1, below, last, last - 1);
        }
      }
      folder.write("wall.obj", text);
      for (const std::string eye : {"[0, 0, 4]", "[0.3, 0.4, 4]"}) {
        for (const std::string samples : {"1", "4"}) {
          const Image image = draw(listed("'objects': [{'file': 'wall.obj'}]",
                                          {"camera.position=" + eye, "image.samples=" + samples}));
          EXPECT_EQ(std::ranges::count(image.pixels, 255, &Rgba8::a), side * side)
              << cells << " cells, jitter " << jitter << ", from " << eye;
        }
      }
    }
  }
}

TEST_P(InObjectOrder, FindsTheHitsThatRaysFind) {
  write_faces("a.obj", soup(600));
  write_faces("b.obj", soup(600));
  const Scene scene = listed(R"('objects': [{'file': 'a.obj'}, {'file': 'b.obj'},
      {'sphere': {'radius': 0.5}}, {'sphere': {'center': [0.6, 0.5, 1], 'radius': 0.03}}])");
  const auto depth = draw<float>(scene, Pass::depth),
             known = by_reference<float>(scene, Pass::depth);
  const auto ids = draw<std::uint32_t>(scene, Pass::id);
  const auto known_ids = by_reference<std::uint32_t>(scene, Pass::id);
  int wrong = 0;
  for (int i = 0; i < side * side; ++i) {
    const bool same =
        ids.pixels[i] == known_ids.pixels[i] && std::abs(depth.pixels[i] - known.pixels[i]) < 1e-3f;
    wrong += same ? 0 : 1;
  }
  EXPECT_GT(std::ranges::count(ids.pixels, 1U), side * side / 20);
  EXPECT_LE(wrong, 2);  // Rays that graze an edge.
}

TEST_P(InObjectOrder, TheOrderOfTrianglesChangesNoPixel) {
  std::vector<std::string> faces = soup(900);
  for (const std::string alpha : {"1", "0.3"}) {
    const std::string rest = "'materials': {'m': {'color': [1, 0.5, 0.2, " + alpha +
                             "]}}, 'objects': [{'file': 'a.obj', 'material': 'm'}]";
    write_faces("a.obj", faces);
    const Image first = draw(listed(rest));
    std::ranges::shuffle(faces, random);
    write_faces("a.obj", faces);
    EXPECT_EQ(differing(first, draw(listed(rest)), 0), 0) << alpha;
  }
}

TEST_P(InObjectOrder, EveryModelShowsWhatTheReferenceShows) {
  write_faces("a.obj", soup(300));
  write_square();
  write_png("cloth.png", 2, {{255, 0, 0, 255}, {0, 255, 0, 90}, {0, 0, 255, 255}, {9, 9, 9, 200}});
  std::vector<std::string> materials{
      "'model': 'pbr', 'metallic': 0.7, 'roughness': 0.3",
      "'model': 'pbr', 'sheen': [0.5, 0.4, 0.3], 'sheen_roughness': 0.5",
      "'model': 'pbr', 'clearcoat': 1",
      "'model': 'pbr', 'transmission': 0.9, 'roughness': 0.1",
      "'model': 'pbr', 'texture': 'cloth.png'",
      "'color': [1, 0.5, 0.2, 0.2]"};
  for (const ModelRow& row : models) materials.push_back(fmt::format("'model': '{}'", row.name));
  for (const std::string& material : materials) {
    const Scene scene = listed("'materials': {'m': {" + material + R"(}}, 'objects': [
        {'file': 'a.obj', 'material': 'm'}, {'file': 'square.obj', 'material': 'm'},
        {'sphere': {'center': [0.5, 0, 0.6], 'radius': 0.4}, 'material': 'm'}])");
    EXPECT_LE(differing(draw(scene), by_reference(scene), 1), 12) << material;
  }
}

TEST_P(InObjectOrder, SamplesShareNoTexelOfANearestMap) {
  write_square();
  write_png("check.png", 2, {{0, 0, 0, 255}, {255, 255, 255, 255}});
  const Image image = draw(listed(R"('materials': {'m': {'model': 'unlit', 'color': [0, 0, 0],
      'emission': [1, 1, 1], 'emission_texture': {'file': 'check.png', 'filter': 'nearest'}}},
      'objects': [{'file': 'square.obj', 'material': 'm', 'rotate': [0, 0, 20]}])"));
  const auto is_grey = [](Rgba8 p) { return p.a == 255 && p.r > 0 && p.r < 255; };
  EXPECT_GT(std::ranges::count_if(image.pixels, is_grey), 20);
}

TEST_P(InObjectOrder, ASphereShowsInAVeryWideImage) {
  const Image image = draw(load(R"('image': {'width': 34000, 'height': 2, 'samples': 1},
      'ground': {'height': -9}, 'objects': [{'sphere': {'radius': 0.205}}],
      'camera': {'position': [0, 0, 1], 'look_at': [-0.57735, 0, 0], 'fov': 0.0076394})"));
  EXPECT_GT(std::ranges::count(image.pixels, 255, &Rgba8::a), 10'000);
}

TEST_P(InObjectOrder, FewLampsCastTheShadowsThatManyDo) {
  write_faces("a.obj", soup(200));
  std::string lamps = "{\"type\": \"point\", \"position\": [-2, 1, 2], \"shadows\": true}";
  const std::string one = "lights=[" + lamps + "]";
  for (unsigned i = 0; i < few_lamps; ++i)
    lamps += R"(, {"type": "point", "position": [0, 9, 0], "intensity": 0})";
  for (const std::string model : {"lambert", "half-lambert", "blinn-phong", "pbr"}) {
    const std::string rest = "'materials': {'m': {'model': '" + model + R"('}}, 'objects': [
        {'file': 'a.obj', 'material': 'm'}, {'sphere': {'radius': 0.6}, 'material': 'm'}])";
    EXPECT_LE(
        differing(draw(listed(rest, {one})), draw(listed(rest, {"lights=[" + lamps + "]"})), 1), 2)
        << model;
  }
}

}  // namespace
}  // namespace shadecast
