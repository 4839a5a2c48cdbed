#include "import/assimp/transfer.h"

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "io/error.h"

namespace shadecast {
namespace {

/// Tells a program left over from another build. Raise the first term when `fields` changes.
constexpr std::uint64_t layout = 4ULL << 32 | sizeof(Material) << 16 | sizeof(Mesh);

// One list of fields serves both directions.
void fields(auto& archive, Mesh& m) {
  archive(m.positions, m.normals, m.tangents, m.colors, m.srgb_colors, m.triangles, m.points,
          m.radii, m.material);
  for (auto& uvs : m.uvs) archive(uvs);
}
void fields(auto& archive, SourceMaterial& m) {
  archive(m.name, m.values, m.srgb_colors, m.shininess, m.alpha_from_texture, m.normal_map_is_bump);
}
void fields(auto& archive, SourceImage& image) { archive(image.name, image.file); }
void fields(auto& archive, Repair& repair) { archive(repair.kind, repair.detail); }
void fields(auto& archive, MorphTarget& t) { archive(t.weight, t.number, t.positions, t.normals); }
void fields(auto& archive, JointSet& set) { archive(set.joints, set.weights); }
void fields(auto& archive, Rig& rig) { archive(rig.targets, rig.joint_sets, rig.skin, rig.node); }
void fields(auto& archive, Skin& skin) { archive(skin.joints, skin.inverse_binds); }
void fields(auto& archive, Channel& c) {
  archive(c.node, c.property, c.interpolation, c.first_target, c.seconds, c.values);
}
void fields(auto& archive, Clip& clip) { archive(clip.name, clip.channels, clip.problem); }
void fields(auto& archive, Asset& a) {
  archive(a.meshes, a.instances, a.materials, a.images, a.repairs, a.from_file,
          a.others.named_files);
  Animation moves = a.animation ? *a.animation : Animation();
  archive(moves.nodes, moves.skins, moves.rigs, moves.attachments, moves.clips);
  if (!moves.clips.empty()) a.animation = std::make_shared<const Animation>(std::move(moves));
}

/// Walks values down to runs of bytes, which `Stream` writes or reads.
template <class Stream>
struct Archive {
  void operator()(auto&... values) { (visit(values), ...); }

  template <class T>
  void visit(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      stream.transfer(&value, sizeof(value));
    } else if constexpr (std::is_same_v<T, Blob>) {
      std::string bytes(value.bytes);
      visit(bytes);
      value = Blob::from(std::move(bytes));
    } else if constexpr (requires { value.resize(0); }) {
      visit_sequence(value);
    } else {
      fields(*this, value);
    }
  }

  template <class Sequence>
  void visit_sequence(Sequence& sequence) {
    using Element = typename Sequence::value_type;
    constexpr bool is_plain = std::is_trivially_copyable_v<Element>;
    std::size_t count = sequence.size();
    visit(count);
    stream.expect(count, is_plain ? sizeof(Element) : sizeof(count));
    sequence.resize(count);
    if constexpr (is_plain) {
      if (count > 0) stream.transfer(sequence.data(), count * sizeof(Element));
    } else {
      for (Element& element : sequence) visit(element);
    }
  }

  Stream stream;
};

struct Writer {
  void expect(std::size_t /*count*/, std::size_t /*size*/) const {}
  void transfer(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }

  std::string bytes;
};

struct Reader {
  void expect(std::size_t count, std::size_t size) const {
    if (count > bytes.size() / size) throw Error("the answer of shadecast-assimp is cut short");
  }
  void transfer(void* data, std::size_t size) {
    expect(size, 1);
    std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }

  std::string_view bytes;
};

}  // namespace

std::string pack_asset(Asset asset) {
  Archive<Writer> archive;
  std::uint64_t own_layout = layout;
  archive(own_layout, asset);
  return std::move(archive.stream.bytes);
}

Asset unpack_asset(std::string_view bytes) {
  Archive<Reader> archive{{bytes}};
  std::uint64_t their_layout = 0;
  archive(their_layout);
  if (their_layout != layout) {
    throw Error("shadecast-assimp is from another version; build or install shadecast again");
  }
  Asset asset;
  archive(asset);
  return asset;
}

}  // namespace shadecast
