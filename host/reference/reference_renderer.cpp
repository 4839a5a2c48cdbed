#include "reference/reference_renderer.h"

#include <map>

#include "cpu/host_renderer.h"
#include "cpu/parallel.h"
#include "kernel/integrator/bake/look_up.h"
#include "kernel/integrator/edge_filter.h"
#include "kernel/integrator/fused.h"
#include "kernel/wavefront/wave.h"
#include "reference/plain_integrator.h"

namespace shadecast {
namespace {

constexpr Features all = traced_features;

/// The pixels of a row that wait for their neighbours under `baked`, by their columns.
using WaitingRow = std::map<int, FilmSum>;

class ReferenceRenderer final : public HostRenderer {
  void bake(View<Surfel> surfels, View<GroundLight> ground, const DrawObserver& observer) override {
    const Camera no_camera{};
    const PlainIntegrator integrator(scene(), tree(), no_camera);
    in_parallel(ground.size(), 16, [&](std::size_t i) { ground[i] = integrator.solve_ground(i); });
    StepCounter counter{observer, DrawProgress::Stage::baking, surfels.size()};
    in_parallel(surfels.size(), 16, [&](std::size_t i) {
      counter.begin_one();
      surfels[i] = integrator.solve_surfel(i);
    });
    for (int round = 0; round < filter_rounds; ++round) {
      in_parallel(surfels.size(), 16,
                  [&](std::size_t i) { integrator.filter_surfel(i, round, surfels[i]); });
    }
  }

  void draw_views(const PassImages& images, const DrawObserver& observer) override {
    const int width = scene().image.width, height = scene().image.height;
    StepCounter counter{observer, DrawProgress::Stage::drawing, frame().cameras.size() * height};
    for (int view = 0; view < std::ssize(frame().cameras); ++view) {
      const Camera& camera = frame().cameras[view];
      const auto place = [&](int x, std::size_t y) {
        return (y + 1UL * view * height) * width + x;
      };
      std::vector<WaitingRow> rows(height);
      in_parallel(height, 1, [&](int y) {
        counter.begin_one();
        for (int x = 0; x < width; ++x) draw_pixel(view, x, y, images, place(x, y), rows[y]);
      });
      in_parallel(height, 1, [&](int y) {
        for (const auto& [x, own] : rows[y]) {
          store_picture(scene(), camera, {x, y}, filtered(camera, rows, {x, y}), images,
                        place(x, y));
        }
      });
    }
  }

  glm::vec4 filtered(const Camera& camera, const std::vector<WaitingRow>& rows,
                     glm::ivec2 pixel) const {
    return filtered_sum(scene().image, camera, [&](int dx, int dy) {
      const int x = pixel.x + dx, y = pixel.y + dy;
      const bool waits = y >= 0 && y < std::ssize(rows) && rows[y].contains(x);
      return waits ? &rows[y].at(x) : nullptr;
    });
  }

  void draw_pixel(int view, int x, int y, const PassImages& images, std::size_t pixel,
                  WaitingRow& row) const {
    const Camera& camera = frame().cameras[view];
    if (shaders() != nullptr) {
      for (const Purpose purpose : purposes_of(images)) {
        store_walks(scene(), camera, purpose, x, y, images, pixel, [&](int sample) {
          return walk_with_shaders(view, purpose, {x, y, sample});
        });
      }
      return;
    }
    const EmbreeTracer tracer{tree()};
    if (images.has(Sampling::lit)) {
      FilmSum own = sum_of_samples(camera, {x, y});
      if (!own.gloss.is_empty()) own.gloss.normalise();
      if (scene().transport.integrator == Integrator::baked && own.sum.a > 0.0f) {
        row[x] = own;
      } else {
        store_picture(scene(), camera, {x, y}, own.sum, images, pixel);
      }
    }
    for_each_pass_on_host([&]<Pass pass>(PassTag<pass>) {
      if constexpr (sampling_of<pass> == Sampling::blended) {
        if (!images.has(pass)) return;
        images.store(pass, pixel,
                     sampled_pixel<direct_features, pass>(scene(), tracer, camera, {}, x, y));
      }
    });
    if (images.has(Sampling::centre)) {
      images.store_centre(pixel, centre_hit<direct_features>(scene(), tracer, camera, {}, x, y));
    }
  }

