#include "mjpeg/libjpeg_context.hpp"

#include <fmt/core.h>
#include <jerror.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace tagflow::mjpeg {
namespace {

constexpr std::size_t first_output_size = std::size_t{64} << 10;

LibjpegContext& context_of(auto* jpeg) {
  return *static_cast<LibjpegContext*>(jpeg->client_data);
}

}  // namespace

LibjpegContext::LibjpegContext() {
  jpeg_.client_data = this;
  jpeg_.err = jpeg_std_error(&errors_);
  errors_.error_exit = [](j_common_ptr jpeg) { std::longjmp(context_of(jpeg).on_error_, 1); };
  errors_.output_message = [](j_common_ptr /*jpeg*/) {};
  call([](jpeg_compress_struct& jpeg) { jpeg_create_compress(&jpeg); });

  jpeg_.dest = &destination_;
  destination_.init_destination = [](j_compress_ptr jpeg) { context_of(jpeg).offer_room(0); };
  destination_.empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
    LibjpegContext& context = context_of(jpeg);
    context.offer_room(context.output_.size());
    return TRUE;
  };
  destination_.term_destination = [](j_compress_ptr /*jpeg*/) {};
}

LibjpegContext::~LibjpegContext() {
  jpeg_destroy_compress(&jpeg_);
}

std::span<std::uint8_t> LibjpegContext::output() noexcept {
  return std::span(output_).first(output_.size() - destination_.free_in_buffer);
}

void LibjpegContext::throw_last_error() {
  std::array<char, JMSG_LENGTH_MAX> message{};
  errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
  throw std::runtime_error(fmt::format("libjpeg failed: {}", message.data()));
}

void LibjpegContext::fail_for_lack_of_memory() {
  errors_.msg_code = JERR_OUT_OF_MEMORY;
  errors_.msg_parm.i[0] = 0;
  errors_.error_exit(reinterpret_cast<j_common_ptr>(&jpeg_));
}

void LibjpegContext::offer_room(std::size_t used) {
  if (used == output_.size()) {
    within_callback([&] { output_.resize(std::max(2 * used, first_output_size)); });
  }
  destination_.next_output_byte = output_.data() + used;
  destination_.free_in_buffer = output_.size() - used;
}

}  // namespace tagflow::mjpeg
