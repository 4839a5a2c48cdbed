#line 1 1
typedef vector<half, 3> Three;
cbuffer Values : register(b0) { float4x4 m; int count; uniform const float k = 2; }
static const int2x2 whole = {1, 2, {3, 4}};
static const float steps[] = {1, 2.5e0f, 0x3u};
struct S { nointerpolation float a[2] : TEXCOORD0; Three b; float sum() { return a[0] + b.y; } };
float f(float x, half y = 2);
float f(float x, half y = 2) { return x % y; }
void g(out int a, inout float2 b) { a = b++.x; }
float4 main(S s, uint id : SV_VertexID) : SV_Target {
  S t = (S)0;
  [unroll] for (int i = 0; i < 1 << 1; i++) { if (i) continue; else count *= s.sum(); }
  switch (i) { case 1: break; default: discard; }
  do { g(t.b.x, t.b.yz); } while (!all(t.b > 0 && true));
  float2x2 n = (float2x2)m * whole;
  n._m00_m11 += mul(n, transpose(n)[id]) ? sign(k) : 1.xx;
  sincos(determinant(n), t.a[0], t.a[1]);
  clip(lit(1, 2, 3));
  return float4(lerp(t.b, steps[~id], f(1)), asfloat(id)), length(n._12_21);
}
