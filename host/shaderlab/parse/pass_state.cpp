#include "shaderlab/parse/pass_state.h"

#include <algorithm>
#include <charconv>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

/// Each list is in the order of Unity's enumeration, which a property gives by number.
using Names = std::initializer_list<std::string_view>;

/// Whether a Stencil block draws only where no earlier pass has left its mark.
bool avoids_marks(const std::vector<std::string>& words) {
  const auto after = [&](std::string_view key, std::string_view otherwise) {
    const auto found = std::ranges::find(words, key);
    return words.end() - found > 1 ? std::string_view(found[1]) : otherwise;
  };
  const std::string_view test = after("comp", "always");
  if (after("ref", "0") == "0") return test == "equal" || test == "gequal";
  return test == "notequal" || test == "greater";
}

class StateReader {
 public:
  StateReader(const Commands& commands, const Variant& variant, ShaderPlan& plan)
      : commands_(commands), variant_(variant), plan_(plan) {}

  std::optional<PassState> read() {
    PassState state;
    const std::string_view cull = choice("cull", {"off", "front", "back"}, "back");
    state.draws_front = cull != "front";
    state.draws_back = cull != "back";
    state.writes_depth = choice("zwrite", {"off", "on"}, "on") == "on";
    read_color_mask(state);
    read_offset(state);
    if (!read_blend(state) || !read_depth_test(state)) return std::nullopt;
    if (commands_.contains("stencil")) {
      warn("stencil", "Stencil is ignored");
      state.avoids_stencil = avoids_marks(commands_.at("stencil").arguments);
    }
    if (choice("alphatomask", {"off", "on"}, "off") == "on") {
      warn("alphatomask", "AlphaToMask is drawn as alpha blending");
      state.source = Factor::src_alpha;
      state.destination = Factor::one_minus_src_alpha;
    }
    return state;
  }

 private:
  void warn(const char* name, std::string text) {
    plan_.warnings.push_back({commands_.at(name).line, std::move(text)});
  }

  [[noreturn]] void fail(const char* name, std::string_view problem) const {
    throw Error("{}:{}: {}", plan_.files[0].string(), commands_.at(name).line, problem);
  }

  double property(const char* name, const std::string& argument) const {
    const auto found = variant_.numbers.find(argument.substr(1));
    if (found != variant_.numbers.end()) return found->second;
    // Unity's canvas sets this to LEqual for one that lies in the world.
    if (argument == "[unity_GUIZTestMode") return 4.0;
    fail(name, fmt::format("there is no property {} for this command to read; add it to Properties",
                           argument.substr(1)));
  }

  std::size_t index(const char* name, std::size_t position, Names names) const {
    const std::string& argument = commands_.at(name).arguments[position];
    const std::string word = argument == "true" ? "on" : argument == "false" ? "off" : argument;
    double number = static_cast<double>(std::ranges::find(names, word) - names.begin());
    if (argument[0] == '[') number = property(name, argument);
    if (number < 0 || number >= static_cast<double>(names.size())) {
      std::string known;
      for (const std::string_view each : names)
        known.append(known.empty() ? "" : ", ").append(each);
      fail(name, fmt::format("this command takes one of {}, or a property that counts them from 0",
                             known));
    }
    return static_cast<std::size_t>(number);
  }

  std::string_view choice(const char* name, Names names, std::string_view otherwise) const {
    return commands_.contains(name) ? names.begin()[index(name, 0, names)] : otherwise;
  }

  void read_color_mask(PassState& state) const {
    if (!commands_.contains("colormask")) return;
    const std::string& mask = commands_.at("colormask").arguments[0];
    if (mask[0] != '[' && mask.find_first_not_of("rgba0") != std::string::npos) {
      fail("colormask", "ColorMask takes 0, or letters of RGBA");
    }
    for (int channel = 0; channel < 3; ++channel) {
      // As a number, red is 8, green 4 and blue 2.
      state.writes_channel[channel] =
          mask[0] == '[' ? (static_cast<int>(std::clamp(property("colormask", mask), 0.0, 15.0)) &
                            (8 >> channel)) != 0
                         : mask.find("rgb"[channel]) != std::string::npos;
    }
  }

  void read_offset(PassState& state) const {
    if (!commands_.contains("offset")) return;
    for (const std::string& argument : commands_.at("offset").arguments) {
      double value = 0.0;
      if (argument[0] == '[') {
        value = property("offset", argument);
      } else if (std::from_chars(argument.data(), argument.data() + argument.size(), value).ec !=
                 std::errc()) {
        fail("offset", "Offset takes two numbers, or properties");
      }
      state.offset += static_cast<float>(std::clamp(value, -1e3, 1e3));
    }
  }

  bool read_blend(PassState& state) {
    if (!commands_.contains("blend") || commands_.at("blend").arguments[0] == "off") return true;
    const Names factors = {"zero",
                           "one",
                           "dstcolor",
                           "srccolor",
                           "oneminusdstcolor",
                           "srcalpha",
                           "oneminussrccolor",
                           "dstalpha",
                           "oneminusdstalpha",
                           "srcalphasaturate",
                           "oneminussrcalpha"};
    state.source = static_cast<Factor>(index("blend", 0, factors));
    state.destination = static_cast<Factor>(index("blend", 1, factors));
    // Layers are met front to back, so a result must be linear in what lies behind it.
    const auto reads_alpha = [](Factor f) {
      return f >= Factor::dst_alpha && f <= Factor::src_alpha_saturate;
    };
    if (reads_alpha(state.source) || reads_alpha(state.destination) ||
        state.destination == Factor::dst_color ||
        state.destination == Factor::one_minus_dst_color) {
      warn("blend",
           "a pass is left out: Blend cannot read the destination's alpha, nor have "
           "DstColor as its second factor");
      return false;
    }
    if (!commands_.contains("blendop")) return true;
    const std::string& operation = commands_.at("blendop").arguments[0];
    if (operation[0] == '[' ? property("blendop", operation) == 0.0 : operation == "add")
      return true;
    warn("blendop", "a pass is left out: the only BlendOp supported is Add");
    return false;
  }

  bool read_depth_test(PassState& state) {
    const std::string_view test = choice("ztest",
                                         {"off", "never", "less", "equal", "lequal", "greater",
                                          "notequal", "gequal", "always", "on"},
                                         "on");
    if (test == "off" || test == "always") {
      warn("ztest", "ZTest Always is drawn as LEqual, so nearer objects hide this pass");
    }
    const bool has_depth = std::ranges::any_of(plan_.passes, [&](const PassPlan& earlier) {
      const PassState& other = earlier.state;
      return other.writes_depth &&
             ((other.draws_front && state.draws_front) || (other.draws_back && state.draws_back));
    });
    if (test == (has_depth ? "less" : "equal") && state.offset == 0.0f)
      state.hiding_test = commands_.at("ztest").line;
    if (test != "never" && test != "greater" && test != "gequal" && test != "notequal") return true;
    warn("ztest", "a pass is left out: its ZTest draws only hidden surfaces");
    return false;
  }

  const Commands& commands_;
  const Variant& variant_;
  ShaderPlan& plan_;
};

}  // namespace

std::optional<PassState> read_pass_state(const Commands& commands, const Variant& variant,
                                         ShaderPlan& plan) {
  return StateReader(commands, variant, plan).read();
}

}  // namespace shadecast::shaderlab
