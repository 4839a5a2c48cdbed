#pragma once

#include "gpu/runtime/launch.h"
#include "kernel/geometry/view.h"

namespace shadecast {

/// Writes a stretch of a bit stream, low bits first, into zeroed words. Its first and last words
/// may be shared with other threads' stretches.
class BitWriter {
 public:
  HOST_DEVICE BitWriter(View<std::uint32_t> words, std::uint64_t first_bit)
      : words_(words),
        first_(first_bit / 32),
        next_(first_),
        count_(static_cast<int>(first_bit % 32)) {}

  /// Up to 32 bits.
  HOST_DEVICE void put(std::uint32_t bits, int count) {
    pending_ |= static_cast<std::uint64_t>(bits) << count_;
    count_ += count;
    if (count_ < 32) return;
    if (next_ == first_) {
      merge();
    } else {
      words_[next_] = static_cast<std::uint32_t>(pending_);
    }
    ++next_;
    pending_ >>= 32;
    count_ -= 32;
  }

  HOST_DEVICE void pad_to_byte() { put(0, -count_ & 7); }

  HOST_DEVICE void finish() {
    if (count_ > 0) merge();
  }

 private:
  HOST_DEVICE void merge() {
    atomic(words_[next_]).fetch_or(static_cast<std::uint32_t>(pending_), relaxed);
  }

  View<std::uint32_t> words_;
  std::size_t first_;
  std::size_t next_;
  int count_;
  std::uint64_t pending_ = 0;
};

}  // namespace shadecast
