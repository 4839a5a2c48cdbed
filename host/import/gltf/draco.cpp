#include "import/gltf/draco.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace shadecast::gltf {
namespace {

[[noreturn]] void fail_damaged(const Value& extension) {
  extension.fail("the Draco data is truncated or damaged");
}

/// Leaves `buffer` at the start of the connectivity.
draco::DracoHeader read_header(const Value& extension, std::string_view stream,
                               draco::DecoderBuffer& buffer) {
  buffer.Init(stream.data(), stream.size());
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) fail_damaged(extension);
  if (header.version_major != 2 || header.encoder_type != draco::TRIANGULAR_MESH ||
      header.encoder_method > draco::MESH_EDGEBREAKER_ENCODING) {
    extension.fail("only Draco meshes of bitstream version 2 are supported");
  }
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
    fail_damaged(extension);
  }
  return header;
}

/// Steps in once Draco knows how large the attributes are, before it allocates them.
template <class Decoder>
class CountingDecoder : public Decoder {
 public:
  CountingDecoder(const Value& extension, Document& document)
      : extension_(extension), document_(document) {}

 protected:
  bool DecodeAllAttributes() override {
    const draco::PointCloud& points = *this->point_cloud();
    double components = 0;
    for (int i = 0; i < points.num_attributes(); ++i) {
      components += points.attribute(i)->num_components();
    }
    // Each component passes through a 32-bit integer.
    document_.count_unpacked(components * sizeof(std::int32_t) * points.num_points(), extension_);
    return Decoder::DecodeAllAttributes();
  }

 private:
  const Value& extension_;
  Document& document_;
};

ComponentType component_type(draco::DataType type, const Value& id) {
  switch (type) {
    case draco::DT_INT8: return ComponentType::int8;
    case draco::DT_UINT8: return ComponentType::uint8;
    case draco::DT_INT16: return ComponentType::int16;
    case draco::DT_UINT16: return ComponentType::uint16;
    case draco::DT_UINT32: return ComponentType::uint32;
    case draco::DT_FLOAT32: return ComponentType::float32;
    default: id.fail("the Draco attribute has a number type that glTF does not allow");
  }
}

/// One value for each point, as in an uncompressed file.
Accessor unpack_attribute(const draco::Mesh& mesh, const Value& id) {
  const draco::PointAttribute* attribute =
      id.natural() <= UINT32_MAX ? mesh.GetAttributeByUniqueId(id.natural()) : nullptr;
  if (attribute == nullptr) id.fail("the Draco data has no attribute {}", id.natural());
  Accessor accessor;
  accessor.type = component_type(attribute->data_type(), id);
  accessor.components = attribute->num_components();
  accessor.normalized = attribute->normalized();
  accessor.count = mesh.num_points();
  accessor.stride = size_of(accessor.type) * accessor.components;
  if (!attribute->is_mapping_identity() && attribute->indices_map_size() < accessor.count) {
    fail_damaged(id);
  }

  std::string values;
  values.reserve(accessor.count * accessor.stride);
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex slot = attribute->mapped_index(point);
    if (slot.value() >= attribute->size()) fail_damaged(id);
    values.append(reinterpret_cast<const char*>(attribute->GetAddress(slot)), accessor.stride);
  }
  accessor.data = Blob::from(std::move(values));
  return accessor;
}

}  // namespace

DracoCounts read_draco_counts(const Value& extension, std::string_view stream) {
  draco::DecoderBuffer buffer;
  const draco::DracoHeader header = read_header(extension, stream, buffer);
  const bool before_2_2 = header.version_minor < 2;
  const auto varint = [&](std::uint32_t& value) { return draco::DecodeVarint(&value, &buffer); };
  std::uint32_t triangles = 0, vertices = 0, new_vertices = 0;
  bool read = false;
  if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
    std::uint8_t traversal = 0;
    read = buffer.Decode(&traversal) && (!before_2_2 || varint(new_vertices)) && varint(vertices) &&
           varint(triangles);
  } else if (before_2_2) {
    read = buffer.Decode(&triangles) && buffer.Decode(&vertices);
  } else {
    read = varint(triangles) && varint(vertices);
  }
  if (!read) fail_damaged(extension);

  // The entropy coder has no bound of its own. A flat regular grid, the best case, stays far below.
  constexpr std::size_t max_per_byte = 4096;
  if (std::max(triangles, vertices) / max_per_byte > stream.size()) {
    extension.fail("{} bytes of Draco data cannot hold {} triangles and {} vertices", stream.size(),
                   triangles, vertices);
  }
  return {triangles, vertices};
}

DracoMesh decode_draco(const Value& extension, std::string_view stream, Document& document) {
  draco::DecoderBuffer buffer;
  std::unique_ptr<draco::MeshDecoder> decoder;
  if (read_header(extension, stream, buffer).encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
    decoder = std::make_unique<CountingDecoder<draco::MeshEdgebreakerDecoder>>(extension, document);
  } else {
    decoder = std::make_unique<CountingDecoder<draco::MeshSequentialDecoder>>(extension, document);
  }
  buffer.Init(stream.data(), stream.size());
  draco::Mesh mesh;
  if (!decoder->Decode({}, &buffer, &mesh).ok()) fail_damaged(extension);

  DracoMesh decoded;
  decoded.indices.reserve(mesh.num_faces() * std::size_t{3});
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const auto& corner : mesh.face(face)) decoded.indices.push_back(corner.value());
  }
  // Several names may stand for one attribute, and then share its bytes.
  std::map<std::size_t, Accessor> by_id;
  for (const std::string_view name : extension["attributes"].keys()) {
    const Value id = extension["attributes"][name];
    if (!by_id.contains(id.natural())) by_id[id.natural()] = unpack_attribute(mesh, id);
    decoded.attributes.emplace(name, by_id[id.natural()]);
  }
  return decoded;
}

}  // namespace shadecast::gltf
