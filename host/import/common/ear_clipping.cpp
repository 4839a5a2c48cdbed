#include "import/common/ear_clipping.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <queue>

namespace shadecast {
namespace {

using Point = glm::dvec2;
using Triangle = std::array<Point, 3>;

/// Positive if c lies to the left of the line from a to b.
double side(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct Box {
  Point low;
  Point high;

  bool touches(const Triangle& t) const {
    if (glm::any(glm::lessThan(high, glm::min(t[0], glm::min(t[1], t[2])))) ||
        glm::any(glm::greaterThan(low, glm::max(t[0], glm::max(t[1], t[2]))))) {
      return false;
    }
    return reaches(t[0], t[1]) && reaches(t[1], t[2]) && reaches(t[2], t[0]);
  }

  /// Whether any of the box is on the line from a to b, or to its left.
  bool reaches(Point a, Point b) const {
    return side(a, b, {b.y > a.y ? low.x : high.x, b.x > a.x ? high.y : low.y}) >= 0;
  }
};

class EarClipper {
 public:
  EarClipper(std::span<const Point> outline, std::vector<glm::uvec3>& triangles)
      : points_(outline),
        triangles_(triangles),
        corners_(outline.size()),
        tree_(outline.size()),
        boxes_(outline.size()),
        left_(static_cast<unsigned>(outline.size())),
        steps_left_(steps_per_corner * left_) {
    for (unsigned i = 0; i < left_; ++i) corners_[i] = {(i + left_ - 1) % left_, (i + 1) % left_};
    std::iota(tree_.begin(), tree_.end(), 0);
    build_tree(0, left_);
  }

  bool run() {
    // One round is enough unless the outline touches itself.
    for (unsigned before = 0; left_ > 2 && left_ != before && steps_left_ > 0;) {
      before = left_;
      clip_round();
    }
    // Rounding can leave a sliver of nearly collinear corners that has no ear, and no area.
    constexpr double sliver = 1e-9;
    const Point size = boxes_[boxes_.size() / 2].high - boxes_[boxes_.size() / 2].low;
    return fan_the_rest() <= sliver * glm::dot(size, size);
  }

 private:
  /// Combs and spirals of a million corners need a few hundred.
  static constexpr std::int64_t steps_per_corner = 2000;

  struct Corner {
    unsigned previous;
    unsigned next;
    unsigned queued = 0;  ///< How often it is in the queue.
    bool clipped = false;
  };

  Triangle ear_at(unsigned i) const {
    return {points_[corners_[i].previous], points_[i], points_[corners_[i].next]};
  }

  double turn(unsigned i) const {
    const Triangle ear = ear_at(i);
    return side(ear[0], ear[1], ear[2]);
  }

  /// A k-d tree without pointers: the node of a range of `tree_` is its middle entry.
  void build_tree(unsigned first, unsigned last) {
    if (first == last) return;
    Box box{points_[tree_[first]], points_[tree_[first]]};
    for (unsigned i = first; i < last; ++i) {
      box = {glm::min(box.low, points_[tree_[i]]), glm::max(box.high, points_[tree_[i]])};
    }
    const int axis = box.high.x - box.low.x > box.high.y - box.low.y ? 0 : 1;
    const unsigned middle = std::midpoint(first, last);
    std::nth_element(tree_.begin() + first, tree_.begin() + middle, tree_.begin() + last,
                     [&](unsigned a, unsigned b) { return points_[a][axis] < points_[b][axis]; });
    boxes_[middle] = box;
    build_tree(first, middle);
    build_tree(middle + 1, last);
  }

  /// If any corner lies in an ear, so does one that is not convex. Those at the ear's own corners
  /// are the far sides of slits, and do not count.
  bool is_blocked(const Triangle& ear, unsigned first, unsigned last) {
    if (first == last) return false;
    --steps_left_;
    const unsigned middle = std::midpoint(first, last);
    if (!boxes_[middle].touches(ear)) return false;
    const unsigned i = tree_[middle];
    const Point point = points_[i];
    if (!corners_[i].clipped && point != ear[0] && point != ear[1] && point != ear[2] &&
        Box{point, point}.touches(ear) && turn(i) <= 0) {
      return true;
    }
    return is_blocked(ear, first, middle) || is_blocked(ear, middle + 1, last);
  }

  /// A repeated corner or the tip of a slit. A corner on a straight edge is neither, and stays,
  /// because a neighbouring face may share it.
  bool is_redundant(unsigned i) const {
    const Triangle ear = ear_at(i);
    return turn(i) == 0 && glm::dot(ear[0] - ear[1], ear[2] - ear[1]) >= 0;
  }

  void enqueue(unsigned i) {
    ++corners_[i].queued;
    queue_.push(i);
  }

  /// Sends the neighbours to the back of the queue, which keeps ears small and quick to test.
  void unlink(unsigned i) {
    Corner& corner = corners_[i];
    corner.clipped = true;
    corners_[corner.previous].next = corner.next;
    corners_[corner.next].previous = corner.previous;
    start_ = corner.next;
    --left_;
    for (const unsigned neighbour : {corner.previous, corner.next}) {
      enqueue(neighbour);
      changed_.push_back(neighbour);
    }
  }

  /// A redundant corner hides the true angle there, so none may remain when an ear is tested.
  void drop_redundant() {
    while (!changed_.empty() && left_ > 2) {
      const unsigned i = changed_.back();
      changed_.pop_back();
      if (!corners_[i].clipped && is_redundant(i)) unlink(i);
    }
  }

  void clip_round() {
    for (unsigned k = 0, i = start_; k < left_; ++k, i = corners_[i].next) {
      enqueue(i);
      changed_.push_back(i);
    }
    steps_left_ -= left_;
    for (drop_redundant(); !queue_.empty() && left_ > 2 && steps_left_ > 0; drop_redundant()) {
      const unsigned i = queue_.front();
      queue_.pop();
      Corner& corner = corners_[i];
      if (--corner.queued > 0 || corner.clipped || turn(i) <= 0) continue;
      if (is_blocked(ear_at(i), 0, static_cast<unsigned>(tree_.size()))) continue;
      triangles_.emplace_back(corner.previous, i, corner.next);
      unlink(i);
    }
  }

  /// Returns twice the area of the triangles that come out backwards.
  double fan_the_rest() {
    double backwards = 0;
    for (unsigned i = corners_[start_].next; corners_[i].next != start_; i = corners_[i].next) {
      triangles_.emplace_back(start_, i, corners_[i].next);
      backwards -= std::min(0.0, side(points_[start_], points_[i], points_[corners_[i].next]));
    }
    return backwards;
  }

  std::span<const Point> points_;
  std::vector<glm::uvec3>& triangles_;
  std::vector<Corner> corners_;
  std::vector<unsigned> tree_;
  std::vector<Box> boxes_;
  std::queue<unsigned> queue_;
  std::vector<unsigned> changed_;  ///< Corners that may have become redundant.
  unsigned start_ = 0;             ///< Any corner that is left.
  unsigned left_;
  std::int64_t steps_left_;
};

}  // namespace

bool clip_ears(std::span<const glm::dvec2> outline, std::vector<glm::uvec3>& triangles) {
  return EarClipper(outline, triangles).run();
}

}  // namespace shadecast
