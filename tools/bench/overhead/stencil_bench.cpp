#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <span>

#include "bench/on_ranks.hpp"
#include "bench/overhead/benches.hpp"
#include "bench/overhead/heats.hpp"

namespace tagflow::bench {
namespace {

constexpr double finest_grain = 0.0625;
constexpr double coarsest_grain = 64;

/// The efficiency of each contender on two cores, by name and by the microseconds of a task.
using Curves = std::map<std::string, std::map<double, double>>;

/// Where a curve first reaches a half, if it does. The overhead changes little from one grain to
/// the next, so the loss, which is overhead over work, is interpolated on logarithmic axes.
std::optional<double> grain_at_half(const std::map<double, double>& curve) {
  const auto above =
      std::ranges::find_if(curve, [](const auto& point) { return point.second >= 0.5; });
  if (above == curve.end() || above == curve.begin()) {
    return above == curve.end() ? std::nullopt : std::optional(above->first);
  }
  const auto log_loss = [](double efficiency) {
    return std::log(std::max((1 / efficiency) - 1, 0.01));
  };
  const auto& [fine, low] = *std::prev(above);
  const auto& [coarse, high] = *above;
  return fine * std::pow(coarse / fine, log_loss(low) / (log_loss(low) - log_loss(high)));
}

double time_plain_loop(const StencilJob& job) {
  return time_of([&job] { [[maybe_unused]] const volatile Number cell = plain_stencil(job)[0]; });
}

using Heat = std::function<std::vector<Contender>(const StencilJob&)>;

Curves sweep(const Heat& heat_for, std::uint64_t rounds_a_millisecond, const Setting& setting) {
  Curves curves;
  for (int doublings = 0; std::ldexp(finest_grain, doublings) <= coarsest_grain; ++doublings) {
    const double grain = std::ldexp(finest_grain, doublings);
    const StencilJob job{
        .steps = scaled(static_cast<Number>(4000 / std::max(grain, 1.0)), setting),
        .rounds = static_cast<Number>(grain * static_cast<double>(rounds_a_millisecond) / 1000)};
    std::vector<Contender> contenders = heat_for(job);
    const auto tasks = static_cast<double>(job.steps * stencil_width);
    contenders.push_back({"a plain loop", [job] { return time_plain_loop(job); }});
    const std::vector<Timing> timings = race(contenders, setting.rounds);
    const double serial = timings.back().median;
    for (const Timing& timing : std::span(timings).first(timings.size() - 1)) {
      curves[timing.name][1e6 * serial / tasks] = serial / (2 * timing.median);
    }
  }
  return curves;
}

Section describe(const char* where, const std::vector<Entrant>& entrants, const Curves& curves) {
  Section section{"stencil", fmt::format("width 8, {}; work a task at 50% efficiency", where)};
  for (const Entrant& entrant : entrants) {
    const std::optional<double> grain = grain_at_half(curves.at(entrant.name));
    section.figures.push_back(
        {entrant.name, grain.value_or(coarsest_grain), grain ? "us" : "us is not enough"});
  }
  return section;
}

}  // namespace

void bench_stencil(const Setting& setting, Sheet& sheet) {
  const std::vector<Entrant> entrants = all_entrants(2);
  const auto heat_for = [&](const StencilJob& job) {
    return heat(entrants, &Entrant::stencil, job, plain_stencil(job));
  };
  const Curves curves = sweep(heat_for, rounds_for(1e-3), setting);
  Section section = describe("2 workers", entrants, curves);
  const std::optional<double> peers_grain =
      curves.contains(main_peer) ? grain_at_half(curves.at(main_peer)) : std::nullopt;
  if (peers_grain) {
    section.figures.push_back({.name = "tagflow / oneTBB",
                               .value = section.figures.front().value / *peers_grain,
                               .unit = "of the grain",
                               .at_most = 0.5});
  }
  sheet.add(section);
}

void bench_stencil_on_ranks(const Setting& setting, Sheet& sheet) {
  const std::vector<Entrant> entrants{enter_tagflow(1, Means::all),
                                      enter_tagflow(1, Means::no_fusion_or_batches)};
  const auto heat_for = [&](const StencilJob& job) {
    std::vector<Contender> contenders;
    for (const Entrant& entrant : entrants) {
      const auto run = [&entrant, job, expected = plain_stencil(job)] {
        return time_ranks([&] { check_result(entrant.name, entrant.stencil(job) == expected); });
      };
      contenders.push_back({entrant.name, run});
    }
    return contenders;
  };
  Section section =
      describe("2 ranks", entrants, sweep(heat_for, agreed_rounds_for(1e-3), setting));
  section.figures.front().at_most = 5;
  sheet.add(section);
}

}  // namespace tagflow::bench
