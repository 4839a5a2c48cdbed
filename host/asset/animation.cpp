#include "asset/animation.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace shadecast {
namespace {

using Interpolation = Channel::Interpolation;

/// Quantised and rounded quaternions are not quite of unit length, and would scale the mesh. glm
/// gives the identity for a zero one.
glm::dquat unit_quaternion(glm::dvec4 q) { return glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)); }

/// Where a time falls among a channel's keys.
struct KeySpan {
  KeySpan(const Channel& sampled, double seconds) : channel(sampled) {
    const std::vector<double>& times = channel.seconds;
    const std::size_t later = std::ranges::upper_bound(times, seconds) - times.begin();
    before = later == 0 ? 0 : later - 1;
    after = std::min(later, times.size() - 1);
    duration = times[after] - times[before];
    const bool holds = before == after || channel.interpolation == Interpolation::step;
    share = holds ? 0.0 : (seconds - times[before]) / duration;
  }

  /// The formulas of glTF's appendix C.
  double number(std::size_t component) const {
    const auto at = [&](std::size_t row) -> double {
      return channel.values[row * channel.width() + component];
    };
    if (channel.interpolation != Interpolation::cubic)
      return glm::mix(at(before), at(after), share);
    const double t = share, ease = t * t * (3.0 - 2.0 * t);
    return glm::mix(at(3 * before + 1), at(3 * after + 1), ease) +
           duration * t * (1.0 - t) * ((1.0 - t) * at(3 * before + 2) - t * at(3 * after));
  }

  glm::dvec3 vector() const { return {number(0), number(1), number(2)}; }

  glm::dvec4 rotation() const {
    if (channel.interpolation != Interpolation::linear) return {vector(), number(3)};
    const auto key = [&](std::size_t index) {
      const float* q = &channel.values[4 * index];
      return unit_quaternion({q[0], q[1], q[2], q[3]});
    };
    const glm::dquat q = glm::slerp(key(before), key(after), share);
    return {q.x, q.y, q.z, q.w};
  }

  const Channel& channel;
  std::size_t before, after;
  double duration, share;
};

}  // namespace

glm::dmat4 NodePose::matrix() const {
  glm::dmat4 matrix = glm::mat4_cast(unit_quaternion(rotation));
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
  matrix[3] = glm::dvec4(translation, 1);
  return matrix;
}

double Clip::start() const {
  double first = channels.empty() ? 0.0 : HUGE_VAL;
  for (const Channel& channel : channels) first = std::min(first, channel.seconds.front());
  return first;
}

double Clip::end() const {
  double last = start();
  for (const Channel& channel : channels) last = std::max(last, channel.seconds.back());
  return last;
}

Posture::Posture(const Animation& animation, const Clip* clip, double seconds)
    : weights_(animation.nodes.size()) {
  std::vector<std::optional<NodePose>> moved(animation.nodes.size());
  for (std::size_t i = 0; clip != nullptr && i < clip->channels.size(); ++i) {
    const Channel& channel = clip->channels[i];
    const KeySpan keys(channel, seconds);
    if (channel.property == Channel::Property::weights) {
      std::vector<std::optional<double>>& weights = weights_[channel.node];
      weights.resize(std::max(weights.size(), channel.first_target + channel.width()));
      for (std::size_t k = 0; k < channel.width(); ++k)
        weights[channel.first_target + k] = keys.number(k);
      continue;
    }
    NodePose pose = moved[channel.node].value_or(animation.nodes[channel.node].rest);
    if (channel.property == Channel::Property::translation) pose.translation = keys.vector();
    if (channel.property == Channel::Property::rotation) pose.rotation = keys.rotation();
    if (channel.property == Channel::Property::scale) pose.scale = keys.vector();
    moved[channel.node] = pose;
  }
  for (const AnimatedNode& node : animation.nodes) {
    const std::optional<NodePose>& pose = moved[transforms_.size()];
    transforms_.push_back(transform({node.parent, pose ? pose->matrix() : node.local}));
  }
}

glm::dmat4 Posture::transform(const Attachment& attachment) const {
  return attachment.node < 0 ? attachment.local : transforms_[attachment.node] * attachment.local;
}

std::vector<glm::dmat4> Posture::joint_matrices(const Skin& skin) const {
  std::vector<glm::dmat4> matrices = skin.inverse_binds;
  for (std::size_t i = 0; i < matrices.size(); ++i)
    matrices[i] = transforms_[skin.joints[i]] * matrices[i];
  return matrices;
}

std::vector<double> Posture::weights(const Rig& rig) const {
  std::vector<double> found;
  for (const MorphTarget& target : rig.targets) {
    const bool may_move = rig.node >= 0 && target.number < weights_[rig.node].size();
    found.push_back(may_move ? weights_[rig.node][target.number].value_or(target.weight)
                             : target.weight);
  }
  return found;
}

}  // namespace shadecast
