#include "bench/clips.hpp"

#include <unistd.h>
#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>

#include <stdexcept>
#include <utility>

namespace tagflow::bench {
namespace {

Command ffmpeg() {
  return {"ffmpeg", "-nostdin", "-v", "error", "-y"};
}

}  // namespace

Command ffmpeg_reading(const std::filesystem::path& file, const Setting& setting) {
  const std::filesystem::path source = std::filesystem::absolute(setting.data / file);
  if (!std::filesystem::exists(source)) {
    throw std::runtime_error(source.string() + " is missing; name the data folder with --data");
  }
  return ffmpeg() + Command{"-i", source};
}

std::filesystem::path make_grey(const std::filesystem::path& file, std::size_t frames,
                                const Setting& setting) {
  std::filesystem::path grey = setting.scratch / "grey.pgm";
  const Command as_pgm{"-pix_fmt", "gray", "-f", "image2pipe", "-c:v", "pgm", grey};
  run_timed(ffmpeg_reading(file, setting) + Command{"-frames:v", std::to_string(frames)} + as_pgm,
            setting.scratch / "log");
  return grey;
}

Clip make_clip(const std::string& name, const std::filesystem::path& file, const Setting& setting) {
  Clip clip{.name = name, .path = setting.scratch / "clip.y4m", .frames = {}};
  run_timed(ffmpeg_reading(file, setting) + Command{"-pix_fmt", "yuvj420p", clip.path},
            setting.scratch / "log");
  media::VideoReader reader(clip.path);
  while (std::optional<media::Frame> frame = reader.read()) {
    clip.frames.push_back(std::move(*frame));
  }
  return clip;
}

void write_looped(const Clip& clip, std::size_t length, const std::filesystem::path& path) {
  media::VideoWriter writer(path);
  for (std::size_t number = 0; number < length; ++number) {
    writer.write(clip.frames[number % clip.frames.size()]);
  }
  writer.finish();
  sync();
}

Command ffmpeg_mjpeg(const std::filesystem::path& input, const std::filesystem::path& output) {
  return ffmpeg() + Command{"-i", input, "-threads", "2", "-c:v", "mjpeg", "-q:v", "3", output};
}

Command tagflow_mjpeg(const std::filesystem::path& input, const std::filesystem::path& output) {
  return {own_program().replace_filename("tagflow-mjpeg"), input, output};
}

}  // namespace tagflow::bench
