#pragma once

// The integrators' constants. Each trades time against noise, blur or bias.

namespace shadecast::tuning {

// Layers

/// Each shading may cast rays through all of a ray's layers. So past this many, those that are too
/// faint to change a byte leave their opacity to the next one.
inline constexpr int layers_shaded_alone = 32;
inline constexpr float faintest_layer = 1.0f / 256.0f;
/// The bound that those two set on the shadings of one sample, with its ground.
inline constexpr int max_shadings_per_sample = layers_shaded_alone + 256 + 2;
/// How many layers a shadow ray remembers, to tell a doubled face from two. A BVH holds coincident
/// faces side by side, so a ray meets them nearly in a row.
inline constexpr int remembered_layers = 8;

// Samples that share a shading

/// Under `direct`, a shading's texture filter grows by this much for each further sample that it
/// stands for. That is less than their area would suggest, since a trilinear filter blurs more than
/// their box would.
inline constexpr float filter_growth = 0.17f;
/// A smaller sphere's highlight may fit in one pixel, so each of its samples is shaded.
inline constexpr float min_shared_sphere_pixels = 24.0f;
/// Under `baked`, a triangle whose corners' normals have a smaller cosine shares no shading with
/// its neighbours.
inline constexpr float min_sharing_cosine = 0.95f;
/// A pixel that covers at most this many texels of a normal map is shaded twice, not four times.
inline constexpr float max_halved_normal_texels = 6.0f;
/// One that lies inside a triangle is shaded once if it covers at most this many texels of the
/// normal map and of the colour map, and if the smooth normal turns by at most this angle in it.
inline constexpr float max_whole_normal_texels = 3.0f, max_whole_color_texels = 8.0f;
inline constexpr float max_whole_turn = 0.02f;

// Shadows

/// What a pixel spends on the penumbra of a lamp that has a size. Under `baked` a lamp gets its
/// part of the light times this.
inline constexpr int penumbra_rays = 32;
/// Under `baked`, a pixel casts at least this many rays to a sharp lamp where the surfels agree
/// about it, and the second number where they do not.
inline constexpr int min_settled_rays = 2, min_penumbra_rays = 4;
/// A panorama's sun that gives less of a point's light than this has only the surfels' shadows.
inline constexpr float min_traced_part = 0.15f;
/// Its highlight counts too, as on a surface with this lobe and albedo.
inline constexpr float glare_alpha = 0.25f, glare_albedo = 0.3f;
/// A shadow ray starts from the smooth surface that the normals suggest. That moves cast shadows,
/// so the offset fades out by this sine of the ray's height over the face, where it is not needed.
inline constexpr float terminator_fade = 0.25f;
/// Ambient occlusion stays 3 degrees above the horizon, clear of a smooth mesh's neighbouring
/// faces.
inline constexpr float occlusion_disc = 0.997f;
/// Render space keeps the scene within a few units of its origin, so past this lies no shadow.
inline constexpr float ground_horizon = 1e6f;
/// In a framed picture the ground's shadow fades over this fraction of each side. The frame leaves
/// a tenth around the subject.
inline constexpr float ground_fade = 0.12f;
/// For each source of light. They leave a texel's noise under 1% of the shadow.
inline constexpr int ground_texel_rays = 128;

// Specular chains

inline constexpr int max_chain_surfaces = 24;
/// `direct` has no `bounces` to limit the reflections inside glass.
inline constexpr int direct_reflections = 8;
/// A fainter ray changes no more than one level of a white pixel.
inline constexpr float min_chain_throughput = 0.004f;
/// Glass that refracts sends a reflected ray too if that weighs this much. So 4% at normal
/// incidence does not, and a grazing edge does.
inline constexpr float min_fork_throughput = 0.06f;
/// Under `baked`, one ray stands for a lobe fully below the first roughness, and not at all above
/// the second.
inline constexpr float chain_roughness_low = 0.07f, chain_roughness_high = 0.12f;
/// Between these albedos, a sharp reflection becomes worth the shading of what it shows.
inline constexpr float chain_albedo_low = 0.08f, chain_albedo_high = 0.2f;

// Glossy lobes under `baked`

/// With fewer lookups in the panorama, a window shows several times in a rough surface. Their
/// spiral is better balanced with 12 or 13 than with 16.
inline constexpr int panorama_taps = 12;
/// Each is blurred a little less than its part of the lobe, since the blur's tail adds to the
/// lobe's.
inline constexpr float tap_blur = 0.9f;
/// A blur that reached under the horizon would bring light from behind the surface. So its
/// roughness is at most this times the root of the lookup's height.
inline constexpr float tap_blur_by_height = 0.45f;
/// A normal that is mapped 45 degrees off takes its sky from about a third of the way back.
inline constexpr float sky_axis_pull = 1.5f;

/// What a pixel spends on a lobe whose rays differ by as much as the pixel's whole light.
inline constexpr float glossy_rays = 80.0f;
/// The bake may miss what blocks a lobe. So the variance of its visibility is at least this times
/// the fraction of the point's sky that is occluded.
inline constexpr float guess_doubt = 0.2f;
/// The most for a reflection, and what rough glass gets.
inline constexpr float max_glossy_rays = 96.0f, rough_glass_rays = 48.0f;
/// A rough lobe whose view of other surfaces is worth fewer rays than this takes only shadow rays,
/// and at most the second number.
inline constexpr float min_rays_for_rest = 2.0f, max_glossy_shadow_rays = 32.0f;
/// But not one that reflects more than this, as an error in the guess would show.
inline constexpr float max_shadowed_albedo = 0.15f;
/// A narrower lobe's rays agree more, and it gets fewer in proportion.
inline constexpr float wide_roughness = 0.15f;
/// A lobe that is worth fewer rays keeps the bake's guess.
inline constexpr float min_glossy_rays = 5.0f;
/// The same for one that cannot pool its rays with its neighbours', as when it is seen in a mirror.
inline constexpr float min_unpooled_rays = 12.0f;
/// The guess counts as much as this many rays of such a lobe that is rougher than the second number
/// below, and for nothing in one that is sharper than the first.
inline constexpr float guess_rays = 8.0f;
inline constexpr float guess_roughness_low = 0.1f, guess_roughness_high = 0.4f;
/// A sharper lobe shows things that the bake knows nothing of, so it always gets a ray.
inline constexpr float sharp_roughness = 0.25f;
/// But not for less light than this, which is three of the darkest sRGB levels.
inline constexpr float min_glossy_light = 1e-3f;
/// Such a lone ray stays in this part of the lobe. One in GGX's long tail would leave a speck.
inline constexpr float sharp_lobe_core = 0.9f;
/// Noise in a darker pixel shows no more than it does in one of this brightness.
inline constexpr float dark_pixel = 0.05f;
/// A ray that reaches an area light through glass sees it blurred by this fraction of its
/// lobe's width. That widens the lobe by a sixth, and takes away most of the grain in frosted
/// glass.
inline constexpr float lamp_blur = 0.6f;
/// To a glossy ray, a rougher metal is matte.
inline constexpr float max_glossy_roughness = 0.6f;
inline constexpr int max_glossy_surfaces = 8;

// Filtering glossy light

/// A lobe as wide as this blurs what lies a tenth of a small picture away by the filter's radius.
inline constexpr float filtered_alpha = 0.06f;
/// A sharper one shows other things at each site of a pixel, so its rays are not pooled.
inline constexpr float min_pooled_alpha = 0.03f;
/// Against pooled rays, the guess counts as this many.
inline constexpr float pooled_guess_rays = 2.0f;
/// A neighbour's weight falls to a quarter if it lies this many pixels off the tangent plane,
inline constexpr float filter_height_pixels = 2.0f;
/// or if its normal is turned by the lobe's alpha plus this.
inline constexpr float min_filter_turn = 0.05f;

// Filtering edges

/// The fraction of their difference that two pixels trade at most. Past 16 samples it falls with
/// their number.
inline constexpr float edge_trade = 1.0f / 48.0f;
/// The difference counts up to this times the darker pixel. So that gains at most half of its own
/// light from one neighbour, however bright an emitter or a glint is.
inline constexpr float max_edge_contrast = 24.0f;

// Paths

inline constexpr int max_refractions = 24;
/// Past its first vertex, a path samples at most this many lamps. The bake's filter makes up for
/// fewer, and for fewer still under a panorama, where lamps give only a part of the light.
inline constexpr int max_sampled_lamps = 4, max_baked_sampled_lamps = 2,
                     max_sampled_lamps_under_panorama = 1;
/// To the bake's paths, a rougher metal is matte.
inline constexpr float max_polished_roughness = 0.3f;
/// Russian roulette starts below this throughput. The bake's filter makes up for an earlier start.
inline constexpr float roulette_throughput = 0.25f, baked_roulette_throughput = 1.0f;
/// How far a vertex steps back along its ray, in units of its position's rounding error.
inline constexpr float vertex_retreat = 64.0f;
/// A shadow ray stops at this fraction of the way to an emitter. Lifting its start moves it less.
inline constexpr float emitter_reach = 0.995f;

// Solving the light at a point

/// A surfel in the dark stops after an eighth of the paths at the earliest, and not before these.
inline constexpr int min_dark_paths = 4;
/// A surface within this many cells of a surfel may cover it.
inline constexpr float covering_distance = 2.0f;
/// A surfel is in a tangle if the six cells beside its own hold this many, of at most 36. It then
/// takes a quarter of the paths, but at least the second number.
inline constexpr int tangle_surfels = 26, min_tangle_paths = 8;
/// Only a ray at least this high over the tangent plane measures the clearance. Lower ones meet the
/// point's own curved surface.
inline constexpr float clearance_height = 0.3f;
/// Where most rays meet back faces, the point may lie just inside another shape.
inline constexpr float buried_clearance = 0.1f;
/// A surfel whose paths all reached the sky checks a soft lamp with this many rays at first.
inline constexpr int open_lamp_rays = 8;
/// A sharp shadow is traced for each pixel, so a surfel only needs to show where its edges are.
inline constexpr int sharp_lamp_rays = 4;
/// A soft lamp's rays double while one of them carries more than this fraction of the point's
/// light, as deep in the shadow of a bright lamp, up to the second number times the paths.
inline constexpr float visible_lamp_ray = 0.03f;
inline constexpr int max_lamp_rays_per_path = 4;

// Filtering bounced light

/// A difference of this many variances halves a neighbour's weight.
inline constexpr float filter_variances = 4.0f;
/// A neighbour that weighs less than this, against the surfel itself, is not worth a ray.
inline constexpr float min_filter_weight = 0.02f;
/// Where less than the first fraction of the sky is open, too few paths find it, so it is pooled as
/// well. Above the second fraction it stays sharp.
inline constexpr float faint_sky_low = 0.15f, faint_sky_high = 0.3f;

// Looking light up

/// A surfel whose normal has a smaller cosine with the point's says nothing about it.
inline constexpr float min_surfel_cosine = 0.05f;
/// Surfels that face along an axis are passed over at a face whose normal has less of that axis.
inline constexpr float min_facing = -0.2f;
/// One that weighs less is worth neither blending nor a ray.
inline constexpr float min_surfel_weight = 0.015f;
/// A surfel in the dark is most likely buried, where no camera looks.
inline constexpr float dark_surfel_weight = 0.03f;
/// A ray to a surfel ends above it by this fraction of its length, to clear a convex bend.
inline constexpr float surfel_ray_lift = 0.3f;
/// A point whose surfels weigh less than this together lies in a crevice, and is solved by itself.
inline constexpr float min_look_up_weight = 0.05f;
/// So is one whose surfels lie this many pixels apart, as on a vast floor. They would lose shadows.
inline constexpr float max_spacing_pixels = 24.0f;
/// The fewest paths of such a point, however little of its pixel it covers.
inline constexpr int min_crevice_paths = 4;
/// A pixel's points share a look-up within this fraction of the surfels' spacing, and this angle
/// between their normals.
inline constexpr float shared_look_up_reach = 0.4f, shared_look_up_angle = 0.25f;
/// A surfel is on a ledge if it lies this many cells over the point's own sheet, and its normal has
/// at least that cosine with the point's.
inline constexpr float min_ledge = 0.1f, min_ledge_cosine = 0.5f;
/// A point casts rays to a large lamp too if such surfels weigh this much against those that it
/// blends, and it sees at least that much of the lamp.
inline constexpr float min_ledge_weight = 0.15f, min_ledge_visibility = 0.3f;
/// A lamp's visibility this near to 0 or 1 means that the surfels agree, and there is no penumbra.
inline constexpr float settled_visibility = 1e-3f;
/// The emitters that a point sees make one lamp, blurred by the first number, and by the second
/// times the spread of their directions.
inline constexpr float min_glow_blur = 0.05f, glow_blur = 0.7f;
/// Bounds that lamp's strength when it lies on the horizon.
inline constexpr float min_glow_cosine = 0.1f;

}  // namespace shadecast::tuning
