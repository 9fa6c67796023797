#pragma once

#include <string_view>

namespace tagflow::detail {

/// Writes to standard error in one piece. A failure is ignored: there is nowhere left to report it.
void write_to_standard_error(std::string_view text);

/// Writes one line that starts with "tagflow: ".
void tell_user(std::string_view message);

/// Whether a person is watching standard error, directly or through a local launcher.
bool standard_error_is_terminal();

}  // namespace tagflow::detail
