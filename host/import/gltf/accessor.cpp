#include "import/gltf/accessor.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace shadecast::gltf {
namespace {

/// Calls `action` with a zero of the C++ type.
template <class Action>
auto with_type(ComponentType type, const Action& action) {
  switch (type) {
    case ComponentType::int8: return action(std::int8_t{});
    case ComponentType::uint8: return action(std::uint8_t{});
    case ComponentType::int16: return action(std::int16_t{});
    case ComponentType::uint16: return action(std::uint16_t{});
    case ComponentType::uint32: return action(std::uint32_t{});
    default: return action(float{});
  }
}

template <class Number, class Stored>
Number read_component(const char* bytes, bool normalized) {
  Stored stored{};
  std::memcpy(&stored, bytes, sizeof(stored));
  if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
    constexpr auto largest = static_cast<Number>(std::numeric_limits<Stored>::max());
    if (normalized) return std::max(stored / largest, Number{-1});
  }
  return static_cast<Number>(stored);
}

ComponentType read_component_type(const Value& code) {
  const std::size_t number = code.natural();
  constexpr std::size_t int32 = 5124;
  if (number < 5120 || number > 5126 || number == int32) {
    code.fail("{} is not a glTF component type", number);
  }
  return static_cast<ComponentType>(number);
}

ComponentType read_index_type(const Value& code) {
  using enum ComponentType;
  const ComponentType type = read_component_type(code);
  if (type != uint8 && type != uint16 && type != uint32) {
    code.fail("indices must be unsigned integers");
  }
  return type;
}

int read_component_count(const Value& type) {
  const std::string_view name = type.text();
  if (name == "SCALAR") return 1;
  if (name == "VEC2" || name == "VEC3" || name == "VEC4") return name.back() - '0';
  if (name == "MAT4") return 16;
  type.fail("expected SCALAR, VEC2, VEC3, VEC4 or MAT4, found {}", name);
}

/// The end of `count` elements in the buffer view that `range` points into must lie inside it.
void require_inside_view(const Value& range, std::size_t count, std::size_t stride,
                         std::size_t element_bytes) {
  const double end = static_cast<double>(range["byteOffset"].natural_or(0)) +
                     (count == 0 ? 0.0 : (count - 1.0) * stride + element_bytes);
  const std::size_t size = range["bufferView"].follow("bufferViews")["byteLength"].natural();
  if (end > static_cast<double>(size)) {
    range.fail("its {} elements end at byte {:.0f}, but its bufferView has only {}", count, end,
               size);
  }
}

/// Everything but the data.
Accessor read_layout(const Value& json) {
  Accessor accessor;
  accessor.type = read_component_type(json["componentType"]);
  accessor.components = read_component_count(json["type"]);
  accessor.normalized = json["normalized"].boolean_or(false);
  accessor.count = json["count"].natural();
  const std::size_t element_bytes = size_of(accessor.type) * accessor.components;
  if (json["bufferView"]) {
    const Value stride = json["bufferView"].follow("bufferViews")["byteStride"];
    accessor.stride = stride.natural_or(0) == 0 ? element_bytes : stride.natural();
    if (accessor.stride < element_bytes) {
      stride.fail("{} is less than the {} bytes of an element", accessor.stride, element_bytes);
    }
    require_inside_view(json, accessor.count, accessor.stride, element_bytes);
  }
  if (const Value sparse = json["sparse"]) {
    const std::size_t count = sparse["count"].natural();
    const std::size_t index_bytes = size_of(read_index_type(sparse["indices"]["componentType"]));
    if (count > accessor.count) sparse.fail("it replaces {} of {} elements", count, accessor.count);
    require_inside_view(sparse["indices"], count, index_bytes, index_bytes);
    require_inside_view(sparse["values"], count, element_bytes, element_bytes);
  }
  if (accessor.count > std::numeric_limits<std::uint32_t>::max()) {
    json["count"].fail("{} is more than an index can reach", accessor.count);
  }
  return accessor;
}

Blob data_of(const Value& range, Buffers& buffers) {
  return buffers.view(range["bufferView"])
      .slice(range["byteOffset"].natural_or(0), std::string_view::npos);
}

}  // namespace

std::size_t size_of(ComponentType type) {
  return with_type(type, [](auto zero) { return sizeof(zero); });
}

