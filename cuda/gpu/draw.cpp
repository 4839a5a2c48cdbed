#include "gpu/draw.h"

#include "kernel/scene/sweeps.h"
#include "kernel/scene/variants.h"

namespace shadecast {

void draw_passes(Stream& stream, HitLister& lister,
                 const std::function<HitLists(std::size_t, int)>& lists_for, Features features,
                 const DrawJob& job, const PassImages& images) {
  for (const Sweep& sweep : sweeps_of(job.scene, images)) {
    std::vector<HitLists> lists;
    for (std::size_t view = 0; view < job.cameras.size(); ++view) {
      lists.push_back(lists_for(view, sweep.pattern.count()));
    }
    lister.list(stream, job.scene, job.cameras, sweep.pattern, std::move(lists),
                [&](ListedViews views) {
                  with_variant(features, [&]<Features variant>() {
                    constexpr Features unlit = without_light(variant);
                    if (sweep.picture) draw_picture<variant>(stream, job, views, images);
                    if (sweep.blended) draw_blended<unlit>(stream, job, views, images);
                    if (sweep.centres) draw_centres<unlit>(stream, job, views, images);
                  });
                });
  }
}

}  // namespace shadecast
