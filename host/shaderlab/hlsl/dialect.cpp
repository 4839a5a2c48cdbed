#include "shaderlab/hlsl/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "shaderlab/hlsl/redefinitions.h"
#include "shaderlab/parse/token_editor.h"
#include "shaderlab/spirv/uniforms.h"

namespace shadecast::shaderlab {
namespace {

bool is_type(const Token& token, std::initializer_list<std::string_view> bases) {
  const std::size_t digit = std::min(token.text.find_first_of("1234"), token.text.size());
  return std::ranges::count(bases, token.text.substr(0, digit)) > 0 &&
         token.text.find_first_not_of("1234x", digit) == std::string_view::npos;
}

bool is_numeric_type(const Token& token) {
  return is_type(token, {"float", "half", "fixed", "int", "uint", "bool"});
}

bool is_matrix_type(const Token& token) {
  return is_numeric_type(token) && token.text.end()[-2] == 'x';
}

bool is_compound(const Token& t) { return t == "+=" || t == "-=" || t == "*=" || t == "/="; }

// Names are known by how they are declared anywhere in the text. So each rewrite is one that does
// no harm to another variable of the same name.
class Rewriter {
 public:
  explicit Rewriter(std::string_view source) : in_(source) {}

  std::string rewrite() {
    for (std::size_t i = 0; i < in_.size(); ++i) note_names(i);
    yield_to_users_functions(in_);
    for (std::size_t i = 0; i < in_.size(); ++i) {
      if (in_.depth(i) == 0 && (in_[i - 1] == "}" || in_[i - 1] == ";")) local_is_matrix_.clear();
      for_each_declared(
          i, [&](std::string_view name) { local_is_matrix_[name] = is_matrix_type(in_[i - 1]); });
      if (in_[i] == "%") keep_remainder_from_folding(i);
      if (in_[i] == "*" || in_[i] == "*=") multiply_matrices_by_element(i);
      if (is_compound(in_[i])) widen_compound_assignment(i);
      if (in_[i] == "length" || in_[i] == "normalize") make_argument_real(i);
      if (in_[i] == "const") drop_const(i);
      if (in_[i] == "for") hoist_loop_variable(i);
      if (in_[i] == "struct" && in_[i + 2] == "{") mend_struct(i + 2);
      if (!in_[i].is_word() || in_[i].in_directive) continue;
      if (in_[i - 1] == ".") split_matrix_swizzle(i);
      if (in_.depth(i) == 0) make_uniform_writable(i);
      if (in_[i + 1] == "(") in_.depth(i) == 0 ? convert_defaults(i) : convert_arguments(i);
      drop_texel_type(i);
    }
    return in_.result();
  }

 private:
  /// Visits the names of a declaration, if its first is at `i`.
  template <class Visit>
  void for_each_declared(std::size_t i, Visit visit) {
    if (!is_numeric_type(in_[i - 1]) || !in_[i].is_word()) return;
    for (std::size_t name = i;; name = in_.expression_end(name) + 1) {
      visit(in_[name].text);
      if (in_[in_.expression_end(name)] != "," || in_[in_.expression_end(name) + 2].is_word())
        return;
    }
  }

  void note_names(std::size_t i) {
    const Token& token = in_[i];
    for_each_declared(i, [&](std::string_view name) {
      if (is_type(in_[i - 1], {"int", "uint"})) integers_.insert(name);
      (is_matrix_type(in_[i - 1]) ? matrices_ : not_matrices_).insert(name);
    });
    if (in_.depth(i) > 0 &&
        (token == "=" || token == "++" || token == "--" || is_compound(token))) {
      const std::size_t start = in_.variable_before(i);
      if (!is_numeric_type(in_[start - 1])) assigned_.insert(in_[start].text);
    }
    if (in_.depth(i) == 0 && token.is_word() && in_[i + 1] == "(" && !token.in_directive) {
      functions_.emplace(token.text, i + 1);
    }
  }

  /// glslang's constant folder gets a float's % wrong, so its left side is made a variable.
  void keep_remainder_from_folding(std::size_t i) {
    std::size_t start = i;
    while (in_[i].in_directive && start > 0 && in_[start] != "#") --start;
    if (!in_[i].in_directive || in_[start + 1] == "define") in_.text(i) = "* shadecast_one %";
  }

