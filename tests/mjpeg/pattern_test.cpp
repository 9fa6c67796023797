#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "mjpeg/pattern.hpp"
#include "support/frames.hpp"

using doctest::Contains;
using namespace tagflow::media;
using namespace tagflow::mjpeg;
using namespace tagflow::testing;

TEST_CASE("a pattern is read from its size and its number of frames") {
  const Pattern pattern = Pattern::parse("1280x720:5000000000");
  CHECK(pattern.format.width == 1280);
  CHECK(pattern.format.height == 720);
  CHECK(pattern.length == 5'000'000'000);
  CHECK(Pattern::parse("1x1:0").length == 0);
}

TEST_CASE("other text is refused with an example, and a wrong size with the reason") {
  for (const std::string text : {"", "64", "64x48", "64x48:", "x48:1", "64x48:-1", "64x48:1 ",
                                 "64:48x1", "99999999999x1:1"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(Pattern::parse(text), Contains("write WxH:FRAMES, such as 1280x720:300"));
  }
  CHECK_THROWS_WITH(Pattern::parse("0x48:1"), Contains("width 0"));
  CHECK_THROWS_WITH(Pattern::parse("64x-2:1"), Contains("height -2"));
  CHECK_THROWS_WITH(Pattern::parse("70000x48:1"), Contains("over JPEG's limit"));
}

TEST_CASE("the picture moves a little from each frame to the next") {
  const VideoFormat format = Pattern::parse("160x90:1").format;
  std::string previous = samples_of({draw_pattern(format, 0)});
  for (std::uint64_t number = 1; number < 1100; ++number) {
    const std::string samples = samples_of({draw_pattern(format, number)});
    REQUIRE(samples != previous);
    REQUIRE(psnr(samples, previous) > 18);
    previous = samples;
  }
}

TEST_CASE("the picture of any size and layout is repeatable, and legal in limited range") {
  std::mt19937 random(1);
  std::uniform_int_distribution side(1, 100);
  for (std::size_t round = 0; round < 1000; ++round) {
    const VideoFormat format{round == 0 ? 65500 : side(random), round == 1 ? 65500 : side(random),
                             all_layouts[round % 4]};
    const std::uint64_t number = random();
    const Frame frame = draw_pattern(format, number);
    REQUIRE(frame == draw_pattern(format, number));
    REQUIRE(std::ranges::all_of(samples_of({frame}),
                                [](std::uint8_t sample) { return sample >= 16 && sample <= 235; }));
  }
}
