#pragma once

namespace tagflow::detail {

inline constexpr int failed_status = 1;
inline constexpr int usage_status = 2;
/// EX_TEMPFAIL, on which a batch script can requeue the job.
inline constexpr int time_limit_status = 75;
inline constexpr int signal_status_base = 128;

}  // namespace tagflow::detail
