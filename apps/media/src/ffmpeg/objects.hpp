#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>

namespace tagflow::media::detail {

/// Frees each of FFmpeg's objects in the way that it needs.
struct FreeObject {
  void operator()(AVCodecContext* codec) const noexcept { avcodec_free_context(&codec); }
  void operator()(AVCodecParserContext* parser) const noexcept { av_parser_close(parser); }
  void operator()(AVFrame* picture) const noexcept { av_frame_free(&picture); }
  void operator()(AVPacket* packet) const noexcept { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const noexcept { sws_freeContext(scaler); }

  void operator()(AVCodecParameters* parameters) const noexcept {
    avcodec_parameters_free(&parameters);
  }

  void operator()(AVFormatContext* container) const noexcept {
    if (container->iformat != nullptr) {
      avformat_close_input(&container);
    } else {
      avformat_free_context(container);
    }
  }

  void operator()(AVIOContext* io) const noexcept {
    av_free(io->buffer);
    avio_context_free(&io);
  }
};

template <class Object>
using Owned = std::unique_ptr<Object, FreeObject>;

/// Takes what one of FFmpeg's allocating functions returned. Throws std::bad_alloc if that is null.
template <class Object>
Owned<Object> own(Object* object) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return Owned<Object>(object);
}

/// Owns the options that one of FFmpeg's functions is given, and may replace.
class Dictionary {
 public:
  Dictionary() = default;
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  ~Dictionary() { av_dict_free(&entries_); }

  AVDictionary** address() noexcept { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

/// Makes an I/O context with a buffer of `size` bytes.
/// The arguments after `size` are those of avio_alloc_context.
template <class... Arguments>
Owned<AVIOContext> make_io(int size, Arguments... arguments) {
  auto* buffer = static_cast<unsigned char*>(av_malloc(static_cast<std::size_t>(size)));
  AVIOContext* io = buffer == nullptr ? nullptr : avio_alloc_context(buffer, size, arguments...);
  if (io == nullptr) {
    av_free(buffer);
  }
  return own(io);
}

}  // namespace tagflow::media::detail
