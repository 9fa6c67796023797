#include "reading/container_opening.hpp"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}
#include <fmt/core.h>
#include <tagflow/media/picture.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ffmpeg/log_capture.hpp"
#include "size_limits.hpp"

namespace tagflow::media::detail {
namespace {

/// For the pictures that FFmpeg's probes miss: arithmetic JPEG, and PNM with no line break after
/// its signature. Null for anything else.
const AVInputFormat* picture_kind_for(std::string_view start) {
  constexpr std::array pnm_kinds{"pbm_pipe", "pgm_pipe", "ppm_pipe"};
  if (start == "\xFF\xD8\xFF") {
    return av_find_input_format("jpeg_pipe");
  }
  const bool is_pnm =
      start[0] == 'P' && start[1] >= '1' && start[1] <= '6' && av_isspace(start[2]) != 0;
  return is_pnm ? av_find_input_format(pnm_kinds[static_cast<std::size_t>(start[1] - '1') % 3])
                : nullptr;
}

/// Goes by content alone. Given a name, FFmpeg would expand patterns and play text files as video.
const AVInputFormat* recognise(InputFile& input, const std::filesystem::path& path) {
  const LogCapture log;
  const AVInputFormat* kind = nullptr;
  if (av_probe_input_buffer2(&input.io(), &kind, "", nullptr, 0, 0) >= 0) {
    return kind;
  }
  input.check();
  std::array<char, 3> start{};
  avio_read(&input.io(), reinterpret_cast<unsigned char*>(start.data()), start.size());
  kind = picture_kind_for({start.data(), start.size()});
  if (kind != nullptr && avio_seek(&input.io(), 0, SEEK_SET) == 0) {
    return kind;
  }
  if (input.io().bytes_read == 0) {
    throw std::runtime_error("it is empty");
  }
  throw std::runtime_error(
      fmt::format("it is not in any known video or picture format{}",
                  has_picture_name(path) ? "" : "; if it is raw video, give --size WxH"));
}

/// FFmpeg would take a PNM header that claims too much for junk, and search the whole file for
/// another. So its parser is first shown just the bytes that the probe has left in the buffer.
void check_pnm_size(const AVIOContext& io) {
  std::vector<std::uint8_t> start(io.buf_ptr, io.buf_end);
  const auto size = static_cast<int>(start.size());
  start.resize(start.size() + AV_INPUT_BUFFER_PADDING_SIZE);
  const Owned<AVCodecParserContext> parser = own(av_parser_init(AV_CODEC_ID_PPM));
  const Owned<AVCodecContext> header = own(avcodec_alloc_context3(nullptr));
  header->codec_id = AV_CODEC_ID_PPM;
  const LogCapture log;
  std::uint8_t* picture = nullptr;
  int picture_size = 0;
  av_parser_parse2(parser.get(), header.get(), &picture, &picture_size, start.data(), size,
                   AV_NOPTS_VALUE, AV_NOPTS_VALUE, 0);
  log.check_size();
  check_size_limits(header->width, header->height);
}

const AVInputFormat* y4m_kind() {
  return av_find_input_format("yuv4mpegpipe");
}

/// Y4M is often named .yuv too. Any other probe could mistake raw samples for its own format.
bool starts_as_y4m(InputFile& input) {
  constexpr unsigned smallest_probe = 2048;
  const LogCapture log;
  const AVInputFormat* kind = nullptr;
  av_probe_input_buffer2(&input.io(), &kind, "", nullptr, 0, smallest_probe);
  input.check();
  return kind == y4m_kind();
}

/// `settings` are the demuxer's, as in "a=1:b=2".
Owned<AVFormatContext> open_as(const AVInputFormat* kind, AVIOContext& io,
                               const std::string& settings = "") {
  const LogCapture log;
  Owned<AVFormatContext> unopened = own(avformat_alloc_context());
  unopened->pb = &io;
  // No protocol has this name, so a playlist cannot open the files or addresses that it lists.
  log.check(av_opt_set(unopened.get(), "protocol_whitelist", "none", 0));
  Dictionary options;
  log.check(av_dict_parse_string(options.address(), settings.c_str(), "=", ":", 0));

  AVFormatContext* container = unopened.release();  // The next call frees it if it fails.
  const int status = avformat_open_input(&container, "input", kind, options.address());
  if (status >= 0) {
    return own(container);
  }
  LogCapture().check(io.error);
  log.check_size();
  const std::string cause = log.explain(status);
  if (cause.find("not on whitelist") != std::string::npos) {
    throw std::runtime_error("it refers to other files, which are not opened; name a video file");
  }
  throw std::runtime_error(fmt::format("it cannot be opened as {} ({})", kind->name, cause));
}

/// FFmpeg refuses a header of more than about a hundred bytes, and mixed interlacing.
std::string as_ffmpeg_takes_it(const std::string& y4m_header) {
  const bool names_layout = y4m_header.find(" C") != std::string::npos;
  std::istringstream words(y4m_header);
  std::string header;
  for (std::string word; words >> word;) {
    const bool matters = !word.starts_with('X') || word.starts_with("XCOLORRANGE=") ||
                         (word.starts_with("XYSCSS=") && !names_layout);
    if (matters) {
      header += word == "Im" ? "It" : word;
      header += ' ';
    }
  }
  return header + '\n';
}

Owned<AVFormatContext> open_y4m(InputFile& input) {
  const std::string line = input.read_line();
  if (!line.ends_with('\n')) {
    throw std::runtime_error("it is cut short or damaged (its Y4M header has no end)");
  }
  const std::string header = as_ffmpeg_takes_it(line);
  // With no function to read more, its buffer is all that it holds.
  const Owned<AVIOContext> stand_in = make_io(static_cast<int>(header.size()), /*write_flag=*/0,
                                              nullptr, nullptr, nullptr, nullptr);
  std::ranges::copy(header, stand_in->buffer);
  Owned<AVFormatContext> container = open_as(y4m_kind(), *stand_in);
  container->pb = &input.io();
  return container;
}

Owned<AVFormatContext> open_raw(InputFile& input, const RawFormat& raw) {
  if (raw.width < 1 || raw.height < 1) {
    throw std::runtime_error(fmt::format("a size of {}x{} has no pixels", raw.width, raw.height));
  }
  check_size_limits(raw.width, raw.height);
  const AVPixelFormat pixel_format = av_get_pix_fmt(raw.pixel_format.c_str());
  if (pixel_format == AV_PIX_FMT_PAL8 || sws_isSupportedInput(pixel_format) == 0) {
    throw std::runtime_error(fmt::format(
        R"(the pixel format "{}" is not read; name one such as yuv420p, nv12, yuyv422 or rgb24)",
        raw.pixel_format));
  }
  return open_as(
      av_find_input_format("rawvideo"), input.io(),
      fmt::format("video_size={}x{}:pixel_format={}", raw.width, raw.height, raw.pixel_format));
}

}  // namespace

Owned<AVFormatContext> open_container(InputFile& input, const std::filesystem::path& path,
                                      const std::optional<RawFormat>& raw) {
  if (raw && !starts_as_y4m(input)) {
    return open_raw(input, *raw);
  }
  if (raw) {
    Owned<AVFormatContext> container = open_y4m(input);
    const AVCodecParameters& told = *container->streams[0]->codecpar;
    if (told.width != raw->width || told.height != raw->height) {
      throw std::runtime_error(
          fmt::format("it is Y4M of {}x{}; leave out --size", told.width, told.height));
    }
    return container;
  }
  if (av_match_ext(path.filename().c_str(), "yuv") != 0 && !starts_as_y4m(input)) {
    throw std::runtime_error(
        "raw video does not tell its size; give --size WxH, and --pixel-format and --fps unless "
        "they are yuv420p and 25");
  }
  const AVInputFormat* kind = recognise(input, path);
  if (av_match_name(kind->name, "pam_pipe,pbm_pipe,pgm_pipe,ppm_pipe") != 0) {
    check_pnm_size(input.io());
  }
  return kind == y4m_kind() ? open_y4m(input) : open_as(kind, input.io());
}

}  // namespace tagflow::media::detail
