#include "shaderlab/hlsl/surface.h"

#include <algorithm>

#include "io/error.h"
#include "shaderlab/hlsl/hlsl.h"
#include "shaderlab/hlsl/surface_facts.h"
#include "shaderlab/parse/tokens.h"
#include "shaderlab/spirv/uniforms.h"

namespace shadecast::shaderlab {
namespace {

constexpr std::string_view known_options[] = {
    "alpha", "alphatest", "keepalpha", "decal", "vertex", "finalcolor", "noambient", "noshadow",
    "halfasview", "noforwardadd", "addshadow",
    // These choose between things that are the same here, or that a forward pass never sees.
    "fullforwardshadows", "exclude_path", "finalprepass", "finalgbuffer", "nolightmap", "nometa",
    "nodynlightmap", "nodirlightmap", "novertexlights", "nofog", "nolppv", "noshadowmask",
    "noinstancing", "interpolateview", "approxview", "softvegetation", "dualforward",
    "dithercrossfade"};

// Our names start with "s_", so that they hide none of the user's.
constexpr std::string_view frame = R"(
#line 1 0
{declarations}
struct ShadecastVaryings {{
  float4 clip_position : SV_POSITION;
  float3 position : WORLD_POSITION;
  float3 normal : WORLD_NORMAL;
  float3 tangent : WORLD_TANGENT;
  float3 bitangent : WORLD_BITANGENT;
  {varyings}
}};

ShadecastVaryings shadecast_vertex({vertex_type} s_vertex, appdata_full s_mesh) {{
  Input s_custom = (Input)0;
  {modify_vertex}
  ShadecastVaryings s_out;
  s_out.clip_position = UnityObjectToClipPos(s_mesh.vertex.xyz);
  s_out.position = mul(unity_ObjectToWorld, s_mesh.vertex).xyz;
  s_out.normal = UnityObjectToWorldNormal(s_mesh.normal);
  s_out.tangent = UnityObjectToWorldDir(s_mesh.tangent.xyz);
  s_out.bitangent = cross(s_out.normal, s_out.tangent) * s_mesh.tangent.w * unity_WorldTransformParams.w;
  {set_varyings}
  return s_out;
}}

void shadecast_fragment(ShadecastVaryings s_in, float s_facing : VFACE, out float4 s_color : SV_Target,
                        out float3 s_albedo : SV_Target1, out float3 s_normal : SV_Target2{material}) {{
  float3x3 s_to_world = transpose(float3x3(s_in.tangent, s_in.bitangent, s_in.normal));
  float3 s_to_eye = normalize(UnityWorldSpaceViewDir(s_in.position));
  float3 s_to_light = normalize(UnityWorldSpaceLightDir(s_in.position));
  float s_atten = {attenuation};
  Input s_input = (Input)0;
  {set_inputs}
  {output_type} s_surface = ({output_type})0;
  {shade}
}}
)";

constexpr std::string_view indirect_light = R"(
  UnityGI s_gi = (UnityGI)0;
  s_gi.light.color = _LightColor0.rgb;
  s_gi.light.dir = s_to_light;
  UnityGIInput s_scene = (UnityGIInput)0;
  s_scene.light = s_gi.light;
  s_scene.worldPos = s_in.position;
  s_scene.worldViewDir = s_to_eye;
  s_scene.atten = s_atten;
  if (shadecast_is_main) {}_GI(s_surface, s_scene, s_gi);
  else s_gi.light.color *= s_atten;
)";

class SurfaceWriter {
 public:
  SurfaceWriter(PassPlan& pass, std::vector<Warning>& warnings)
      : pass_(pass),
        warnings_(warnings),
        options_(read_options()),
        facts_(pass.hlsl, pass.surface[0]) {}

  void write() {
    const std::string vertex_type = modify_vertex();
    for (const Member& member : facts_.input->members) fill_input(member);
    const bool keeps_alpha = set_blending();
    call_surface();
    light();
    if (has("Emission")) shade_ += "if (shadecast_is_main) s_color.rgb += s_surface.Emission;\n";
    if (options_.contains("finalcolor")) {
      facts_.parameters(options_["finalcolor"]);
      shade_ += options_["finalcolor"] + "(s_input, s_surface, s_color);\n";
    }
    if (!keeps_alpha) shade_ += "s_color.a = 1;\n";
    const bool shadows = !options_.contains("noshadow") && !options_.contains("alpha");
    if (facts_.writes_normal) definitions_ += "#define SHADECAST_TANGENT_SPACE 1\n";
    pass_.hlsl.insert(0, definitions_);
    pass_.hlsl += fmt::format(
        frame, fmt::arg("declarations", declarations_), fmt::arg("varyings", varyings_),
        fmt::arg("vertex_type", vertex_type), fmt::arg("modify_vertex", modify_vertex_),
        fmt::arg("set_varyings", set_varyings_), fmt::arg("set_inputs", set_inputs_),
        fmt::arg("attenuation",
                 shadows ? "shadecast_falloff * shadecast_shadow" : "shadecast_falloff"),
        fmt::arg("output_type", facts_.output->name), fmt::arg("shade", shade_),
        fmt::arg("material", has("Smoothness") ? ", out float3 s_material : SV_Target3" : ""));
    pass_.vertex = "shadecast_vertex";
    pass_.fragment = "shadecast_fragment";
  }

