#include "fuzz/fuzz_import.h"
#include "scene/read/document.h"
#include "scene/viewpoint.h"
#include "session/loader.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  const std::string_view text = as_text(data, size);
  // A scene may name any file. Without a slash or an escape, it stays in the fuzzer's own folder.
  if (text.find_first_of("/\\") != std::string_view::npos) return 0;
  try {
    const auto document = SceneDocument::from_text(text, fuzz_folder().path() / "scene.json", {});
    const Scene scene = SceneLoader().load(document.describe());
    to_camera(scene_viewpoint(scene), scene);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
