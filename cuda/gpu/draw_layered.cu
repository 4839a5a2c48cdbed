#include "gpu/draw_kernels.h"

namespace shadecast {

template DrawLaunch draw_picture<direct_features>;
template DrawLaunch draw_blended<without_light(direct_features)>;
template DrawLaunch draw_centres<without_light(direct_features)>;

}  // namespace shadecast
