#include <doctest/doctest.h>
#include <sys/stat.h>
#include <tagflow/graph/open_file.hpp>
#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <random>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "media/clips.hpp"
#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"

using doctest::Contains;
using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

constexpr std::array container_names{"out.avi", "out.mkv", "out.mov", "out.mjpeg", "out.y4m"};

std::vector<Frame> noise_clip(int side, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<Frame> clip(6);
  for (Frame& frame : clip) {
    frame = noise_frame({.width = side, .height = side}, random);
  }
  return clip;
}

/// Resumes at `start`, writes `frames`, and finishes. Returns the position before each of them, and
/// that after the last.
std::vector<VideoWriter::Position> write_from(const std::filesystem::path& path,
                                              const VideoWriter::Position& start,
                                              std::span<const Frame> frames) {
  VideoWriter writer(path);
  writer.resume(start);
  std::vector positions{writer.checkpoint()};
  for (const Frame& frame : frames) {
    writer.write(frame);
    positions.push_back(writer.checkpoint());
  }
  writer.finish();
  CHECK(writer.bytes_written() == std::filesystem::file_size(path));
  return positions;
}

void check_writer_resumes(const std::filesystem::path& path, std::span<const Frame> clip) {
  const std::vector positions = write_from(path, {}, clip);
  const std::string whole = read_file(path);
  for (std::size_t done = 0; done < positions.size(); ++done) {
    CAPTURE(done);
    // As a kill leaves it, in mid-frame.
    write_file(path, whole.substr(0, positions[done].end.bytes + 9));
    write_from(path, positions[done], clip.subspan(done));
    CHECK(read_file(path) == whole);
    // As a stop leaves it, with an index and a header for fewer frames.
    write_from(path, positions[done], {});
    write_from(path, positions[done], clip.subspan(done));
    CHECK(read_file(path) == whole);
  }
}

/// Opens a new reader for each frame, and resumes it where the one before had got.
std::vector<Frame> read_in_relays(const std::filesystem::path& path) {
  std::vector<Frame> frames;
  for (VideoReader::Position position;;) {
    VideoReader reader(path);
    reader.resume(position);
    std::optional<Frame> frame = reader.read();
    if (!frame) {
      return frames;
    }
    frames.push_back(std::move(*frame));
    position = reader.checkpoint();
  }
}

}  // namespace

TEST_CASE("a writer that is resumed after any frame gives the bytes of an unbroken one") {
  const TemporaryFolder folder;
  // The smaller frames leave the header within the bytes that identify a file.
  for (const int side : {8, 200}) {
    for (const std::string name : container_names) {
      INFO(name, " of side ", side);
      check_writer_resumes(folder / name, noise_clip(side));
    }
  }
}

TEST_CASE("a writer that is resumed keeps a variable frame rate") {
  const TemporaryFolder folder;
  std::mt19937 random(1);
  std::vector<Frame> clip;
  for (const int tenths : {10, 33, 2, 2, 2, 10, 27}) {
    clip.push_back(noise_frame({.width = 8, .height = 8, .periods_shown = {tenths, 10}}, random));
  }
  for (const std::string name : container_names) {
    CAPTURE(name);
    check_writer_resumes(folder / name, clip);
  }
}

TEST_CASE("a reader that is resumed keeps a variable frame rate") {
  const TemporaryFolder folder;
  for (const std::string codec : {"mjpeg", "libx264"}) {
    CAPTURE(codec);
    make_video_with_pauses(folder / "in.mkv", "-c:v " + codec);
    const std::vector<Frame> frames = read_in_relays(folder / "in.mkv");
    CHECK(frames == read_video(folder / "in.mkv"));
    CHECK(frames.at(10).format().periods_shown == Rational{6, 1});
  }
}

TEST_CASE("a writer refuses to resume another file or a shorter one, and leaves it as it is") {
  const TemporaryFolder folder;
  for (const std::string name : container_names) {
    CAPTURE(name);
    const VideoWriter::Position position = write_from(folder / name, {}, noise_clip(32))[3];
    const std::string cut = read_file(folder / name).substr(0, position.end.bytes - 1);
    write_from(folder / name, {}, noise_clip(32, 2));
    for (const std::string& contents : {read_file(folder / name), cut}) {
      write_file(folder / name, contents);
      CHECK_THROWS_WITH(VideoWriter(folder / name).resume(position), Contains("start afresh"));
      CHECK(read_file(folder / name) == contents);
    }
  }
}

TEST_CASE("a writer into a pipe refuses a checkpoint before its first frame") {
  const TemporaryFolder folder;
  const std::filesystem::path pipe = folder / "pipe.avi";
  REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
  const tagflow::detail::FileDescriptor listener = tagflow::detail::open_input(pipe);
  CHECK_THROWS_WITH(VideoWriter(pipe).checkpoint(), Contains("not a regular file"));
}

TEST_CASE("a reader that is resumed after any frame goes on with the very next one") {
  const TemporaryFolder folder;
  const std::vector<std::pair<std::string, std::string>> videos{
      {"plain.y4m", ""},
      {"deep.y4m", "-pix_fmt yuv420p10le -strict -1"},
      {"intra.avi", "-c:v mjpeg"},
      {"raw.mjpeg", ""},
      {"contexts.mkv", "-c:v ffv1 -g 4"},
      {"keys.mkv", "-c:v ffv1 -g 1"},
      {"reordered.mp4", "-c:v mpeg4 -bf 2 -g 5"}};
  for (const auto& [name, options] : videos) {
    INFO(std::string(name));
    make_video(folder / name, 9, options);
    const std::vector<Frame> frames = read_in_relays(folder / name);
    CHECK(frames.size() == 9);
    CHECK(frames == read_video(folder / name));
  }
  make_video(folder / "still.png", 1, "");
  CHECK(read_in_relays(folder / "still.png").size() == 1);
}

TEST_CASE("a stop leaves a reader at the position that it was resumed at") {
  const TemporaryFolder folder;
  make_video(folder / "in.avi", 4, "");
  VideoReader reader(folder / "in.avi");
  reader.resume({.frames = 3});
  std::stop_source stop;
  stop.request_stop();
  CHECK_FALSE(reader.read(stop.get_token()));
  CHECK(reader.checkpoint().frames == 3);
}

TEST_CASE("a copy of a video has its identity, and another video has not") {
  const TemporaryFolder folder;
  make_video(folder / "one.y4m", 3, "");
  make_video(folder / "other.y4m", 3, "-vf negate");
  std::filesystem::copy(folder / "one.y4m", folder / "copy.y4m");
  const auto identity = VideoReader(folder / "one.y4m").identity();
  CHECK(VideoReader(folder / "copy.y4m").identity() == identity);
  CHECK(VideoReader(folder / "other.y4m").identity() != identity);
}
