#include "import/gltf/gltf.h"

#include <map>
#include <tuple>
#include <utility>

#include "import/gltf/clips.h"
#include "import/gltf/container.h"
#include "import/gltf/extensions.h"
#include "import/gltf/rig.h"
#include "import/gltf/uri.h"

namespace shadecast::gltf {
namespace {

/// What one copy of a glTF mesh draws.
struct MeshPlan {
  std::vector<Value> primitives;  ///< Those that draw triangles or points.
  std::vector<MorphWeight> weights;
  double triangles = 0;
  double spheres = 0;
};

/// Nodes that agree in mesh, skin and morph weights share their meshes. The last member is
/// the node itself if a clip changes its weights, and otherwise -1.
using Pose = std::tuple<std::size_t, std::optional<std::size_t>,
                        std::optional<std::vector<MorphWeight>>, int>;

bool is_finite(const glm::dmat4& matrix) {
  // Zero times anything else is zero.
  return matrix * 0.0 == glm::dmat4(0.0);
}

std::vector<MorphWeight> with_zeros(const std::vector<MorphWeight>& weights, std::size_t targets) {
  std::vector<MorphWeight> all;
  for (std::size_t target = 0; target < targets; ++target) all.push_back({target, 0.0});
  for (const MorphWeight& given : weights) {
    if (given.target < targets) all[given.target] = given;
  }
  return all;
}

class Importer {
 public:
  Importer(Document& document, const Container& container)
      : document_(document),
        source_(document.source()),
        buffers_(document, container.binary),
        accessors_(document, buffers_),
        materials_(document, buffers_),
        nodes_(document) {}

  void run() {
    std::vector<std::size_t> drawn = nodes_.scene_nodes();
    std::erase_if(drawn, [&](std::size_t index) {
      const Value node = node_at(index);
      return !node["mesh"] || plan(node["mesh"]).primitives.empty() ||
             count_copies(node, accessors_) == 0;
    });
    if (line_primitives_ > 0) {
      source_.repair("skipped lines", fmt::format("{} primitives", line_primitives_));
    }
    require_within_limits(drawn);
    if (source_.options().clips != Clips::none)
      animation_.clips = read_clips(document_, nodes_, accessors_);
    morphing_ = nodes_with_moving_weights(animation_.clips);
    for (const std::size_t index : drawn) place(index);
    if (!animation_.clips.empty()) hand_over_animation();
    for (const Value& image : document_.root()["images"].elements())
      mention_file(image["uri"], source_);
  }

 private:
  Value node_at(std::size_t index) const { return document_.root()["nodes"].at(index); }

  const MeshPlan& plan(const Value& reference) {
    const auto [entry, is_new] = plans_.try_emplace(reference.index_into("meshes"));
    MeshPlan& plan = entry->second;
    if (!is_new) return plan;
    const Value mesh = reference.follow("meshes");
    plan.weights = read_morph_weights(mesh["weights"]);
    for (const Value& primitive : mesh["primitives"].elements()) {
      const Topology topology = read_topology(primitive);
      if (topology >= Topology::lines && topology <= Topology::line_strip) {
        ++line_primitives_;
      } else if (!primitive["attributes"]["POSITION"]) {
        source_.repair("skipped primitive", "it has no positions");
      } else if (const std::size_t shapes =
                     count_shapes(primitive, document_, buffers_, accessors_);
                 shapes > 0) {
        (topology == Topology::points ? plan.spheres : plan.triangles) += shapes;
        plan.primitives.push_back(primitive);
      }
    }
    return plan;
  }

  void require_within_limits(const std::vector<std::size_t>& drawn) {
    double triangles = 0, spheres = 0, parts = 0;
    for (const std::size_t index : drawn) {
      const Value node = node_at(index);
      const MeshPlan& mesh = plan(node["mesh"]);
      const auto copies = static_cast<double>(count_copies(node, accessors_));
      triangles += copies * mesh.triangles;
      spheres += copies * mesh.spheres;
      parts += copies * mesh.primitives.size();
    }
    source_.limits().triangles.require(triangles, source_.name());
    source_.limits().spheres.require(spheres, source_.name());
    source_.limits().parts.require(parts, source_.name());
    source_.asset.instances.reserve(static_cast<std::size_t>(parts));
  }

