#include "runtime/settings.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/sendable.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "environment.hpp"
#include "plan/plan_file.hpp"
#include "runtime/cores.hpp"

namespace tagflow::detail {
namespace {

constexpr int most_workers = 4096;
constexpr std::size_t mebibyte = std::size_t{1} << 20;

using Variables = std::map<std::string, std::string, std::less<>>;

/// What one rank brings to the agreement.
struct Proposal {
  Options options;
  Variables variables;
  Cores cores;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(options.workers, options.window, options.window_bytes, options.batch, options.fusion,
            options.sequential, options.progress, options.graph, options.trace, options.stats,
            options.plan, options.place, options.stack_bytes, options.time_limit,
            options.checkpoint, options.checkpoint_every, options.checkpoint_identity, options.dump,
            options.replay, options.verify, variables, cores);
  }
};

int parse_count(std::string_view variable, std::string_view text) {
  const int count = parse_integer(text).value_or(0);
  if (count < 1) {
    throw UsageError(
        fmt::format("{} must be a whole number from 1 up, not \"{}\"", variable, text));
  }
  return count;
}

Progress parse_progress(std::string_view variable, std::string_view text) {
  if (const std::optional<Progress> progress = progress_named(text)) {
    return *progress;
  }
  throw UsageError(
      fmt::format("{} must be off (0), auto (1), bar or lines, not \"{}\"", variable, text));
}

std::chrono::duration<double> parse_time(std::string_view variable, std::string_view text) {
  if (const auto time = parse_duration(text)) {
    return *time;
  }
  throw UsageError(
      fmt::format("{} must be a time above zero with its units, such as 3h50m or 90s, not \"{}\"",
                  variable, text));
}

std::string parse_text(std::string_view /*variable*/, std::string_view text) {
  return std::string(text);
}

/// Calls `action(option, name, parse)` for each option that has an environment variable.
template <class Action>
void for_each_variable(Options& options, Action action) {
  action(options.workers, "TAGFLOW_WORKERS", parse_count);
  action(options.window, "TAGFLOW_WINDOW", parse_count);
  action(options.batch, "TAGFLOW_BATCH", parse_count);
  action(options.fusion, "TAGFLOW_FUSION", parse_switch);
  action(options.sequential, "TAGFLOW_SEQUENTIAL", parse_switch);
  action(options.progress, "TAGFLOW_PROGRESS", parse_progress);
  action(options.graph, "TAGFLOW_GRAPH", parse_text);
  action(options.trace, "TAGFLOW_TRACE", parse_text);
  action(options.stats, "TAGFLOW_STATS", parse_switch);
  action(options.plan, "TAGFLOW_PLAN", parse_text);
  action(options.place, "TAGFLOW_PLACE", parse_text);
  action(options.time_limit, "TAGFLOW_TIME_LIMIT", parse_time);
  action(options.checkpoint, "TAGFLOW_CHECKPOINT", parse_text);
  action(options.checkpoint_every, "TAGFLOW_CHECKPOINT_EVERY", parse_time);
  action(options.dump, "TAGFLOW_DUMP", parse_text);
  action(options.replay, "TAGFLOW_REPLAY", parse_text);
  action(options.verify, "TAGFLOW_VERIFY", parse_switch);
}

Variables read_variables() {
  Variables variables;
  Options unset;
  for_each_variable(unset, [&variables](auto& /*option*/, const char* name, auto /*parse*/) {
    if (std::optional<std::string> text = read_variable(name)) {
      variables.emplace(name, std::move(*text));
    }
  });
  return variables;
}

Options fill_from(const Variables& variables, Options options) {
  for_each_variable(options, [&variables](auto& option, std::string_view name, auto parse) {
    const auto variable = variables.find(name);
    if (!option && variable != variables.end()) {
      option = parse(name, variable->second);
    }
  });
  return options;
}

template <class Number>
void check_range(std::string_view name, std::optional<Number> value, Number least, Number most) {
  if (value && (*value < least || *value > most)) {
    throw UsageError(fmt::format("{} must be from {} to {}, not {}", name, least, most, *value));
  }
}

void check(const Options& options) {
  check_range("the number of workers", options.workers, 1, most_workers);
  check_range("the window", options.window, 1, INT_MAX);
  check_range("the batch", options.batch, 1, most_batch_items);
  check_range("stack_bytes", options.stack_bytes, mebibyte / 16, 1024 * mebibyte);
}

std::optional<Clock::duration> checked_time(std::string_view name,
                                            std::optional<std::chrono::duration<double>> time) {
  if (time && !is_sensible_time(*time)) {
    throw UsageError(fmt::format("{} must be above zero and at most ten years", name));
  }
  return time ? std::optional(std::chrono::ceil<Clock::duration>(*time)) : std::nullopt;
}

void add_long_job_settings(const Options& options, Settings& settings) {
  if (options.replay && settings.cluster.workers.size() > 1) {
    throw UsageError("a replay runs in one process; start it without mpirun");
  }
  settings.verifies = options.verify.value_or(false);
  if (settings.verifies && settings.plan) {
    throw UsageError("a plan has no room for verifying; leave out one of the two");
  }
  settings.time_limit = checked_time("the time limit", options.time_limit);
  settings.checkpoint_period =
      checked_time("checkpoint_every", options.checkpoint_every).value_or(std::chrono::seconds(5));
  settings.checkpoint_identity = options.checkpoint_identity.value_or("");
  settings.replay_file = options.replay;
  // A replay is likely to inherit these from the job, and must leave their files alone.
  if (!options.replay) {
    settings.checkpoint_file = options.checkpoint == "" ? std::nullopt : options.checkpoint;
    settings.dump_file = options.dump;
  }
}

}  // namespace

