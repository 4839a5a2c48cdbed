#pragma once

#include <algorithm>
#include <new>

#include "kernel/scene/renderer.h"

namespace shadecast {

/// The CPU renderer's images, once they are handed out.
class HostImages final : public ImageMemory {
 public:
  explicit HostImages(std::size_t bytes)
      : data_(static_cast<std::byte*>(::operator new(bytes, alignment))), bytes_(bytes) {}
  HostImages(const HostImages&) = delete;
  HostImages& operator=(const HostImages&) = delete;
  ~HostImages() override { ::operator delete(data_, alignment); }

  void* data() const override { return data_; }

  void copy_to_host(std::size_t offset, std::span<std::byte> host) const override {
    std::copy_n(data_ + offset, host.size(), host.data());
  }

  std::shared_ptr<ImageMemory> clone() const override {
    auto copy = std::make_shared<HostImages>(bytes_);
    copy_to_host(0, {copy->data_, bytes_});
    return copy;
  }

 private:
  static constexpr std::align_val_t alignment{256};  // As DLPack asks.

  std::byte* data_;
  std::size_t bytes_;
};

}  // namespace shadecast
