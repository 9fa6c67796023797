#include "trace/analysis/live_verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "text/spelling.hpp"

namespace tagflow::trace {
namespace {

std::uint64_t losses_of(const StreamTiming& stream) {
  return stream.report.late + stream.report.dropped + stream.report.missed_slots;
}

/// As in `a, b and c`. There must be at least one.
std::string listed(std::span<const std::string> clauses) {
  const auto others = clauses.first(clauses.size() - 1);
  return fmt::format("{}{}{}", fmt::join(others, ", "), others.empty() ? "" : " and ",
                     clauses.back());
}

std::string spell_losses(const TracedRun& run, const StreamTiming& stream) {
  const LiveReport& report = stream.report;
  std::vector<std::string> losses;
  if (report.dropped > 0) {
    losses.push_back(fmt::format("dropped {} of its {} items", report.dropped, report.produced));
  }
  if (report.late > 0) {
    losses.push_back(fmt::format("delivered {} of {} late", report.late, report.delivered));
  }
  if (report.missed_slots > 0) {
    losses.push_back(fmt::format("missed {} of its slots", report.missed_slots));
  }
  return fmt::format("The live stream {} {}.", quoted_name(run, stream.head), listed(losses));
}

std::string spell_main_delay(const TracedRun& run, const StreamTiming& stream) {
  if (stream.delays.empty()) {
    return "";
  }
  const auto& [delay, ages] = stream.delays.front();
  return fmt::format(" Of its late or expired ages, {} spent most time {}.", ages,
                     spell_delay(run, delay));
}

const char* advice_against(Delay::Kind delay) {
  constexpr std::array advice{
      "Make that kernel faster, split its work with scm, or give it a fallback with deadline.",
      "Add workers or ranks, or make the kernels that hold them shorter.",
      "Send less, or use fewer ranks with more workers.",
      "Make that node faster, or whatever holds up the ages before.",
      "Give that deadline a smaller budget."};
  return advice.at(static_cast<std::size_t>(delay));
}

/// No load explains what a source loses to its shared clock.
bool is_mostly_off_the_clock(const StreamTiming& stream) {
  return 2 * (stream.report.missed_slots + stream.report.drops.no_slot) > losses_of(stream);
}

Bottleneck judge_stream(const TracedRun& run, const StreamTiming& stream,
                        const std::optional<Bottleneck>& overload) {
  Bottleneck verdict{.kind = Bottleneck::Kind::missed_deadlines,
                     .finding = spell_losses(run, stream) + spell_main_delay(run, stream)};
  if (is_mostly_off_the_clock(stream)) {
    verdict.advice = "See that the source gives one item in each period of its shared clock.";
  } else if (overload) {
    verdict.node = overload->node;
    verdict.finding += ' ' + overload->finding;
    verdict.advice = overload->advice;
  } else if (!stream.delays.empty()) {
    verdict.node = stream.delays.front().first.node;
    verdict.advice = advice_against(stream.delays.front().first.kind);
  } else {
    verdict.advice =
        "Allow a longer deadline or a wider window, or give the source a longer period.";
  }
  return verdict;
}

/// That has ended the run, so what became of later ages says nothing.
std::optional<Bottleneck> judge_hard_miss(const TracedRun& run) {
  const auto failure = std::ranges::find(run.incidents, IncidentKind::failed, &Incident::kind);
  if (failure == run.incidents.end()) {
    return std::nullopt;
  }
  return Bottleneck{Bottleneck::Kind::missed_deadlines, failure->node,
                    fmt::format("Age {} missed its hard deadline at {}.", failure->age,
                                quoted_name(run, failure->node)),
                    "See where its time went, with tagflow trace age."};
}

}  // namespace

std::optional<Bottleneck> judge_losses(const TracedRun& run, const Timing& timing,
                                       const std::optional<Bottleneck>& overload) {
  if (std::optional<Bottleneck> failure = judge_hard_miss(run)) {
    return failure;
  }
  const auto worst = std::ranges::max_element(timing.streams, {}, losses_of);
  if (worst == timing.streams.end() || losses_of(*worst) == 0) {
    return std::nullopt;
  }
  return judge_stream(run, *worst, overload);
}

Bottleneck judge_keeping_up(const Timing& timing, double use) {
  const auto has_delivered = [](const StreamTiming& stream) { return stream.report.delivered > 0; };
  if (std::ranges::none_of(timing.streams, has_delivered)) {
    return {};
  }
  std::uint64_t fallbacks = 0;
  std::uint64_t results = 0;
  for (const RaceTiming& race : timing.races) {
    fallbacks += race.report.fallbacks;
    results += race.report.fallbacks + race.report.best;
  }
  const std::string price =
      fallbacks > 0 ? fmt::format(", with a fallback for {} of {} results", fallbacks, results)
                    : "";
  return {.kind = Bottleneck::Kind::keeps_up,
          .finding = fmt::format("Every live item met its deadline{}. The workers were busy for {} "
                                 "of the run.",
                                 price, detail::spell_share(use))};
}

}  // namespace tagflow::trace
