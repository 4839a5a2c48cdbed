#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "gpu/runtime/stream.h"

namespace shadecast {

/// Freeing waits for every stream of the GPU, so a buffer that has to grow takes room to spare:
/// as much again, up to 64 MiB.
inline std::size_t with_headroom(std::size_t bytes) {
  return bytes + std::min(bytes, std::size_t{64} << 20);
}

/// Device memory that grows and never shrinks. Its stream must outlive it.
template <class T>
class DeviceBuffer {
 public:
  /// The contents become undefined.
  View<T> resize(Stream& stream, std::size_t size) & {
    size_ = 0;
    if (size * sizeof(T) > capacity_) {
      data_.reset();
      capacity_ = 0;
      const std::size_t bytes = used_ ? with_headroom(size * sizeof(T)) : size * sizeof(T);
      data_ = {static_cast<T*>(stream.allocate(bytes)), Release{&stream}};
      capacity_ = bytes;
      used_ = true;
    } else if (data_) {
      stream.discard(data_.get());
    }
    size_ = size;
    return view();
  }

  View<T> zeros(Stream& stream, std::size_t size) & {
    resize(stream, size);
    if (size > 0) stream.fill_with_zeros(data_.get(), size * sizeof(T));
    return view();
  }

  /// `values` must stay as they are until the stream has been synchronised.
  View<T> upload(Stream& stream, std::span<const T> values) & {
    resize(stream, values.size());
    if (!values.empty()) stream.copy_to_device(data_.get(), values.data(), values.size_bytes());
    return view();
  }

  /// The same for values that the stream keeps until then.
  View<T> upload_own(Stream& stream, std::vector<T> values) & {
    const auto held = std::make_shared<const std::vector<T>>(std::move(values));
    stream.hold(held);
    return upload(stream, *held);
  }

  View<T> view() & { return {data_.get(), data_ ? size_ : 0}; }

 private:
  struct Release {
    Stream* stream;
    void operator()(T* data) const noexcept { stream->release(data); }
  };

  std::unique_ptr<T, Release> data_{nullptr, Release{nullptr}};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  bool used_ = false;
};

/// Pinned host memory that results come back through. It grows and never shrinks.
class PinnedBuffer {
 public:
  /// Copies the first `count` values and waits for them. Valid until the next download.
  template <class T>
  std::span<const T> download(Stream& stream, View<T> values, std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    if (bytes > capacity_) {
      const std::size_t capacity = data_ ? with_headroom(bytes) : bytes;
      data_.reset();
      capacity_ = 0;
      data_.reset(allocate_pinned(capacity));
      capacity_ = capacity;
    }
    if (bytes > 0) stream.copy_to_host(data_.get(), values.data(), bytes);
    stream.synchronize();
    return {static_cast<const T*>(data_.get()), count};
  }

  template <class T>
  std::span<const T> download(Stream& stream, View<T> values) {
    return download(stream, values, values.size());
  }

 private:
  struct Release {
    void operator()(void* data) const noexcept { release_pinned(data); }
  };

  std::unique_ptr<void, Release> data_;
  std::size_t capacity_ = 0;
};

}  // namespace shadecast