  FilmSum sum_of_samples(const Camera& camera, glm::ivec2 pixel) const {
    const EmbreeTracer tracer{tree()};
    const PlainIntegrator integrator(scene(), tree(), camera);
    const SampleBundles<all, Sampling::lit, EmbreeTracer> bundles{
        scene(), tracer, camera, {}, pixel};
    FilmSum sum;
    const int samples = scene().image.samples;
    for (int first = 0; first < samples; first += group_samples) {
      std::vector<ShadingSite> sites;
      const auto keep = [&](ShadingSite site) {
        if (site.hit)
          locate_site<all>(scene().geometry, camera, camera.ray_through(site.position), site);
        sites.push_back(site);
      };
      SectorJoiner joiner(scene(), camera);
      const auto add = [&](const ShadingSite& site) { joiner.add(site, keep); };
      bundles.for_each_site(first, std::min(first + group_samples, samples), add, add);
      joiner.flush(keep);
      const std::vector<std::optional<BakedLight>> baked = look_up(integrator, camera, sites);
      for (std::size_t i = 0; i < sites.size(); ++i) {
        sum.add(sites[i].weight,
                integrator.color(sites[i], baked[i] ? &*baked[i] : nullptr, &sum.gloss),
                sites[i].is_unlit(scene()));
      }
    }
    return sum;
  }

  /// Under `baked`, the sites on one smooth patch take the light of the first of them.
  std::vector<std::optional<BakedLight>> look_up(const PlainIntegrator& integrator,
                                                 const Camera& camera,
                                                 const std::vector<ShadingSite>& sites) const {
    std::vector<std::optional<BakedLight>> light(sites.size());
    if (scene().transport.integrator != Integrator::baked) return light;
    std::vector<SurfacePoint> points(sites.size());
    std::vector<std::uint32_t> leads(sites.size(), no_item);
    std::vector<ServedSamples> served(sites.size());
    SharedLookUps shared;
    for (std::uint32_t i = 0; i < sites.size(); ++i) {
      const Hit& hit = sites[i].hit;
      if (!hit || scene().material_of(hit).model == Model::unlit) continue;
      points[i] = {hit,
                   MaterialPoint<all>(scene(), camera.ray_through(sites[i].position), hit).surface};
      leads[i] = shared.lead_for(scene().surfels, i, points[i]);
      served[leads[i]].add(sites[i], points[i].surface);
    }
    for (std::uint32_t i = 0; i < sites.size(); ++i) {
      if (leads[i] == no_item) continue;
      light[i] =
          leads[i] == i ? integrator.look_up(sites[i], points[i], served[i]) : light[leads[i]];
    }
    return light;
  }

  ShaderWalk walk_with_shaders(int view, Purpose purpose, SampleIndex at) const {
    const Camera& camera = frame().cameras[view];
    const ShaderArrays& arrays = shaders()->arrays();
    const EmbreeTracer tracer{tree()};
    const PlainIntegrator integrator(scene(), tree(), camera);
    const Walker<direct_features, EmbreeTracer> walker(scene(), tracer, camera, purpose, at);
    const FragmentFinder<EmbreeTracer> finder(walker, arrays, view);
    ShaderWalk walk;
    ShaderFragment fragment;
    std::vector<ShaderReach> reaches(arrays.light_sources.size());
    std::vector<float> visibility;
    for (WalkStop stop; (stop = finder.advance(walk, fragment, reaches.data())) != WalkStop::end;) {
      const ShadingSite site = walker.site(walk);
      if (stop == WalkStop::ground) {
        walk.add_ground(integrator.color(site).a);
        break;
      }
      if (stop == WalkStop::lit_surface) {
        walk.add_lit_surface(integrator.color(site));
        continue;
      }
      if (purpose.sampling == Sampling::lit && fragment_takes_light(scene(), arrays, site.hit)) {
        const SurfacePoint point{site.hit,
                                 surface_at<all>(scene().geometry, walker.ray, site.hit, true)};
        const bool is_baked = scene().transport.integrator == Integrator::baked;
        const BakedLight baked = is_baked ? integrator.look_up(site, point) : BakedLight{};
        light_fragment(
            scene(), arrays, camera, walker.ray, site.hit,
            integrator.illuminate(site, point, nullptr, is_baked ? &baked : nullptr, visibility),
            fragment, reaches.data());
      }
      shaders()->shade(purpose, fragment, reaches.data());
      walk.add_shaded(purpose.sampling, fragment);
    }
    return walk;
  }
};

}  // namespace

std::unique_ptr<Renderer> make_reference_renderer() {
  return std::make_unique<ReferenceRenderer>();
}

}  // namespace shadecast
