#include "gpu/bake_order.h"

#include "gpu/runtime/launch.h"
#include "kernel/geometry/morton.h"

namespace shadecast {
namespace {

constexpr int cell_bits = 30;

struct KeySite {
  SurfelsView surfels;
  View<std::uint64_t> keys;
  View<std::uint32_t> numbers;

  HOST_DEVICE void operator()(std::size_t i) const {
    const SurfelSite& site = surfels.sites[i];
    keys[i] = std::uint64_t{site.hit.back} << cell_bits |
              morton_code(surfels.in_cells(site.position) / 1024.0f) >> (63 - cell_bits);
    numbers[i] = i;
  }
};

}  // namespace

View<const std::uint32_t> BakeOrder::sort(Stream& stream, const SurfelsView& surfels) {
  const std::size_t count = surfels.sites.size();
  if (count == 0) return {};
  const KeySite key{surfels, keys_.resize(stream, count), numbers_.resize(stream, count)};
  launch("key surfels", stream, count, key);
  stream.sort_by_key(key.keys, key.numbers, cell_bits + 1, sorted_keys_.resize(stream, count),
                     sorted_numbers_.resize(stream, count));
  return sorted_numbers_.view();
}

}  // namespace shadecast