template <class Number>
void Accessor::read_into(const Selection& selection, Number* numbers, int width) const {
  with_type(type, [&]<class Stored>(Stored) {
    const int copied = std::min(width, components);
    const Stored zeros[16] = {};
    for (std::size_t i = 0; i < selection.count; ++i, numbers += width) {
      const std::size_t element = selection[i];
      const char* bytes = data.bytes.empty() ? reinterpret_cast<const char*>(zeros)
                                             : data.bytes.data() + element * stride;
      if (sparse) {
        const auto found = std::partition_point(sparse->begin(), sparse->end(),
                                                [&](Replacement r) { return r.element < element; });
        if (found != sparse->end() && found->element == element) {
          bytes = sparse_values.bytes.data() + found->slot * sizeof(Stored) * components;
        }
      }
      for (int c = 0; c < copied; ++c) {
        numbers[c] = read_component<Number, Stored>(bytes + c * sizeof(Stored), normalized);
      }
    }
  });
}

template void Accessor::read_into(const Selection&, float*, int) const;
template void Accessor::read_into(const Selection&, double*, int) const;

std::vector<std::uint32_t> Accessor::read_indices() const {
  std::vector<std::uint32_t> indices(count);
  read_into({count}, indices.data(), 1);
  return indices;
}

Accessors::Accessors(Document& document, Buffers& buffers)
    : document_(document), buffers_(buffers), loaded_(document.root()["accessors"].size()) {}

std::size_t Accessors::count(const Value& reference) const {
  const Value json = reference.follow("accessors");
  const std::size_t count = read_layout(json).count;
  // Nothing else ties such an accessor's count to the size of the file. Geometry that is nearly
  // all zeros shows nothing, so only small examples and mostly filled arrays are let through.
  constexpr std::size_t small = 1024, max_per_value = 16;
  if (!json["bufferView"] &&
      count > small + max_per_value * json["sparse"]["count"].natural_or(0)) {
    json.fail("it has a count of {} but no bufferView to hold the data", count);
  }
  return count;
}

Accessor Accessors::get(const Value& reference, int fewest, int most, std::size_t needed) {
  const std::size_t index = reference.index_into("accessors");
  std::optional<Accessor>& accessor = loaded_[index];
  if (!accessor) accessor = load(reference.follow("accessors"));
  if (accessor->components < fewest || accessor->components > most) {
    reference.fail("accessor {} has {} components, not {}", index, accessor->components, most);
  }
  if (accessor->count < needed) {
    reference.fail("accessor {} has {} elements, not {}", index, accessor->count, needed);
  }
  return *accessor;
}

Accessor Accessors::get_indices(const Value& reference) {
  read_index_type(reference.follow("accessors")["componentType"]);
  return get(reference, 1, 1, 0);
}

Accessor Accessors::load(const Value& json) {
  Accessor accessor = read_layout(json);
  if (json["bufferView"]) accessor.data = data_of(json, buffers_);
  if (const Value sparse = json["sparse"]) load_sparse(sparse, accessor);
  return accessor;
}

void Accessors::load_sparse(const Value& sparse, Accessor& accessor) {
  Accessor indices;
  indices.type = read_index_type(sparse["indices"]["componentType"]);
  indices.count = sparse["count"].natural();
  indices.stride = size_of(indices.type);
  indices.data = data_of(sparse["indices"], buffers_);
  // Any number of accessors can share one list of indices.
  document_.count_unpacked(static_cast<double>(indices.count) * sizeof(Accessor::Replacement),
                           sparse);

  std::vector<Accessor::Replacement> replacements;
  replacements.reserve(indices.count);
  for (const std::uint32_t element : indices.read_indices()) {
    if (element >= accessor.count) {
      sparse["indices"].fail("index {} is out of range: there are {} elements", element,
                             accessor.count);
    }
    replacements.push_back({element, static_cast<std::uint32_t>(replacements.size())});
  }
  // The specification asks for ascending indices, which not every exporter heeds.
  std::stable_sort(replacements.begin(), replacements.end(),
                   [](auto a, auto b) { return a.element < b.element; });
  accessor.sparse = std::make_shared<std::vector<Accessor::Replacement>>(std::move(replacements));
  accessor.sparse_values = data_of(sparse["values"], buffers_);
}

}  // namespace shadecast::gltf
