#include "gpu/draw_kernels.h"

namespace shadecast {

template DrawLaunch draw_picture<0>;
template DrawLaunch draw_picture<feature::pbr>;
template DrawLaunch draw_picture<opaque_features>;
template DrawLaunch draw_blended<without_light(opaque_features)>;
template DrawLaunch draw_centres<without_light(opaque_features)>;

}  // namespace shadecast
