#include <doctest/doctest.h>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/video_reader.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"

using doctest::Contains;
using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

/// Of its six pictures, only 2 and 5 are good.
void fill_with_bad_pictures(const TemporaryFolder& folder) {
  write_file(folder / "1.png", "words");
  make_video(folder / "2.png", 1, "");
  make_video(folder / "3.png", 1, "-s 32x32");
  std::filesystem::create_symlink("gone", folder / "4.png");
  make_video(folder / "5.png", 1, "-vf negate");
  write_file(folder / "6.png", "");
}

}  // namespace

TEST_CASE("a folder is a video of its pictures in natural order, in the format of the first") {
  const TemporaryFolder folder;
  make_video(folder / "1.png", 1, "-vf negate");
  make_video(folder / "2.PNG", 1, "-vf hflip -c:v png");
  make_video(folder / "10.jpg", 1, "-q:v 2");
  write_file(folder / "notes.txt", "no picture");
  CHECK(VideoReader(folder.path()).length() == 3);
  const std::vector<Frame> frames = read_video(folder.path());
  REQUIRE(frames.size() == 3);
  CHECK(frames[0] == read_picture(folder / "1.png"));
  CHECK(frames[1] == read_picture(folder / "2.PNG"));
  CHECK(frames[2].format() == frames[0].format());
  const std::string judged = decode_with_ffmpeg(folder / "10.jpg", "-pix_fmt yuvj444p");
  CHECK(psnr(samples_of({frames[2]}), judged) > 40);
}

TEST_CASE("a folder's bad picture ends the video, and is named") {
  const TemporaryFolder folder;
  fill_with_bad_pictures(folder);
  CHECK_THROWS_WITH(read_video(folder.path()), Contains("1.png"));
  std::filesystem::remove(folder / "1.png");
  CHECK_THROWS_WITH(read_video(folder.path()), Contains("3.png\": it is 32x32"));
}

TEST_CASE("bad pictures that are skipped are each listed once, however often it is resumed") {
  const TemporaryFolder folder;
  fill_with_bad_pictures(folder);
  std::vector<Frame> frames;
  VideoReader::Position position;
  std::vector<std::string> skipped;
  for (int relay = 0; relay < 4; ++relay) {
    VideoReader reader(folder.path(), {.bad_pictures = BadPictures::skip});
    reader.resume(position);
    if (const std::optional<Frame> frame = reader.read()) {
      frames.push_back(*frame);
    }
    position = reader.checkpoint();
    skipped = reader.skipped_pictures();
  }
  CHECK(frames == std::vector{read_picture(folder / "2.png"), read_picture(folder / "5.png")});
  REQUIRE(skipped.size() == 4);
  for (auto complaint = skipped.begin(); const char* name : {"1.png", "3.png", "4.png", "6.png"}) {
    CHECK((complaint++)->find(name) != std::string::npos);
  }
}

TEST_CASE("a folder of nothing but bad pictures is refused") {
  const TemporaryFolder folder;
  write_file(folder / "1.png", "words");
  CHECK_THROWS_WITH(VideoReader(folder.path(), {.bad_pictures = BadPictures::skip}),
                    Contains("1.png"));
}
