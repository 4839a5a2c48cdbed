#pragma once

#include <cstdint>
#include <string_view>

// Shards and random views depend on these, so they must give the same numbers in every release and
// with every compiler. The standard library promises that for neither hashes nor distributions.

namespace shadecast {

/// The output function of SplitMix64 (Steele, Lea and Flood 2014).
inline std::uint64_t scrambled(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// FNV-1a, scrambled because its low bits alone would split similar names unevenly.
inline std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char c : text) hash = (hash ^ c) * 0x100000001b3;
  return scrambled(hash);
}

class Random {
 public:
  Random(std::uint64_t seed, std::string_view name) : state_(scrambled(seed) ^ stable_hash(name)) {}

  /// Uniform in [0, 1).
  double next() {
    return static_cast<double>(scrambled(state_ += 0x9e3779b97f4a7c15) >> 11) * 0x1p-53;
  }

 private:
  std::uint64_t state_;
};

}  // namespace shadecast
