#pragma once

#include <pugixml.hpp>

namespace shadecast {

/// assimp reads every number as a float, which at survey coordinates has steps of half a metre. We
/// multiply the nodes' matrices in double precision. So this moves the large part of each position
/// and translation into a node of its own, as a number that a float holds exactly. Returns whether
/// anything has changed.
bool split_far_coordinates(pugi::xml_node collada);

}  // namespace shadecast
