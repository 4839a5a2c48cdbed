// shadecast-assimp NAME [LIMIT=N...] [clips]: reads the bytes of the file NAME from standard input,
// and writes the packed asset to standard output.

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <sys/resource.h>

#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <cstdio>

#include "import/3mf/3mf.h"
#include "import/assimp/convert_materials.h"
#include "import/assimp/convert_scene.h"
#include "import/assimp/mend_collada.h"
#include "import/assimp/mend_fbx.h"
#include "import/assimp/transfer.h"
#include "import/common/words.h"
#include "io/child_process.h"

namespace shadecast {
namespace {

class NoFiles : public Assimp::IOSystem {
 public:
  bool Exists(const char* /*file*/) const override { return false; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*file*/) override {}
};

/// assimp often logs an error and goes on without the part that caused it.
class ErrorsAsRepairs : public Assimp::LogStream {
 public:
  explicit ErrorsAsRepairs(Source& source) : source_(source) {}

  /// assimp 5.2 cannot read the indexed normals that Blender 4 writes for a mesh that is all
  /// smooth.
  bool lost_smooth_normals = false;

  void write(const char* line) override {
    if (contains(line, "ByVertice mapping") && header_names(source_, "Blender")) {
      lost_smooth_normals = true;
      return;
    }
    constexpr std::size_t max_reported = 10, longest = 200;
    if (source_.asset.repairs.size() >= max_reported) return;
    std::string_view message = line;
    for (const char* harmless :
         {"no material assigned", "animation track", "tangent layer", "binormal layer"}) {
      if (contains(message, harmless)) return;
    }
    if (const std::size_t end = message.find(": "); end != message.npos) {
      message.remove_prefix(end + 2);  // As in "Error, T0: ".
    }
    std::string detail(trimmed(message).substr(0, longest));
    for (char& c : detail) c = c >= ' ' && c <= '~' ? c : '?';
    source_.repair("assimp error", std::move(detail));
  }

 private:
  Source& source_;
};

void limit_memory(std::uint64_t bytes) {
  const rlimit nothing{0, 0};
  ::setrlimit(RLIMIT_CORE, &nothing);
  rlimit memory{};
  ::getrlimit(RLIMIT_AS, &memory);
  memory.rlim_cur = std::min<rlim_t>(memory.rlim_cur, bytes);
  // Sanitizers reserve terabytes of addresses.
  if (!SHADECAST_SANITIZED) ::setrlimit(RLIMIT_AS, &memory);
}

Blob read_standard_input() {
  std::string bytes;
  char chunk[1 << 16];
  while (const std::size_t size = std::fread(chunk, 1, sizeof(chunk), stdin)) {
    bytes.append(chunk, size);
  }
  return Blob::from(std::move(bytes));
}

void convert(Source& source) {
  const std::string extension = lower_extension(source.path());
  if (extension == ".3mf") return import_3mf(source);
  const Blob mended = extension == ".dae"   ? mend_collada(source)
                      : extension == ".fbx" ? mend_fbx(source.file())
                                            : source.file();
  const std::string_view bytes = mended.bytes;

  // assimp owns the log stream and the file system.
  auto* errors = new ErrorsAsRepairs(source);
  Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)
      ->attachStream(errors, Assimp::Logger::Err);
  Assimp::Importer importer;
  importer.SetIOHandler(new NoFiles);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS,
                           source.options().clips != Clips::none);
  for (const char* unused : {AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS}) {
    importer.SetPropertyBool(unused, false);
  }
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, &extension[1]);
  if (scene != nullptr && errors->lost_smooth_normals)
    scene = importer.ApplyPostProcessing(aiProcess_GenSmoothNormals);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    const std::string_view cause = trimmed(importer.GetErrorString());
    if (contains(cause, "bad_alloc")) throw std::bad_alloc();
    source.fail("assimp cannot read this truncated, damaged or unsupported file: {}", cause);
  }
  convert_scene(*scene, source);
}

int run(const Path& name, std::span<char*> arguments) {
  ImportOptions options;
  try {
    for (const char* argument : arguments) {
      if (argument == clips_argument) {
        options.clips = Clips::read;
      } else {
        options.limits.set(argument);
      }
    }
    limit_memory(options.limits.import_bytes.value);
    Source source(name, read_standard_input(), options);
    convert(source);
    const std::string packed = pack_asset(std::move(source.asset));
    std::fwrite(packed.data(), 1, packed.size(), stdout);
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? 0 : 1;
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr,
                 "%s: assimp ran out of memory; the file is damaged, or needs a higher --limit "
                 "import-bytes\n",
                 name.c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return converter_refused;
}

}  // namespace
}  // namespace shadecast

int main(int count, char** words) {
  shadecast::end_with_parent();
  if (count < 2 || !shadecast::Path(words[1]).has_extension()) {
    std::fputs("This program is a part of shadecast, which starts it when needed.\n", stderr);
    return 2;
  }
  return shadecast::run(words[1], {words + 2, words + count});
}
