"""HLSL's own rules, each with a value worked out by hand.

One shader holds all cases, one in each column of pixels, and writes the four bytes of 1024 times
the result into four rows. F() and I() hide a number from the compilers, which otherwise fold it.
"""

import math

import numpy as np
import pytest
from shader_runner import Runner, flat_scene, unlit

DECLARATIONS = """
#define _ALPHAPREMULTIPLY_ON
#include "Lighting.cginc"
float _Zero;
float _Scale, _Other;
const float _Fixed;
int _Count;
float4 _Table[3];
float4x4 _Matrix;
#define F(x) ((x) + _Zero)
#define I(x) ((x) + (int)_Zero)
#define DIGITS(v) dot(float3(v), float3(100, 10, 1))
static const float PRIMES[4] = {2, 3, 5, 7};
static const float3 STEPS = float3(1, 2, 3);
struct Pair { float a; int b; };
void split(float x, out float whole, inout float sum) { whole = floor(x); sum += frac(x); }
static float2x2 shared_matrix;
float2 touches_it() { shared_matrix._22 = F(7); return 1; }
float by_value(float x) { x *= 2; return x; }
float with_default(float x = 2) { return 1 / x; }
float first_over(float limit) {
  for (int k = 0; k < 4; k++) { if (PRIMES[k] > limit) return PRIMES[k]; }
  return -1;
}
"""

# Rows (1 2 3), (4 5 6), (7 8 10).
M = "float3x3 m = float3x3(F(1), 2, 3, 4, 5, 6, 7, 8, 10);"
V = "float4 v = float4(F(1), 2, 3, 4);"

