#pragma once

#include <cassert>
#include <cstddef>
#include <type_traits>

#include "kernel/geometry/host_device.h"

namespace shadecast {

/// A borrowed array. Only a device buffer, the CPU's `HostMemory`, or an `Arena` over either can
/// make one, so a host pointer cannot reach a kernel.
template <class T>
class View {
 public:
  View() = default;

  template <class Mutable>
  requires std::is_same_v<const Mutable, T> HOST_DEVICE View(View<Mutable> other)
      : data_(other.data()), size_(other.size()) {}

  HOST_DEVICE T& operator[](std::size_t i) const {
    assert(i < size_);
    return data_[i];
  }
  HOST_DEVICE T* data() const { return data_; }
  HOST_DEVICE std::size_t size() const { return size_; }
  HOST_DEVICE bool empty() const { return size_ == 0; }

 private:
  template <class>
  friend class DeviceBuffer;
  friend struct HostMemory;
  friend class Arena;

  View(T* data, std::size_t size) : data_(data), size_(size) {}

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T>
using ConstView = View<const T>;

}  // namespace shadecast
