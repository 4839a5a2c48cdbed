#pragma once

#include <vector>

#include "cpu/band.h"
#include "cpu/lane_lighting.h"
#include "kernel/integrator/radiance.h"
#include "kernel/integrator/sample_bundle.h"

namespace shadecast {

/// The triangles and vertices of a larger mesh are fetched ahead of their use.
inline constexpr std::size_t max_cached_triangles = 1 << 14;

/// Gathers a band's sites by material, and takes each batch through one stage at a time: surfaces,
/// maps, light, and the rays through glass.
class StagedShading {
 public:
  /// Sites will add their light to `sums`.
  void start(const Band& band, glm::vec4* sums);

  void add(const ShadingSite& site, std::uint32_t sum) {
    const bool is_sphere = band_->scene.geometry.is_sphere(site.hit.primitive);
    const Source source = is_sphere ? Source::sphere : Source::camera;
    Queue& queue = queue_for(site.hit, source);
    queue.entries[queue.count] = {site.hit.primitive,
                                  site.hit.part,
                                  site.position,
                                  sum,
                                  site.weight,
                                  no_chain,
                                  static_cast<std::uint8_t>(site.count),
                                  site.hit.back};
    if (++queue.count == batch_size) shade(queue);
    if (chains_.size() > max_chains) finish();
  }

  /// Shades all that waits.
  void finish();

 private:
  static constexpr Features features =
      feature::pbr | feature::instances | feature::layers | feature::glass;
  static constexpr int no_chain = -1;
  static constexpr std::size_t max_chains = 1024;

  /// How the surfaces are found.
  enum class Source : std::uint8_t { camera, glass, sphere };

  struct Entry {
    std::uint32_t primitive;
    std::uint32_t part;
    glm::vec2 position;  ///< In the image.
    std::uint32_t sum;
    float weight;
    int chain;  ///< Its number, for a ray that has gone through glass.
    std::uint8_t samples;
    bool back;
  };

  struct Queue {
    std::uint32_t material = 0;
    Source source = Source::camera;
    int count = 0;
    Entry entries[batch_size];
  };

  /// A material that finds its queue taken has it shaded first.
  Queue& queue_for(const Hit& hit, Source source) {
    const std::uint32_t material = band_->scene.part_materials[hit.part];
    Queue& queue = queues_[(3 * material + static_cast<int>(source)) % std::size(queues_)];
    if (queue.material != material || queue.source != source) [[unlikely]] {
      if (queue.count > 0) shade(queue);
      queue.material = material;
      queue.source = source;
    }
    return queue;
  }

  void shade(Queue& queue);
  void place_on_triangles(const Queue& queue, const Material& material, bool mapped);
  void place_on_spheres(const Queue& queue);
  Hit hit_of(const Entry& entry, int i) const;
  MaterialPoint<features> point_at(const Hit& hit, int i, bool mapped) const;
  void read_material(const Queue& queue, const Material& material, bool mapped);
  void follow_glass(const Queue& queue, bool is_glass, bool mapped);
  void deliver(const Entry& entry, glm::vec3 light);

  const Band* band_ = nullptr;
  glm::vec4* sums_ = nullptr;
  Queue queues_[32];
  std::vector<Chain<features>> chains_;
  std::vector<Entry> arrived_;  ///< Rays through glass, whose next surface is in no queue yet.

  // The batch in hand.
  SurfaceBatch points_;
  ClassicBatch classic_;
  PbrBatch pbr_;
  Lanes<glm::vec3> light_;
};

}  // namespace shadecast
