#include "scene/look/surfel_layout.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace shadecast {
namespace {

/// From barycentrics that may lie outside a triangle, those of its nearest point.
glm::vec3 nearest_barycentrics(glm::vec3 barycentrics, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
  const glm::vec3 corners[] = {a, b, c}, point = interpolate(barycentrics, a, b, c);
  glm::vec3 best = barycentrics;
  float least = far_away;
  for (int opposite = 0; opposite < 3; ++opposite) {
    if (!(barycentrics[opposite] <= 0.0f)) continue;
    const int from = (opposite + 1) % 3, to = (opposite + 2) % 3;
    const glm::vec3 edge = corners[to] - corners[from];
    const float along = saturated(glm::dot(point - corners[from], edge) / glm::dot(edge, edge));
    const float distance = glm::distance(point, corners[from] + along * edge);
    if (!(distance < least)) continue;
    least = distance;
    best[opposite] = 0.0f, best[from] = 1.0f - along, best[to] = along;
  }
  return best;
}

/// Keeps the best of the points that it is offered, for each cell and facing.
class SiteChooser {
 public:
  SiteChooser(const SurfelGrid& grid, std::size_t most)
      : grid_(grid), most_(most), slots_(std::bit_ceil(2 * most)) {}

  bool is_full() const { return chosen_.size() > most_; }

  /// Rows half a cell apart, along the triangle's longest side, so that a sliver costs little.
  void cover(Hit hit, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    const glm::vec3 across = glm::cross(b - a, c - a) * 0x1p40f;  // Or its square could underflow.
    const glm::vec3 normal = unit(across);
    if (is_full() || normal == glm::vec3(0.0f)) return;
    const glm::vec3 sides(glm::distance(b, c), glm::distance(c, a), glm::distance(a, b));
    const float base = largest(sides), step = 0.5f * grid_.spacing;
    if (base < 0.25f * step) {
      // A fine mesh's triangles mostly lie beside the last one's, and add nothing.
      glm::vec3& last = last_small_[facing_of(normal)];
      if (largest(absolute(a - last)) < 0.5f * step) return;
      last = a;
    }
    const int apex = sides.x == base ? 0 : sides.y == base ? 1 : 2;
    const float twice_area = glm::length(across) * 0x1p-40f;
    // How the barycentrics of the second and third corner change with the position.
    const glm::vec3 to_second = glm::cross(c - a, normal) / twice_area;
    const glm::vec3 to_third = glm::cross(normal, b - a) / twice_area;
    const int rows = 1 + static_cast<int>(twice_area / (base * step));
    for (int row = 0; row < rows; ++row) {
      // The odd offsets keep sites off the edges and planes where other surfaces tend to meet.
      const float height = (row + 0.371f) / rows;
      const int columns = 1 + static_cast<int>((1.0f - height) * base / step);
      for (int column = 0; column < columns; ++column) {
        glm::vec3 barycentrics(height);
        barycentrics[(apex + 1) % 3] = (1.0f - height) * (column + 0.463f) / columns;
        barycentrics[(apex + 2) % 3] = 1.0f - height - barycentrics[(apex + 1) % 3];
        // Pixels blend surfels as if each lay in the middle of its cell. Slanted rows would make a
        // saw of a shadow's straight edge.
        const glm::vec3 at = grid_.in_cells(interpolate(barycentrics, a, b, c));
        const glm::vec3 way = 0.98f * (glm::floor(at) + 0.5f - at) * grid_.spacing;
        const glm::vec2 change(glm::dot(way, to_second), glm::dot(way, to_third));
        const glm::vec3 centred = barycentrics + glm::vec3(-change.x - change.y, change);
        if (glm::all(glm::greaterThan(centred, glm::vec3(0.0f)))) {
          hit.u = centred.y;
          hit.v = centred.z;
          offer_both_sides(hit, interpolate(centred, a, b, c), normal);
          // On a slope the middle may lie over the next cell, and this one still needs a site.
          if (glm::floor(grid_.in_cells(interpolate(centred, a, b, c))) == glm::floor(at)) continue;
        }
        // The middle lies off the triangle. A site that is as near to it as can be lies alike in
        // every cell along an edge, where a row's own points would break a thin shadow into dashes.
        const glm::vec3 nearest =
            glm::mix(nearest_barycentrics(centred, a, b, c), barycentrics, 0.1f);
        if (glm::floor(grid_.in_cells(interpolate(nearest, a, b, c))) == glm::floor(at))
          barycentrics = nearest;
        hit.u = barycentrics.y;
        hit.v = barycentrics.z;
        offer_both_sides(hit, interpolate(barycentrics, a, b, c), normal);
      }
    }
  }

  /// A Fibonacci spiral.
  void cover(const Hit& hit, const Sphere& sphere) {
    const float radius = sphere.radius / (0.5f * grid_.spacing);
    const int count = 8 + static_cast<int>(4.0f * pi * radius * radius);
    for (int i = 0; i < count && !is_full(); ++i) {
      const float z = 1.0f - (2.0f * i + 1.0f) / count;
      const float turn = static_cast<float>(i * 2654435769U) * 0x1p-32f;
      const glm::vec3 normal(std::sqrt(1.0f - z * z) * around_circle(turn), z);
      offer_both_sides(hit, sphere.center + sphere.radius * normal, normal);
    }
  }

