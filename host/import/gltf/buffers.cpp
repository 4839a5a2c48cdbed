#include "import/gltf/buffers.h"

#include "import/gltf/meshopt.h"
#include "import/gltf/uri.h"

namespace shadecast::gltf {

Buffers::Buffers(Document& document, std::optional<Blob> binary_chunk)
    : document_(document),
      binary_chunk_(std::move(binary_chunk)),
      buffers_(document.root()["buffers"].size()),
      views_(document.root()["bufferViews"].size()) {
  // All at once, so that many views that are each within the limit are refused before the first.
  for (const Value& view : document.root()["bufferViews"].elements()) {
    if (!meshopt_extension(view)) continue;
    document.count_unpacked(static_cast<double>(view["byteLength"].natural()), view);
  }
}

const Blob& Buffers::view(const Value& reference) {
  std::optional<Blob>& bytes = views_[reference.index_into("bufferViews")];
  if (!bytes) {
    const Value view = reference.follow("bufferViews"), meshopt = meshopt_extension(view);
    bytes = meshopt ? unpack_meshopt(meshopt, slice(meshopt).bytes, view["byteLength"].natural())
                    : slice(view);
  }
  return *bytes;
}

Blob Buffers::slice(const Value& range) {
  const std::size_t index = range["buffer"].index_into("buffers");
  std::optional<Blob>& buffer = buffers_[index];
  if (!buffer) buffer = load(range["buffer"].follow("buffers"), index);
  const std::size_t offset = range["byteOffset"].natural_or(0);
  const std::size_t size = range["byteLength"].natural();
  if (offset + size > buffer->bytes.size()) {
    range.fail("it ends at byte {}, but buffer {} has only {}", offset + size, index,
               buffer->bytes.size());
  }
  return buffer->slice(offset, size);
}

Blob Buffers::load(const Value& buffer, std::size_t index) const {
  const Value uri = buffer["uri"];
  std::string origin = "its data";
  std::optional<Blob> data = uri ? read_data_uri(uri) : index == 0 ? binary_chunk_ : std::nullopt;
  if (!data) {
    if (!uri) buffer.fail("it has no uri, and no GLB chunk stands in for one");
    origin = file_name_of(uri, document_.source());
    const std::optional<Path> path = document_.source().find(origin);
    if (!path) uri.fail("the buffer {} is missing; put it beside the model", origin);
    data = document_.source().read(*path);
    if (data->bytes.starts_with("version https://git-lfs")) {
      uri.fail("{} is a Git LFS pointer, not a buffer; run git lfs pull", origin);
    }
  }
  const std::size_t size = buffer["byteLength"].natural();
  if (data->bytes.size() < size) {
    buffer.fail("{} is truncated: it has {} of {} bytes", origin, data->bytes.size(), size);
  }
  return *data;
}

}  // namespace shadecast::gltf
