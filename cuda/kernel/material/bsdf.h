#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/material/microfacets.h"
#include "kernel/material/sheen.h"

namespace shadecast {

/// glTF's material at one point, with its textures applied.
struct PbrInputs {
  glm::vec3 color{1.0f};
  glm::vec3 normal{0.0f};
  float metallic = 0.0f;
  float roughness = 0.5f;
  float ior = 1.5f;
  float specular = 1.0f;  ///< Scales the dielectric's reflectance, and with that its index.
  glm::vec3 specular_color{1.0f};
  float transmission = 0.0f;
  glm::vec3 sheen{0.0f};
  float sheen_roughness = 0.0f;
  float clearcoat = 0.0f;
  float clearcoat_roughness = 0.0f;
  glm::vec3 clearcoat_normal{0.0f};
};

/// What the dielectric reflects at normal incidence. Specular-glossiness makes its metals of this.
HOST_DEVICE inline glm::vec3 dielectric_f0(const PbrInputs& in) {
  return f0_from_ior(in.ior) * in.specular * in.specular_color;
}

/// Whether a material must be more than matte even to light that is about to be blurred.
HOST_DEVICE inline bool is_specular(const PbrInputs& in, float max_roughness) {
  return in.transmission > 0.0f ||
         (in.roughness < max_roughness && max(in.metallic, largest(dielectric_f0(in))) > 0.5f);
}

/// What a matte surface must reflect to stand in for any other material.
HOST_DEVICE inline glm::vec3 matte_albedo(const PbrInputs& in) {
  // Over all angles, a rough dielectric reflects about 6% where it reflects 4% head on.
  const glm::vec3 f0 = dielectric_f0(in);
  const glm::vec3 gloss = saturated(f0 + min(0.5f * largest(f0), 0.02f));
  return glm::mix(gloss + (1.0f - largest(gloss)) * in.color, in.color, in.metallic);
}

struct BsdfSample {
  enum class Lobe : std::uint8_t { none, diffuse, glossy, refracted };

  Lobe lobe = Lobe::none;
  glm::vec3 direction{0.0f};
  glm::vec3 weight{0.0f};  ///< BSDF * nl / pdf.
  float pdf = 0.0f;
};

/// Lambert's lobe alone, with the members of `Bsdf` that a path needs.
struct MatteBsdf {
  glm::vec3 albedo;
  glm::vec3 normal;

  HOST_DEVICE glm::vec3 evaluate(glm::vec3 to_light) const {
    return albedo * max(glm::dot(normal, to_light), 0.0f);
  }
  HOST_DEVICE float pdf(glm::vec3 to_light) const {
    return max(glm::dot(normal, to_light), 0.0f) * (1.0f / pi);
  }
  HOST_DEVICE BsdfSample sample(float, glm::vec2 u) const {
    return {BsdfSample::Lobe::diffuse, cosine_direction(normal, u), albedo,
            sqrtf(1.0f - u.y) * (1.0f / pi)};
  }
};

/// A shading normal, bent until the eye's mirror image clears the face.
HOST_DEVICE inline glm::vec3 clearing_the_face(glm::vec3 normal, glm::vec3 face, glm::vec3 to_eye) {
  const glm::vec3 mirrored = glm::reflect(-to_eye, normal);
  const float least = min(0.9f * glm::dot(to_eye, face), 0.01f);
  const float height = glm::dot(mirrored, face);
  const float nv = glm::dot(normal, to_eye);
  if (height >= least && nv > 0.0f) return normal;
  return unit_or(to_eye + unit(mirrored + max(least - height, 0.0f) * face), face);
}

/// How a point scatters light to one eye: cloth fibres over a clearcoat over a base of metal, glass
/// and diffuse dielectric. Each layer takes its albedo from those below. It knows no light or
/// camera, only directions that leave the surface. Values are pi * BSDF * nl.
class Bsdf {
 public:
  glm::vec3 to_eye;
  glm::vec3 normal;
  glm::vec3 glossy_normal;
  PbrBase base{};
  /// Of glass: its share, and its index over that of the side that the eye is on.
  float glass = 0.0f;
  float glass_ior = 1.0f;
  glm::vec3 glass_tint{0.0f};

