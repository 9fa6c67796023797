#pragma once

#include <tagflow/media/video_reader.hpp>

#include <filesystem>
#include <vector>

#include "flags/live.hpp"
#include "flags/run_app.hpp"
#include "vision/lanes/follower.hpp"
#include "vision/operators/operator.hpp"
#include "vision/tracking/tracker.hpp"

namespace tagflow::vision {

struct Arguments {
  void (*command)(Runtime&, const Arguments&) = nullptr;

  std::filesystem::path input;
  media::ReadOptions reading;
  // Each is empty if it is not wanted.
  std::filesystem::path frames;
  std::filesystem::path lines;
  std::filesystem::path drawing;

  std::vector<Operator> operators;
  /// Zero leaves it to the size of the picture.
  int tiles = 0;
  int tolerance = 24;
  TrackerSettings tracker;
  double road_top = usual_road_top;
  flags::LiveFlags live;
};

/// Has `program` fill in `arguments` when it parses.
void declare_arguments(CLI::App& program, Arguments& arguments);

/// Throws UsageError if an output would destroy the input or another output. Call it on the rank
/// that opens them.
void refuse_to_overwrite(const Arguments& arguments);

}  // namespace tagflow::vision
