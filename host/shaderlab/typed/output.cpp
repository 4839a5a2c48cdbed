#include "shaderlab/typed/output.h"

#include <set>

#include "io/error.h"
#include "shaderlab/parse/tokens.h"
#include "shaderlab/spirv/uniforms.h"

namespace shadecast::shaderlab {

std::string Output::new_name(std::string_view written) {
  return fmt::format("{}{}{}", written, name_ending, ++names_);
}

void Output::add_uniform(std::string_view written, const Variable& variable) {
  spell(variable.type);
  uniforms_.push_back({pieces_.size(), new_name(written), &variable});
  add({variable.text});
}

std::string Output::spell(const Type& type) {
  if (type.structure != nullptr) return type.structure->emitted_name;
  if (type.base == Base::resource) throw Error("this type of resource is not supported");
  const Type plain{type.is_real() ? Base::real : type.base, type.columns, type.rows};
  if (!type.is_boxed()) return plain.name();
  std::string name = "shadecast_" + plain.name();
  if (helpers_.emplace(name, name).second) {
    add({name,
         fmt::format("struct {} {{ {} rows[{}]; }};\n", name, plain.element().name(), type.rows)});
  }
  return name;
}

std::string Output::declare(const Type& type, std::string_view name) {
  std::string text = fmt::format("{} {}", spell(type), name);
  for (const int length : type.lengths) text += fmt::format("[{}]", length);
  return text;
}

Expression Output::call(const Type& result, const Expressions& arguments,
                        const std::function<std::string(const Expressions&)>& body,
                        const std::vector<std::string>& qualifiers) {
  std::vector<Variable> variables(arguments.size());
  Expressions parameters;
  std::string declared, given;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string name = fmt::format("p{}", i), comma = i > 0 ? ", " : "";
    const std::string qualifier = i < qualifiers.size() ? qualifiers[i] : "";
    // The whole matrix goes in, and comes back.
    const bool in_matrix = arguments[i].matrix && !qualifier.empty();
    for (std::size_t other = 0; in_matrix && other < qualifiers.size(); ++other) {
      if (other == i || qualifiers[other].empty()) continue;
      const Expression& written = arguments[other];
      if ((written.matrix ? *written.matrix : written).variable == arguments[i].matrix->variable) {
        throw Error("one call cannot write to a swizzle of a matrix and to more of that variable");
      }
    }
    const Expression& passed = in_matrix ? *arguments[i].matrix : arguments[i];
    const Expression parameter{.type = passed.type, .text = name, .variable = &variables[i]};
    parameters.push_back(in_matrix ? arguments[i].same_part(parameter) : parameter);
    declared +=
        fmt::format("{}{} {}", comma, in_matrix ? "inout" : qualifier, declare(passed.type, name));
    given += comma + passed.text;
  }
  const std::string type = spell(result);
  const std::string definition = fmt::format("({}) {{ {} }}\n", declared, body(parameters));
  std::string& name = helpers_[type + definition];
  if (name.empty()) {
    name = new_name("helper");
    add({name, fmt::format("#line 1 0\n{} {}{}", type, name, definition)});
  }
  return {result, fmt::format("{}({})", name, given)};
}

std::string Output::text_for(const std::string& entry) {
  for (const auto& [piece, name, variable] : uniforms_) {
    pieces_[piece].text =
        declare(variable->type, name) + ";\n" +
        (variable->is_written ? fmt::format("static {};\n", declare(variable->type, variable->text))
                              : fmt::format("#define {} {}\n", variable->text, name));
    if (variable->is_written) pieces_[piece].start = fmt::format("{} = {};", variable->text, name);
  }
  std::multimap<std::string_view, std::size_t> unused;
  for (std::size_t i = 0; i < pieces_.size(); ++i) unused.emplace(pieces_[i].name, i);
  std::set<std::size_t> needed;
  for (std::vector<std::string_view> pending{entry}; !pending.empty();) {
    const auto [first, end] = unused.equal_range(pending.back());
    pending.pop_back();
    for (auto found = first; found != end; ++found) {
      needed.insert(found->second);
      for (const auto part : {&Piece::text, &Piece::start}) {
        for (const Token& token : tokenize(pieces_[found->second].*part)) {
          if (token.is_word()) pending.push_back(token.text);
        }
      }
    }
    unused.erase(first, end);
  }
  std::string text = "void shadecast_start();\n", start;
  for (const std::size_t i : needed) {
    Piece piece = pieces_[i];
    if (piece.error) throw HlslError(*piece.error);
    if (const std::size_t body = piece.text.find('{'); piece.name == entry && body != text.npos) {
      piece.text.insert(body + 1, " shadecast_start();");
    }
    text += piece.text;
    start += piece.start;
  }
  return fmt::format("{}void shadecast_start() {{{}}}\n", text, start);
}

}  // namespace shadecast::shaderlab
