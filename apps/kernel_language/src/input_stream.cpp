#include <tagflow/kernel_language/detail/input_stream.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/file_position.hpp>
#include <tagflow/graph/read.hpp>
#include <tagflow/kernel_language/detail/arithmetic.hpp>

#include <limits>
#include <span>

namespace tagflow::detail::p2g {
namespace {

constexpr std::size_t bytes_a_read = std::size_t{64} << 10;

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
      is_regular_(file_.is_regular()) {}

std::uint64_t InputStream::identity() const {
  return while_reading(path_, [this] { return identify_input(file_); });
}

std::uint64_t InputStream::position() const {
  return while_reading(path_, [this] { return file_.position(); }) - pending().size();
}

void InputStream::go_to(std::uint64_t position) {
  while_reading(path_, [&] { file_.seek(static_cast<std::int64_t>(position)); });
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
  if (has_ended_) {
    return false;
  }
  bytes_.erase(0, std::exchange(taken_, 0));
  const std::size_t earlier = bytes_.size();
  bytes_.resize(earlier + bytes_a_read);
  const std::span room = std::as_writable_bytes(std::span(bytes_)).subspan(earlier);
  const std::stop_token stop = is_regular_ ? std::stop_token() : firing.stop_token();
  const auto read = [&] { return read_some(file_.number(), room, stop); };
  const std::optional<std::size_t> count =
      while_reading(path_, [&] { return is_regular_ ? read() : firing.hand_off(read); });
  bytes_.resize(earlier + count.value_or(0));
  has_ended_ = count == 0U;
  return count > 0U;
}

}  // namespace tagflow::detail::p2g
