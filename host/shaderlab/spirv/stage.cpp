#include "shaderlab/spirv/stage.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <set>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

using Id = ScalarCode::Id;

/// In all of a stage's arrays. Every thread on a GPU has its own.
constexpr unsigned max_local_scalars = 4096;

/// A place in a variable: `offset`, plus `shift` if there is one.
struct Pointer {
  enum class Kind : std::uint8_t { local, port, uniform_block, uniform, opaque };

  Kind kind;
  SpirvId type;     ///< Of what it points to.
  Scalars storage;  ///< A local's one array, or a port's scalars.
  std::string uniform;
  SpirvId uniform_type = 0;
  std::uint32_t offset = 0;
  std::optional<Id> shift;
};

class Translator {
 public:
  Translator(const SpirvModule& module, UniformLayout& layout)
      : module_(module), layout_(layout), code_(stage_.code), values_{module, stage_.code} {}

  Stage translate() {
    for (const Instruction& in : module_.instructions) {
      if (in.op == spv::OpPhi) prepare_phi(in);
    }
    for (const Instruction& in : module_.instructions) {
      if (!control(in) && !memory(in)) value(in);
    }
    code_.effect("done:;");
    return std::move(stage_);
  }

 private:
  bool is_real(SpirvId type, std::uint32_t index) const {
    return module_.scalar_type(type, index).op == spv::OpTypeFloat;
  }

  const Scalars& scalars(SpirvId id) const { return values_.scalars.at(id); }

  void define(const Instruction& in, Scalars scalars) {
    values_.types[in[1]] = in[0];
    values_.scalars[in[1]] = std::move(scalars);
  }

  /// Unassigned variables are zero.
  Scalars variables_for(SpirvId type) {
    Scalars all;
    for (std::uint32_t i = 0; i < module_.type(type).scalars; ++i) {
      all.push_back(code_.variable(is_real(type, i)));
    }
    return all;
  }

  /// Each block that leads to a phi leaves its value in variables, which the phi then copies.
  void prepare_phi(const Instruction& in) {
    phis_[in[1]] = variables_for(in[0]);
    for (std::size_t i = 2; i + 1 < in.words.size(); i += 2) {
      handovers_.emplace(in[i + 1], std::pair(in[1], in[i]));
    }
  }

  void hand_over() {
    for (auto [entry, end] = handovers_.equal_range(block_); entry != end; ++entry) {
      const auto [phi, value] = entry->second;
      for (std::size_t i = 0; i < phis_[phi].size(); ++i) {
        code_.assign(phis_[phi][i], "$t = $0;", {scalars(value).at(i)});
      }
    }
  }

  bool control(const Instruction& in) {
    switch (in.op) {
      case spv::OpLabel:
        block_ = in[0];
        code_.effect(fmt::format("b{}:;", block_));
        return true;
      case spv::OpLoopMerge:
        stage_.has_loops = true;
        code_.effect("if (--c->budget < 0) return 0;");
        return true;
      case spv::OpBranch:
        hand_over();
        code_.effect(fmt::format("goto b{};", in[0]));
        return true;
      case spv::OpBranchConditional:
        hand_over();
        code_.effect(fmt::format("if ($0) goto b{}; else goto b{};", in[1], in[2]),
                     {scalars(in[0]).at(0)});
        conditions_[in[1]] = {scalars(in[0]).at(0), true};
        conditions_[in[2]] = {scalars(in[0]).at(0), false};
        return true;
      case spv::OpSwitch:
        hand_over();
        for (std::size_t i = 2; i + 1 < in.words.size(); i += 2) {
          code_.effect(fmt::format("if ($0 == {}u) goto b{};", in[i], in[i + 1]),
                       {scalars(in[0]).at(0)});
        }
        code_.effect(fmt::format("goto b{};", in[1]));
        return true;
      case spv::OpKill:
      case spv::OpTerminateInvocation:
      case spv::OpDemoteToHelperInvocation:
        stage_.discards.push_back(conditions_[block_]);
        [[fallthrough]];
      case spv::OpUnreachable: code_.effect("return 0;"); return true;
      case spv::OpReturn: code_.effect("goto done;"); return true;
      case spv::OpFunctionCall:
      case spv::OpFunctionParameter: throw Error("a function calls itself, or cannot be inlined");
      case spv::OpSelectionMerge:
      case spv::OpFunctionEnd:
      case spv::OpLine:
      case spv::OpNoLine:
      case spv::OpNop: return true;
      default: return false;
    }
  }

