#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>

#include "kernel/geometry/view.h"

namespace shadecast {

/// Hands out a block of a processor's memory as a stack. Work runs in the order in which it is
/// queued, so memory that a scope gives back is safe to use for later work.
class Arena {
 public:
  /// Gives back all that was allocated while it lived.
  class Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), used_(arena.used_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { arena_.used_ = used_; }

   private:
    Arena& arena_;
    std::size_t used_;
  };

  explicit Arena(View<std::byte> memory) : memory_(memory) {}

  /// The contents are undefined.
  template <class T>
  View<T> allocate(std::size_t count) {
    const std::size_t start = used_, bytes = (count * sizeof(T) + line - 1) / line * line;
    if (bytes > memory_.size() - start) throw std::logic_error("a wavefront's arena is too small");
    used_ += bytes;
    return {reinterpret_cast<T*>(memory_.data() + start), count};
  }

  /// How many items of that size fit in half of what is left. The other half is for the stages that
  /// those items call on.
  std::size_t fit(std::size_t item_bytes) const {
    return std::max<std::size_t>((memory_.size() - used_) / 2 / item_bytes, 1);
  }

  /// Calls `work(first, count)`, each time in a scope of its own, for runs of items that `fit`.
  template <class Work>
  void in_chunks(std::size_t items, std::size_t item_bytes, const Work& work) {
    const std::size_t chunk = fit(item_bytes);
    for (std::size_t first = 0; first < items; first += chunk) {
      const Scope scope(*this);
      work(first, std::min(chunk, items - first));
    }
  }

 private:
  static constexpr std::size_t line = 128;  ///< Of a GPU's cache.

  View<std::byte> memory_;
  std::size_t used_ = 0;
};

}  // namespace shadecast
