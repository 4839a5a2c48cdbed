#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "scene/read/read_scene.h"

namespace shadecast {
namespace {

/// What typing a rotation to three decimals may leave.
constexpr double three_digits = 1e-2;

glm::dmat4 read_matrix(const Field& field, bool is_sphere) {
  std::vector<double> numbers;
  const std::vector<Field> rows = field.elements();
  if (rows.size() != 4) numbers = field.numbers(16, 16);
  for (std::size_t i = 0; rows.size() == 4 && i < 4; ++i)
    std::ranges::copy(rows[i].numbers(4, 4), std::back_inserter(numbers));
  const glm::dmat4 transposed = glm::make_mat4(numbers.data());
  if (glm::distance(transposed[3], glm::dvec4(0.0, 0.0, 0.0, 1.0)) >
      1e-4) {  // An inverse's rounding.
    field.fail(
        "the last row must be 0, 0, 0, 1; write the matrix row by row, with the translation in the "
        "last column");
  }
  const glm::dmat4 matrix(glm::dmat4x3(glm::transpose(transposed)));
  const glm::dmat3 linear(matrix), squares = glm::transpose(linear) * linear;
  if (glm::determinant(linear) == 0.0) field.fail("this matrix flattens the object to nothing");
  const glm::dmat3 error = squares / squares[0][0] - glm::dmat3(1.0);
  if (is_sphere &&
      glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > three_digits)
    field.fail("a sphere stays round; scale all axes alike, or use a mesh for an ellipsoid");
  return matrix;
}

glm::dquat read_quaternion(const Field& field) {
  glm::dvec4 q(0.0);
  if (field.is_object()) {
    field.allow_keys({"x", "y", "z", "w"});
    for (int i = 0; const char* key : {"x", "y", "z", "w"})
      q[i++] = field.require(key, "0").number();
  } else {
    q = glm::make_vec4(field.numbers(4, 4).data());
  }
  if (std::abs(glm::length(q) - 1.0) > three_digits)
    field.fail("a rotation's quaternion has length 1, and this has {:.3g}", glm::length(q));
  return glm::normalize(glm::dquat(q.w, q.x, q.y, q.z));
}

}  // namespace

glm::dmat4 read_transform(const Field& field, bool is_sphere) {
  for (const char* part : {"translate", "rotate", "quaternion", "scale"})
    field.exclude("matrix", part);
  field.exclude("rotate", "quaternion");
  if (const auto f = field.find("matrix")) return read_matrix(*f, is_sphere);
  glm::dmat4 transform(1.0);
  if (const auto f = field.find("translate")) transform = glm::translate(transform, f->vector());
  if (const auto f = field.find("rotate")) {
    const glm::dvec3 radians = glm::radians(f->vector());
    for (int axis = 2; axis >= 0; --axis) {
      transform = glm::rotate(transform, radians[axis], glm::dmat3(1.0)[axis]);
    }
  }
  if (const auto f = field.find("quaternion")) transform *= glm::mat4_cast(read_quaternion(*f));
  if (const auto f = field.find("scale")) {
    const glm::dvec3 scale = f->is_array() ? f->vector() : glm::dvec3(f->number());
    const glm::dvec3 size = glm::abs(scale);
    if (size.x == 0.0 || size.y == 0.0 || size.z == 0.0) f->fail("a scale cannot be zero");
    if (is_sphere && size != glm::dvec3(size.x)) {
      f->fail("a sphere stays round; give one scale, or use a mesh for an ellipsoid");
    }
    transform = glm::scale(transform, scale);
  }
  return transform;
}

}  // namespace shadecast
