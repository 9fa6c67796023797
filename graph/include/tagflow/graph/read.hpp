#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>

namespace tagflow {

/// Reads from a file descriptor as `read` does, but waits for a pipe, a socket or a terminal only
/// until `stop` is requested. Give it `Firing::stop_token()`, so that a source can be cancelled.
///
/// Returns how many bytes it has read, which is 0 only at the end, or nothing if it was stopped.
/// Throws std::system_error if the read fails.
std::optional<std::size_t> read_some(int descriptor, std::span<std::byte> bytes,
                                     const std::stop_token& stop);

}  // namespace tagflow
