#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace shadecast::v1 {

enum class Pass : std::uint8_t {
  color,  ///< Four bytes, RGBA. So are albedo, normal and material.
  albedo,
  normal,
  depth,     ///< One float.
  id,        ///< One int32.
  position,  ///< Three floats.
  material,
  flow,          ///< Two floats. It needs the setting "frames".
  float_normal,  ///< Three floats.
  object,        ///< One int32.
  float_color,   ///< Four floats: linear RGBA, with no tone map. It takes the place of `color`.
};

/// One pass of many views: views, rows from the top, columns, without padding. The pixels lie where
/// they were drawn, and are complete. Copies of this object share them, and may outlive the scene.
class __attribute__((visibility("default"))) Images {
 public:
  Pass pass() const;
  int views() const;
  int height() const;
  int width() const;

  /// The number of the GPU that `data` points into, or -1 for host memory.
  int device() const;
  void* data() const;

  /// Fills `host` with whole views, from `first_view` on.
  void copy_to_host(std::span<std::byte> host, int first_view = 0) const;

  /// The same pixels in new memory on the same processor.
  Images clone() const;

  /// Writes one view: RGBA passes as .png, the others as .npy.
  void save(const std::filesystem::path& path, int view = 0) const;

 private:
  friend class Scene;
  struct State;
  explicit Images(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace shadecast::v1
