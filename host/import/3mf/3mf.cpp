#include "import/3mf/3mf.h"

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "import/3mf/3mf_colors.h"
#include "import/3mf/slicer_project.h"
#include "import/common/text_reader.h"

namespace shadecast::three_mf {
namespace {

using Node = pugi::xml_node;

/// A model part. Ids are its own.
struct Model {
  Properties properties;
  std::map<std::string_view, Node> objects;
};

/// The extensions whose content is read, or does not change how a model looks.
constexpr std::string_view known_extensions[] = {
    "/core/",         "/material/",         "/production/",
    "/trianglesets/", "schemas.slic3r.org", "schemas.bambulab.com"};

/// Gives `mesh` the positions that its triangles index in `whole`, and renumbers them.
void take_used_vertices(const Mesh& whole, Mesh& mesh) {
  std::unordered_map<unsigned, unsigned> numbers;
  for (glm::uvec3& corners : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      const auto [known, is_new] = numbers.try_emplace(corners[i], mesh.positions.size());
      if (is_new) mesh.positions.push_back(whole.positions[corners[i]]);
      corners[i] = known->second;
    }
  }
}

class Importer {
 public:
  explicit Importer(Source& source)
      : source_(source), package_(source), project_(source, package_) {}

  void run() {
    std::string_view start;
    for (const Node link : children(package_.xml("_rels/.rels"), "Relationship")) {
      if (attribute(link, "Type").ends_with("/3dmodel")) start = attribute(link, "Target");
    }
    if (start.empty()) source_.fail("it names no 3D model, so it is not a 3MF file");
    source_.asset.from_file = z_up_to_y_up();
    for (const Node item : children(child(package_.xml(start), "build"), "item")) {
      place(item, start, z_up_to_y_up(),
            project_.part(attribute(item, "objectid"), attribute(item, "objectid"), 0), 1);
    }
  }

 private:
  Model& model(std::string_view part) {
    if (const auto known = models_.find(part); known != models_.end()) return known->second;
    require_known_extensions(package_.xml(part));
    const Node resources = child(package_.xml(part), "resources");
    Model& model = models_.emplace(part, Model{{source_, package_, resources}}).first->second;
    for (const Node object : children(resources, "object"))
      model.objects.emplace(attribute(object, "id"), object);
    return model;
  }

  void require_known_extensions(Node root) const {
    std::istringstream prefixes(root.attribute("requiredextensions").value());
    for (std::string prefix; prefixes >> prefix;) {
      const std::string_view name = root.attribute(("xmlns:" + prefix).c_str()).value();
      if (std::ranges::none_of(known_extensions,
                               [&](auto known) { return contains(name, known); })) {
        source_.fail(
            "it requires the 3MF extension {}, which is not supported; export it as plain meshes",
            name.empty() ? prefix : name.substr(0, 200));
      }
    }
  }

  /// Twelve numbers: the images of the three axes, and then of the origin.
  glm::dmat4 read_transform(std::string_view text) const {
    glm::dmat4 matrix(1.0);
    TextReader numbers(text, source_.name());
    for (int i = 0; i < 12 && !text.empty(); ++i) {
      numbers.next_word();
      matrix[i / 3][i % 3] = numbers.number();
    }
    return matrix;
  }

  /// `reference` is an item of the build, or a component of an object in `part`.
  void place(Node reference, std::string_view part, glm::dmat4 transform, Volume volume,
             std::size_t depth) {
    if (!volume.is_printed) return;
    const Limits& limits = source_.limits();
    limits.nesting.require(depth, source_.name());
    limits.parts.require(std::max(++visits_ / 4, source_.asset.instances.size() + 1),
                         source_.name());
    if (const std::string_view other = attribute(reference, "path"); !other.empty()) part = other;
    transform *= read_transform(attribute(reference, "transform"));
    if (transform * 0.0 != glm::dmat4(0.0)) source_.fail("a transform is not finite");
    Model& owner = model(part);
    const std::string_view id = attribute(reference, "objectid");
    const auto found = owner.objects.find(id);
    if (found == owner.objects.end())
      source_.fail("it uses the object {}, which is missing", excerpt(id));
    const Node object = found->second;

    const auto [entry, is_new] = meshes_.try_emplace({object, volume.material});
    if (is_new) {
      std::map<std::size_t, Volume> runs = project_.runs(id);
      runs.emplace(0, volume);
      entry->second = read_meshes(object, runs, owner.properties);
    }
    for (const std::size_t mesh : entry->second) {
      limits.triangles.require(triangles_ += source_.asset.meshes[mesh].triangles.size(),
                               source_.name());
      source_.asset.instances.push_back({mesh, transform, mesh != entry->second[0]});
    }
    for (std::size_t index = 0;
         const Node component : children(child(object, "components"), "component")) {
      place(component, part, transform,
            depth == 1 ? project_.part(id, attribute(component, "objectid"), index++) : volume,
            depth + 1);
    }
  }