  void multiply_matrices_by_element(std::size_t i) {
    const auto is_matrix = [&](std::size_t at) {
      const std::string_view name = in_[at].text;
      const auto local = local_is_matrix_.find(name);
      return (local != local_is_matrix_.end()
                  ? local->second
                  : matrices_.contains(name) && !not_matrices_.contains(name)) &&
             in_[at - 1] != "." && in_[at + 1] != "." && in_[at + 1] != "[" && in_[at + 1] != "(";
    };
    if (!is_matrix(i - 1) || !is_matrix(i + 1)) return;
    if (in_[i] == "*=") {
      in_.text(i) = fmt::format("= shadecast_times({},", in_[i - 1].text);
      in_.text(in_.expression_end(i)).insert(0, ")");
      return;
    }
    std::size_t first = i - 1;
    while (in_[first - 1] == "*" && is_matrix(first - 2)) first -= 2;
    in_.text(first).insert(0, "shadecast_times(");
    in_.text(i) = ",";
    in_.text(i + 1) += ")";
  }

  /// In "int *= float" glslang makes the right side an integer first.
  void widen_compound_assignment(std::size_t i) {
    const std::size_t start = in_.variable_before(i), end = in_.expression_end(i + 1);
    bool integer = false;
    for (std::size_t at = start; at <= end; ++at) {
      const Token& t = in_[at];
      if (t.in_directive || (at < i && (t == "++" || t == "--" || t == "("))) return;
      integer |= at < i && in_.depth(at) == in_.depth(i) && integers_.contains(t.text);
    }
    if (!integer || in_.text(i) != in_[i].text) return;
    in_.text(i) = fmt::format("= {}{} (", in_.quote(start, i), in_[i].text[0]);
    in_.text(end).insert(0, ")");
  }

  /// glslang gives 0 for the length or direction of a vector of integers.
  void make_argument_real(std::size_t call) {
    if (in_[call + 1] != "(" || in_.closing(call + 1) == call + 1 ||
        functions_.contains(in_[call].text)) {
      return;
    }
    in_.text(call + 1) += "1.0 * (";
    in_.text(in_.closing(call + 1)).insert(0, ")");
  }

  /// glslang takes a constant without a value as 0, though it is a uniform. And it compares
  /// constant vectors as a whole, not by component.
  void drop_const(std::size_t i) {
    const std::size_t type = in_[i + 1] == "static" || in_[i + 1] == "uniform" ? i + 2 : i + 1;
    if (in_[i].in_directive || !is_numeric_type(in_[type])) return;
    const bool global = in_.depth(i) == 0;
    const bool is_static = in_[i - 1] == "static" || in_[i + 1] == "static";
    std::size_t after = type + 2;
    if (in_[after] == "[") after = in_.closing(after) + 1;
    if (global && !is_static && (in_[after] == ";" || in_[after] == ",")) in_.text(i).clear();
    const bool vector =
        in_[type].text.back() >= '2' && in_[type].text.back() <= '4' && !is_matrix_type(in_[type]);
    const bool uniform = in_[i - 1] == "uniform" || in_[i + 1] == "uniform";
    if (vector && !uniform && in_[type + 2] == "=")
      in_.text(i) = global && !is_static ? "static" : "";
  }

  /// In HLSL a loop's variable lives on to the end of the block around the loop.
  void hoist_loop_variable(std::size_t i) {
    const bool starts_statement = in_[i - 1] == ";" || in_[i - 1] == "{" || in_[i - 1] == "}";
    if (!starts_statement || !is_numeric_type(in_[i + 2])) return;
    std::size_t at = in_.closing(i + 1) + 1;
    if (in_[at] != "{" && in_[at] != "for") at = in_.expression_end(at, false);
    if (in_[at] == "for") return;
    for (at = in_.closing(at);
         at < in_.size() && (in_.depth(at) >= in_.depth(i) || in_[at].in_directive); ++at) {
      if (in_[at] != in_[i + 3].text || in_[at - 1] == ".") continue;
      if (is_numeric_type(in_[at - 1])) return;
      // The braces' own scope lets the name be declared where a parameter has it already.
      in_.text(i).insert(0, "{ " + in_.quote(i + 2, i + 4) + "; ");
      in_.text(i + 2).clear();
      while (at < in_.size() && (in_[at] != "}" || in_.depth(at) > in_.depth(i))) ++at;
      in_.text(at).insert(0, "}");
      return;
    }
  }

  /// glslang reads M._m03_m13 only along a row.
  void split_matrix_swizzle(std::size_t i) {
    const std::string_view swizzle = in_[i].text;
    const std::size_t step = swizzle.starts_with("_m") ? 4 : 3, count = swizzle.size() / step;
    const std::size_t start = in_.variable_before(i - 1);
    if (swizzle[0] != '_' || swizzle.find_first_not_of("_m01234") != std::string_view::npos ||
        count < 2 || count * step != swizzle.size() || start == i - 1 || in_[i + 1] == "=" ||
        is_compound(in_[i + 1])) {
      return;
    }
    in_.text(start).insert(in_.text(start).rfind(in_[start].text), fmt::format("float{}(", count));
    std::string parts(swizzle.substr(0, step));
    for (std::size_t k = 1; k < count; ++k) {
      parts += fmt::format(", {}{}", in_.quote(start, i), swizzle.substr(k * step, step));
    }
    in_.text(i).replace(0, swizzle.size(), parts + ")");
  }

