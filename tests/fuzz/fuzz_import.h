#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "asset/pose.h"
#include "import/common/asset_fault.h"
#include "import/common/source.h"
#include "support/scratch_folder.h"

namespace shadecast {

/// The one folder that a fuzzed asset may read. It holds a texture, "t.pgm".
inline const ScratchFolder& fuzz_folder() {
  static const ScratchFolder folder;
  static const Path texture = folder.write("t.pgm", "P5 1 1 255 x");
  return folder;
}

/// Aborts unless `import` throws an Error or makes a sound asset.
inline void fuzz_import(void (*import)(Source&), const Path& name, std::string_view bytes) {
  // Low, so that the fuzzer's own limits on time and memory catch only real faults.
  ImportOptions options{.clips = Clips::read};
  options.limits.triangles.value = options.limits.spheres.value = 10'000;
  options.limits.parts.value = options.limits.nesting.value = 100;
  options.limits.texture_pixels.value = options.limits.unpacked_bytes.value = 1 << 20;

  // Not copied, so that AddressSanitizer sees a read one byte past the end.
  Source source(fuzz_folder().path() / name, Blob{bytes}, options);
  try {
    import(source);
  } catch (const Error&) {
    return;
  }
  pose(source.asset);
  const std::string_view fault = asset_fault(source.asset);
  if (!fault.empty()) {
    std::cerr << fault << '\n';
    std::abort();
  }
  if (!source.asset.animation) return;
  for (const Clip& clip : source.asset.animation->clips) posed(source.asset, &clip, 0.5, 1.0);
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace shadecast
