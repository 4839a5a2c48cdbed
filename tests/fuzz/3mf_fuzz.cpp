#include <zip.h>

#include "fuzz/fuzz_import.h"
#include "import/3mf/3mf.h"

namespace shadecast {
namespace {

std::string package_of(std::string_view model) {
  const Path path = fuzz_folder().path() / "packed.zip";
  const std::pair<const char*, std::string_view> parts[] = {
      {"_rels/.rels", R"(<R><Relationship Target="/m" Type="/3dmodel"/></R>)"},
      {"m", model},
      {"t", "P5 1 1 255 x"}};
  zipFile zip = zipOpen(path.c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, bytes] : parts) {
    zipOpenNewFileInZip(zip, name, nullptr, nullptr, 0, nullptr, 0, nullptr, 0, 0);
    zipWriteInFileInZip(zip, bytes.data(), bytes.size());
  }
  zipClose(zip, nullptr);
  return std::string(read_file(path).bytes);
}

}  // namespace
}  // namespace shadecast

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace shadecast;
  // A changed archive rarely keeps its checksum, so XML gets an archive of its own.
  const std::string_view bytes = as_text(data, size);
  const std::string packed = bytes.starts_with('<') ? package_of(bytes) : "";
  fuzz_import(import_3mf, "model.3mf", packed.empty() ? bytes : packed);
  return 0;
}