  Bsdf() = default;

  /// Lambert's.
  HOST_DEVICE Bsdf(glm::vec3 albedo, const Surface& surface, glm::vec3 eye)
      : to_eye(eye), normal(surface.normal), glossy_normal(normal), smooth_normal_(normal) {
    base.diffuse = albedo;
    base.alpha = base.ior = 1.0f;
  }

  /// No lobe is sharper than `min_roughness`.
  HOST_DEVICE Bsdf(const PbrInputs& in, const Surface& surface, bool from_behind, glm::vec3 eye,
                   float min_roughness = 0.0f)
      : to_eye(eye),
        normal(in.normal),
        glossy_normal(clearing_the_face(in.normal, surface.face_normal, eye)),
        smooth_normal_(surface.normal),
        nv_(max(glm::dot(glossy_normal, eye), 1e-4f)) {
    float left = 1.0f;
    if (largest(in.sheen) > 0.0f) {
      sheen_ = Sheen(in.sheen_roughness, saturated(glm::dot(normal, eye)));
      sheen_albedo_ = in.sheen * sheen_.albedo;
      left -= largest(sheen_albedo_);
    }
    if (in.clearcoat > 0.0f) {
      coat_normal_ = clearing_the_face(in.clearcoat_normal, surface.face_normal, eye);
      coat_nv_ = max(glm::dot(coat_normal_, eye), 1e-4f);
      coat_alpha_ = ggx_alpha(max(in.clearcoat_roughness, min_roughness));
      const glm::vec3 albedo = ggx_albedo(coat_alpha_, coat_nv_);
      coat_ = left * in.clearcoat;
      coat_albedo_ = coat_ * albedo.x * (0.04f + 0.96f * albedo.z);
      left -= coat_albedo_;
    }
    const float facing = min(f0_from_ior(in.ior) * in.specular, 0.98f);
    const float root = sqrtf(facing), rest = left * (1.0f - in.metallic);
    base = pbr_base(in.color, left * in.metallic, rest * (1.0f - in.transmission),
                    saturated(facing * in.specular_color), (1.0f + root) / (1.0f - root),
                    max(in.roughness, min_roughness), nv_);
    const glm::vec3 f0 = glm::mix(facing * in.specular_color, in.color, in.metallic);
    // A very high index reflects alike at all angles, so its lobe has the shape of a white metal's.
    const float evenness = 2.0f * facing - 1.0f;
    metallic_ = max(in.metallic, evenness);
    f0_ = max((f0.r + f0.g + f0.b) * (1.0f / 3.0f), evenness);
    if (in.transmission > 0.0f) {
      glass = rest * in.transmission;
      glass_ior = from_behind ? 1.0f / in.ior : in.ior;
      // Light crosses a solid's surface twice.
      glass_tint = glm::sqrt(saturated(in.color));
    }
  }

  HOST_DEVICE bool has_coat() const { return coat_ > 0.0f; }
  HOST_DEVICE bool has_sheen() const { return sheen_.albedo > 0.0f; }

  /// Lets a compiler leave out the code of layers that are known to be absent.
  HOST_DEVICE void keep_only_base() { glass = coat_ = sheen_.albedo = 0.0f; }

  HOST_DEVICE glm::vec3 coat_albedo() const { return glm::vec3(coat_albedo_); }
  HOST_DEVICE glm::vec3 sheen_albedo() const { return sheen_albedo_; }
  HOST_DEVICE glm::vec3 diffuse_albedo() const { return base.diffuse + sheen_albedo_; }
  /// Of the base's glossy lobe, with that of its glass.
  HOST_DEVICE glm::vec3 glossy_albedo() const {
    return glass > 0.0f ? base.specular + glass * fresnel(nv_, glass_ior) : base.specular;
  }

