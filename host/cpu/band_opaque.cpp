#include "cpu/band_passes.h"

namespace shadecast {

template void draw_picture<0>(const Band&);
template void draw_picture<feature::pbr>(const Band&);
template void draw_picture<opaque_features>(const Band&);
template void draw_blended<without_light(opaque_features)>(const Band&);
template void draw_centres<without_light(opaque_features)>(const Band&);

}  // namespace shadecast
