#include <tagflow/interpreter/run_main.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include "exit_status.hpp"
#include "runtime/crash_watch.hpp"
#include "runtime/live_engine.hpp"
#include "runtime/signal_watch.hpp"
#include "text/standard_streams.hpp"
#include "transport/launcher.hpp"

namespace tagflow::detail {
namespace {

/// How one rank's `main` ended.
struct RankEnding {
  /// In the order in which they explain the job's end.
  enum class Kind : std::uint8_t { error, returned_failure, stop, consequence, success };

  Kind kind = Kind::success;
  int status = 0;
  std::string message{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, status, message);
  }
};

/// Call it only inside a `catch` block.
RankEnding ending_from_exception() {
  try {
    throw;
  } catch (const RankLeftError& error) {
    return {RankEnding::Kind::consequence, failed_status, error.what()};
  } catch (const CancelledError& error) {
    return {RankEnding::Kind::consequence, failed_status, error.what()};
  } catch (const UsageError& error) {
    return {RankEnding::Kind::error, usage_status, error.what()};
  } catch (...) {
    return {RankEnding::Kind::error, failed_status, current_exception_message()};
  }
}

RankEnding run_body(Runtime& runtime, LiveEngine& engine,
                    const std::function<int(Runtime&)>& body) {
  RankEnding ending;
  try {
    ending.status = body(runtime);
    engine.check_was_replayed();
  } catch (const CancelledError&) {
    if (SignalWatch::caught() == 0 && !engine.explain_time_limit()) {
      throw;
    }
  }
  if (ending.status != 0) {
    ending.kind = RankEnding::Kind::returned_failure;
  } else if (const int signal = SignalWatch::caught(); signal != 0) {
    ending = {RankEnding::Kind::stop, signal_status_base + signal,
              signal == SIGINT ? "stopped by SIGINT" : "stopped by SIGTERM"};
  } else if (const std::optional<std::string> message = engine.explain_time_limit()) {
    ending = {RankEnding::Kind::stop, time_limit_status, *message};
  }
  return ending;
}

RankEnding run_on_this_rank(const std::shared_ptr<Transport>& transport, const Options& options,
                            const std::function<int(Runtime&)>& body) {
  try {
    auto engine = std::make_unique<LiveEngine>(transport, options);
    LiveEngine& live = *engine;
    Runtime runtime(std::move(engine));
    const SignalWatch signals(live.network());
    const CrashWatch crashes;
    return run_body(runtime, live, body);
  } catch (...) {
    return ending_from_exception();
  }
}

/// The processes cannot talk to each other, so the launcher's numbering picks the one that speaks.
int end_unconnected(const RankEnding& ending) {
  const std::optional<Launch> launch = find_launch();
  if (!launch || launch->rank.value_or(0) == 0) {
    tell_user(ending.message);
  } else {
    // The launcher may kill all processes as soon as one fails, the one that speaks among them.
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
  return ending.status;
}

}  // namespace

int run_main_body(const std::function<int(Runtime&)>& body) {
  return run_main_body(body, Options());
}

int run_main_body(const std::function<int(Runtime&)>& body, const Options& options) {
  reserve_standard_streams();
  const StatusSignal status_signal;
  std::shared_ptr<Transport> transport;
  try {
    transport = connect_to_job();
  } catch (...) {
    return end_unconnected(ending_from_exception());
  }
  const std::vector<RankEnding> endings =
      exchange(*transport, run_on_this_rank(transport, options, body));
  const RankEnding& cause = *std::ranges::min_element(endings, {}, &RankEnding::kind);
  if (transport->rank() == coordinator_rank && !cause.message.empty()) {
    tell_user(cause.message);
  }
  // No rank may end the job, by exiting with a failure, before all have had their say.
  flush_standard_streams();
  exchange(*transport, true);
  return cause.status;
}

}  // namespace tagflow::detail