  /// The factor on Lambert's lobe for light from one direction. A mapped normal's light fades
  /// before the smooth surface's terminator (Chiang et al. 2019).
  HOST_DEVICE float matte(glm::vec3 to_light) const {
    const float nl = max(glm::dot(normal, to_light), 0.0f);
    if (nl * largest(absolute(normal - smooth_normal_)) == 0.0f) return nl;
    const float g =
        saturated(glm::dot(smooth_normal_, to_light) / (nl * glm::dot(smooth_normal_, normal)));
    return nl * g * (1.0f + g * (1.0f - g));
  }

  /// The mean of that over a lamp whose vector form factor has this direction and `size`. Both of
  /// its clamps are rounded off, by a fit that is within 5%.
  HOST_DEVICE float matte_under(glm::vec3 to_light, float size) const {
    const float tilt = glm::dot(smooth_normal_, normal), cosine = glm::dot(normal, to_light);
    const float spread = size * saturated(1.0f - tilt * tilt);
    const float nl = 0.5f * (cosine + sqrtf(cosine * cosine + 0.5f * spread));
    const float ratio = min(glm::dot(smooth_normal_, to_light) / max(nl * tilt, 1e-6f), 100.0f);
    const float g =
        saturated(0.5f * (1.0f + ratio - sqrtf((1.0f - ratio) * (1.0f - ratio) + 1.45f * spread)));
    return nl * g * (1.0f + g * (1.0f - g));
  }

  HOST_DEVICE glm::vec3 diffuse(glm::vec3 to_light) const {
    const float lit = matte(to_light);
    if (min(lit, sheen_.albedo) == 0.0f) return base.diffuse * lit;
    return lit * (base.diffuse + sheen_albedo_ * (sheen_.lobe(normal, to_light, to_eye) /
                                                  glm::dot(normal, to_light)));
  }

  /// `blur` widens the lobes, for light that is spread about that direction.
  HOST_DEVICE glm::vec3 glossy(glm::vec3 to_light, float blur = 0.0f, bool of_base = true,
                               bool of_coat = true) const {
    return reflect_with(to_light, of_base, of_coat, [=](float alpha, auto... directions) {
      return ggx_lobe(widened(alpha, blur), directions...);
    });
  }

  /// For a round lamp, whose disc has a half-angle of that sine.
  HOST_DEVICE glm::vec3 glossy_under_disc(glm::vec3 to_light, float sine) const {
    return reflect_with(to_light, true, true, [=](float alpha, auto... directions) {
      return ggx_lobe_under_disc(sine, alpha, directions...);
    });
  }

  /// Reflection alone. Only `sample` finds the ways through glass.
  HOST_DEVICE glm::vec3 evaluate(glm::vec3 to_light) const {
    return diffuse(to_light) + glossy(to_light);
  }

  HOST_DEVICE RoundLobe base_lobe() const {
    return ggx_round_lobe(glossy_normal, to_eye, base.alpha, metallic_, f0_);
  }
  HOST_DEVICE RoundLobe coat_lobe() const {
    return ggx_round_lobe(coat_normal_, to_eye, coat_alpha_, 0.0f, glass_f0);
  }

  HOST_DEVICE CosineLobe base_cosine_lobe() const {
    return ggx_cosine_lobe(glossy_normal, to_eye, base.alpha, f0_);
  }
  HOST_DEVICE CosineLobe coat_cosine_lobe() const {
    return ggx_cosine_lobe(coat_normal_, to_eye, coat_alpha_, glass_f0);
  }
  HOST_DEVICE CosineLobe sheen_cosine_lobe() const { return sheen_.shape(normal, to_eye); }

