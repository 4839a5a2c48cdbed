#pragma once

#include <atomic>
#include <functional>
#include <type_traits>

#include "gpu/runtime/stream.h"

namespace shadecast {

template <class T>
std::atomic_ref<T> atomic(T& value) {
  return std::atomic_ref<T>(value);
}
inline constexpr auto relaxed = std::memory_order_relaxed;
inline constexpr auto acquire_release = std::memory_order_acq_rel;

struct AtomicFetchMax {
  std::uint64_t operator()(std::uint64_t& word, std::uint64_t value) const {
    std::uint64_t old = atomic(word).load(relaxed);
    while (old < value && !atomic(word).compare_exchange_weak(old, value, relaxed)) {
    }
    return old;
  }
};

/// Queues `body(first, last)` for ranges that cover 0..count, on all cores.
void enqueue_parallel(Stream& stream, std::size_t count,
                      std::function<void(std::size_t, std::size_t)> body);

template <class Functor>
void launch(const char*, Stream& stream, std::size_t count, const Functor& functor) {
  static_assert(std::is_trivially_copyable_v<Functor> && sizeof(Functor) <= 4000,
                "a kernel's arguments are copied as at most 4 kB of bytes");
  enqueue_parallel(stream, count, [functor](std::size_t first, std::size_t last) {
    // Backwards, so that code which counts on the order of threads fails here too.
    for (std::size_t i = last; i-- > first;) functor(i);
  });
}

template <class Functor>
void launch(const char* name, Stream& stream, Extent extent, const Functor& functor) {
  launch(name, stream, extent.count() / extent.width, [extent, functor](std::size_t row) {
    const int y = static_cast<int>(row % extent.height);
    const int view = static_cast<int>(row / extent.height);
    for (int x = 0; x < extent.width; ++x) functor(PixelIndex{x, y, view});
  });
}

}  // namespace shadecast