Settings agree_on_settings(Transport& transport, const Options& options) {
  const std::vector<Proposal> proposals =
      exchange(transport, Proposal{options, read_variables(), usable_cores()});
  const Variables& variables = proposals.front().variables;
  const Options leading = fill_from(variables, proposals.front().options);
  std::optional<Plan> plan;
  if (leading.plan) {
    plan = share_plan(transport, *leading.plan);
  }
  std::vector<Cores> cores;
  std::vector<std::string> hosts;
  for (const Proposal& proposal : proposals) {
    cores.push_back(proposal.cores);
    hosts.push_back(proposal.cores.host);
  }

  Cluster cluster{.rank = transport.rank(),
                  .workers = share_cores(cores),
                  .hosts = hosts,
                  .sequential = leading.sequential.value_or(false),
                  .window = static_cast<std::size_t>(leading.window.value_or(INT_MAX)),
                  .window_bytes_a_rank = leading.window_bytes.value_or(512 * mebibyte)};
  for (std::size_t rank = 0; rank < proposals.size(); ++rank) {
    Options chosen = fill_from(variables, proposals[rank].options);
    if (plan && !chosen.workers) {
      chosen.workers = plan->workers;
    }
    check(chosen);
    cluster.workers[rank] = cluster.sequential ? 1 : chosen.workers.value_or(cluster.workers[rank]);
  }
  // A debugger should see one item go all the way before the next.
  cluster.fusion = !cluster.sequential && leading.fusion.value_or(true);
  cluster.largest_batch =
      cluster.sequential ? 1
                         : static_cast<std::size_t>(leading.batch.value_or(usual_largest_batch));
  cluster.largest_batch_of_instances = static_cast<std::size_t>(leading.batch.value_or(INT32_MAX));
  cluster.threads = threads_for(own_workers(cluster));
  // Whoever asks for no more workers than there are cores to run them has made a choice.
  const bool is_chosen =
      cluster.sequential || plan ||
      (leading.workers && std::cmp_less_equal(*leading.workers, cores.front().numbers.size()));
  Settings settings{.cluster = cluster,
                    .progress = leading.progress.value_or(Progress::off),
                    .graph_file = leading.graph,
                    .trace_file = leading.trace,
                    .stats = leading.stats.value_or(false),
                    .plan = plan,
                    .places = parse_places(leading.place.value_or("")),
                    .cores = cores,
                    .stack_bytes = options.stack_bytes.value_or(8 * mebibyte),
                    .binding_hint = is_chosen ? std::nullopt : binding_hint(cores)};
  add_long_job_settings(leading, settings);
  return settings;
}

}  // namespace tagflow::detail
