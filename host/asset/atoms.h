#pragma once

#include "asset/asset.h"

namespace shadecast {

/// A copy of an asset that has `atoms`, as it is to be drawn. Water stays if there is nothing else.
Asset with_atoms_chosen(const Asset& asset, bool shows_water, bool colors_chains);

}  // namespace shadecast
