#include <fmt/core.h>
#include <tagflow/tagflow.hpp>

#include <functional>
#include <iostream>
#include <optional>
#include <utility>

#include "flags/input_flags.hpp"
#include "flags/keep_going.hpp"
#include "flags/remarks.hpp"
#include "sift/commands.hpp"
#include "sift/detector.hpp"
#include "sift/files/drawing.hpp"
#include "sift/files/input.hpp"
#include "sift/files/output.hpp"
#include "sift/files/text.hpp"

namespace tagflow::sift {
namespace {

Input open_input(const Arguments& arguments, Firing& firing) {
  Input input(arguments.inputs[0], arguments.reading, firing.stop_token());
  check_destinations({arguments.output, arguments.drawing}, input.kind());
  flags::print_remarks("tagflow-sift", input.remarks());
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

Findings complain(const Picture& picture, const Error& error) {
  // A decoder names the file itself.
  return {.origin = picture.origin,
          .complaint = error.node() == "decode" ? error.reason()
                                                : fmt::format(R"(cannot examine "{}": {})",
                                                              picture.origin.name, error.reason())};
}

}  // namespace

void detect(Runtime& runtime, const Arguments& arguments) {
  flags::check_input_flags(arguments.reading, arguments.inputs[0]);
  const auto open = [&](Firing& firing) { return open_input(arguments, firing); };
  std::optional<Output> output;
  const auto open_output = [&] {
    return std::ref(output.emplace(Destinations{arguments.output, arguments.drawing}));
  };
  const auto body = examine(arguments, runtime.ranks() * runtime.workers());

  GraphBuilder graph;
  auto pictures = graph.add(source("read", deferred(open)));
  auto findings = arguments.reading.bad_pictures == media::BadPictures::skip
                      ? std::move(pictures) | recover(body, stage("complain", complain))
                      : std::move(pictures) | farm(body);
  std::move(findings) | sink("write", deferred(open_output));
  const Report report = runtime.run(graph);
  if (output) {
    const Tally& tally = output->tally();
    std::cerr << fmt::format("tagflow-sift: {} in {}, in {:.2f} s\n",
                             counted(tally.features, "feature"), counted(tally.pictures, "picture"),
                             report.elapsed.count());
    flags::report_bad_files("tagflow-sift", tally.complaints, report);
  }
}

}  // namespace tagflow::sift
