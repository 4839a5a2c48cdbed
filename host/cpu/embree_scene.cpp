#include "cpu/embree_scene.h"

#include SHADECAST_EMBREE_HEADER

#include <numeric>

#include "io/error.h"

namespace shadecast {
namespace {

constexpr unsigned triangles_id = 0, spheres_id = 1, first_instance_id = 2;

/// A query in progress. Embree hands its address to the filters.
struct Query {
#if RTC_VERSION_MAJOR >= 4
  RTCRayQueryContext context;
#else
  RTCIntersectContext context;
#endif
  const Geometry* geometry;
  const Ray* rays;
  Hit* hits;  ///< The best so far for each ray; null if any hit will do.
  EmbreeScene::Filter filter;
};

#if RTC_VERSION_MAJOR >= 4
void trace_packet(RTCScene scene, Query& query, const int* valid, RTCRayHit8& packet) {
  rtcInitRayQueryContext(&query.context);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &query.context;
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect8(valid, scene, &packet, &arguments);
}

void trace_nearest(RTCScene scene, Query& query, RTCRayHit& ray) {
  rtcInitRayQueryContext(&query.context);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &query.context;
  rtcIntersect1(scene, &ray, &arguments);
}

void trace_any(RTCScene scene, Query& query, RTCRay& ray) {
  rtcInitRayQueryContext(&query.context);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &query.context;
  rtcOccluded1(scene, &ray, &arguments);
}

void trace_any(RTCScene scene, Query& query, const int* valid, RTCRay8& packet) {
  rtcInitRayQueryContext(&query.context);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &query.context;
  rtcOccluded8(valid, scene, &packet, &arguments);
}
#else
void trace_packet(RTCScene scene, Query& query, const int* valid, RTCRayHit8& packet) {
  rtcInitIntersectContext(&query.context);
  query.context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect8(valid, scene, &query.context, &packet);
}

void trace_nearest(RTCScene scene, Query& query, RTCRayHit& ray) {
  rtcInitIntersectContext(&query.context);
  rtcIntersect1(scene, &query.context, &ray);
}

void trace_any(RTCScene scene, Query& query, RTCRay& ray) {
  rtcInitIntersectContext(&query.context);
  rtcOccluded1(scene, &query.context, &ray);
}

void trace_any(RTCScene scene, Query& query, const int* valid, RTCRay8& packet) {
  rtcInitIntersectContext(&query.context);
  rtcOccluded8(valid, scene, &query.context, &packet);
}
#endif

/// Sees every candidate, and keeps the result itself, since Embree breaks ties by its own order.
void filter_candidates(const RTCFilterFunctionNArguments* arguments) {
  const Query& query = *reinterpret_cast<const Query*>(arguments->context);
  const unsigned n = arguments->N;
  RTCHitN* found = arguments->hit;
  for (unsigned lane = 0; lane < n; ++lane) {
    if (arguments->valid[lane] == 0) continue;
    const unsigned index = RTCRayN_id(arguments->ray, n, lane);
    const Ray& ray = query.rays[index];
    float& far = RTCRayN_tfar(arguments->ray, n, lane);
    const glm::vec3 normal(RTCHitN_Ng_x(found, n, lane), RTCHitN_Ng_y(found, n, lane),
                           RTCHitN_Ng_z(found, n, lane));
    const Geometry& geometry = *query.geometry;
    Hit hit{far,
            RTCHitN_primID(found, n, lane),
            0,
            RTCHitN_u(found, n, lane),
            RTCHitN_v(found, n, lane),
            glm::dot(normal, ray.direction) > 0.0f};
    if (const unsigned id = RTCHitN_instID(found, n, lane, 0); id != RTC_INVALID_GEOMETRY_ID) {
      const MeshInstance& instance = geometry.instances[id - first_instance_id];
      hit.primitive += geometry.meshes[instance.mesh].first_triangle;
      hit.part = instance.part;
      hit.back = (glm::dot(normal, instance.to_mesh * ray.direction) > 0.0f) !=
                 static_cast<bool>(geometry.triangles[hit.primitive].flipped);
    } else if (RTCHitN_geomID(found, n, lane) == spheres_id) {
      hit.part = geometry.sphere_parts[hit.primitive];
      hit.primitive += geometry.triangles.size();
    } else {
      const Triangle& triangle = geometry.triangles[hit.primitive];
      hit.part = triangle.part;
      hit.back = hit.back != static_cast<bool>(triangle.flipped);
    }
    const bool beaten =
        query.hits != nullptr && query.hits[index] && !precedes(hit, query.hits[index]);
    if (beaten || hit.distance <= ray.near ||
        (query.filter.accepts != nullptr && !query.filter.accepts(query.filter.self, hit, index))) {
      arguments->valid[lane] = 0;
    } else if (query.hits != nullptr) {
      query.hits[index] = hit;
      // The ray keeps a little more than it needs, so that coincident hits still come here.
      far = min(ray.far, hit.distance * coincidence);
    }
  }
}

RTCRay to_embree(const Ray& ray) {
  return {ray.origin.x,    ray.origin.y,    ray.origin.z, ray.near, ray.direction.x,
          ray.direction.y, ray.direction.z, 0.0f,         ray.far,  ~0U};
}

void put_in_packet(const Ray& ray, int i, RTCRay8& packet) {
  packet.org_x[i] = ray.origin.x;
  packet.org_y[i] = ray.origin.y;
  packet.org_z[i] = ray.origin.z;
  packet.dir_x[i] = ray.direction.x;
  packet.dir_y[i] = ray.direction.y;
  packet.dir_z[i] = ray.direction.z;
  packet.tnear[i] = ray.near;
  packet.tfar[i] = ray.far;
  packet.time[i] = 0.0f;
  packet.mask[i] = ~0U;
  packet.id[i] = i;
  packet.flags[i] = 0;
}

void check(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) throw Error("Embree failed with code {}", static_cast<int>(error));
}

/// Never released: scenes may outlive the static objects.
RTCDevice shared_device() {
  static RTCDevice device = rtcNewDevice(nullptr);
  if (device == nullptr) throw Error("Embree cannot start on this processor");
  return device;
}

/// Even Embree's robust test lets through one in 1,500 of the rays that meet a vertex exactly. So
/// each triangle grows by 16 to 32 units in the last place, and neighbours overlap.
void widen(const std::vector<glm::vec3>& positions, glm::uvec3 corners, glm::vec3* widened) {
  const glm::vec3 a = positions[corners.x], b = positions[corners.y], c = positions[corners.z];
  const float magnitude = largest(glm::max(absolute(a), glm::max(absolute(b), absolute(c))));
  const auto moved = [&](glm::vec3 corner, glm::vec3 outward) {
    return corner + outward * min(0x1p-19f * magnitude / largest(absolute(outward)), 0x1p-7f);
  };
  widened[0] = moved(a, (a - b) + (a - c));
  widened[1] = moved(b, (b - a) + (b - c));
  widened[2] = moved(c, (c - a) + (c - b));
}

/// The scene owns the result.
RTCGeometry attach(RTCScene scene, RTCGeometryType type, unsigned id) {
  RTCGeometry shape = rtcNewGeometry(shared_device(), type);
  check(shared_device());
  if (type != RTC_GEOMETRY_TYPE_INSTANCE) {
    rtcSetGeometryIntersectFilterFunction(shape, filter_candidates);
    rtcSetGeometryOccludedFilterFunction(shape, filter_candidates);
  }
  rtcAttachGeometryByID(scene, shape, id);
  rtcReleaseGeometry(shape);
  return shape;
}

RTCScene robust_scene() {
  RTCScene scene = rtcNewScene(shared_device());
  check(shared_device());
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  return scene;
}

void place_triangles(RTCGeometry mesh, const Geometry& geometry, std::size_t first,
                     std::size_t count) {
  auto* corners =
      static_cast<glm::vec3*>(rtcGetGeometryBufferData(mesh, RTC_BUFFER_TYPE_VERTEX, 0));
  for (std::size_t i = 0; i < count; ++i) {
    widen(geometry.positions, geometry.triangles[first + i].corners, corners + 3 * i);
  }
  rtcUpdateGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0);
  rtcCommitGeometry(mesh);
}

