#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shadecast::shaderlab {

/// The numbers are in the order of promotion. A `half` is worked out as a float, and differs only
/// in the overload that it picks.
enum class Base : std::uint8_t { boolean, sint, uint, half, real, none, structure, resource };

struct Structure;

struct Type {
  Base base = Base::none;
  int columns = 1;  ///< Or a vector's length.
  int rows = 0;     ///< 0 unless it is a matrix.
  const Structure* structure = nullptr;
  std::vector<int> lengths;  ///< Of an array, outermost first.

  bool operator==(const Type&) const = default;

  bool is_array() const { return !lengths.empty(); }
  bool is_numeric() const { return base <= Base::real && !is_array(); }
  bool is_real() const { return base == Base::half || base == Base::real; }
  bool is_matrix() const { return is_numeric() && rows > 0; }
  /// Or a scalar.
  bool is_vector() const { return is_numeric() && rows == 0; }
  bool is_scalar() const { return is_vector() && columns == 1; }
  /// A matrix that SPIR-V has no type for. It is held as a struct with an array of rows.
  bool is_boxed() const { return rows > 0 && (!is_real() || rows == 1 || columns == 1); }

  Type with_base(Base other) const { return {other, columns, rows}; }
  /// What an index gives.
  Type element() const;
  /// How many numbers it holds. A double, so that no array of arrays overflows it.
  double scalars() const;
  /// Whether the two differ in precision at most.
  bool is_same(const Type& other) const;
  /// As a user would write it.
  std::string name() const;
};

struct Member {
  std::string name;
  Type type;
  std::string semantic;
  std::string interpolation;  ///< Such as "nointerpolation ".
};

struct Structure {
  std::string name;
  std::string emitted_name;
  std::vector<Member> members;
  double scalars = 0.0;
  int depth = 0;  ///< Of the structs within it.

  bool has(std::string_view member) const;
};

/// Such as "half3" or "int2x4".
std::optional<Type> numeric_type(std::string_view word);

}  // namespace shadecast::shaderlab
