// What a generated shader keeps while it shades one fragment, and the blending of its passes.

struct Context {
  const struct ShaderJob* job;
  struct ShaderFragment* fragment;
  const struct ShaderPart* part;
  const struct ShaderView* view;
  const float* values;
  const struct ShaderLight* light;  ///< Of the pass that is running.
  const struct ShaderReach* reach;
  int reach_count;
  int budget;  ///< Rounds of loops that are left.
  /// The passes so far make color + through * (what lies behind).
  float color[3];
  float through[3];
};

INLINE void use_light(struct Context* c, const struct ShaderReach* reaches, int light) {
  c->light = c->job->lights + (unsigned long long)c->fragment->view * c->job->light_count + light;
  c->reach = reaches + light;
}

/// In a pass for the main light, the number of one of the others. Any index gives one of the lights.
INLINE int further_light(const struct Context* c, unsigned index) {
  return (int)index + 1 < c->job->light_count ? (int)index + 1 : 0;
}

INLINE const struct ShaderReach* further_reach(const struct Context* c, unsigned index) {
  return c->reach + ((int)index + 1 < c->reach_count ? (int)index + 1 : 0);
}

/// Passes that put the vertices in different places each have triangles of their own.
INLINE unsigned passes_of_triangle(const struct Context* c) {
  return c->job->passes ? as_bits(c->job->passes[c->fragment->corners[0]]) : ~0u;
}

/// A vertex function's output at a lane. On a sphere the corners are the lanes themselves.
INLINE float interpolated(const struct Context* c, int lane, const float* a, const float* b,
                          const float* d) {
  const struct ShaderFragment* f = c->fragment;
  if (f->on_sphere) return lane == 0 ? *a : lane == 1 ? *b : *d;
  return *a + f->lanes[lane][0] * (*b - *a) + f->lanes[lane][1] * (*d - *a);
}

/// SV_POSITION as a fragment function gets it.
INLINE float window_position(const struct Context* c, int lane, int axis) {
  const struct ShaderFragment* f = c->fragment;
  if (axis < 2) return f->pixel[axis] + (lane == axis + 1 ? 1.0f : 0.0f);
  const float* to_clip = c->view->view_to_clip;
  const float w = to_clip[15] - to_clip[14] * f->depth;
  return axis == 3 ? w : 0.5f + 0.5f * (to_clip[11] - to_clip[10] * f->depth) / w;
}

/// Numbered as in UnityEngine.Rendering.BlendMode.
enum Factor {
  factor_zero = 0,
  factor_one = 1,
  factor_dst_color = 2,
  factor_src_color = 3,
  factor_one_minus_dst_color = 4,
  factor_src_alpha = 5,
  factor_one_minus_src_color = 6,
  factor_one_minus_src_alpha = 10
};

/// The part of a factor that does not depend on the destination.
INLINE float source_factor(int factor, float color, float alpha) {
  if (factor == factor_zero || factor == factor_dst_color) return 0.0f;
  if (factor == factor_src_color) return color;
  if (factor == factor_one_minus_src_color) return 1.0f - color;
  if (factor == factor_src_alpha) return alpha;
  return factor == factor_one_minus_src_alpha ? 1.0f - alpha : 1.0f;
}

/// Blends one channel of a pass's result, clamped as for an 8-bit target.
INLINE void blend(struct Context* c, int channel, const float* result, int source,
                  int destination) {
  const float color = saturated(result[channel]), alpha = saturated(result[3]);
  float kept = source_factor(destination, color, alpha);
  if (source == factor_dst_color) kept += color;
  if (source == factor_one_minus_dst_color) kept -= color;
  c->color[channel] = color * source_factor(source, color, alpha) + kept * c->color[channel];
  c->through[channel] *= kept;
}

/// Takes one of a surface shader's quantities, if it is asked for. A normal is in Unity's world.
INLINE void report_surface(struct Context* c, int quantity, const float* value) {
  if (c->job->quantity != quantity) return;
  const struct Vector v =
      quantity == shader_normal
          ? unit(vector(-value[0], value[1], value[2]))
          : vector(saturated(value[0]), saturated(value[1]), saturated(value[2]));
  c->fragment->color[0] = v.x;
  c->fragment->color[1] = v.y;
  c->fragment->color[2] = v.z;
}

// The generated part defines these two.
INLINE int has_loops(void);
INLINE void run_passes(struct Context* c, const struct ShaderReach* reaches);

INLINE struct Context context_of(const struct ShaderJob* job, struct ShaderFragment* fragment) {
  struct Context c = {job,
                      fragment,
                      job->parts + fragment->part,
                      job->views + fragment->view,
                      job->values + fragment->first_value,
                      0,
                      0,
                      job->light_count,
                      shader_loop_budget,
                      {0.0f, 0.0f, 0.0f},
                      {1.0f, 1.0f, 1.0f}};
  return c;
}

INLINE void shade(const struct ShaderJob* job, const struct ShaderBatch* batch, unsigned index) {
  struct ShaderFragment* fragment = batch->fragments + index;
  if (fragment->program != batch->program) return;
  struct Context c = context_of(job, fragment);
  // After one runaway the picture is lost, so no other fragment spends its budget.
  volatile int* runaway = job->runaway;
  if (!has_loops() || !*runaway) {
    run_passes(&c, batch->reaches + (unsigned long long)index * job->light_count);
  }
  if (c.budget < 0) *runaway = batch->program + 1;
  for (int i = 0; i < 3; ++i) {
    if (job->quantity == shader_color) fragment->color[i] = c.color[i];
    fragment->through[i] = c.through[i];
  }
}

#ifdef __CUDACC_RTC__
extern "C" __global__ void __launch_bounds__(128)
    shadecast_shade_all(const __grid_constant__ struct ShaderJob job,
                        const __grid_constant__ struct ShaderBatch batch) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < batch.count) shade(&job, &batch, index);
}
#else
void shadecast_shade(const struct ShaderJob* job, const struct ShaderBatch* batch, unsigned index) {
  shade(job, batch, index);
}

// The generated part defines this too. Vertices are moved on the CPU, for either back end.
INLINE void run_vertex(struct Context* c, int pass, float* out);

void shadecast_place(const struct ShaderJob* job, struct ShaderFragment* fragment, int pass,
                     float* position) {
  const struct ShaderReach unshadowed = {1.0f, 1.0f};
  struct Context c = context_of(job, fragment);
  volatile int* runaway = job->runaway;
  use_light(&c, &unshadowed, 0);
  c.reach_count = 1;
  if (!*runaway) run_vertex(&c, pass, position);
  if (c.budget < 0) *runaway = fragment->program + 1;
}
#endif
