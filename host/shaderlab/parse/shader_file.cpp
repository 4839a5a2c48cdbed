#include "shaderlab/parse/shader_file.h"

#include <utility>

#include "shaderlab/parse/token_reader.h"

namespace shadecast::shaderlab {
namespace {

struct TypeName {
  std::string_view name;
  Property::Type type;
};

constexpr TypeName type_names[] = {{"Float", Property::Type::number},
                                   {"Range", Property::Type::number},
                                   {"Int", Property::Type::number},
                                   {"Integer", Property::Type::integer},
                                   {"Color", Property::Type::color},
                                   {"Vector", Property::Type::vector},
                                   {"2D", Property::Type::texture},
                                   {"Rect", Property::Type::texture},
                                   {"any", Property::Type::texture},
                                   {"Cube", Property::Type::cube},
                                   {"3D", Property::Type::other_texture},
                                   {"2DArray", Property::Type::other_texture},
                                   {"CubeArray", Property::Type::other_texture}};

constexpr std::string_view one_argument_commands[] = {
    "cull",     "zwrite", "ztest",        "zclip",         "alphatomask",
    "lighting", "lod",    "conservative", "colormaterial", "separatespecular"};
constexpr std::string_view block_commands[] = {"fog", "material", "bindchannels", "grabpass",
                                               "packagerequirements"};

template <class Names>
bool contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != std::end(names);
}

class Parser {
 public:
  Parser(std::string_view source, const Path& path) : in_(source, path), file_{.path = path} {}

  ShaderFile parse() {
    if (!in_.accept("shader")) in_.expected("a Unity shader, which starts with Shader \"name\"");
    file_.name = in_.string("the shader's name in quotes");
    read_shader_body(false);
    if (!in_.at_end()) in_.expected("nothing after the shader's last \"}\"");
    return std::move(file_);
  }

 private:
  /// A Category is like the shader's own body, and lends its commands to its subshaders.
  void read_shader_body(bool category) {
    const std::size_t first = file_.subshaders.size();
    Commands commands;
    for (in_.expect("{"); !in_.accept("}");) {
      if (in_.accept("properties")) {
        for (in_.expect("{"); !in_.accept("}");) read_property();
      } else if (in_.accept("subshader")) {
        read_subshader();
      } else if (!category && in_.accept("category")) {
        read_shader_body(true);
      } else if (in_.accept("fallback") || in_.accept("customeditor")) {
        in_.take();
      } else if (in_.accept("dependency") || in_.accept("customeditorforrenderpipeline")) {
        in_.take();
        in_.accept("=");
        in_.take();
      } else {
        read_command(commands);
      }
    }
    for (std::size_t i = first; i < file_.subshaders.size(); ++i) {
      inherit(file_.subshaders[i], commands);
    }
  }

  static void inherit(SubShader& subshader, const Commands& commands) {
    subshader.commands.insert(commands.begin(), commands.end());
    for (PassSource& pass : subshader.passes)
      pass.commands.insert(commands.begin(), commands.end());
  }

  /// State such as Cull holds for the passes after it, and tags for all.
  void read_subshader() {
    SubShader subshader;
    Commands commands;
    const auto add = [&](PassSource pass) {
      pass.commands.insert(commands.begin(), commands.end());
      subshader.passes.push_back(std::move(pass));
    };
    for (in_.expect("{"); !in_.accept("}");) {
      const int line = in_.peek().line;
      if (in_.accept("pass")) {
        add(read_pass(line));
      } else if (auto program = read_code("PROGRAM")) {
        add({.program = std::move(program), .line = line, .name = "FORWARD"});
      } else if (in_.accept("usepass")) {
        add({.commands = {{"usepass", {{in_.string("a pass's name")}, line}}}, .line = line});
      } else {
        read_command(commands);
      }
    }
    subshader.commands = commands;
    std::erase_if(commands, [](const auto& command) { return !command.first.starts_with("tag "); });
    inherit(subshader, commands);
    file_.subshaders.push_back(std::move(subshader));
  }

  PassSource read_pass(int line) {
    PassSource pass{.line = line};
    for (in_.expect("{"); !in_.accept("}");) {
      if (auto program = read_code("PROGRAM")) {
        if (pass.program) in_.fail(program->line, "a pass has one program; start another Pass");
        pass.program = std::move(program);
      } else if (in_.accept("name")) {
        pass.name = in_.peek().is_word() ? in_.word("") : in_.string("the pass's name in quotes");
      } else {
        read_command(pass.commands);
      }
    }
    return pass;
  }

  std::optional<CodeBlock> read_code(const std::string& kind) {
    const Token start = in_.peek();
    if (start == "GLSL" + kind)
      in_.fail(start.line, "GLSL programs are not supported; use Cg or HLSL");
    const bool cg = start == "CG" + kind;
    if (!cg && start != "HLSL" + kind) return std::nullopt;
    const std::string_view end = cg ? "ENDCG" : "ENDHLSL";
    while (in_.peek() != end) {
      if (in_.take().kind == Token::Kind::end) {
        in_.fail(start.line, fmt::format("this {} has no {}", start.text, end));
      }
    }
    return CodeBlock{{start.text.end(), in_.take().text.begin()}, start.line, cg};
  }

  std::string read_argument() {
    if (in_.accept("[")) {
      std::string name = "[" + in_.word("a property's name");
      in_.expect("]");
      return name;
    }
    const std::string sign = in_.accept("-") ? "-" : "";
    if (!in_.peek().is_word() && in_.peek().kind != Token::Kind::number) in_.expected("a value");
    return sign + lower(in_.take().text);
  }

