#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

namespace shadecast::shaderlab {

using SpirvId = std::uint32_t;

struct Instruction {
  spv::Op op;
  std::vector<std::uint32_t> words;  ///< The operands.

  std::uint32_t operator[](std::size_t i) const { return words.at(i); }
};

struct SpirvType {
  spv::Op op = spv::OpTypeVoid;
  std::vector<SpirvId> members;  ///< Or the one type that it repeats or points to.
  std::uint32_t count = 0;       ///< Of members or repeats.
  std::uint32_t scalars = 0;     ///< In all. It stops counting at `too_many_scalars`.
  bool is_signed = false;
};

inline constexpr std::uint32_t too_many_scalars = 1U << 20;

/// A SPIR-V binary, split into instructions, with its types and names gathered.
struct SpirvModule {
  explicit SpirvModule(std::string_view bytes);

  const SpirvType& type(SpirvId id) const { return types.at(id); }
  /// The type of a composite's member, whose first scalar is added to `offset`.
  SpirvId member(SpirvId composite, std::uint32_t index, std::uint32_t& offset) const;
  /// The type of a value's scalar number `index`.
  const SpirvType& scalar_type(SpirvId id, std::uint32_t index) const;
  /// Empty where there is none.
  std::string name(SpirvId id) const;
  std::string semantic(SpirvId id) const;

  std::vector<Instruction> instructions;
  std::map<SpirvId, SpirvType> types;
  std::map<SpirvId, std::string> names;
  std::map<SpirvId, std::map<std::uint32_t, std::string>> member_names;
  std::map<SpirvId, std::string> semantics;  ///< In upper case.
  std::multimap<SpirvId, spv::Decoration> decorations;

 private:
  void add_type(const Instruction& in, const std::map<SpirvId, std::uint32_t>& constants);
};

/// Mends glslang's output before it is optimised: HLSL's % takes the sign of its left side, its
/// min and max drop a NaN, and a loop that is not unrolled keeps the code small.
void mend_spirv(std::string& bytes);

}  // namespace shadecast::shaderlab