void attach_triangles(RTCScene scene, const Geometry& geometry, std::size_t first,
                      std::size_t count) {
  RTCGeometry mesh = attach(scene, RTC_GEOMETRY_TYPE_TRIANGLE, triangles_id);
  if (geometry.animation) rtcSetGeometryBuildQuality(mesh, RTC_BUILD_QUALITY_REFIT);
  rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3),
                          3 * count);
  auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
      mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(glm::uvec3), count));
  check(shared_device());
  std::iota(indices, indices + 3 * count, 0U);
  place_triangles(mesh, geometry, first, count);
}

}  // namespace

void EmbreeScene::Release::operator()(RTCSceneTy* scene) const noexcept { rtcReleaseScene(scene); }

EmbreeScene::EmbreeScene(const Geometry& geometry)
    : geometry_(&geometry), topology_(geometry), scene_(robust_scene()) {
  if (geometry.animation) {
    // Only such a scene gives each geometry a tree of its own, which it can refit.
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_LOW);
  }
  if (geometry.flat_triangles() > 0) {
    attach_triangles(scene_.get(), geometry, 0, geometry.flat_triangles());
  }
  complete();
}

bool EmbreeScene::refit(const Geometry& geometry) {
  if (!topology_.suits(geometry)) return false;
  geometry_ = &geometry;
  if (geometry.flat_triangles() > 0) {
    place_triangles(rtcGetGeometry(scene_.get(), triangles_id), geometry, 0,
                    geometry.flat_triangles());
  }
  if (!geometry.spheres.empty()) rtcDetachGeometry(scene_.get(), spheres_id);
  for (unsigned i = 0; i < geometry.instances.size(); ++i)
    rtcDetachGeometry(scene_.get(), first_instance_id + i);
  complete();
  return true;
}

