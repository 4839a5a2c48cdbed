#include <algorithm>
#include <utility>

#include "shaderlab/typed/operators.h"
#include "shaderlab/typed/program.h"

namespace shadecast::shaderlab {
namespace {

/// They change nothing here, or belong to stages that are not run.
constexpr std::string_view idle_qualifiers =
    " centroid column_major extern groupshared inline line lineadj linear point precise row_major "
    "sample shared snorm triangle triangleadj unorm volatile ";

std::string with_semantic(const std::string& text, const std::string& semantic) {
  return semantic.empty() ? text : text + " : " + semantic;
}

}  // namespace

TypedProgram::TypedProgram(std::string source) : source_(std::move(source)), in_(source_) {
  try {
    while (!in_.at_end()) global();
  } catch (const Error& error) {
    throw in_.error(error.what());
  }
}

const Function& TypedProgram::function(const std::string& name) const {
  const auto [first, end] = scope_.functions.equal_range(name);
  if (first == end) throw HlslError(0, 0, "the program has no function " + name);
  const auto defined = std::find_if(std::reverse_iterator(end), std::reverse_iterator(first),
                                    [](const auto& entry) { return entry.second.is_defined; });
  if (defined.base() == first) throw HlslError(0, 0, "the function " + name + " has no body");
  return defined->second;
}

void TypedProgram::global() {
  const Cursor::Nesting nesting(in_);
  while (in_.peek() == "[") in_.skip_group("[", "]");
  if (in_.accept(";")) return;
  if (in_.accept("typedef")) return type_definition();
  if (in_.accept("cbuffer") || in_.accept("tbuffer")) {
    in_.word();
    semantic();
    for (in_.expect("{"); !in_.accept("}");) global();
    return;
  }
  for (const char* word : {"namespace", "interface", "template", "enum"}) {
    if (in_.accept(word)) throw Error("HLSL's \"{}\" is not supported", word);
  }
  const Qualifiers kind = qualifiers();
  const Type type = declared_type();
  if (in_.peek(1) == "(") return declare_function(type, nullptr);
  variables(kind, type, true);
}

TypedProgram::Qualifiers TypedProgram::qualifiers() {
  Qualifiers kind;
  for (; in_.peek().is_word() && in_.peek(1).is_word(); in_.take()) {
    const std::string_view word = in_.peek().text;
    if (word == "static") {
      kind.is_static = true;
    } else if (word == "const") {
      kind.is_const = true;
    } else if (word == "uniform") {
      kind.is_uniform = true;
    } else if (word == "in" || word == "out" || word == "inout") {
      kind.is_in |= word != "out";
      kind.is_out |= word != "in";
    } else if (word == "nointerpolation" || word == "noperspective") {
      kind.interpolation = fmt::format("{} ", word);
    } else if (idle_qualifiers.find(fmt::format(" {} ", word)) == std::string_view::npos) {
      break;
    }
  }
  return kind;
}

Type TypedProgram::declared_type() {
  if (!in_.accept("struct") && !in_.accept("class")) return read_.type();
  return in_.peek() == "{" || in_.peek(1) == "{" ? structure() : read_.type();
}

Type TypedProgram::structure() {
  const Cursor::Nesting nesting(in_);
  const std::string name = in_.peek() == "{" ? "struct" : in_.word();
  Structure read{name, out_.new_name(name)};
  std::string text;
  std::vector<std::size_t> methods;
  for (in_.expect("{"); !in_.accept("}");) {
    if (in_.accept(";")) continue;
    const std::size_t start = in_.position;
    const Qualifiers kind = qualifiers();
    if (kind.is_static) throw Error("static members are not supported");
    if (in_.peek(2) == "(") {
      methods.push_back(start);
      if (in_.peek() != name) read_.type();
      while (in_.peek() != "{" && !in_.at_end()) in_.take();
      in_.skip_group("{", "}");
      continue;
    }
    const Type type = declared_type();
    do {
      Member member{in_.word(), with_lengths(type), semantic(), kind.interpolation};
      text += with_semantic(member.interpolation + out_.declare(member.type, member.name),
                            member.semantic) +
              "; ";
      read.scalars += member.type.scalars();
      read.depth = std::max(read.depth, type.structure != nullptr ? type.structure->depth + 1 : 0);
      read.members.push_back(std::move(member));
    } while (in_.accept(","));
    in_.expect(";");
  }
  constexpr int deepest = 32;
  if (read.depth > deepest) throw Error("structs are nested more than {} deep", deepest);
  // glslang cannot give an entry point a struct without members.
  if (text.empty()) text = "float shadecast_unused; ";
  read.scalars = std::max(read.scalars, 1.0);
  const Structure& added = scope_.structures.emplace_back(std::move(read));
  out_.add({added.emitted_name, fmt::format("struct {} {{ {}}};\n", added.emitted_name, text)});
  Type type = scope_.types[name] = {.base = Base::structure, .structure = &added};
  const std::size_t end = in_.position;
  for (const std::size_t start : methods) {
    in_.position = start;
    qualifiers();
    declare_function(read_.type(), &added);
  }
  in_.position = end;
  return type;
}

void TypedProgram::type_definition() {
  qualifiers();
  const Type type = declared_type();
  do {
    const std::string name = in_.word();
    scope_.types[name] = with_lengths(type);
  } while (in_.accept(","));
  in_.expect(";");
}

/// A length that is left to the initializer is 0.
Type TypedProgram::with_lengths(Type type) {
  constexpr std::size_t max_lengths = 8;
  for (std::size_t i = 0; in_.accept("["); ++i) {
    const bool is_open = i == 0 && in_.peek() == "]";
    const int length = is_open ? 0 : read_.constant();
    if (length < 1 && !is_open) throw Error("an array's length must be at least 1");
    type.lengths.insert(type.lengths.begin() + static_cast<std::ptrdiff_t>(i), length);
    if (type.lengths.size() > max_lengths) throw Error("an array has too many dimensions");
    in_.expect("]");
  }
  return type;
}

/// In upper case. Registers and offsets are passed over.
std::string TypedProgram::semantic() {
  std::string found;
  while (in_.accept(":")) {
    const std::string word = in_.word();
    if (in_.peek() == "(") {
      in_.skip_group("(", ")");
    } else {
      found = upper(word);
    }
  }
  return found;
}

void TypedProgram::list_items(Expressions& items) {
  const Cursor::Nesting nesting(in_);
  if (!in_.accept("{")) return items.push_back(read_.assignment());
  while (in_.peek() != "}") {
    list_items(items);
    if (!in_.accept(",")) break;
  }
  in_.expect("}");
}

/// Also gives the variable an open length, and a constant its value.
std::string TypedProgram::initial_value(const Qualifiers& kind, Variable& variable) {
  Type& type = variable.type;
  if (in_.peek() != "{") {
    const Expression given = convert(out_, read_.assignment(), type);
    if (kind.is_const) variable.value = given.value;
    return given.text;
  }
  Expressions items;
  list_items(items);
  if (type.is_array() && type.lengths[0] == 0) {
    double count = 0.0;
    for (const Expression& item : items) count += item.type.scalars();
    type.lengths[0] = static_cast<int>(std::clamp(count / type.element().scalars(), 1.0, 1e9));
  }
  return initializer(out_, type, items);
}

std::string TypedProgram::variables(const Qualifiers& kind, const Type& type, bool is_global) {
  std::string statements;
  if (in_.accept(";")) return statements;
  const bool is_ours = in_.is_ours();
  const std::string_view type_name = in_.previous().text;
  do {
    const std::string place = in_.line_directive(), name = in_.word();
    Variable variable{with_lengths(type), out_.new_name(name)};
    variable.is_global = is_global;
    if (type.base == Base::none) throw Error("a variable cannot be void");
    semantic();
    if (is_global && in_.peek() == "<") in_.skip_group("<", ">");
    const std::string value = in_.accept("=") ? " = " + initial_value(kind, variable) : "";
    if (variable.type.scalars() == 0.0) throw Error("the array {} needs a length", name);
    const Variable& added = scope_.add_variable(name, std::move(variable));
    if (type.base == Base::resource) {
      if (is_ours) out_.add({added.text, fmt::format("{} {};\n", type_name, added.text)});
    } else if (is_global && !kind.is_static &&
               (!kind.is_const || kind.is_uniform || value.empty())) {
      // As in Unity, its value comes from the material, whatever follows its name.
      out_.add_uniform(name, added);
    } else if (is_global) {
      out_.add({.name = added.text,
                .text = fmt::format("static {};\n", out_.declare(added.type, added.text)),
                .start = value.empty()
                             ? ""
                             : fmt::format("{}{{ {}{}; {} = first; }}", place,
                                           out_.declare(added.type, "first"), value, added.text)});
    } else {
      statements += fmt::format("{}{}{}; ", kind.is_static && !kind.is_const ? "static " : "",
                                out_.declare(added.type, added.text), value);
    }
  } while (in_.accept(","));
  in_.expect(";");
  return statements;
}

/// Returns its declaration.
std::string TypedProgram::parameter(Function& function) {
  const Qualifiers kind = qualifiers();
  const Type declared = declared_type();
  const std::string name = in_.peek().is_word() ? in_.word() : out_.new_name("unnamed");
  Parameter added{with_lengths(declared), kind.is_out, kind.is_in || !kind.is_out};
  const std::string marked = semantic();
  if (in_.accept("=")) added.fallback = convert(out_, read_.assignment(), added.type);
  function.parameters.push_back(added);
  const Variable& variable = scope_.add_variable(name, {added.type, out_.new_name(name)});
  if (declared.base == Base::resource) return "";
  return with_semantic(kind.interpolation +
                           (!kind.is_out ? ""
                            : kind.is_in ? "inout "
                                         : "out ") +
                           out_.declare(added.type, variable.text),
                       marked);
}

/// A definition takes the place of its prototype.
Function& TypedProgram::register_function(const std::string& key, Function function) {
  for (auto [entry, end] = scope_.functions.equal_range(key); entry != end; ++entry) {
    Function& known = entry->second;
    if (!known.is_defined && std::ranges::equal(known.parameters, function.parameters, {},
                                                &Parameter::type, &Parameter::type)) {
      return known;
    }
  }
  return scope_.functions.emplace(key, std::move(function))->second;
}

void TypedProgram::declare_function(const Type& result, const Structure* owner) {
  const Scope::Block parameters(scope_);
  const std::string place = in_.line_directive();
  Function read{.result = result, .is_ours = in_.is_ours()};
  const std::string name = in_.word();
  read.emitted_name = out_.new_name(name);
  const Variable* self = nullptr;
  if (owner != nullptr) {
    read.parameters.push_back({{.base = Base::structure, .structure = owner}});
    self = &scope_.add_variable("this", {read.parameters[0].type, out_.new_name("self")});
    for (const Member& member : owner->members) {
      scope_.add_alias(member.name, member_of(*scope_.variable("this"), member));
    }
  }
  std::string list;
  in_.expect("(");
  if (in_.peek(1) == ")") in_.accept("void");
  if (in_.peek() != ")") {
    do {
      list += (list.empty() && self == nullptr ? "" : ", ") + parameter(read);
    } while (in_.accept(","));
  }
  in_.expect(")");
  const std::string marked = semantic();
  Function& function =
      register_function(owner != nullptr ? method_name(*owner, name) : name, std::move(read));
  Output::Piece piece{function.emitted_name};
  std::string body = ";";
  if (!in_.accept(";")) {
    function.is_defined = true;
    const std::size_t start = in_.position;
    const Type outer = std::exchange(result_, result);
    try {
      body = block();
    } catch (const Error& error) {
      piece.error = in_.error(error.what());
      in_.position = start;
      in_.skip_group("{", "}");
    }
    result_ = outer;
  }
  if (self != nullptr) {
    function.parameters[0].is_written = self->is_written;
    list.insert(0, (self->is_written ? "inout " : "") + out_.declare(self->type, self->text));
  }
  piece.text =
      place +
      with_semantic(fmt::format("{}({})", out_.declare(result, function.emitted_name), list),
                    marked) +
      body + "\n";
  out_.add(std::move(piece));
}

}  // namespace shadecast::shaderlab
