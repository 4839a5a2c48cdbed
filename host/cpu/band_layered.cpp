#include "cpu/band_passes.h"

namespace shadecast {

template void draw_picture<direct_features>(const Band&);
template void draw_blended<without_light(direct_features)>(const Band&);
template void draw_centres<without_light(direct_features)>(const Band&);

}  // namespace shadecast
