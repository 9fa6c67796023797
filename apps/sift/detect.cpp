#include <fmt/core.h>
#include <tagflow/tagflow.hpp>

#include <functional>
#include <iostream>
#include <optional>

#include "sift/commands.hpp"
#include "sift/detector.hpp"
#include "sift/files/drawing.hpp"
#include "sift/files/input.hpp"
#include "sift/files/output.hpp"
#include "sift/files/text.hpp"

namespace tagflow::sift {
namespace {

Input open_input(const Arguments& arguments, Firing& firing) {
  Input input(arguments.inputs[0], firing.stop_token());
  check_destinations({arguments.output, arguments.drawing}, input.kind());
  if (const std::size_t skipped = input.skipped_entries(); skipped > 0) {
    std::cerr << fmt::format("tagflow-sift: skipping what has no picture's name in \"{}\": {}\n",
                             arguments.inputs[0].string(), counted(skipped, "item"));
  }
  return input;
}

/// From a Picture to its Findings.
Skeleton auto examine(const Arguments& arguments, int workers) {
  const auto present = [draws = !arguments.drawing.empty()](const Picture& picture,
                                                            const media::Frame& frame,
                                                            const Features& features) {
    return Findings{
        .origin = picture.origin,
        .features = features.size(),
        .text = features_as_text(features),
        .drawing = draws ? std::optional(draw_features(frame, features)) : std::nullopt};
  };
  return make_skeleton([=, settings = arguments.detector](const auto& pictures) {
    const auto frames = pictures | stage("decode", decode);
    const auto features = frames | detect_features(settings, workers);
    return zip_with(stage("present", present), pictures, frames, features);
  });
}

}  // namespace

void detect(Runtime& runtime, const Arguments& arguments) {
  const auto open = [&](Firing& firing) { return open_input(arguments, firing); };
  std::optional<Output> output;
  const auto open_output = [&] {
    return std::ref(output.emplace(Destinations{arguments.output, arguments.drawing}));
  };
  const Report report = runtime.run(pipeline(
      source("read", deferred(open)), farm(examine(arguments, runtime.ranks() * runtime.workers())),
      sink("write", deferred(open_output))));
  if (output) {
    std::cerr << fmt::format("tagflow-sift: {} in {}, in {:.2f} s\n",
                             counted(output->features(), "feature"),
                             counted(output->pictures(), "picture"), report.elapsed.count());
  }
}

}  // namespace tagflow::sift
