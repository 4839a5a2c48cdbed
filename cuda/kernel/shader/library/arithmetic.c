// The library of generated shaders: plain C that NVRTC and a C compiler both take. It is embedded
// in the program as text, in the order that host/shaderlab/CMakeLists.txt gives.
//
// This part gives HLSL's arithmetic a result for every input, the same on both processors.

#ifdef __CUDACC_RTC__
#define INLINE static __device__ __forceinline__
#define FUNCTION static __device__ __noinline__
#define UNROLLED_ON_GPU _Pragma("unroll")
#define ROLLED_ON_GPU _Pragma("unroll 1")
#else
#define INLINE static inline __attribute__((always_inline))
#define FUNCTION static
#define UNROLLED_ON_GPU
#define ROLLED_ON_GPU
// Declared here, so that no C headers have to be installed.
float sinf(float), cosf(float), tanf(float), asinf(float), acosf(float), atanf(float);
float sinhf(float), coshf(float), tanhf(float), expf(float), exp2f(float), logf(float);
float log2f(float), sqrtf(float), fabsf(float), floorf(float), ceilf(float), truncf(float);
float rintf(float), atan2f(float, float), powf(float, float), fmodf(float, float);
#endif

#define PI 3.14159265358979f

union Word {
  float real;
  unsigned bits;
};

INLINE float as_float(unsigned bits) {
  union Word word;
  word.bits = bits;
  return word.real;
}

INLINE unsigned as_bits(float real) {
  union Word word;
  word.real = real;
  return word.bits;
}

// As in Direct3D, a number wins over a NaN.
#ifdef __CUDACC_RTC__
INLINE float min_number(float a, float b) { return fminf(a, b); }
INLINE float max_number(float a, float b) { return fmaxf(a, b); }
#else
INLINE float min_number(float a, float b) { return b != b ? a : a < b ? a : b; }
INLINE float max_number(float a, float b) { return b != b ? a : a > b ? a : b; }
#endif

INLINE float saturated(float x) { return min_number(max_number(x, 0.0f), 1.0f); }
INLINE float mix(float a, float b, float t) { return a + t * (b - a); }

INLINE float smooth_step(float low, float high, float x) {
  const float t = saturated((x - low) / (high - low));
  return t * t * (3.0f - 2.0f * t);
}

/// A GPU takes exp2(y * log2(x)), so a negative x has no power.
INLINE float power(float x, float y) {
  if (x == 0.0f && y > 0.0f) return 0.0f;
  return x < 0.0f ? as_float(0x7fc00000u) : powf(x, y);
}

// Integers of either sign are held as unsigned, which wraps.
INLINE unsigned to_unsigned(float x) {
  return x >= 4294967296.0f ? ~0u : x > 0.0f ? (unsigned)x : 0u;
}

INLINE unsigned to_signed(float x) {
  if (x >= 2147483648.0f) return 0x7fffffffu;
  return x > -2147483648.0f ? (unsigned)(int)x : x < 0.0f ? 0x80000000u : 0u;
}

INLINE unsigned quotient(unsigned a, unsigned b) { return b ? a / b : ~0u; }
INLINE unsigned modulus(unsigned a, unsigned b) { return b ? a % b : ~0u; }
INLINE unsigned magnitude(unsigned a) { return (int)a < 0 ? 0u - a : a; }

INLINE unsigned with_sign_of(unsigned sign, unsigned a) { return (int)sign < 0 ? 0u - a : a; }

INLINE unsigned signed_quotient(unsigned a, unsigned b) {
  return with_sign_of(a ^ b, quotient(magnitude(a), magnitude(b)));
}

INLINE unsigned signed_modulus(unsigned a, unsigned b) {
  return with_sign_of(a, modulus(magnitude(a), magnitude(b)));
}

/// The nearest index that an array has.
INLINE unsigned clamp_index(unsigned index, unsigned count) {
  return (int)index < 0 ? 0u : index < count ? index : count - 1u;
}

struct Vector {
  float x, y, z;
};

INLINE struct Vector vector(float x, float y, float z) {
  struct Vector v = {x, y, z};
  return v;
}

INLINE struct Vector load(const float* v) { return vector(v[0], v[1], v[2]); }
INLINE float dot(struct Vector a, struct Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INLINE struct Vector scaled(struct Vector v, float s) { return vector(v.x * s, v.y * s, v.z * s); }

/// a + s * b.
INLINE struct Vector plus(struct Vector a, float s, struct Vector b) {
  return vector(a.x + s * b.x, a.y + s * b.y, a.z + s * b.z);
}

INLINE struct Vector cross(struct Vector a, struct Vector b) {
  return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/// Zero where `v` is too short to have a direction.
INLINE struct Vector unit(struct Vector v) {
  const float square = dot(v, v);
  return scaled(v, square > 1.2e-38f ? 1.0f / sqrtf(square) : 0.0f);
}

/// The top left 3 x 3 of a matrix with `columns` columns, times `v`.
INLINE struct Vector turned(const float* matrix, int columns, struct Vector v) {
  return vector(dot(load(matrix), v), dot(load(matrix + columns), v),
                dot(load(matrix + 2 * columns), v));
}

INLINE void store(struct Vector v, float w, float* out) {
  out[0] = v.x;
  out[1] = v.y;
  out[2] = v.z;
  out[3] = w;
}
