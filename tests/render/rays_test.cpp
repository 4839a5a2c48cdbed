#include <algorithm>

#include "bench/models.h"
#include "render/rays_fixture.h"

namespace shadecast {
namespace {

ON_ALL_BACKENDS(Rays);

TEST_P(Rays, NoneOfAMillionEscapesAClosedMesh) {
  const Mesh ball = bumpy_ball(24).meshes[0];
  Geometry geometry;
  // Rounded, so that all corners at a pole are one point.
  const auto corner = [&](std::uint32_t i) {
    return glm::vec3(glm::round(ball.positions[i] * 1e6) / 1e6);
  };
  for (const glm::uvec3 t : ball.triangles)
    add_triangle(geometry, corner(t.x), corner(t.y), corner(t.z));
  complete(geometry);
  std::vector<Ray> rays;
  for (int i = 0; i < 1'000'000; ++i) {
    const std::size_t first = 3 * below(geometry.triangles.size()), turn = below(3);
    const glm::vec3 target =
        glm::mix(geometry.positions[first + turn], geometry.positions[first + (turn + 1) % 3],
                 i % 2 == 0 ? 0.0f : uniform(0, 1));
    const glm::vec3 origin = i % 16 < 2 ? glm::vec3(0.0f) : 0.2f * in_cube();
    rays.push_back({origin, glm::normalize(target - origin)});
  }
  EXPECT_EQ(std::ranges::count(cast(geometry, rays), Hit::none), 0);
}

}  // namespace
}  // namespace shadecast
