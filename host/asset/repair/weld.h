#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace shadecast {

/// For each vertex, the first one that equals it in all the given arrays of glm vectors.
template <class First, class... Rest>
std::vector<std::uint32_t> weld(const std::vector<First>& first, const std::vector<Rest>&... rest) {
  constexpr std::uint32_t vacant = 0xffffffff;
  std::vector<std::uint32_t> table(std::bit_ceil(2 * first.size()), vacant);
  std::vector<std::uint32_t> welded(first.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    std::uint64_t hash = 0;
    const auto add = [&](const auto& vector) {
      for (int axis = 0; axis < vector.length(); ++axis) {
        // Adding zero turns -0 into +0. The multiplier is 2^64 over the golden ratio.
        hash ^= std::bit_cast<std::uint64_t>(vector[axis] + 0.0);
        hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
      }
    };
    add(first[i]);
    (add(rest[i]), ...);
    const auto is_same = [&](std::uint32_t j) {
      return ((first[i] == first[j]) && ... && (rest[i] == rest[j]));
    };
    std::size_t slot = (hash ^ hash >> 32) & (table.size() - 1);
    while (table[slot] != vacant && !is_same(table[slot])) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] == vacant) table[slot] = i;
    welded[i] = table[slot];
  }
  return welded;
}

}  // namespace shadecast
