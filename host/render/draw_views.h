#pragma once

#include <functional>
#include <span>

#include "kernel/scene/renderer.h"
#include "scene/viewpoint.h"

namespace shadecast {

/// Draws the views in groups that bound the memory in use, and in smaller ones where the GPU runs
/// out of it. After each, `drawn(first, count)` takes the images from the renderer. If that throws
/// GpuOutOfMemory, those views are drawn and offered again.
void draw_views(Renderer& renderer, const Scene& scene, std::span<const Viewpoint> views,
                PassSet passes, const std::function<void(std::size_t, std::size_t)>& drawn,
                const DrawObserver& observer = {});

/// What drawing this scene has left out. If `strict`, it throws instead.
std::optional<Repair> drawing_repair(Renderer& renderer, const Scene& scene, bool strict);

}  // namespace shadecast