void EmbreeScene::complete() {
  const Geometry& geometry = *geometry_;
  std::vector<std::unique_ptr<RTCSceneTy, Release>> meshes;  // The instances keep them alive.
  for (const SharedMesh& mesh : geometry.meshes) {
    RTCScene own = meshes.emplace_back(robust_scene()).get();
    attach_triangles(own, geometry, mesh.first_triangle, mesh.triangle_count);
    rtcCommitScene(own);
  }
  for (unsigned id = first_instance_id; const MeshInstance& instance : geometry.instances) {
    RTCGeometry placed = attach(scene_.get(), RTC_GEOMETRY_TYPE_INSTANCE, id++);
    rtcSetGeometryInstancedScene(placed, meshes[instance.mesh].get());
    const glm::mat3& m = instance.to_render;
    const glm::mat4x3 transform(m[0], m[1], m[2], instance.origin);
    rtcSetGeometryTransform(placed, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &transform);
    rtcCommitGeometry(placed);
  }
  if (!geometry.spheres.empty()) {
    RTCGeometry balls = attach(scene_.get(), RTC_GEOMETRY_TYPE_SPHERE_POINT, spheres_id);
    rtcSetSharedGeometryBuffer(balls, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                               geometry.spheres.data(), 0, sizeof(Sphere), geometry.spheres.size());
    rtcCommitGeometry(balls);
  }
  rtcCommitScene(scene_.get());
  check(shared_device());
}

void EmbreeScene::nearest(const Ray* rays, Hit* hits) const {
  alignas(32) int valid[packet_size];
  RTCRayHit8 packet;
  for (int i = 0; i < packet_size; ++i) {
    valid[i] = -1;
    hits[i] = {};
    put_in_packet(rays[i], i, packet.ray);
    packet.hit.geomID[i] = packet.hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
  }
  Query query{{}, geometry_, rays, hits};
  trace_packet(scene_.get(), query, valid, packet);
}

Hit EmbreeScene::nearest(const Ray& ray, Filter filter) const {
  Hit hit;
  RTCRayHit traced{to_embree(ray), {.geomID = RTC_INVALID_GEOMETRY_ID}};
  Query query{{}, geometry_, &ray, &hit, filter};
  trace_nearest(scene_.get(), query, traced);
  return hit;
}

bool EmbreeScene::any(const Ray& ray, Filter filter) const {
  RTCRay traced = to_embree(ray);
  Query query{{}, geometry_, &ray, nullptr, filter};
  trace_any(scene_.get(), query, traced);
  return traced.tfar < 0.0f;
}

unsigned EmbreeScene::any(std::span<const Ray> rays, Filter filter) const {
  alignas(32) int valid[packet_size] = {};
  RTCRay8 packet{};
  for (int i = 0; i < std::ssize(rays); ++i) {
    valid[i] = rays[i].far < 0.0f ? 0 : -1;
    put_in_packet(rays[i], i, packet);
  }
  Query query{{}, geometry_, rays.data(), nullptr, filter};
  trace_any(scene_.get(), query, valid, packet);
  unsigned stopped = 0;
  for (int i = 0; i < std::ssize(rays); ++i) stopped |= packet.tfar[i] < 0.0f ? 1U << i : 0;
  return stopped;
}

}  // namespace shadecast