  /// Where the skin is in `animation_` and in `joint_matrices_`.
  int skin_number(const Value& reference) {
    const auto [entry, is_new] =
        skin_numbers_.try_emplace(reference.index_into("skins"), skin_numbers_.size());
    if (!is_new) return entry->second;
    Skin& skin = animation_.skins.emplace_back(read_joints(reference.follow("skins"), accessors_));
    std::vector<glm::dmat4> matrices = skin.inverse_binds;
    for (std::size_t i = 0; i < matrices.size(); ++i) {
      matrices[i] = nodes_.transform(skin.joints[i]) * matrices[i];
      skin.joints[i] = nodes_.rank(skin.joints[i]);
    }
    joint_matrices_.push_back(std::make_shared<const std::vector<glm::dmat4>>(std::move(matrices)));
    return entry->second;
  }

  /// The first in `Asset::meshes` of the node's primitives, which the others follow.
  std::size_t read_meshes(std::size_t index) {
    const Value node = node_at(index);
    const int morphing = morphing_.contains(nodes_.rank(index)) ? nodes_.rank(index) : -1;
    const Value skin = node["skin"];
    const auto own_weights =
        node["weights"] ? std::optional(read_morph_weights(node["weights"])) : std::nullopt;
    const Pose pose{node["mesh"].natural(), skin ? std::optional(skin.natural()) : std::nullopt,
                    own_weights, morphing};
    const auto [entry, is_new] = first_meshes_.try_emplace(pose, source_.asset.meshes.size());
    if (!is_new) return entry->second;

    const MeshPlan& mesh_plan = plan(node["mesh"]);
    for (const Value& json : mesh_plan.primitives) {
      const MaterialUse& material = materials_.use(json["material"]);
      Primitive primitive(json, document_, buffers_, accessors_);
      Mesh mesh = primitive.take_mesh(material);
      const std::vector<MorphWeight>& weights = own_weights ? *own_weights : mesh_plan.weights;
      read_morph_targets(primitive,
                         morphing < 0 ? weights : with_zeros(weights, json["targets"].size()),
                         material, document_, mesh);
      mesh.rig.node = morphing;
      if (skin && is_skinnable(json)) {
        mesh.rig.skin = skin_number(skin);
        read_skin(primitive, joint_matrices_[mesh.rig.skin], document_, mesh.rig);
      }
      for (glm::vec4& color : mesh.colors) color = glm::clamp(color, 0.0f, 1.0f);
      source_.asset.meshes.push_back(std::move(mesh));
    }
    return entry->second;
  }

  void place(std::size_t index) {
    const Value node = node_at(index);
    const std::size_t first_mesh = read_meshes(index);
    const std::vector<Value>& primitives = plan(node["mesh"]).primitives;
    const bool has_skin = static_cast<bool>(node["skin"]);
    for (const glm::dmat4& copy : read_copies(node, accessors_)) {
      const glm::dmat4 rigid = nodes_.transform(index) * copy;
      if (!is_finite(rigid)) node.fail("its transform is not finite");
      for (std::size_t i = 0; i < primitives.size(); ++i) {
        // Joints alone place a skinned mesh, whatever its own node's transform is.
        const bool skinned = has_skin && is_skinnable(primitives[i]);
        source_.asset.instances.push_back({first_mesh + i, skinned ? copy : rigid, i > 0});
        if (!animation_.clips.empty())
          animation_.attachments.push_back({skinned ? -1 : nodes_.rank(index), copy});
      }
    }
  }

  void hand_over_animation() {
    animation_.nodes = nodes_.animated_nodes();
    for (Mesh& mesh : source_.asset.meshes) animation_.rigs.push_back(std::exchange(mesh.rig, {}));
    source_.asset.animation = std::make_shared<const Animation>(std::move(animation_));
  }

  Document& document_;
  Source& source_;
  Buffers buffers_;
  Accessors accessors_;
  Materials materials_;
  NodeTree nodes_;
  std::map<std::size_t, MeshPlan> plans_;
  Animation animation_;
  std::set<int> morphing_;
  std::map<std::size_t, int> skin_numbers_;
  std::vector<JointMatrices> joint_matrices_;
  std::map<Pose, std::size_t> first_meshes_;
  std::size_t line_primitives_ = 0;
};

}  // namespace
}  // namespace shadecast::gltf

namespace shadecast {

void import_gltf(Source& source) {
  const gltf::Container container = gltf::open_container(source);
  gltf::Document document(source, container.json);
  gltf::check_version_and_extensions(document);
  gltf::Importer(document, container).run();
}

}  // namespace shadecast
