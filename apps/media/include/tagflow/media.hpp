#pragma once

// Pictures and frames of video, in and out. Link tagflow::media.

#include <tagflow/media/frame.hpp>
#include <tagflow/media/jpeg_frame.hpp>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/raster.hpp>
#include <tagflow/media/skeletons.hpp>
#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>