  std::size_t read_index(std::string_view text, std::size_t count) const {
    const std::optional<std::size_t> index = to_count(text);
    if (!index || *index >= count)
      source_.fail("a triangle has the index {}, where there are {}", excerpt(text), count);
    return *index;
  }

  /// One for the plain triangles of each filament, which share their vertices, and one for each way
  /// to paint the rest. `runs` has the volume that starts at each triangle.
  std::vector<std::size_t> read_meshes(Node object, const std::map<std::size_t, Volume>& runs,
                                       Properties& properties) {
    const Node shape = child(object, "mesh");
    if (!child(shape, "beamlattice").empty()) source_.repair("skipped lines", "a lattice of beams");
    Mesh plain;
    for (const Node vertex : children(child(shape, "vertices"), "vertex")) {
      plain.positions.push_back({number(source_, vertex, "x"), number(source_, vertex, "y"),
                                 number(source_, vertex, "z")});
    }
    const std::vector<Node> triangles = children(child(shape, "triangles"), "triangle");
    source_.limits().triangles.require(triangles_ + triangles.size(), source_.name());
    const std::string_view usual_id = attribute(object, "pid"),
                           usual_index = attribute(object, "pindex");
    const auto or_else = [](std::string_view own, std::string_view usual) {
      return own.empty() ? usual : own;
    };
    std::map<int, Mesh> painted;
    std::map<int, std::vector<glm::uvec3>> by_filament;
    for (std::size_t number = 0; const Node triangle : triangles) {
      const Volume volume = std::prev(runs.upper_bound(number++))->second;
      if (!volume.is_printed) continue;
      glm::uvec3 corners;
      for (int i = 0; const char* name : {"v1", "v2", "v3"}) {
        corners[i++] = read_index(attribute(triangle, name), plain.positions.size());
      }
      if (!attribute(triangle, "paint_color").empty() ||
          !attribute(triangle, "mmu_segmentation").empty()) {
        source_.repair("ignored colours", "a slicer's painting of filaments");
      }
      const std::string_view id = or_else(attribute(triangle, "pid"), usual_id);
      const PropertyGroup* group = id.empty() ? nullptr : &properties.group(id);
      if (group == nullptr || (group->colors.empty() && group->material < 0)) {
        by_filament[volume.material].push_back(corners);
        continue;
      }
      Mesh& mesh = painted[group->material];
      mesh.material = group->material;
      mesh.triangles.push_back(glm::uvec3(mesh.positions.size()) + glm::uvec3(0, 1, 2));
      const std::string_view first = or_else(attribute(triangle, "p1"), or_else(usual_index, "0"));
      for (int i = 0; const char* name : {"p1", "p2", "p3"}) {
        const std::size_t index = read_index(or_else(attribute(triangle, name), first),
                                             group->colors.size() + group->uvs.size());
        mesh.positions.push_back(plain.positions[corners[i++]]);
        group->material < 0 ? mesh.colors.push_back(group->colors[index])
                            : mesh.uvs[0].push_back(group->uvs[index]);
      }
    }
    std::vector<std::size_t> numbers;
    const auto add = [&](Mesh& mesh) {
      numbers.push_back(source_.asset.meshes.size());
      source_.asset.meshes.push_back(std::move(mesh));
    };
    for (auto& [material, own] : by_filament) {
      Mesh mesh{.triangles = std::move(own), .material = material};
      runs.size() == 1 ? void(mesh.positions = std::move(plain.positions))
                       : take_used_vertices(plain, mesh);
      add(mesh);
    }
    for (auto& [material, mesh] : painted) add(mesh);
    return numbers;
  }

  Source& source_;
  Package package_;
  SlicerProject project_;
  std::map<std::string_view, Model> models_;
  std::map<std::pair<Node, int>, std::vector<std::size_t>> meshes_;  ///< By object and filament.
  std::size_t visits_ = 0;  ///< Bounds the work on components that hold no mesh.
  double triangles_ = 0;
};

}  // namespace
}  // namespace shadecast::three_mf

namespace shadecast {

void import_3mf(Source& source) { three_mf::Importer(source).run(); }

}  // namespace shadecast