  void value(const Instruction& in) {
    switch (in.op) {
      case spv::OpConstant: return define(in, {constant(in)});
      case spv::OpConstantTrue: return define(in, {code_.literal(1U)});
      case spv::OpConstantFalse: return define(in, {code_.literal(0U)});
      case spv::OpConstantNull:
      case spv::OpUndef: return define(in, zeros(in[0]));
      case spv::OpConstantComposite: return define(in, compute_operation(values_, in));
      case spv::OpPhi: {
        Scalars copies = phis_[in[1]];
        for (Id& id : copies) id = code_.compute(code_.is_real(id), "$0", {id});
        return define(in, copies);
      }
      case spv::OpFAdd:
        define(in, compute_operation(values_, in));
        // A texture's number still names that texture when a sampler state has been added.
        if (sampler_states_.contains(scalars(in[3]).at(0)))
          code_.set_origin(scalars(in[1]).at(0),
                           ScalarCode::Origin(code_.origin(scalars(in[2]).at(0))));
        return;
      default:
        // What comes before the first block only declares.
        if (block_ != 0) define(in, compute_operation(values_, in));
    }
  }

  Scalars zeros(SpirvId type) {
    Scalars all;
    for (std::uint32_t i = 0; i < module_.type(type).scalars; ++i) {
      all.push_back(is_real(type, i) ? code_.literal(0.0f) : code_.literal(0U));
    }
    return all;
  }

  /// A double is worked out as a float.
  Id constant(const Instruction& in) {
    if (!is_real(in[0], 0)) return code_.literal(in[2]);
    if (in.words.size() == 3) return code_.literal(std::bit_cast<float>(in[2]));
    return code_.literal(
        static_cast<float>(std::bit_cast<double>(std::uint64_t{in[3]} << 32 | in[2])));
  }

  bool memory(const Instruction& in) {
    switch (in.op) {
      case spv::OpVariable:
        pointers_[in[1]] = declare(in);
        if (in.words.size() > 3) store(pointers_[in[1]], scalars(in[3]));
        return true;
      case spv::OpAccessChain:
      case spv::OpInBoundsAccessChain: {
        Pointer pointer = pointers_.at(in[2]);
        for (std::size_t i = 3; i < in.words.size(); ++i) descend(pointer, scalars(in[i]).at(0));
        pointers_[in[1]] = std::move(pointer);
        return true;
      }
      case spv::OpLoad: define(in, load(pointers_.at(in[2]))); return true;
      case spv::OpStore: store(pointers_.at(in[0]), scalars(in[1])); return true;
      default: return false;
    }
  }

  Pointer declare(const Instruction& in) {
    const SpirvId type = module_.type(in[0]).members.at(0);
    switch (in[2]) {
      case spv::StorageClassInput:
        return {Pointer::Kind::port, type, add_port(stage_.inputs, in[1], type)};
      case spv::StorageClassOutput:
        return {Pointer::Kind::port, type, add_port(stage_.outputs, in[1], type)};
      case spv::StorageClassUniform: return {Pointer::Kind::uniform_block, type};
      case spv::StorageClassFunction:
      case spv::StorageClassPrivate: {
        const unsigned size = module_.type(type).scalars;
        local_scalars_ += size;
        if (local_scalars_ > max_local_scalars) {
          throw Error("the program's arrays hold more than {} numbers", max_local_scalars);
        }
        return {Pointer::Kind::local, type, {code_.variable(true, std::max(size, 1U))}};
      }
      default: return {Pointer::Kind::opaque, type, {}, module_.name(in[1])};
    }
  }

  Scalars add_port(std::vector<Port>& ports, SpirvId id, SpirvId type) {
    const std::string name = module_.name(id);
    Port port{module_.semantic(id), written_name(name.substr(name.rfind('.') + 1))};
    if (!port.semantic.empty() && std::isdigit(port.semantic.back()) == 0) port.semantic += '0';
    for (auto [entry, end] = module_.decorations.equal_range(id); entry != end; ++entry) {
      port.flat |= entry->second == spv::DecorationFlat;
      port.no_perspective |= entry->second == spv::DecorationNoPerspective;
    }
    port.scalars = variables_for(type);
    for (int i = 0; &ports == &stage_.inputs && i < std::ssize(port.scalars); ++i) {
      code_.set_origin(port.scalars[i], {":" + port.semantic, i});
    }
    return ports.emplace_back(std::move(port)).scalars;
  }

