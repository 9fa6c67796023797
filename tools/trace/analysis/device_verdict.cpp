#include "trace/analysis/device_verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string>

#include "text/spelling.hpp"

namespace tagflow::trace {
namespace {

/// The one device that a rule is about.
struct Suspect {
  const Device& device;
  const DeviceLoad& load;
};

/// None if the run has no device.
template <class Measure>
std::optional<Suspect> device_with_most(const Evidence& evidence, Measure measure) {
  const std::vector<DeviceLoad>& loads = evidence.load.devices;
  const auto most = std::ranges::max_element(loads, {}, measure);
  if (most == loads.end()) {
    return std::nullopt;
  }
  return Suspect{evidence.run.devices[static_cast<std::size_t>(most - loads.begin())], *most};
}

/// The device must have done something.
template <class Measure>
const std::pair<const NodeId, CommandSums>& user_with_most(const DeviceLoad& load,
                                                           Measure measure) {
  return *std::ranges::max_element(load.nodes, {},
                                   [&measure](const auto& user) { return measure(user.second); });
}

std::string spell_suspect(const Suspect& suspect) {
  return fmt::format("The device \"{}\" of rank {}", suspect.device.name, suspect.device.rank);
}

std::string spell_part(Time part, Time whole) {
  return detail::spell_share(seconds(part) / seconds(std::max<Time>(whole, 1)));
}

Time fullest_queue(const DeviceLoad& load) {
  return std::ranges::max(load.busy);
}

Time launch_time(const CommandSums& sums) {
  return sums.launches.time + sums.fills.time;
}

Time copy_time(const CommandSums& sums) {
  return sums.uploads.time + sums.downloads.time;
}

Bottleneck blame_launches(const TracedRun& run, const Suspect& suspect) {
  const auto& [node, sums] = user_with_most(suspect.load, launch_time);
  const Time busy = busy_time(suspect.load, DeviceQueue::launches);
  const bool mostly_fills = sums.fills.time > sums.launches.time;
  return {Bottleneck::Kind::busy_device, node,
          fmt::format("{} runs launches and fills for {} of the run, and {} takes {} of that{}.",
                      spell_suspect(suspect), spell_part(busy, run.end - run.start),
                      quoted_name(run, node),
                      spell_part(launch_time(sums), launch_time(suspect.load.all)),
                      mostly_fills ? ", mostly in fills" : ""),
          mostly_fills ? "Drop any initial value that no kernel needs, or give one run more items: "
                         "new memory is filled only once."
                       : "Make its OpenCL kernels faster, or share its items among more devices."};
}

Bottleneck blame_copies(const TracedRun& run, const Suspect& suspect) {
  const auto& [node, sums] = user_with_most(suspect.load, copy_time);
  const Time length = run.end - run.start;
  return {
      Bottleneck::Kind::device_copies, node,
      fmt::format(
          "{} copies for {} of the run and runs launches and fills for {}. The node that copies "
          "longest is {}, with {} "
          "up and {} down.",
          spell_suspect(suspect), spell_part(suspect.load.copying, length),
          spell_part(busy_time(suspect.load, DeviceQueue::launches), length),
          quoted_name(run, node), detail::spell_bytes(sums.uploads.amount),
          detail::spell_bytes(sums.downloads.amount)),
      "Keep arrays on the device from one flow-model to the next, or copy smaller ones."};
}

}  // namespace

std::optional<Bottleneck> saturated_device(const Evidence& evidence) {
  const TracedRun& run = evidence.run;
  const std::optional<Suspect> suspect = device_with_most(evidence, fullest_queue);
  if (!suspect) {
    return std::nullopt;
  }
  const auto held = [&evidence](NodeId node) { return serial_time(evidence, node); };
  const double rival = std::max(evidence.use, share_of(held(node_with_most(run, held)), run));
  const Time fullest = fullest_queue(suspect->load);
  // Whatever waits for the device is busy for a little longer than the device itself.
  if (share_of(fullest, run) < std::max(0.75, rival - 0.1)) {
    return std::nullopt;
  }
  return fullest == busy_time(suspect->load, DeviceQueue::launches) ? blame_launches(run, *suspect)
                                                                    : blame_copies(run, *suspect);
}

std::optional<Bottleneck> short_launches(const Evidence& evidence) {
  constexpr Time longest_period = 100'000;
  const TracedRun& run = evidence.run;
  const std::optional<Suspect> suspect = device_with_most(evidence, &DeviceLoad::engaged);
  if (!suspect || share_of(suspect->load.engaged, run) < 0.6) {
    return std::nullopt;
  }
  const DeviceLoad& load = suspect->load;
  const CommandSum& launches = load.all.launches;
  const Time period = load.engaged / static_cast<Time>(launches.count);
  const NodeId node =
      user_with_most(load, [](const CommandSums& sums) { return sums.launches.count; }).first;
  const bool is_beside_other_work =
      evidence.use >= 0.75 && evidence.load.nodes[node].kernel < evidence.all.kernel / 2;
  if (period >= longest_period || launches.time > load.engaged / 2 || is_beside_other_work) {
    return std::nullopt;
  }
  return Bottleneck{
      Bottleneck::Kind::short_launches, node,
      fmt::format("{} mostly waits for its next launch: one comes every {} and runs for {}. Most "
                  "are for {}.",
                  spell_suspect(*suspect), detail::spell_time(period),
                  detail::spell_each(launches.time, launches.count), quoted_name(run, node)),
      "Do more in each launch, with larger items or a loop inside the OpenCL kernel."};
}

std::optional<Bottleneck> awaited_device(const Evidence& evidence) {
  const std::optional<Suspect> suspect = device_with_most(evidence, &DeviceLoad::active);
  if (!suspect || share_of(suspect->load.active, evidence.run) < 0.5) {
    return std::nullopt;
  }
  return suspect->load.copying > busy_time(suspect->load, DeviceQueue::launches)
             ? blame_copies(evidence.run, *suspect)
             : blame_launches(evidence.run, *suspect);
}

}  // namespace tagflow::trace
