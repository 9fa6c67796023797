#include <fmt/core.h>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/video_reader.hpp>
#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "flags/text_output.hpp"
#include "sift/commands.hpp"
#include "sift/detector.hpp"
#include "sift/files/drawing.hpp"
#include "sift/files/text.hpp"
#include "sift/matching/neighbours.hpp"
#include "sift/matching/ransac.hpp"

namespace tagflow::sift {
namespace {

using Matches = std::vector<Match>;

struct PairReader {
  std::optional<media::Frame> operator()(Firing& firing) const {
    if (firing.age() >= length()) {
      return std::nullopt;
    }
    try {
      return media::read_picture(paths[firing.age()], firing.stop_token());
    } catch (const CancelledError&) {
      return std::nullopt;
    }
  }

  std::size_t length() const { return paths.size(); }

  std::array<std::uint64_t, 2> identity() const {
    return {media::VideoReader(paths[0]).identity(), media::VideoReader(paths[1]).identity()};
  }

  std::array<std::filesystem::path, 2> paths;
};

/// From the features of two pictures to their matches.
Skeleton auto match_pair(double ratio) {
  const auto divide = [](const Recent<Features>& pair) { return make_queries(pair[0], pair[1]); };
  const auto search = [ratio](const Query& query) { return answer(query, ratio); };
  const auto append = [](Matches all, const Matches& more) {
    all.insert(all.end(), more.begin(), more.end());
    return all;
  };
  return farm(pipeline(stage("queries", divide),
                       data_farm(stage("match", search), Matches(), stage("append", append))));
}

std::string describe_agreement(const Matches& matches,
                               const std::optional<Homography>& homography) {
  if (!homography) {
    return "no homography";
  }
  const auto is_inlier = [&](const Match& match) { return agrees(*homography, match); };
  return fmt::format("{} agree with the homography", std::ranges::count_if(matches, is_inlier));
}

void report(const Arguments& arguments, const Recent<Features>& pair, const Matches& matches,
            const std::optional<Homography>& homography) {
  flags::write_text(arguments.output, matches_as_text(matches));
  if (homography) {
    flags::write_text("-", homography_as_text(*homography));
  }
  std::cerr << fmt::format("tagflow-sift: {} and {}; {} match{}; {}\n", pair[0].size(),
                           counted(pair[1].size(), "feature"), matches.size(),
                           matches.size() == 1 ? "" : "es",
                           describe_agreement(matches, homography));
}

}  // namespace

void match(Runtime& runtime, const Arguments& arguments) {
  const auto fit = [&](const Matches& matches) { return find_homography(matches, arguments.seed); };
  const auto write = [&](const auto& results) {
    const auto& [frames, features, matches, homography] = results;
    report(arguments, features, matches, homography);
    if (!arguments.drawing.empty()) {
      media::write_picture(arguments.drawing,
                           draw_matches(frames[0], frames[1], matches, homography));
    }
  };
  const int workers = runtime.ranks() * runtime.workers();

  GraphBuilder graph;
  const auto frames = graph.add(source("read", stateless(PairReader{arguments.inputs})));
  const auto features = frames | farm(detect_features(arguments.detector, workers)) | sliding(2);
  const auto matches = features | match_pair(arguments.ratio);
  const auto homography = matches | farm(stage("ransac", fit));
  zip(frames | sliding(2), features, matches, homography) | sink("write", stateless(write));
  runtime.run(graph);
}

}  // namespace tagflow::sift
