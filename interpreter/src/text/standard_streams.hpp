#pragma once

#include <string_view>

namespace tagflow::detail {

/// Fills the place of any standard stream that is closed, which the next file to be opened would
/// take, and then receive our messages. Using such a stream still fails.
void reserve_standard_streams();

void flush_standard_streams();

/// Writes to standard error in one piece. A failure is ignored: there is nowhere left to report it.
void write_to_standard_error(std::string_view text);

/// Writes one line that starts with "tagflow: ".
void tell_user(std::string_view message);

/// Whether a person is watching standard error, directly or through a local launcher.
bool standard_error_is_terminal();

}  // namespace tagflow::detail
