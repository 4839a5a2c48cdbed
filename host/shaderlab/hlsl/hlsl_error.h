#pragma once

#include <stdexcept>
#include <string>

namespace shadecast::shaderlab {

/// A mistake in a program, at a place that its #line directives give. File 0 is our own text.
struct HlslError : std::runtime_error {
  HlslError(int file, int line, const std::string& message)
      : std::runtime_error(message), file(file), line(line) {}

  int file;
  int line;
};

}  // namespace shadecast::shaderlab
