// Embree at its defaults, with coherent packets of 4 x 2 pixels on all cores.

#include SHADECAST_EMBREE_HEADER
#include <tbb/parallel_for.h>

#include <cstring>

#include "cpu/cpu_renderer.h"
#include "kernel/film/accumulate.h"
#include "kernel/geometry/sample_pattern.h"
#include "peer.h"

namespace shadecast {
namespace {

constexpr unsigned mesh_id = 0, spheres_id = 1;

void trace(RTCScene scene, RTCRayHit8& packet) {
  alignas(32) const int valid[8] = {-1, -1, -1, -1, -1, -1, -1, -1};
#if RTC_VERSION_MAJOR >= 4
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect8(valid, scene, &packet, &arguments);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect8(valid, scene, &context, &packet);
#endif
}

class EmbreePeer final : public Peer {
 public:
  ~EmbreePeer() override { rtcReleaseScene(tree_); }

  std::string hardware() const override { return make_cpu_renderer()->hardware(); }

  void load(const Scene& scene) override {
    static RTCDevice device = rtcNewDevice(nullptr);
    scene_ = &scene;
    tree_ = rtcNewScene(device);
    const auto attach = [&](RTCGeometry shape, unsigned id) {
      rtcCommitGeometry(shape);
      rtcAttachGeometryByID(tree_, shape, id);
      rtcReleaseGeometry(shape);
    };
    const Geometry& g = *scene.shapes.geometry;
    if (!g.triangles.empty()) {
      RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
      std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12,
                                          g.positions.size()),
                  g.positions.data(), 12 * g.positions.size());
      rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                 g.triangles.data(), 0, sizeof(Triangle), g.triangles.size());
      attach(mesh, mesh_id);
    }
    if (!g.spheres.empty()) {
      RTCGeometry balls = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
      rtcSetSharedGeometryBuffer(balls, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                 g.spheres.data(), 0, sizeof(Sphere), g.spheres.size());
      attach(balls, spheres_id);
    }
    rtcCommitScene(tree_);
  }

  void draw(const std::vector<Camera>& cameras, std::vector<Image>* images) override {
    std::vector<Image>& targets = images != nullptr ? *images : kept_;
    targets.resize(cameras.size(), Image(scene_->image.width, scene_->image.height));
    const std::size_t bands = scene_->image.height / 2;
    tbb::parallel_for(std::size_t{0}, cameras.size() * bands, [&](std::size_t i) {
      for (int x = 0; x < scene_->image.width; x += 4) {
        draw_block(cameras[i / bands], x, static_cast<int>(i % bands) * 2, targets[i / bands]);
      }
    });
  }

 private:
  void draw_block(const Camera& camera, int left, int top, Image& image) const {
    const int samples = scene_->image.samples;
    glm::vec4 sums[8]{};
    for (int sample = 0; sample < samples; ++sample) {
      const glm::vec2 corner =
          glm::vec2(left, top) + sample_offset(sample, samples, scene_->image.lattice_step);
      RTCRayHit8 packet;
      for (int i = 0; i < 8; ++i) {
        const glm::vec2 at =
            (corner + glm::vec2(i % 4, i / 4) - camera.principal_point) * camera.pixel_size;
        const glm::vec3 direction = camera.forward + at.x * camera.right - at.y * camera.up;
        packet.ray.org_x[i] = camera.position.x;
        packet.ray.org_y[i] = camera.position.y;
        packet.ray.org_z[i] = camera.position.z;
        packet.ray.dir_x[i] = direction.x;
        packet.ray.dir_y[i] = direction.y;
        packet.ray.dir_z[i] = direction.z;
        packet.ray.tnear[i] = packet.ray.time[i] = 0.0f;
        packet.ray.tfar[i] = far_away;
        packet.ray.mask[i] = packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        packet.ray.flags[i] = 0;
      }
      trace(tree_, packet);
      for (int i = 0; i < 8; ++i) {
        if (packet.hit.geomID[i] != RTC_INVALID_GEOMETRY_ID)
          sums[i] += glm::vec4(shade(camera, packet, i), 1.0f);
      }
    }
    for (int i = 0; i < 8; ++i) {
      image.at(left + i % 4, top + i / 4) =
          sums[i].a > 0 ? resolve(sums[i] / static_cast<float>(samples), true) : Rgba8{};
    }
  }

  glm::vec3 shade(const Camera& camera, const RTCRayHit8& packet, int i) const {
    const Geometry& g = *scene_->shapes.geometry;
    const Look& look = *scene_->look;
    const RTCHit8& hit = packet.hit;
    const glm::vec3 to_eye = -unit({packet.ray.dir_x[i], packet.ray.dir_y[i], packet.ray.dir_z[i]});
    const bool on_mesh = hit.geomID[i] == mesh_id;
    const Material& material =
        look.materials[look.part_materials[on_mesh ? g.triangles[hit.primID[i]].part
                                                   : g.sphere_parts[hit.primID[i]]]];
    glm::vec3 normal(hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]), albedo = material.color;
    if (on_mesh) {
      const Triangle t = g.triangles[hit.primID[i]];
      const glm::vec3 weights(1.0f - hit.u[i] - hit.v[i], hit.u[i], hit.v[i]);
      const auto blend = [&](const auto& v) {
        return interpolate(weights, v[t.corners.x], v[t.corners.y], v[t.corners.z]);
      };
      normal =
          blend(g.normals) * ((glm::dot(normal, to_eye) < 0.0f) != (t.flipped != 0) ? -1.0f : 1.0f);
      if (material.color_map && !g.first_uvs.empty()) {
        albedo *= bilinear(look.textures[material.color_map.texture],
                           material.color_map.transform * glm::vec3(blend(g.first_uvs), 1.0f));
      }
    }
    normal = unit(normal);
    glm::vec3 color = albedo * look.environment.ambient;
    for (const Light& light : look.lights) {
      const glm::vec3 to_light =
          light.follows_camera ? camera.to_world(light.to_light) : light.to_light;
      const float facing = max(glm::dot(normal, unit(to_light + to_eye)), 0.0f);
      color += light.color * (albedo * max(glm::dot(normal, to_light), 0.0f) +
                              material.specular * std::pow(facing, material.shininess));
    }
    return saturated(color);
  }

  static glm::vec3 bilinear(const TextureImage& image, glm::vec2 uv) {
    static const std::vector<float> linear = TextureLayout().srgb_table;
    const glm::vec2 at =
        glm::fract(glm::vec2(uv.x, 1.0f - uv.y)) * glm::vec2(image.width, image.height) - 0.5f;
    const glm::ivec2 low = glm::floor(at);
    const auto texel = [&](int right, int down) {
      const Rgba8 c =
          (*image.texels)[wrapped(low.y + down, image.height, wrap_repeat) * image.width +
                          wrapped(low.x + right, image.width, wrap_repeat)];
      return glm::vec3(linear[c.r], linear[c.g], linear[c.b]);
    };
    const glm::vec2 f = at - glm::vec2(low);
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), f.x),
                    glm::mix(texel(0, 1), texel(1, 1), f.x), f.y);
  }

  const Scene* scene_ = nullptr;
  RTCScene tree_ = nullptr;
  std::vector<Image> kept_;
};

}  // namespace

std::unique_ptr<Peer> make_peer() { return std::make_unique<EmbreePeer>(); }

}  // namespace shadecast
