#pragma once

#include <doctest/doctest.h>

#include <cstdio>
#include <filesystem>
#include <string>

// The ffmpeg and ffprobe programs, as makers of inputs and as independent judges of outputs.

namespace tagflow::testing {

/// `path` as one word of a shell command.
inline std::string shell_word(const std::filesystem::path& path) {
  std::string word = "'";
  for (const char letter : path.native()) {
    word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return word + "'";
}

/// What a shell command prints. The command must succeed.
inline std::string output_of(const std::string& command) {
  INFO(command);
  std::FILE* pipe = ::popen(command.c_str(), "r");
  REQUIRE(pipe != nullptr);
  std::string output;
  std::string chunk(std::size_t{1} << 16, '\0');
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), pipe)) {
    output.append(chunk, 0, count);
  }
  REQUIRE(::pclose(pipe) == 0);
  return output;
}

inline std::string ffmpeg(const std::string& arguments) {
  return output_of("ffmpeg -nostdin -v error -xerror -y " + arguments);
}

/// Makes `frames` frames of ffmpeg's test picture, 64x48, encoded as `options` say.
inline void make_video(const std::filesystem::path& path, int frames, const std::string& options) {
  ffmpeg("-f lavfi -i testsrc2=size=64x48:rate=30000/1001 -frames:v " + std::to_string(frames) +
         " " + options + " " + shell_word(path));
}

/// The samples of every frame, plane after plane, after any conversion that `options` ask for.
inline std::string decode_with_ffmpeg(const std::filesystem::path& path,
                                      const std::string& options = "") {
  return ffmpeg("-i " + shell_word(path) + " -fps_mode passthrough " + options + " -f rawvideo -");
}

/// The values of a video stream's `fields`, with commas between them, in ffprobe's own order.
inline std::string ffprobe(const std::filesystem::path& path, const std::string& fields) {
  const std::string line = output_of("ffprobe -v error -count_frames -of csv=p=0 -show_entries " +
                                     ("stream=" + fields) + " " + shell_word(path));
  return line.substr(0, line.find('\n'));
}

}  // namespace tagflow::testing