  /// An index that is out of range is taken as the nearest one.
  void descend(Pointer& pointer, Id index) {
    const SpirvType& outer = module_.type(pointer.type);
    if (outer.count == 0) throw Error("buffers, and arrays without a length, are not supported");
    if (!code_.is_literal(index)) {
      pointer.type = outer.members[0];
      const Id step = code_.compute(false,
                                    fmt::format("clamp_index($0, {}u) * {}u", outer.count,
                                                module_.type(pointer.type).scalars),
                                    {index});
      pointer.shift =
          pointer.shift ? code_.compute(false, "$0 + $1", {*pointer.shift, step}) : step;
      return;
    }
    const auto given =
        static_cast<std::int32_t>(static_cast<std::uint32_t>(code_.value_of_literal(index)));
    const std::uint32_t member = std::min<std::uint32_t>(std::max(given, 0), outer.count - 1);
    if (pointer.kind != Pointer::Kind::uniform_block) {
      pointer.type = module_.member(pointer.type, member, pointer.offset);
      return;
    }
    const std::string& name = module_.member_names.at(pointer.type).at(member);
    pointer = {Pointer::Kind::uniform,
               outer.members[member],
               {},
               written_name(name),
               outer.members[member]};
  }

  Scalars load(const Pointer& from) {
    if (from.kind == Pointer::Kind::uniform_block ||
        (from.kind == Pointer::Kind::opaque && !from.uniform.starts_with("shadecast_"))) {
      throw Error("the type of the resource {} is not supported", from.uniform);
    }
    Scalars all;
    for (std::uint32_t i = 0; i < module_.type(from.type).scalars; ++i) {
      const std::uint32_t at = from.offset + i;
      if (from.kind == Pointer::Kind::uniform) {
        all.push_back(load_uniform(from, i));
      } else if (from.kind == Pointer::Kind::local) {
        const bool real = is_real(from.type, i);
        all.push_back(code_.compute(real, fmt::format("{}($1[$0 + {}])", real ? "" : "as_bits", at),
                                    {shift_of(from), from.storage[0]}));
      } else if (from.shift) {
        all.push_back(select(code_, {from.storage.begin() + at, from.storage.end()}, *from.shift));
      } else {
        all.push_back(from.storage.at(at));
      }
    }
    return all;
  }

  Id shift_of(const Pointer& pointer) const { return pointer.shift.value_or(no_shift_); }

  Id load_uniform(const Pointer& from, std::uint32_t i) {
    const std::string type_name = module_.name(from.uniform_type);
    const UniformKind kind = type_name.starts_with("ShadecastTexture") ? UniformKind::texture
                             : type_name.starts_with("ShadecastSamplerState")
                                 ? UniformKind::sampler_state
                                 : UniformKind::numbers;
    const std::string place =
        layout_.reference(from.uniform, module_.type(from.uniform_type).scalars, kind,
                          fmt::format("$0 + {}", from.offset + i));
    const bool real = is_real(from.type, i);
    const Id id = code_.compute(real, real ? place : "to_signed(" + place + ")", {shift_of(from)});
    code_.set_origin(id, {from.uniform, from.shift ? -1 : static_cast<int>(from.offset + i)});
    if (kind == UniformKind::sampler_state) sampler_states_.insert(id);
    return id;
  }

  void store(const Pointer& to, const Scalars& value) {
    if (to.kind != Pointer::Kind::local && (to.kind != Pointer::Kind::port || to.shift)) {
      throw Error("the program writes to memory other than its own variables");
    }
    for (std::uint32_t i = 0; i < module_.type(to.type).scalars; ++i) {
      const Id scalar = value.at(i);
      if (to.kind == Pointer::Kind::port) {
        code_.assign(to.storage.at(to.offset + i), "$t = $0;", {scalar});
      } else {
        code_.assign(to.storage[0],
                     fmt::format("$t[$0 + {}] = {}($1);", to.offset + i,
                                 code_.is_real(scalar) ? "" : "as_float"),
                     {shift_of(to), scalar});
      }
    }
  }

  const SpirvModule& module_;
  UniformLayout& layout_;
  Stage stage_;
  ScalarCode& code_;
  Values values_;
  Id no_shift_ = code_.literal(0U);
  std::map<SpirvId, Pointer> pointers_;
  std::map<SpirvId, Scalars> phis_;
  std::multimap<SpirvId, std::pair<SpirvId, SpirvId>> handovers_;  ///< A block's phis and values.
  std::map<SpirvId, std::optional<Condition>> conditions_;         ///< What leads to a block.
  std::set<Id> sampler_states_;
  SpirvId block_ = 0;
  unsigned local_scalars_ = 0;
};

}  // namespace

Stage translate(const SpirvModule& module, UniformLayout& layout) {
  try {
    return Translator(module, layout).translate();
  } catch (const std::out_of_range&) {
    throw Error("glslang made code whose types do not fit");
  }
}

}  // namespace shadecast::shaderlab