  /// Sites are sorted by cell, so that neighbours in memory trace similar rays.
  SurfelLayout finish() && {
    slots_ = {};
    std::ranges::sort(chosen_, {}, &Choice::key);
    const auto cell_of = [&](std::size_t i) {
      return static_cast<std::uint32_t>(chosen_[i].key >> 3);
    };
    const auto starts_cell = [&](std::size_t i) { return i == 0 || cell_of(i) != cell_of(i - 1); };
    std::size_t cells = 0;
    for (std::size_t i = 0; i < chosen_.size(); ++i) cells += starts_cell(i) ? 1 : 0;

    SurfelLayout layout{grid_, Vector<SurfelCell>(std::bit_ceil(2 * cells + 4))};
    layout.sites.reserve(chosen_.size());
    const auto size = static_cast<std::uint32_t>(layout.cells.size());
    for (std::uint32_t i = 0, slot = 0; i < chosen_.size(); ++i) {
      if (starts_cell(i)) {
        slot = SurfelGrid::first_slot(cell_of(i), size);
        while (layout.cells[slot].key != SurfelCell::vacant) slot = (slot + 1) & (size - 1);
        layout.cells[slot] = {cell_of(i), i};
      }
      layout.cells[slot].facings |= 1U << (chosen_[i].key & 7);
      layout.sites.push_back(chosen_[i].site);
    }
    return layout;
  }

 private:
  struct Choice {
    std::uint64_t key;  ///< The cell's, and then three bits for the facing.
    float cost;
    SurfelSite site;
  };

  void offer_both_sides(Hit hit, glm::vec3 position, glm::vec3 normal) {
    offer(hit, position, normal);
    hit.back = !hit.back;
    offer(hit, position, -normal);
  }

  /// The outermost sheet wins, since it hides the others, and on that the point nearest the middle.
  void offer(const Hit& hit, glm::vec3 position, glm::vec3 normal) {
    if (is_full()) return;
    const glm::vec3 at = grid_.in_cells(position);
    const glm::ivec3 cell(at);
    const glm::vec3 off_middle = at - glm::vec3(cell) - 0.5f;
    const Choice choice{std::uint64_t{SurfelGrid::key_of(cell)} << 3 | facing_of(normal),
                        glm::dot(off_middle, off_middle - 4.0f * normal),
                        {position, normal, hit}};
    for (std::size_t slot = choice.key * 0x9e3779b97f4a7c15 >> 32;; ++slot) {
      std::uint32_t& number = slots_[slot & (slots_.size() - 1)];
      if (number == 0) {
        chosen_.push_back(choice);
        number = chosen_.size();
        return;
      }
      if (Choice& known = chosen_[number - 1]; known.key == choice.key) {
        if (choice.cost < known.cost) known = choice;
        return;
      }
    }
  }

  SurfelGrid grid_;
  std::size_t most_;
  std::vector<std::uint32_t> slots_;  ///< One more than a place in `chosen_`, or 0.
  std::vector<Choice> chosen_;
  std::vector<glm::vec3> last_small_{6, glm::vec3(far_away)};  ///< For each facing.
};

/// A cell on a plain surface has two surfels, and one in a tangle four to six. The mean over all
/// cells takes in the tangle's thin fringe, so its bound is lower than that of `is_in_tangle`.
bool is_mostly_tangle(const SurfelLayout& layout) {
  constexpr double min_mean_surfels = 3.8;
  const auto cells = std::ranges::count_if(layout.cells, &SurfelCell::count);
  return layout.sites.size() > min_mean_surfels * cells;
}

double surface_area(const Geometry& geometry) {
  double area = 0.0;
  geometry.for_each_triangle([&](const Hit&, glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    area += 0.5 * glm::length(glm::cross(b - a, c - a));
  });
  for (const Sphere& sphere : geometry.spheres) area += 4.0 * pi * sphere.radius * sphere.radius;
  return area;
}

}  // namespace

SurfelLayout lay_out_surfels(const Geometry& geometry, double subject_side, int resolution) {
  const std::size_t most = std::min<std::size_t>(24UL * resolution * resolution, max_surfels);
  // Sheets that lie close together share sites, so the area only bounds the time that this takes.
  double spacing =
      std::max({subject_side / resolution,
                1.0 * largest(geometry.bounds.high - geometry.bounds.low) / SurfelGrid::max_cells,
                std::sqrt(surface_area(geometry) / most)});
  for (;; spacing *= 1.3) {
    // The odd margin keeps the faces of a box off the cells' walls.
    SiteChooser chooser(
        {geometry.bounds.low - static_cast<float>(2.43 * spacing), static_cast<float>(spacing)},
        most);
    geometry.for_each_triangle([&](const auto&... triangle) { chooser.cover(triangle...); });
    geometry.for_each_sphere([&](const auto&... sphere) { chooser.cover(sphere...); });
    if (chooser.is_full()) continue;
    SurfelLayout layout = std::move(chooser).finish();
    if (3 * layout.sites.size() <= most || !is_mostly_tangle(layout)) return layout;
  }
}

std::shared_ptr<const SurfelLayout> SurfelLayoutCache::layout(
    const std::shared_ptr<const Geometry>& geometry, double subject_side, int resolution) {
  if (geometry != geometry_.lock() || subject_side != subject_side_ || resolution != resolution_) {
    layout_ =
        std::make_shared<const SurfelLayout>(lay_out_surfels(*geometry, subject_side, resolution));
    geometry_ = geometry;
    subject_side_ = subject_side;
    resolution_ = resolution;
  }
  return layout_;
}

}  // namespace shadecast