  /// With which `sample` reflects into that direction, by solid angle.
  HOST_DEVICE float pdf(glm::vec3 to_light) const {
    const glm::vec4 pmf = lobe_pmf();
    float sum = pmf.x * max(glm::dot(normal, to_light), 0.0f) / pi;
    if (nv_ == 0.0f) return sum;
    const glm::vec3 halfway = unit(to_light + to_eye);
    float of_base = pmf.y;
    if (glass > 0.0f) of_base += pmf.w * fresnel(saturated(glm::dot(to_eye, halfway)), glass_ior);
    sum += of_base * reflection_pdf(base.alpha, glossy_normal, halfway, nv_);
    if (coat_ > 0.0f) sum += pmf.z * reflection_pdf(coat_alpha_, coat_normal_, halfway, coat_nv_);
    return sum;
  }

  /// `pick` chooses the lobe, and `u` the direction in it.
  HOST_DEVICE BsdfSample sample(float pick, glm::vec2 u) const {
    using Lobe = BsdfSample::Lobe;
    const glm::vec4 pmf = lobe_pmf();
    BsdfSample out{Lobe::diffuse};
    if (pick < pmf.x || nv_ == 0.0f) {
      out.direction = cosine_direction(normal, u);
    } else {
      pick -= pmf.x;
      const bool on_coat = pick < pmf.z;
      const glm::vec3 facet = sample_visible_facet(on_coat ? coat_normal_ : glossy_normal, to_eye,
                                                   on_coat ? coat_alpha_ : base.alpha, u);
      pick -= pmf.z + pmf.y;
      if (glass > 0.0f && pick > pmf.w * fresnel(saturated(glm::dot(to_eye, facet)), glass_ior)) {
        // Rough glass keeps the light that its facets would shadow, as if it had bounced out.
        return {Lobe::refracted, unit(glm::refract(-to_eye, facet, 1.0f / glass_ior)),
                glass_tint * (glass / pmf.w), 1.0f / (base.alpha * base.alpha)};
      }
      out = {Lobe::glossy, glm::reflect(-to_eye, facet)};
    }
    out.pdf = pdf(out.direction);
    if (!(out.pdf > 0.0f)) return {};
    out.weight = evaluate(out.direction) / (pi * out.pdf);
    return out;
  }

 private:
  /// `lobe` has the arguments and the meaning of `ggx_lobe`.
  template <class Lobe>
  HOST_DEVICE glm::vec3 reflect_with(glm::vec3 to_light, bool of_base, bool of_coat,
                                     Lobe lobe) const {
    if (!(min(nv_, glm::dot(smooth_normal_, to_light)) > 0.0f)) return glm::vec3(0.0f);
    const glm::vec3 halfway = unit(to_light + to_eye);
    const float cosine = saturated(glm::dot(to_eye, halfway));
    glm::vec3 sum = facet_reflectance(base, cosine);
    if (glass > 0.0f) sum += glass * fresnel(cosine, glass_ior);
    sum *= of_base ? lobe(base.alpha, glossy_normal, halfway, to_light, nv_) : 0.0f;
    if (!of_coat || coat_ == 0.0f) return sum;
    return sum + coat_ * fresnel(cosine, 1.5f) *
                     lobe(coat_alpha_, coat_normal_, halfway, to_light, coat_nv_);
  }

  /// Of the diffuse lobes, the base's glossy one, the clearcoat and the glass.
  HOST_DEVICE glm::vec4 lobe_pmf() const {
    const glm::vec4 albedos(largest(diffuse_albedo()), largest(base.specular), coat_albedo_, glass);
    return albedos / max(albedos.x + albedos.y + albedos.z + albedos.w, 1e-20f);
  }

  glm::vec3 smooth_normal_;
  float nv_ = 0.0f;  ///< 0 for Lambert's, which has no glossy lobe.
  float metallic_ = 0.0f;
  float f0_ = 0.0f;  ///< The mean of the base's channels.
  Sheen sheen_;
  glm::vec3 sheen_albedo_{0.0f};
  float coat_ = 0.0f;
  float coat_albedo_ = 0.0f;
  float coat_alpha_ = 1.0f;
  float coat_nv_ = 1.0f;
  glm::vec3 coat_normal_{0.0f, 0.0f, 1.0f};
};

}  // namespace shadecast
