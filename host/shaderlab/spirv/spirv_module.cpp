#include "shaderlab/spirv/spirv_module.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cstring>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

constexpr std::size_t header_words = 5;

/// Calls `visit` with each instruction's words, and returns all words as it left them.
template <class Visit>
std::vector<std::uint32_t> for_each_instruction(std::string_view bytes, Visit visit) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  if (words.size() < header_words) throw Error("the shader compiler wrote no SPIR-V");
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  for (std::size_t at = header_words; at < words.size();) {
    const std::size_t length = words[at] >> spv::WordCountShift;
    if (words[0] != spv::MagicNumber || length == 0 || length > words.size() - at) {
      throw Error("the shader compiler wrote damaged SPIR-V");
    }
    visit(static_cast<spv::Op>(words[at] & spv::OpCodeMask), std::span(words).subspan(at, length));
    at += length;
  }
  return words;
}

std::string text_from(const Instruction& in, std::size_t first) {
  const std::size_t size = 4 * (in.words.size() - std::min(first, in.words.size()));
  const char* start = reinterpret_cast<const char*>(in.words.data() + in.words.size()) - size;
  return {start, strnlen(start, size)};
}

}  // namespace

SpirvModule::SpirvModule(std::string_view bytes) {
  std::map<SpirvId, std::uint32_t> constants;
  for_each_instruction(bytes, [&](spv::Op op, std::span<std::uint32_t> words) {
    const Instruction& in =
        instructions.emplace_back(Instruction{op, {words.begin() + 1, words.end()}});
    if (op == spv::OpName) names[in[0]] = text_from(in, 1);
    if (op == spv::OpMemberName) member_names[in[0]][in[1]] = text_from(in, 2);
    if (op == spv::OpDecorate) decorations.emplace(in[0], static_cast<spv::Decoration>(in[1]));
    if (op == spv::OpDecorateString && in[1] == spv::DecorationUserSemantic) {
      semantics[in[0]] = text_from(in, 2);
    }
    if (op == spv::OpConstant) constants[in[1]] = in[2];
    if (op >= spv::OpTypeVoid && op <= spv::OpTypeFunction) add_type(in, constants);
  });
}

void SpirvModule::add_type(const Instruction& in,
                           const std::map<SpirvId, std::uint32_t>& constants) {
  SpirvType added{in.op};
  std::uint64_t scalars = 0;
  if (in.op == spv::OpTypeBool || in.op == spv::OpTypeInt || in.op == spv::OpTypeFloat) {
    scalars = 1;
    added.is_signed = in.op == spv::OpTypeInt && in[2] != 0;
  } else if (in.op == spv::OpTypeVector || in.op == spv::OpTypeMatrix ||
             in.op == spv::OpTypeArray) {
    added.members = {in[1]};
    added.count = in.op == spv::OpTypeArray ? constants.at(in[2]) : in[2];
    scalars = std::uint64_t{added.count} * type(in[1]).scalars;
  } else if (in.op == spv::OpTypeStruct) {
    added.members.assign(in.words.begin() + 1, in.words.end());
    added.count = added.members.size();
    for (const SpirvId member : added.members) scalars += type(member).scalars;
  } else if (in.op == spv::OpTypePointer) {
    added.members = {in[2]};
  }
  added.scalars = std::min<std::uint64_t>(scalars, too_many_scalars);
  types[in[0]] = std::move(added);
}

SpirvId SpirvModule::member(SpirvId composite, std::uint32_t index, std::uint32_t& offset) const {
  const SpirvType& outer = type(composite);
  if (outer.op != spv::OpTypeStruct) {
    offset += index * type(outer.members.at(0)).scalars;
    return outer.members[0];
  }
  for (std::uint32_t i = 0; i < index; ++i) offset += type(outer.members.at(i)).scalars;
  return outer.members.at(index);
}

const SpirvType& SpirvModule::scalar_type(SpirvId id, std::uint32_t index) const {
  const SpirvType& outer = type(id);
  for (const SpirvId member : outer.members) {
    const std::uint32_t size = type(member).scalars;
    if (size > 0 && (index < size || outer.op != spv::OpTypeStruct)) {
      return scalar_type(member, index % size);
    }
    index -= size;
  }
  return outer;
}

std::string SpirvModule::name(SpirvId id) const { return names.contains(id) ? names.at(id) : ""; }

std::string SpirvModule::semantic(SpirvId id) const {
  return semantics.contains(id) ? semantics.at(id) : "";
}

void mend_spirv(std::string& bytes) {
  const auto mended = for_each_instruction(bytes, [](spv::Op op, std::span<std::uint32_t> words) {
    if (op == spv::OpFMod) words[0] ^= spv::OpFMod ^ spv::OpFRem;
    if (op == spv::OpSMod) words[0] ^= spv::OpSMod ^ spv::OpSRem;
    if (op == spv::OpExtInst && words.size() > 4) {
      if (words[4] == GLSLstd450FMin) words[4] = GLSLstd450NMin;
      if (words[4] == GLSLstd450FMax) words[4] = GLSLstd450NMax;
      if (words[4] == GLSLstd450FClamp) words[4] = GLSLstd450NClamp;
    }
    if (op == spv::OpLoopMerge && words.size() == 4) words[3] = spv::LoopControlMaskNone;
  });
  std::memcpy(bytes.data(), mended.data(), mended.size() * 4);
}

}  // namespace shadecast::shaderlab