CASES = {
    # The remainder takes the sign of the left side.
    "r = fmod(F(-5.5), 2);": -1.5,
    "r = normalize(F(-3));": -1,
    M + "float3x3 a[2] = {m, m}; int k = 0; a[k++]._11_12 += 1; r = 10 * k + a[0]._12;": 13,
    "shared_matrix._11_12 = touches_it(); r = 10 * shared_matrix._22 + shared_matrix._12;": 71,
    "shared_matrix._11_12 += touches_it(); r = 10 * shared_matrix._22 + shared_matrix._12;": 71,
    "uint a = I(4); int s = 33; r = (a << s) + (a >> s);": 10,
    "float a = -3.5, b = 1e20; r = (uint)a + ((int)b == 2147483647);": 1,
    "float a = -1; r = max(sqrt(a), 2) + min(sqrt(a), 3) + saturate(log(a));": 5,
    M + "float2 old = m._12_21++; r = m._12 * m._21 + old.y;": 19,
    M + "float2 c; sincos(F(0).xx, m._11_22, c); r = m._22 + c.x + m._33;": 11,
    "int k = 0; int a[2] = {7, 2}; a[k++] %= I(4); r = a[0] + 10 * k;": 13,
    "r = fmod(F(5.5), -2);": 1.5,
    "r = fmod(-5.5, 2);": -1.5,
    "r = F(-5.5) % 2;": -1.5,
    "r = -5.5 % 2;": -1.5,
    "r = 1 + 2 * 7.5 % 4;": 4,
    "r = I(-7) % 3;": -1,
    "int a = -7; r = a % 3;": -1,
    "float a = F(-7.5); a %= 2; r = a;": -1.5,
    "r = fmod(float2(-1, F(-7)), 4).y;": -3,
    "r = frac(F(-1.25));": 0.75,
    # mul(m, v) takes rows; mul(v, m) takes columns.
    M + "r = DIGITS(mul(m, float3(1, 0, 0)));": 147,
    M + "r = DIGITS(mul(float3(1, 0, 0), m));": 123,
    M + "r = mul(m, transpose(m))[0][1];": 32,
    M + "r = mul(transpose(m), m)[0][1];": 78,
    M + "r = (m * m)[1][0];": 16,
    M + "m *= m; r = m[1][1];": 25,
    M + "r = determinant(m);": -3,
    M + "r = DIGITS(m[1]) + m._m02 * 1000 + m._21 * 10000;": 43456,
    M + "r = DIGITS(m._m01_m11_m21);": 258,
    M + "r = ((float2x2)m)[1][1];": 5,
    "r = DIGITS(mul(float3x2(F(1), 2, 3, 4, 5, 6), float2(0, 1)));": 246,
    "r = DIGITS(mul(_Matrix, float4(0, 1, 0, 0)).xyz);": 159,
    "r = DIGITS(mul((float3x3)_Matrix, float3(1, 0, 0)));": 48,
    "r = DIGITS(mul(_Matrix, float3(1, 0, 0)).xyz);": 48,
    "r = DIGITS(mul(float3(1, 0, 0), _Matrix).xyz);": 12,
    # Swizzles.
    V + "r = DIGITS(v.wxx);": 411,
    V + "v.zx = v.xz; r = DIGITS(v.rgb);": 321,
    V + "r = DIGITS(v.y.xxx);": 222,
    V + "v[I(2)] = 9; r = DIGITS(v.xyz) + v[I(3)] * 1000;": 4129,
    # The longer vector loses its end, and a scalar spreads.
    V + "float3 w = v; r = DIGITS(w);": 123,
    V + "r = v;": 1,
    V + "r = DIGITS(v * float3(2, 2, 2));": 246,
    V + "r = dot(v, float3(1, 1, 1));": 6,
    V + "float3 w = 1; w += v; r = DIGITS(w);": 234,
    V + "r = DIGITS(lerp(v, float3(3, 4, 5), 0.5));": 234,
    V + "r = DIGITS(max(2, v.xyz));": 223,
    V + "r = DIGITS(v.xyz > 1.5 ? 7 : 1);": 177,
    V + "r = by_value(v) + with_default();": 2.5,
    # Parameters.
    "float whole, sum = 1; split(F(2.25), whole, sum); r = whole * 10 + sum;": 21.25,
    "float2 p = 1; split(F(2.25), p.y, p.x); r = p.y * 10 + p.x;": 21.25,
    "float x = F(3); r = by_value(x) + x;": 9,
    "float s, c; sincos(F(1), s, c); r = s / c;": math.tan(1),
    "float whole; r = modf(F(-2.25), whole); r += 10 * whole;": -20.25,
    # Conversion goes towards zero, after the arithmetic.
    "r = (int)F(-2.7);": -2,
    "r = I(7) / 2;": 3,
    "r = I(-7) / 2;": -3,
    "r = I(7) / 2.0;": 3.5,
    "int n = I(5); n *= 0.5; r = n;": 2,
    "int n = I(5); n += -0.5; r = n;": 4,
    "int n = I(5); n /= 0.5 + 0.5 * 2; r = n;": 3,
    "r = max(0, F(0.5)) + clamp(F(0.25), 0, 1) + min(I(1), F(0.125));": 0.875,
    "r = lerp(0, 1, F(0.5)) + step(0, F(-0.5)) + pow(I(2), -1);": 1,
    "r = (F(2) > 1) + (bool)F(0.5);": 2,
    "r = (I(-8) >> 1) + ((uint)I(-1) >> 28) + (I(6) & 3);": 13,
    "r = _Count;": 2,
    "r = length(int2(3, I(4))) + normalize(int2(3, I(4))).x;": 5.6,
    "r = sign(F(3)) / 2 + 1 / 2;": 0,
    # Constants.
    "r = DIGITS(float3(1, 2, 3) > float3(2, 1, 2));": 11,
    "r = DIGITS(STEPS > 1.5 ? 7 : 1) + any(STEPS > 2);": 178,
    "r = _Fixed;": 0.25,
    # Where C has no answer.
    "r = (uint)I(1) / (uint)I(0) >> 28;": 15,
    "r = (int)F(1e20) >> 28;": 7,
    "r = saturate(F(0) / F(0));": 0,
    "r = max(0.25, pow(F(-2), F(2)));": 0.25,
    "r = pow(F(-2), 2);": 4,
    # An index out of range is the nearest in range.
    "r = PRIMES[I(2)];": 5,
    "r = PRIMES[I(1000000)] * 10 + PRIMES[I(-1000000)];": 72,
    "r = _Table[I(1)].z * 100 + _Table[I(99999999)].w;": 712,
    "float a[2] = {1, 2}; a[I(70000)] = 5; r = a[0] * 10 + a[1];": 15,
    "Pair p[2] = {{1, 2}, {3, 4}}; p[I(1)].b += 1; r = p[I(1)].a * p[1].b;": 15,
    # Control flow.
    "r = first_over(F(3)) * 10 + first_over(F(9));": 49,
    "for (int k = 0; k < I(9); k++) { if (k == 1) continue; if (k == 4) break; r += k; }": 5,
    "for (int j = 0; j < I(3); j++) { r += 1; } r += 10 * j;": 33,
    "float a = 1, b = 2; for (int n = 0; n < I(3); n++) { float t = a; a = b; b = t; } r = a;": 2,
    "switch (I(2)) { case 1: r = 5; break; case 2: r = 6; break; default: r = 7; break; }": 6,
    "_Scale *= 2; r = _Scale + _Other;": 7,
    # Intrinsics.
    "r = DIGITS(lit(F(0.5), 0.5, 2).xyz);": 105.25,
    "r = DIGITS(lit(F(-0.5), 0.5, 2).xyz);": 100,
    "r = round(F(2.5)) * 10 + round(F(3.5)) + sign(F(-3)) * 100;": -76,
    "r = smoothstep(1, 3, F(1.5));": 0.15625,
    "r = DIGITS(cross(float3(F(1), 0, 0), float3(0, 1, 0)));": 1,
    "r = DIGITS(reflect(float3(F(1), -2, 3), float3(0, 1, 0)));": 123,
    "r = refract(float3(F(0.6), -0.8, 0), float3(0, 1, 0), 0.5).y;": -math.sqrt(1 - 0.3**2),
    "r = distance(float2(F(1), 1), float2(4, 5)) + normalize(float2(F(3), 4)).x;": 5.6,
    "r = atan2(F(1), -1);": 0.75 * math.pi,
    "r = ldexp(F(3), 2) + log10(F(100)) + rsqrt(F(4)) + rcp(F(4)) + mad(F(2), 3, 4);": 24.75,
    "r = any(float2(F(0), 2)) * 10 + all(float2(F(0), 2));": 10,
    # Unity's helpers. Half the light is 0.735 in sRGB.
    "r = LinearToGammaSpaceExact(F(0.5)) + GammaToLinearSpaceExact(F(0.7354));": 1.2354,
    "r = LinearRgbToLuminance(float3(0, F(1), 0)) + IsGammaSpace();": 1.7152,
    "r = SmoothnessToRoughness(F(0.25)) + RoughnessToPerceptualRoughness(F(4));": 2.5625,
    "r = Pow4(float2(1, F(3))).y + Pow5(float3(1, 1, F(2))).z;": 113,
    "float a; r = PreMultiplyAlpha(F(4), 0.25, 0.5, a).x; r += a;": 1.625,
    "r = DecodeFloatRGBA(EncodeFloatRGBA(F(0.625))) + DecodeFloatRG(float2(1, 127.5));": 2.125,
    """float3 n; DecodeDepthNormal(EncodeDepthNormal(F(0.5), float3(0.6, 0, 0.8)), r, n);
       r += n.x;""": 1.1,
    "r = MultiplyUV(_Matrix, float2(1, F(2))).y + SHADER_API_GLCORE;": 15,
    # The square is as high as the four rows, and Unity's X runs the other way.
    "r = ddy(i.uv.y);": 0.25,
    "r = ddx(i.world.x);": -0.5,
    "r = fwidth(i.world.x + 3 * i.world.y);": 2,
    "r = normalize(cross(ddy(i.world), ddx(i.world))).z;": 1,
}


def test_every_case_on_every_back_end(runner: Runner) -> None:
    cases = "\n".join(f"if (column == {i}) {{ {case} }}" for i, case in enumerate(CASES))
    fragment = f"""int column = i.pos.x; float r = 0;\n{cases}
      return ((int)round(r * 1024) >> 8 * (int)i.pos.y & 255) / 255.0;"""
    runner.write("test.shader", unlit(fragment, DECLARATIONS))
    properties = {
        "_Zero": 0,
        "_Scale": 3,
        "_Other": 1,
        "_Fixed": 0.25,
        "_Count": 2.9,
        "_Table": np.arange(1, 13).reshape(3, 4).tolist(),
        "_Matrix": list(range(16)),
    }
    scene = flat_scene(properties, len(CASES), 4)
    scene["objects"][0]["scale"] = [len(CASES), 1, 1]
    picture = runner.render(scene, exactly=True)
    values = picture[::-1, :, 0].T.astype(np.uint8).copy().view("<i4").ravel() / 1024
    results = dict(zip(CASES, values, strict=True))
    assert results == pytest.approx(CASES, abs=1 / 1024)