  void read_command(Commands& commands) {
    if (auto code = read_code("INCLUDE")) return file_.shared_code.push_back(std::move(*code));
    if (in_.accept(";") || in_.accept(",")) return;
    Command command{.line = in_.peek().line};
    std::vector<std::string>& arguments = command.arguments;
    const std::string written = in_.word("a ShaderLab command or \"}\""), name = lower(written);
    const auto at_number = [&] { return in_.peek().kind == Token::Kind::number; };
    if (name == "tags") return read_tags(commands);
    if (name == "name") {
      in_.take();
    } else if (name == "stencil") {
      for (in_.expect("{"); !in_.accept("}");) {
        if (!in_.accept(",") && !in_.accept(";")) arguments.push_back(read_argument());
      }
    } else if (contains(block_commands, name)) {
      in_.skip_group("{", "}");
    } else if (name == "settexture") {
      read_argument();
      in_.skip_group("{", "}");
    } else if (name == "color" && in_.peek() == "(") {
      in_.skip_group("(", ")");
    } else if (name == "color" || contains(one_argument_commands, name)) {
      arguments = {read_argument()};
    } else if (name == "colormask" || name == "alphatest") {
      arguments = {read_argument()};
      if (at_number() || in_.peek() == "[") read_argument();
    } else if (name == "blend" || name == "blendop" || name == "offset") {
      // Only the first render target exists, and it has no alpha of its own to blend.
      const bool other_target = name != "offset" && at_number() && in_.take() != "0";
      do {
        arguments.push_back(read_argument());
        if (name == "blend" && arguments.back() != "off") arguments.push_back(read_argument());
      } while (in_.accept(","));
      if (other_target) return;
    } else {
      in_.fail(command.line, fmt::format("'{}' is not a ShaderLab command here; check its "
                                         "spelling and the braces before it",
                                         written));
    }
    commands[name] = std::move(command);
  }

  void read_tags(Commands& commands) {
    for (in_.expect("{"); !in_.accept("}");) {
      const int line = in_.peek().line;
      const auto text = [&](std::string_view what) {
        return lower(in_.peek().is_word() ? in_.word(what) : in_.string(what));
      };
      const std::string name = text("a tag's name in quotes, or \"}\"");
      in_.expect("=");
      commands["tag " + name] = {{text("a tag's value in quotes")}, line};
      in_.accept(",") || in_.accept(";");
    }
  }

  Property::Attribute read_attribute() {
    Property::Attribute attribute{lower(in_.take().text)};
    for (bool starts = true; !in_.accept("]");) {
      if (in_.at_end()) in_.expect("]");
      const Token& token = in_.take();
      if (token == "(" || token == "," || token == ")") {
        starts = true;
      } else if (std::exchange(starts, false)) {
        attribute.arguments.emplace_back(token.text);
      } else {
        attribute.arguments.back().append("_").append(token.text);
      }
    }
    return attribute;
  }

  void read_property() {
    Property property;
    while (in_.accept("[")) property.attributes.push_back(read_attribute());
    property.name = in_.word("a property's name or \"}\"");
    in_.expect("(");
    property.label = in_.string("the property's label in quotes");
    in_.expect(",");
    const auto* type = std::ranges::find_if(
        type_names, [&](const TypeName& known) { return in_.accept(lower(known.name)); });
    if (type == std::end(type_names)) in_.expected("Float, Range, Int, Color, Vector, 2D or Cube");
    property.type = type->type;
    property.type_name = type->name;
    if (type->name == "Range") {
      in_.expect("(");
      const double low = in_.number();
      in_.expect(",");
      property.range = {low, in_.number()};
      in_.expect(")");
    }
    in_.expect(")");
    in_.expect("=");
    read_default(property);
    in_.accept(";") || in_.accept(",");
    if (file_.property(property.name) == nullptr) file_.properties.push_back(std::move(property));
  }

  void read_default(Property& property) {
    if (property.is_texture()) {
      property.default_texture = lower(in_.string("a default texture, such as \"white\""));
      if (in_.peek() == "{") in_.skip_group("{", "}");
    } else if (in_.accept("(")) {
      property.value[3] = 1.0;
      int count = 0;
      do {
        property.value[count++] = in_.number();
      } while (count < 4 && in_.accept(","));
      in_.expect(")");
    } else {
      property.value.fill(in_.number());
    }
  }

  TokenReader in_;
  ShaderFile file_;
};

std::string main_property(const ShaderFile& shader, std::string_view attribute, const char* usual,
                          const char* urps) {
  for (const Property& property : shader.properties) {
    if (property.attribute(attribute) != nullptr) return property.name;
  }
  return shader.property(usual) == nullptr && shader.property(urps) != nullptr ? urps : usual;
}

}  // namespace

const Property::Attribute* Property::attribute(std::string_view lower_name) const {
  const auto found = std::ranges::find(attributes, lower_name, &Attribute::name);
  return found != attributes.end() ? &*found : nullptr;
}

const Property* ShaderFile::property(std::string_view wanted) const {
  const auto found = std::ranges::find(properties, wanted, &Property::name);
  return found != properties.end() ? &*found : nullptr;
}

std::string ShaderFile::main_texture() const {
  return main_property(*this, "maintexture", "_MainTex", "_BaseMap");
}

std::string ShaderFile::main_color() const {
  return main_property(*this, "maincolor", "_Color", "_BaseColor");
}

ShaderFile parse_shader(std::string_view source, const Path& path) {
  return Parser(source, path).parse();
}

ShaderFile read_shader_file(const Path& path) {
  if (lower_extension(path) == ".shadergraph") {
    throw Error(
        "{}: Shader Graph files are not supported; write the graph as a .shader file, or bake it "
        "to the textures of a Lit material",
        path.string());
  }
  return parse_shader(read_source(path), path);
}

}  // namespace shadecast::shaderlab
