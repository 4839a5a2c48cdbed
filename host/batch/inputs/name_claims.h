#pragma once

#include <vector>

#include "io/hash.h"

namespace shadecast {

/// Tells whether an output name is taken, and by which source. It keeps only hashes, in one flat
/// table: 15 to 30 bytes a name, where a set of the names would take over 100.
class NameClaims {
 public:
  enum class Result : std::uint8_t { first, same_source, other_source };

  Result claim(std::string_view name, std::string_view source) {
    if (5 * (count_ + 1) > 4 * slots_.size()) grow();
    const std::uint64_t hash = stable_hash(name);
    const Slot wanted{static_cast<std::uint32_t>(hash), static_cast<std::uint32_t>(hash >> 32),
                      static_cast<std::uint32_t>(stable_hash(source)) | 1};
    Slot& slot = place_of(wanted);
    if (slot.source != 0)
      return slot.source == wanted.source ? Result::same_source : Result::other_source;
    slot = wanted;
    ++count_;
    return Result::first;
  }

 private:
  struct Slot {
    std::uint32_t name_low, name_high;
    std::uint32_t source;  ///< 0 in an empty slot.
  };

  /// Starts from the high bits, since the names of one shard agree in their low ones.
  Slot& place_of(const Slot& wanted) {
    for (std::size_t i = wanted.name_high;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.source == 0 ||
          (slot.name_low == wanted.name_low && slot.name_high == wanted.name_high)) {
        return slot;
      }
    }
  }

  void grow() {
    std::vector<Slot> old(std::max<std::size_t>(2 * slots_.size(), 64));
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.source != 0) place_of(slot) = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace shadecast
