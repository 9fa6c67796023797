#pragma once

#include <tagflow/media/frame.hpp>

#include "vision/lanes/follower.hpp"
#include "vision/regions/segments.hpp"
#include "vision/tracking/tracker.hpp"

// A frame, with what has been found in it drawn on top.

namespace tagflow::vision {

media::Frame annotate(const media::Frame& frame, const Regions& regions);
media::Frame annotate(const media::Frame& frame, const Segments& segments);
media::Frame annotate(const media::Frame& frame, const TrackedObjects& objects);
media::Frame annotate(const media::Frame& frame, const Lane& lane);

}  // namespace tagflow::vision
