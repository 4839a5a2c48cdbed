// The CPU's camera stage: a band's samples go into waves, and their colours into the film.

#include <algorithm>

#include "cpu/band.h"
#include "cpu/band_film.h"
#include "cpu/batch_shader.h"
#include "cpu/cpu_device.h"

namespace shadecast {
namespace {

void prefetch_row(const GeometryView& geometry, std::span<const VisibilityKey> keys, int samples) {
  if (geometry.triangles.size() <= max_cached_triangles) return;
  for (std::size_t i = 0; i < keys.size(); i += samples) {
    const std::uint32_t primitive = primitive_of(keys[i]);
    if (primitive < geometry.triangles.size()) __builtin_prefetch(&geometry.triangles[primitive]);
  }
}

class BandPicture {
 public:
  BandPicture(const Band& band, std::span<const Light> lights, BandFilm& film)
      : band_(band),
        lights_(lights),
        film_(film),
        device_(band.frame, band.tree, band.bake,
                min_arena_bytes(band.frame) +
                    2 * CpuDevice::wave_points * WaveNeeds(band.frame).bytes_per_point()),
        wave_(Wave::allocate(device_, CpuDevice::wave_points + max_group_points(band.frame), true)),
        group_sums_(device_.allocate<std::uint32_t>(wave_.colors.size())) {}

  template <Features features>
  void draw() {
    const SceneView& scene = band_.scene;
    const int samples = scene.image.samples, width = scene.pattern.bundle_width();
    const bool has_ground = scene.occlusion.ground_opacity > 0.0f;
    if (band_.visibility.keys == nullptr || has_ground) {
      band_.for_each_pixel(has_ground,
                           [&](const EmbreeTracer& tracer, PixelKeys keys, int x, int y) {
                             add_pixel<features>(tracer, keys, {x, y});
                           });
    } else if (samples == 1) {
      add_rasterised<features>(Constant<1>(), Constant<1>());
    } else if (samples == max_sharing_samples && width == samples) {
      add_rasterised<features>(Constant<max_sharing_samples>(), Constant<max_sharing_samples>());
    } else {
      add_rasterised<features>(samples, width);
    }
    shade();
    if (!wave_.baked.empty()) film_.finish(scene.image);
  }

 private:
  template <int value>
  using Constant = std::integral_constant<int, value>;

  void close(GroupWriter& group, std::uint32_t sum) {
    if (const std::uint32_t first = group.finish(); first != no_item) group_sums_[first] = sum;
    if (CpuDevice::size(wave_.points) >= CpuDevice::wave_points) shade();
  }

  template <Features features>
  [[gnu::noinline, gnu::flatten]] void walk(const EmbreeTracer& tracer, PixelKeys keys,
                                            glm::ivec2 pixel, int first, int last,
                                            GroupWriter& group) {
    const auto add = [&](const ShadingSite& site) { group.add(site); };
    SampleBundles<features, Sampling::lit, EmbreeTracer>{band_.scene, tracer, band_.camera, keys,
                                                         pixel}
        .for_each_site(first, last, add, add);
  }

  template <Features features>
  void add_pixel(const EmbreeTracer& tracer, PixelKeys keys, glm::ivec2 pixel) {
    const std::uint32_t sum = film_.open(pixel);
    const int samples = band_.scene.image.samples;
    for (int first = 0; first < samples; first += group_samples) {
      GroupWriter group(band_.frame, wave_.points, band_.view);
      walk<features>(tracer, keys, pixel, first, std::min(first + group_samples, samples), group);
      close(group, sum);
    }
  }

  /// The wave's size stays in a register while pixels have one site each.
  template <Features features, class Samples>
  [[gnu::flatten]] void add_rasterised(Samples samples, Samples width) {
    const SceneView& scene = band_.scene;
    const VisibilityBuffer buffer = band_.visibility;
    WavePoint* const slots = wave_.points.items.data();
    std::uint32_t count = 0;
    const int row = (buffer.last.x - buffer.first.x) * samples;
    for (int y = buffer.first.y; y < buffer.last.y; ++y) {
      PixelKeys keys = buffer.at(buffer.first.x, y);
      if (!has(features, feature::layers)) keys.layered = false;
      prefetch_row(scene.geometry, {keys.keys, keys.keys + row}, samples);
      for (int x = buffer.first.x; x < buffer.last.x; ++x, keys.keys += samples) {
        if (keys.sees_nothing(samples)) continue;
        const std::uint32_t sum = film_.open({x, y});
        if (width == samples && find_plain_site<features>(keys, {x, y}, 0, samples, slots[count])) {
          group_sums_[count++] = sum;
          if (count < CpuDevice::wave_points) continue;
          wave_.points.counter[0] = count;
          shade();
        } else {
          wave_.points.counter[0] = count;
          add_bundles<features>(keys, {x, y}, samples, width, sum);
        }
        count = CpuDevice::size(wave_.points);
      }
    }
    wave_.points.counter[0] = count;
  }

  template <Features features>
  [[gnu::noinline, gnu::flatten]] void add_bundles(PixelKeys keys, glm::ivec2 pixel, int samples,
                                                   int width, std::uint32_t sum) {
    if (samples == joinable_samples && width == max_sharing_samples &&
        add_plain_pixel<features>(keys, pixel, sum)) {
      return;
    }
    GroupWriter group(band_.frame, wave_.points, band_.view);
    for (int first = 0; first < samples; first += width) {
      const int count = std::min(width, samples - first);
      WavePoint point;
      if (find_plain_site<features>(keys, pixel, first, count, point)) {
        group.add(point.site);
      } else {
        walk<features>(EmbreeTracer{band_.tree}, keys, pixel, first, first + count, group);
      }
    }
    close(group, sum);
  }

