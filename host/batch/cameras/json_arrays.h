#pragma once

#include <glm/glm.hpp>

#include "io/json.h"

namespace shadecast {

template <glm::length_t size>
Json json_vector(const glm::vec<size, double>& vector) {
  Json numbers;
  for (int i = 0; i < size; ++i) numbers.push_back(json_number(vector[i]));
  return numbers;
}

/// By rows.
template <glm::length_t size>
Json json_matrix(const glm::mat<size, size, double>& matrix) {
  const auto transposed = glm::transpose(matrix);
  Json rows;
  for (int i = 0; i < size; ++i) rows.push_back(json_vector(transposed[i]));
  return rows;
}

}  // namespace shadecast
