#include <tagflow/kernel_language/detail/input_stream.hpp>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/file_position.hpp>
#include <tagflow/kernel_language/detail/arithmetic.hpp>

#include <cerrno>
#include <limits>
#include <span>
#include <system_error>

namespace tagflow::detail::p2g {
namespace {

constexpr std::size_t bytes_a_read = std::size_t{64} << 10;
constexpr int milliseconds_between_looks = 50;

bool is_readable(int descriptor, int milliseconds) {
  pollfd watched{.fd = descriptor, .events = POLLIN, .revents = 0};
  return poll(&watched, 1, milliseconds) > 0;
}

/// False if the run stops first.
bool await_readable(int descriptor, Firing& firing) {
  const std::stop_token stop = firing.stop_token();
  const auto wait = [descriptor, &stop] {
    while (!stop.stop_requested() && !is_readable(descriptor, milliseconds_between_looks)) {
    }
  };
  if (!is_readable(descriptor, 0)) {
    firing.hand_off(wait);
  }
  return !stop.stop_requested();
}

[[noreturn]] void fail_to_read(const std::string& name) {
  const int reason = errno;
  throw std::system_error(reason, std::generic_category(), "cannot read " + name);
}

std::size_t record_bytes(const fields::FieldOptions& unit, std::size_t element_bytes) {
  auto bytes = static_cast<std::int64_t>(element_bytes);
  for (const std::int64_t extent : unit.extents) {
    bytes = calculate(bytes, '*', extent);
  }
  return static_cast<std::size_t>(bytes);
}

}  // namespace

InputStream::InputStream(const std::string& path)
    : path_(path),
      file_(while_reading(path, [&path] { return open_input(path); })),
      is_regular_(S_ISREG(file_.status().st_mode)) {}

std::uint64_t InputStream::identity() const {
  return while_reading(path_, [this] { return identify_input(file_); });
}

std::uint64_t InputStream::position() const {
  return static_cast<std::uint64_t>(lseek(file_.number(), 0, SEEK_CUR)) - pending().size();
}

void InputStream::go_to(std::uint64_t position) {
  if (lseek(file_.number(), static_cast<off_t>(position), SEEK_SET) < 0) {
    fail_to_read(input_name(path_));
  }
}

/// A checkpoint would take it for the end of a file, which never keeps anyone waiting.
bool InputStream::gives_up(Firing& firing) const {
  return !is_regular_ && firing.stop_token().stop_requested();
}

std::optional<Buffer> InputStream::read_unit(const fields::FieldOptions& unit, bool is_array,
                                             std::size_t element_bytes, Firing& firing) {
  const bool grows = is_array && unit.extents.empty();
  const bool has_ages = unit.ages > 0;
  const std::size_t record = record_bytes(unit, element_bytes);
  const std::size_t wanted = grows ? std::numeric_limits<std::size_t>::max() : record;
  const std::size_t count = grows && has_ages ? await_line(firing) : await_bytes(wanted, firing);
  if (gives_up(firing) || (count == 0 && has_ages)) {
    return std::nullopt;
  }
  const std::size_t indivisible = unit.extents.size() > 1 ? record : element_bytes;
  if (count % indivisible != 0 || (count == 0 && !grows)) {
    throw Error(fmt::format("{} ends {} a record of {} bytes", input_name(path_),
                            count == 0 ? "before" : "in the middle of", indivisible));
  }
  Buffer bytes = Buffer::copy_of(std::as_bytes(std::span(pending().substr(0, count))));
  taken_ += count;
  return bytes;
}

std::size_t InputStream::await_bytes(std::size_t count, Firing& firing) {
  while (pending().size() < count && read_more(firing)) {
  }
  return std::min(count, pending().size());
}

std::size_t InputStream::await_line(Firing& firing) {
  std::size_t searched = 0;
  do {
    if (const std::size_t end = pending().find('\n', searched); end != std::string_view::npos) {
      return end + 1;
    }
    searched = pending().size();
  } while (read_more(firing));
  return searched;
}

bool InputStream::read_more(Firing& firing) {
  if (has_ended_ || (!is_regular_ && !await_readable(file_.number(), firing))) {
    return false;
  }
  bytes_.erase(0, std::exchange(taken_, 0));
  const std::size_t earlier = bytes_.size();
  bytes_.resize(earlier + bytes_a_read);
  const ssize_t count = read(file_.number(), bytes_.data() + earlier, bytes_a_read);
  if (count < 0 && errno != EINTR && errno != EAGAIN) {
    fail_to_read(input_name(path_));
  }
  bytes_.resize(earlier + static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  has_ended_ = count == 0;
  return !has_ended_;
}

}  // namespace tagflow::detail::p2g
