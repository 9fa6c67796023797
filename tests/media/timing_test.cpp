#include <doctest/doctest.h>
#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "media/clips.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"

using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

void copy_frames(const std::filesystem::path& input, const std::filesystem::path& output) {
  VideoWriter writer(output);
  for (const Frame& frame : read_video(input)) {
    writer.write(frame);
  }
  writer.finish();
}

/// The levels of the Y4M that one-pixel frames "a", "b" and so on give, shown for so many tenths of
/// a period.
std::string levels_in_y4m(const std::vector<int>& tenths) {
  const TemporaryFolder folder;
  VideoWriter writer(folder / "out.y4m");
  for (std::uint8_t level = 'a'; const int shown : tenths) {
    Frame frame(
        {.width = 1, .height = 1, .layout = ChromaLayout::grey, .periods_shown = {shown, 10}});
    frame.edit_plane(0).fill(level++);
    writer.write(frame);
  }
  writer.finish();
  return samples_of(read_video(folder / "out.y4m"));
}

}  // namespace

TEST_CASE("a variable frame rate keeps each frame's time, and the video's duration") {
  const TemporaryFolder folder;
  make_video_with_pauses(folder / "in.mp4", "-c:v libx264 -bf 0");
  // Its header then claims the mean rate.
  ffmpeg("-i " + shell_word(folder / "in.mp4") + " -c copy " + shell_word(folder / "in.mkv"));
  for (const std::string input : {"in.mp4", "in.mkv"}) {
    for (const std::string output : {"out.avi", "out.mkv", "out.mov"}) {
      copy_frames(folder / input, folder / output);
      check_same_timing(folder / output, folder / input);
    }
  }
}

TEST_CASE("a variable rate in Y4M shows at each moment the frame that the input does") {
  const TemporaryFolder folder;
  make_video_with_pauses(folder / "in.mp4", "-c:v libx264");
  copy_frames(folder / "in.mp4", folder / "out.y4m");
  CHECK(ffprobe(folder / "out.y4m", "r_frame_rate,nb_read_frames") == "30/1,36");
  CHECK((decode_with_ffmpeg(folder / "out.y4m") ==
         decode_with_ffmpeg(folder / "in.mp4", "-vf fps=30")));
}

TEST_CASE("a phone's uneven timestamps are kept exactly in QuickTime, and cost AVI no frame") {
  const TemporaryFolder folder;
  ffmpeg(
      "-f lavfi -i testsrc2=size=64x48:rate=30 -frames:v 60 -fps_mode passthrough "
      "-enc_time_base 1/90000 -vf \"settb=1/90000,setpts='N*3000+mod(N*N*7,11)*100'\" "
      "-c:v libx264 -bf 0 " +
      shell_word(folder / "in.mp4"));
  copy_frames(folder / "in.mp4", folder / "out.avi");
  check_same_timing(folder / "out.avi", folder / "in.mp4", 1.0 / 30);
  copy_frames(folder / "in.mp4", folder / "out.mov");
  check_same_timing(folder / "out.mov", folder / "in.mp4");
}

TEST_CASE("a container of whole periods bears with a delay of one, and then leaves frames out") {
  CHECK(levels_in_y4m({10, 30, 10}) == "abbbc");
  CHECK(levels_in_y4m({14, 2, 14, 10}) == "abcd");
  CHECK(levels_in_y4m({5, 5, 5, 5, 5, 5, 20}) == "abceg");
}

TEST_CASE("rounded or reordered timestamps do not make a constant rate variable") {
  const TemporaryFolder folder;
  for (const auto& [name, options] :
       {std::pair("in.mkv", "-c:v libx264"), std::pair("in.ts", "-c:v mpeg2video -bf 2"),
        std::pair("in.avi", "-c:v mpeg4 -bf 2"), std::pair("in.gif", ""),
        std::pair("in.264", "")}) {
    INFO(std::string(name));
    make_video(folder / name, 40, options);
    const VideoFormat format = VideoReader(folder / name).format();
    const std::vector<Frame> frames = read_video(folder / name);
    CHECK(std::ranges::count(frames, format, &Frame::format) == 40);
  }
}

TEST_CASE("a frame rate that is given replaces the input's timing") {
  const TemporaryFolder folder;
  make_video_with_pauses(folder / "in.mkv", "-c:v ffv1");
  VideoReader reader(folder / "in.mkv", {.frame_rate = Rational{8, 1}});
  CHECK(reader.period() == std::chrono::milliseconds(125));
  VideoWriter writer(folder / "out.mov");
  while (const std::optional<Frame> frame = reader.read()) {
    writer.write(*frame);
  }
  writer.finish();
  CHECK(ffprobe(folder / "out.mov", "r_frame_rate,duration,nb_read_frames") == "8/1,2.000000,16");
}