  /// Unity lets a function assign to a uniform, which then changes for that call alone.
  void make_uniform_writable(std::size_t i) {
    if (!assigned_.contains(in_[i].text) || (in_[i + 1] != ";" && in_[i + 1] != ",")) return;
    std::size_t type = i - 1;
    while (in_[type] == "," && in_[type - 1].is_word()) type -= 2;
    if (!is_numeric_type(in_[type]) || in_[type - 1] == "static") return;
    in_.text(i) += uniform_suffix;
    in_.text(in_.expression_end(i, false)) +=
        fmt::format(" static {0} {1} = {1}{2};", in_[type].text, in_[i].text, uniform_suffix);
  }

  /// Puts tokens in brackets, with a cast.
  void cast(std::string_view type, std::size_t first, std::size_t end) {
    in_.text(first - 1) += fmt::format("({})(", type);
    in_.text(end).insert(0, ")");
  }

  /// glslang passes the 2 of "float x = 2" as an integer.
  void convert_defaults(std::size_t function) {
    for (const auto& [first, end] : in_.items(function + 1)) {
      for (std::size_t i = first; i < end; ++i) {
        if (in_[i] == "=" && is_numeric_type(in_[i - 2])) cast(in_[i - 2].text, i + 1, end);
      }
    }
  }

  /// glslang shortens a vector to fit a parameter, but not down to a scalar.
  void convert_arguments(std::size_t call) {
    if (functions_.count(in_[call].text) != 1 || in_[call - 1] == ".") return;
    const auto parameters = in_.items(functions_.find(in_[call].text)->second),
               arguments = in_.items(call + 1);
    if (parameters.size() != arguments.size() || is_intrinsic_overload(call)) return;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      const auto [first, end] = parameters[k];
      const Token& type = in_[end - 2];
      const bool reads_only =
          end - first == 2 || (end - first == 3 && (in_[first] == "in" || in_[first] == "const"));
      if (reads_only && (type == "float" || type == "half" || type == "fixed")) {
        cast(type.text, arguments[k].first, arguments[k].second);
      }
    }
  }

  /// A function of one of these names may stand beside HLSL's own, which takes vectors.
  bool is_intrinsic_overload(std::size_t call) const {
    constexpr std::string_view names =
        " abs acos asin atan atan2 ceil clamp cos degrees distance dot exp exp2 floor frac length "
        "lerp log log10 log2 mad max min mul normalize pow radians rcp reflect refract round rsqrt "
        "saturate sign sin smoothstep sqrt step tan tanh trunc ";
    return names.find(fmt::format(" {} ", in_[call].text)) != std::string_view::npos;
  }

  /// glslang takes no lone ";" in a struct, as is left after a macro of ours that declares nothing.
  /// Nor can an entry point take a struct without members.
  void mend_struct(std::size_t open) {
    constexpr std::string_view macros[] = {"SHADOW_COORDS",
                                           "UNITY_SHADOW_COORDS",
                                           "LIGHTING_COORDS",
                                           "UNITY_LIGHTING_COORDS",
                                           "DECLARE_LIGHT_COORDS",
                                           "UNITY_FOG_COORDS",
                                           "INTERNAL_DATA",
                                           "UNITY_VERTEX_INPUT_INSTANCE_ID",
                                           "UNITY_VERTEX_OUTPUT_STEREO"};
    if (in_[open + 1] == "}") in_.text(open) += "float shadecast_unused;";
    for (std::size_t i = open + 1; i < in_.closing(open); i = in_.closing(i) + 1) {
      if (in_[i] != ";" && std::ranges::count(macros, in_[i].text) == 0) continue;
      const std::size_t next = in_[i + 1] == "(" ? in_.closing(i + 1) + 1 : i + 1;
      if (in_[next] == ";") in_.text(next) = " ";
    }
  }

  /// Texture2D<float4> becomes our struct, which is no template.
  void drop_texel_type(std::size_t i) {
    if (!in_[i].text.starts_with("Texture") || in_[i + 1] != "<" || !is_numeric_type(in_[i + 2]) ||
        in_[i + 3] != ">")
      return;
    for (std::size_t k = 1; k <= 3; ++k) in_.text(i + k) = " ";
  }

  TokenEditor in_;
  std::set<std::string_view> integers_, matrices_, not_matrices_, assigned_;
  std::map<std::string_view, bool> local_is_matrix_;        ///< So far in the function at hand.
  std::multimap<std::string_view, std::size_t> functions_;  ///< Where the parameters open.
};

}  // namespace

std::string adapt_to_glslang(std::string_view hlsl) { return Rewriter(hlsl).rewrite(); }

}  // namespace shadecast::shaderlab
