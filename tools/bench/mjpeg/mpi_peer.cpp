#include <mpi.h>
#include <tagflow/media/video_reader.hpp>

#include <array>
#include <deque>
#include <optional>

#include "bench/mjpeg/peers.hpp"
#include "mjpeg/jpeg_encoder.hpp"

namespace tagflow::bench {
namespace {

constexpr int plane_tag = 0;
constexpr int picture_tag = 1;
constexpr int end_tag = 2;

/// Frames that rank 1 holds, so that it never waits for rank 0 to finish encoding one.
constexpr std::size_t frames_ahead = 3;

int plane_bytes(const media::VideoFormat& format, int plane) {
  return format.plane_width(plane) * format.plane_height(plane);
}

/// Rank 0.
class Leader {
 public:
  Leader(const std::filesystem::path& input, const std::filesystem::path& output)
      : reader_(input), writer_(output, reader_.format()) {}

  const media::VideoFormat& format() const { return reader_.format(); }

  void run() {
    mjpeg::JpegEncoder encode({});
    for (std::uint64_t number = 0; const std::optional<media::Frame> frame = reader_.read();
         ++number) {
      while (has_reply()) {
        take_reply();
      }
      if (shipped_.size() < frames_ahead) {
        ship(number, *frame);
      } else {
        writer_.add(number, encode(*frame));
      }
    }
    MPI_Send(nullptr, 0, MPI_BYTE, 1, end_tag, MPI_COMM_WORLD);
    while (!shipped_.empty()) {
      take_reply();
    }
    writer_.finish();
  }

 private:
  struct Shipment {
    std::uint64_t number = 0;
    media::Frame frame;
    std::array<MPI_Request, 3> planes{};
  };

  /// Y4M's planes have no padding, so each is sent from where it lies.
  void ship(std::uint64_t number, const media::Frame& frame) {
    Shipment& shipment = shipped_.emplace_back(Shipment{number, frame, {}});
    for (int plane = 0; plane < format().plane_count(); ++plane) {
      MPI_Isend(frame.plane(plane).data(), plane_bytes(format(), plane), MPI_BYTE, 1, plane_tag,
                MPI_COMM_WORLD, &shipment.planes.at(static_cast<std::size_t>(plane)));
    }
  }

  /// The first probe may only make progress.
  static bool has_reply() {
    int found = 0;
    for (int probes = 0; probes < 2 && found == 0; ++probes) {
      MPI_Iprobe(1, picture_tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    }
    return found != 0;
  }

  void take_reply() {
    MPI_Status status;
    MPI_Probe(1, picture_tag, MPI_COMM_WORLD, &status);
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    media::JpegFrame picture{.format = format(), .bytes = Buffer(static_cast<std::size_t>(size))};
    MPI_Recv(picture.bytes.edit().data(), size, MPI_BYTE, 1, picture_tag, MPI_COMM_WORLD, &status);
    Shipment& oldest = shipped_.front();
    MPI_Waitall(format().plane_count(), oldest.planes.data(), MPI_STATUSES_IGNORE);
    writer_.add(oldest.number, std::move(picture));
    shipped_.pop_front();
  }

  media::VideoReader reader_;
  OrderedWriter writer_;
  std::deque<Shipment> shipped_;
};

/// Returns false at the end of the video.
bool receive_frame(media::Frame& frame) {
  for (int plane = 0; plane < frame.format().plane_count(); ++plane) {
    MPI_Status status;
    MPI_Recv(frame.edit_plane(plane).data(), plane_bytes(frame.format(), plane), MPI_BYTE, 0,
             MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    if (status.MPI_TAG == end_tag) {
      return false;
    }
  }
  return true;
}

/// Rank 1. It reuses one frame, and does not wait for its replies to be fetched.
void follow(const media::VideoFormat& format) {
  mjpeg::JpegEncoder encode({});
  media::Frame frame(format);
  std::array<Buffer, frames_ahead> replies;
  std::array<MPI_Request, frames_ahead> requests{};
  requests.fill(MPI_REQUEST_NULL);
  for (std::size_t slot = 0; receive_frame(frame); slot = (slot + 1) % frames_ahead) {
    MPI_Wait(&requests[slot], MPI_STATUS_IGNORE);
    replies[slot] = encode(frame).bytes;
    MPI_Isend(replies[slot].view().data(), static_cast<int>(replies[slot].size()), MPI_BYTE, 0,
              picture_tag, MPI_COMM_WORLD, &requests[slot]);
  }
  MPI_Waitall(frames_ahead, requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace

void encode_on_ranks(const std::filesystem::path& input, const std::filesystem::path& output) {
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::optional<Leader> leader;
  media::VideoFormat format;
  if (rank == 0) {
    format = leader.emplace(input, output).format();
  }
  MPI_Bcast(&format, sizeof format, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (leader) {
    leader->run();
  } else {
    follow(format);
  }
  MPI_Finalize();
}

}  // namespace tagflow::bench
