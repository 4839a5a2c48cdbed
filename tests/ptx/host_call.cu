// A host function that device code reaches only through a template of glm. This must not compile.

#include <glm/glm.hpp>

struct HostNumber {
  float value;
};

void operator*=(HostNumber& a, HostNumber b);

__global__ void scale(glm::vec<2, HostNumber>* pair) { *pair *= pair->x; }
