#pragma once

#include <tagflow/graph/tag.hpp>

#include <string>

#include "vision/lanes/follower.hpp"
#include "vision/regions/segments.hpp"
#include "vision/tracking/tracker.hpp"

// What has been found in one frame, as one line of JSON with its line break.

namespace tagflow::vision {

std::string json_line(Age frame, const Regions& regions);
std::string json_line(Age frame, const Segments& segments);
std::string json_line(Age frame, const TrackedObjects& objects);
std::string json_line(Age frame, const Lane& lane);

}  // namespace tagflow::vision