  /// What a `SectorJoiner` makes of a pixel that sees one face, if this is such a pixel. Its
  /// neighbours mostly see the same face, and so have the same shading rate.
  template <Features features>
  bool add_plain_pixel(PixelKeys keys, glm::ivec2 pixel, std::uint32_t sum) {
    const SceneView& scene = band_.scene;
    const std::uint32_t first = CpuDevice::size(wave_.points);
    if (!keys.sees_one_face(joinable_samples) ||
        !find_plain_site<features>(keys, pixel, 0, max_sharing_samples, wave_[first])) {
      return false;
    }
    const Hit hit = wave_[first].site.hit;
    if (std::exchange(rated_primitive_, hit.primitive) != hit.primitive) {
      site_samples_ = !may_shade_by_halves(scene, band_.camera, hit) ? joinable_samples / 4
                      : may_shade_once(scene, band_.camera, hit)     ? joinable_samples
                                                                     : joinable_samples / 2;
    }
    const bool is_mirror =
        site_samples_ == joinable_samples && is_polished(scene, band_.camera, hit, pixel);
    const int samples = is_mirror ? joinable_samples / 2 : site_samples_;
    widen_site(wave_[first].site, samples);
    for (int sample = samples; sample < joinable_samples; sample += samples) {
      const std::uint32_t place = wave_.points.reserve() + 1;
      place_site(hit, pixel, sample, max_sharing_samples, wave_[place]);
      widen_site(wave_[place].site, samples);
      wave_[place].starts_group = false;
      wave_[place - 1].next = place;
    }
    group_sums_[first] = sum;
    if (wave_.points.reserve() + 1 >= CpuDevice::wave_points) shade();
    return true;
  }

  /// Most bundles see one opaque primitive with all their samples, and need no walk. If this one
  /// does, `point` becomes its site. It is written in place, since a copy would stall on the
  /// stores.
  template <Features features, class Count>
  bool find_plain_site(PixelKeys keys, glm::ivec2 pixel, int first, Count count,
                       WavePoint& point) const {
    const SceneView& scene = band_.scene;
    const PixelKeys own{keys.keys + first, keys.plane, keys.layered};
    Hit hit;
    if (!own.sees_one_face(count) || !read_hit(scene.geometry, own.opaque(0), hit) ||
        (count > 1 && !may_share<features>(scene, band_.camera, hit))) {
      return false;
    }
    place_site(hit, pixel, first, count, point);
    return true;
  }

  template <class Count>
  void place_site(const Hit& hit, glm::ivec2 pixel, int first, Count count,
                  WavePoint& point) const {
    const SceneView& scene = band_.scene;
    ShadingSite& site = point.site;
    site.hit.distance = 0.0f;
    site.hit.primitive = hit.primitive;
    site.hit.part = hit.part;
    site.hit.back = hit.back;
    site.is_planar = count > 1 && !scene.geometry.is_sphere(hit.primitive);
    site.weight = count;
    site.sample = first;
    site.count = count;
    site.samples = (1U << count) - 1;
    site.position = glm::vec2(pixel) + (count == 1 ? scene.pattern.from_table(first)
                                                   : scene.pattern.middle_of(first, site.samples));
    point.view = band_.view;
    point.next = no_item;
    point.kind = WavePoint::Kind::surface;
    point.starts_group = true;
    point.is_chained = point.has_gloss = false;
  }

  /// Empties the wave. A group's points are consecutive here.
  [[gnu::noinline]] void shade() {
    const std::uint32_t count = CpuDevice::size(wave_.points);
    shade_wave(device_, wave_, count, lights_);
    glm::vec4* const sums = film_.sums();
    const bool is_baked = !wave_.baked.empty();
    for (std::uint32_t i = 0, sum = 0; i < count; ++i) {
      if (wave_[i].starts_group) sum = group_sums_[i];
      sums[sum] += wave_[i].site.weight * wave_.colors[i];
      if (!is_baked) continue;
      film_.squares()[sum] +=
          weighted_square(wave_[i].site.weight, wave_.colors[i], wave_[i].is_unlit(band_.scene));
      if (wave_[i].has_gloss) film_.add_gloss(sum, wave_.gloss[i]);
    }
    CpuDevice::clear(wave_.points);
  }

  const Band& band_;
  std::span<const Light> lights_;
  BandFilm& film_;
  CpuDevice device_;
  Wave wave_;
  View<std::uint32_t> group_sums_;  ///< For each point that starts a group, its pixel's sum.
  std::uint32_t rated_primitive_ = Hit::none;
  int site_samples_ = 0;  ///< How many samples share a shading in a pixel on that primitive.
};

}  // namespace

void draw_picture(const Band& band, std::span<const Light> lights, BandFilm& film) {
  constexpr Features opaque = feature::instances | feature::occlusion | feature::traced;
  BandPicture picture(band, lights, film);
  has(band.frame.features, feature::layers) ? picture.draw<opaque | feature::layers>()
                                            : picture.draw<opaque>();
}

}  // namespace shadecast