 private:
  std::map<std::string, std::string> read_options() const {
    std::map<std::string, std::string> options;
    for (const std::string& word : std::span(pass_.surface).subspan(2)) {
      const std::string name = word.substr(0, word.find(':'));
      const std::string value = word.substr(std::min(name.size() + 1, word.size()));
      if (name == "tessellate" || name == "tessphong") {
        throw HlslError(0, 0, word + ": tessellation is not supported");
      }
      if (std::ranges::count(known_options, name) == 0 ||
          !(value.empty() || is_identifier(value))) {
        warnings_.push_back({pass_.line, fmt::format("the surface option {} is not known", word)});
      } else {
        options[name] = value;
      }
    }
    return options;
  }

  bool has(std::string_view member) const { return facts_.output->has(member); }

  /// Declares a uniform beside any that the user has of that name.
  std::string uniform(std::string_view type, const std::string& name) {
    std::string own = fmt::format("{}{}own", name, name_ending);
    const std::string declaration = fmt::format("{} {};\n", type, own);
    if (declarations_.find(declaration) == std::string::npos) declarations_ += declaration;
    return own;
  }

  /// Returns the type of vertex that the user's function takes.
  std::string modify_vertex() {
    if (!options_.contains("vertex")) return "appdata_full";
    const std::vector<const Structure*> types = facts_.parameters(options_["vertex"]);
    if (types.empty() || types[0] == nullptr)
      throw HlslError(0, 0, "a vertex function takes (inout appdata_full v)");
    modify_vertex_ =
        options_["vertex"] + (types.size() > 1 ? "(s_vertex, s_custom);\n" : "(s_vertex);\n");
    for (const char* member : {"vertex", "normal", "tangent", "color", "texcoord", "texcoord1",
                               "texcoord2", "texcoord3"}) {
      if (!types[0]->has(member)) continue;
      modify_vertex_ += fmt::format("s_mesh.{0} = shadecast_widen(s_vertex.{0});\n", member);
    }
    return types[0]->name;
  }

  void fill_input(const Member& member) {
    const std::string& name = member.name;
    const bool tangent_space = facts_.writes_normal;
    std::string value;
    if (name == "worldPos") value = "s_in.position";
    if (name == "worldNormal") value = "s_in.normal";
    if (name == "worldRefl")
      value = tangent_space ? "-s_to_eye" : "reflect(-s_to_eye, normalize(s_in.normal))";
    if (name == "viewDir")
      value = tangent_space ? "normalize(mul(s_to_eye, s_to_world))" : "s_to_eye";
    if (name == "lightDir") value = "s_to_light";
    if (name.starts_with("internalSurfaceTtoW")) value = fmt::format("s_to_world[{}]", name.back());
    if (member.semantic == "VFACE") value = "s_facing";
    if (member.semantic == "SV_ISFRONTFACE") value = "s_facing > 0";
    if (!value.empty()) {
      set_inputs_ += fmt::format("s_input.{} = shadecast_widen({});\n", name, value);
      return;
    }
    if (!member.type.is_numeric()) {
      throw HlslError(0, 0,
                      fmt::format("Input.{}: arrays and structs are not supported in Input", name));
    }
    const Type carried = member.type.with_base(Base::real);
    varyings_ += fmt::format("{} in_{} : INPUT_{}_;\n", carried.name(), name, set_inputs_.size());
    set_varyings_ += fmt::format("s_out.in_{} = {};\n", name, at_vertex(member));
    set_inputs_ += fmt::format("s_input.{0} = s_in.in_{0};\n", name);
  }

