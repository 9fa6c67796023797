#include <tagflow/media/video_reader.hpp>

#include <future>
#include <mutex>
#include <optional>

#include "bench/mjpeg/peers.hpp"
#include "mjpeg/jpeg_encoder.hpp"

namespace tagflow::bench {

void encode_on_threads(const std::filesystem::path& input, const std::filesystem::path& output) {
  media::VideoReader reader(input);
  OrderedWriter writer(output, reader.format());
  std::mutex reading;
  std::mutex writing;
  std::uint64_t frames_read = 0;

  const auto work = [&] {
    mjpeg::JpegEncoder encode({});
    while (true) {
      std::unique_lock read_lock(reading);
      const std::optional<media::Frame> frame = reader.read();
      const std::uint64_t number = frames_read++;
      read_lock.unlock();
      if (!frame) {
        return;
      }
      media::JpegFrame picture = encode(*frame);
      const std::scoped_lock write_lock(writing);
      writer.add(number, std::move(picture));
    }
  };
  std::future<void> second = std::async(std::launch::async, work);
  work();
  second.get();
  writer.finish();
}

}  // namespace tagflow::bench
