#pragma once

#include "batch/cameras/camera_files.h"

// COLMAP's text model: cameras.txt, images.txt and points3D.txt.

namespace shadecast {

void add_colmap_files(const CameraSet& set, std::vector<NamedFile>& files);

}  // namespace shadecast