  /// The value of a member of Input that is interpolated.
  std::string at_vertex(const Member& member) {
    const std::string& name = member.name;
    if (name == "screenPos") return "ComputeScreenPos(s_out.clip_position)";
    // A vertex function may use COLOR for something of its own.
    const bool custom = modify_vertex_.find("s_custom") != std::string::npos;
    if (member.semantic == "COLOR" || member.semantic == "COLOR0") {
      return custom ? fmt::format(
                          "any(s_custom.{0} != 0) ? shadecast_widen(s_custom.{0}) : s_mesh.color",
                          name)
                    : "s_mesh.color";
    }
    if (!name.starts_with("uv") || name.size() < 3) {
      // As a uniform that nothing sets, a misspelt member gets a warning if it is read.
      return custom ? "s_custom." + name : uniform(member.type.name(), "Input_" + name);
    }
    const bool later_set = name[2] >= '2' && name[2] <= '4';
    const std::string tiling = uniform("float4", name.substr(later_set ? 3 : 2) + "_ST");
    return fmt::format("float4(s_mesh.{0}.xy * {1}.xy + {1}.zw, 0, 0)",
                       later_set ? fmt::format("texcoord{}", name[2] - '1') : "texcoord", tiling);
  }

  /// Returns whether the result's alpha counts.
  bool set_blending() {
    PassState& state = pass_.state;
    const bool decal = options_.contains("decal");
    if (!options_.contains("alpha") && !decal) return options_.contains("keepalpha");
    const std::string mode = options_[decal ? "decal" : "alpha"];
    const bool physical = facts_.output->name.starts_with("SurfaceOutputStandard");
    const bool premultiplied =
        !decal && (mode == "premul" || (physical && mode != "fade" && mode != "blend"));
    if (premultiplied) definitions_ += "#define _ALPHAPREMULTIPLY_ON 1\n";
    state.source = premultiplied || mode == "add" ? Factor::one : Factor::src_alpha;
    state.destination = mode == "add" ? Factor::one : Factor::one_minus_src_alpha;
    state.writes_depth = false;
    return true;
  }

  void call_surface() {
    if (has("Occlusion")) shade_ += "s_surface.Occlusion = 1;\n";
    shade_ +=
        fmt::format("s_surface.Normal = {};\n{}(s_input, s_surface);\n",
                    facts_.writes_normal ? "float3(0, 0, 1)" : "s_in.normal", pass_.surface[0]);
    if (options_.contains("alphatest")) {
      shade_ +=
          fmt::format("clip(s_surface.Alpha - {});\n", uniform("float", options_["alphatest"]));
    }
    if (facts_.writes_normal)
      shade_ += "s_surface.Normal = normalize(mul(s_to_world, s_surface.Normal.xyz));\n";
    shade_ += fmt::format("s_normal = s_surface.Normal;\ns_albedo = {};\n",
                          has("Albedo") ? "s_surface.Albedo" : "0");
    if (has("Smoothness")) {
      shade_ += fmt::format("s_material = float3(0, 1 - s_surface.Smoothness, {});\n",
                            has("Metallic") ? "s_surface.Metallic" : "0");
    }
  }

  void light() {
    const std::string function = "Lighting" + pass_.surface[1];
    const std::vector<const Structure*> types = facts_.parameters(function);
    if (types.empty() || types[0] != facts_.output) {
      throw HlslError(0, 0,
                      fmt::format("{} takes another struct than the {} that {} fills in", function,
                                  facts_.output->name, pass_.surface[0]));
    }
    const bool ambient = !options_.contains("noambient");
    const std::string eye =
        options_.contains("halfasview") ? "normalize(s_to_eye + s_to_light), " : "s_to_eye, ";
    if (types.back() == nullptr || types.back()->name != "UnityGI") {
      shade_ += fmt::format("s_color = shadecast_widen({}(s_surface, s_to_light, {}s_atten));\n",
                            function, types.size() > 3 ? eye : "");
      if (ambient)
        shade_ +=
            "if (shadecast_is_main) s_color.rgb += s_albedo * "
            "ShadeSH9(float4(s_surface.Normal.xyz, 1));\n";
      return;
    }
    facts_.parameters(function + "_GI");
    shade_ += fmt::format(indirect_light, function);
    if (!ambient) shade_ += "s_gi.indirect.diffuse = 0;\n";
    shade_ +=
        fmt::format("s_color = {}(s_surface, {}s_gi);\n", function, types.size() > 2 ? eye : "");
  }

  PassPlan& pass_;
  std::vector<Warning>& warnings_;
  std::map<std::string, std::string> options_;
  SurfaceFacts facts_;
  // The pieces of `frame`.
  std::string definitions_, declarations_, varyings_, modify_vertex_, set_varyings_, set_inputs_,
      shade_;
};

}  // namespace

void expand_surface(PassPlan& pass, std::vector<Warning>& warnings) {
  SurfaceWriter(pass, warnings).write();
}

}  // namespace shadecast::shaderlab
