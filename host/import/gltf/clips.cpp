#include "import/gltf/clips.h"

#include <algorithm>

namespace shadecast::gltf {
namespace {

using Property = Channel::Property;
using Interpolation = Channel::Interpolation;

/// Nothing for what an extension animates, which the specification lets a reader ignore.
std::optional<Property> read_property(const Value& target) {
  const std::string_view path = target["node"] ? target["path"].text() : "";
  if (path == "translation") return Property::translation;
  if (path == "rotation") return Property::rotation;
  if (path == "scale") return Property::scale;
  if (path == "weights") return Property::weights;
  return std::nullopt;
}

Interpolation read_interpolation(const Value& value) {
  const std::string_view name = value.text_or("LINEAR");
  if (name == "STEP") return Interpolation::step;
  if (name == "CUBICSPLINE") return Interpolation::cubic;
  if (name != "LINEAR") value.fail("expected LINEAR, STEP or CUBICSPLINE");
  return Interpolation::linear;
}

std::vector<float> read_keys(const Value& reference, int components, Document& document,
                             Accessors& accessors) {
  const std::size_t count = accessors.count(reference);
  // Any number of channels can name the same accessors.
  document.count_unpacked(1.0 * count * components * sizeof(double), reference);
  std::vector<float> numbers;
  for (const glm::vec4 key :
       accessors.get(reference, components, components, count).read({count}, glm::vec4(0.0f))) {
    if (key * 0.0f != glm::vec4(0.0f)) reference.fail("a key is not finite");
    for (int i = 0; i < components; ++i) numbers.push_back(key[i]);
  }
  return numbers;
}

void read_sampler(const Value& sampler, Document& document, Accessors& accessors,
                  Channel& channel) {
  channel.interpolation = read_interpolation(sampler["interpolation"]);
  const std::vector<float> times = read_keys(sampler["input"], 1, document, accessors);
  if (times.empty() || !std::ranges::is_sorted(times)) {
    sampler["input"].fail("the keys' times are missing or out of order");
  }
  channel.seconds.assign(times.begin(), times.end());
  const bool is_weights = channel.property == Property::weights;
  const int components = is_weights ? 1 : channel.property == Property::rotation ? 4 : 3;
  channel.values = read_keys(sampler["output"], components, document, accessors);
  const std::size_t rows = times.size() * (channel.interpolation == Interpolation::cubic ? 3 : 1);
  const std::size_t found = channel.values.size() / components;
  if (is_weights ? found % rows != 0 : found != rows) {
    sampler["output"].fail("{} values do not fit {} keys", found, times.size());
  }
}

std::vector<Channel> read_channels(const Value& animation, Document& document,
                                   const NodeTree& nodes, Accessors& accessors) {
  std::vector<Channel> channels;
  for (const Value& json : animation["channels"].elements()) {
    const std::optional<Property> property = read_property(json["target"]);
    if (!property) continue;
    const std::size_t sampler = json["sampler"].natural();
    if (sampler >= animation["samplers"].size()) json["sampler"].fail("there is no such sampler");
    Channel& channel = channels.emplace_back();
    channel.node = nodes.rank(json["target"]["node"].index_into("nodes"));
    channel.property = *property;
    read_sampler(animation["samplers"].at(sampler), document, accessors, channel);
  }
  return channels;
}

}  // namespace

std::vector<Clip> read_clips(Document& document, const NodeTree& nodes, Accessors& accessors) {
  std::vector<Clip> clips;
  // Naming the place of a fault searches the whole document, so few may be named.
  int faults_left = 10;
  for (const Value& animation : document.root()["animations"].elements()) {
    Clip& clip = clips.emplace_back();
    try {
      clip.name = animation["name"].text_or("");
      clip.channels = read_channels(animation, document, nodes, accessors);
    } catch (const Error& error) {
      clip.problem = error.what();
      if (--faults_left == 0) break;
    }
  }
  return clips;
}

std::set<int> nodes_with_moving_weights(const std::vector<Clip>& clips) {
  std::set<int> nodes;
  for (const Clip& clip : clips) {
    for (const Channel& channel : clip.channels) {
      if (channel.property == Property::weights) nodes.insert(static_cast<int>(channel.node));
    }
  }
  return nodes;
}

}  // namespace shadecast::gltf
