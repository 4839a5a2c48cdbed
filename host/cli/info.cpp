#include "cli/arguments.h"
#include "gpu/device/gpus.h"
#include "io/json.h"
#include "session/documents.h"
#include "shaderlab/project/material_file.h"

namespace shadecast {
namespace {

void print_json(const Json& json) { fmt::print("{}", json_file(json)); }

void print_machine(bool as_json) {
  const GpuSurvey survey = survey_gpus();
  const std::string cpu = make_renderer({})->hardware();
  if (as_json) {
    Json json{{"version", SHADECAST_VERSION}, {"cpu", cpu}, {"gpus", Json::array()}};
    for (const Gpu& gpu : survey.gpus) {
      json["gpus"].push_back({{"name", gpu.name},
                              {"compute_capability", gpu.compute_capability},
                              {"memory_bytes", gpu.memory_bytes}});
    }
    if (survey.gpus.empty()) json["no_gpu_because"] = survey.problem;
    return print_json(json);
  }
  fmt::print("shadecast {}\nCPU    {}\n", SHADECAST_VERSION, cpu);
  if (survey.gpus.empty()) fmt::print("GPU    none: {}\n", survey.problem);
  for (std::size_t i = 0; i < survey.gpus.size(); ++i) {
    const Gpu& gpu = survey.gpus[i];
    fmt::print("GPU {}  {}, sm_{}, {:.1f} GiB\n", i, gpu.name, gpu.compute_capability,
               std::ldexp(gpu.memory_bytes, -30));
  }
}

void print_scene(const Scene& scene, std::span<const Clip> clips, bool as_json) {
  const Geometry& geometry = *scene.shapes.geometry;
  const auto [low, high] = scene.shapes.bounds;
  std::size_t vertices = 0;
  geometry.for_each_run(
      [&](const SharedMesh& run, const MeshInstance*) { vertices += run.vertex_count; });
  const std::pair<const char*, std::size_t> counts[] = {
      {"triangles", geometry.triangle_count()},
      {"spheres", geometry.spheres.size() + scene.hidden_water},
      {"vertices", vertices},
      {"parts", geometry.parts.size()},
      {"materials", scene.look->materials.size()},
      {"textures", scene.look->textures.size()}};
  if (as_json) {
    Json json{{"file", scene.name}};
    for (const auto& [name, count] : counts) json[name] = count;
    json["bounds"] = {{"min", {low.x, low.y, low.z}}, {"max", {high.x, high.y, high.z}}};
    if (scene.hidden_water > 0) json["hidden_water"] = scene.hidden_water;
    for (const Clip& clip : clips)
      json["clips"].push_back({{"name", clip.name}, {"start", clip.start()}, {"end", clip.end()}});
    json["repairs"] = Json::array();
    for (const Repair& repair : scene.repairs) {
      json["repairs"].push_back({{"kind", repair.kind}, {"detail", repair.detail}});
    }
    return print_json(json);
  }
  fmt::print("{}\n", scene.name);
  for (const auto& [name, count] : counts) fmt::print("  {:10} {}\n", name, count);
  fmt::print("  {:10} ({:.9g}, {:.9g}, {:.9g}) to ({:.9g}, {:.9g}, {:.9g})\n", "bounds", low.x,
             low.y, low.z, high.x, high.y, high.z);
  if (scene.hidden_water > 0)
    fmt::print("  {:10} {} of the spheres; --water draws them\n", "water", scene.hidden_water);
  for (const Clip& clip : clips) {
    fmt::print("  {:10} {} \"{}\": {}\n", "clip", &clip - clips.data(), clip.name,
               clip.problem.empty() ? fmt::format("{:.6g} to {:.6g} s", clip.start(), clip.end())
                                    : clip.problem);
  }
  for (const Repair& repair : scene.repairs) {
    fmt::print("  {:10} {}: {}\n", "repair", repair.kind, repair.detail);
  }
}

Json default_of(const shaderlab::Property& property) {
  using Type = shaderlab::Property::Type;
  if (property.is_texture()) return property.default_texture;
  const bool four = property.type == Type::color || property.type == Type::vector;
  return four ? Json(property.value) : Json(property.value[0]);
}

/// A material's numbers take the place of its shader's defaults.
shaderlab::ShaderFile read_shader_or_material(const Path& path) {
  if (lower_extension(path) != ".mat") return shaderlab::read_shader_file(path);
  const shaderlab::MaterialFile material = shaderlab::read_material_file(path);
  shaderlab::ShaderFile shader = material.read_shader();
  for (shaderlab::Property& property : shader.properties)
    property.value = material.value_of(property);
  return shader;
}

void print_shader(const shaderlab::ShaderFile& shader, bool as_json) {
  Json json{{"file", shader.path.string()}, {"name", shader.name}, {"properties", Json::array()}};
  if (!as_json) fmt::print("{}: {}\n", shader.path.string(), shader.name);
  for (const shaderlab::Property& property : shader.properties) {
    Json& entry = json["properties"].emplace_back(Json{{"name", property.name},
                                                       {"label", property.label},
                                                       {"type", property.type_name},
                                                       {"default", default_of(property)}});
    std::string type = property.type_name;
    if (property.range) {
      entry["range"] = *property.range;
      type += fmt::format("({}, {})", (*property.range)[0], (*property.range)[1]);
    }
    if (as_json) continue;
    fmt::print("  {:20} {:18} {:24} {}\n", property.name, type, json_line(entry["default"]),
               property.label);
  }
  if (as_json) print_json(json);
}

}  // namespace

int run(const InfoArguments& arguments) {
  if (arguments.input && is_shader_name(*arguments.input)) {
    print_shader(read_shader_or_material(*arguments.input), arguments.json);
  } else if (arguments.input) {
    LoadOptions options = arguments.scene.load;
    options.import.clips = Clips::listed;
    SceneLoader loader(options);
    const Scene scene = loader.load(describe_input(*arguments.input, arguments.scene));
    print_scene(scene, clips_of(loader.source_of(*arguments.input).get()), arguments.json);
  } else {
    print_machine(arguments.json);
  }
  return success;
}

}  // namespace shadecast
