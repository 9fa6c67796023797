#include <fmt/core.h>

#include "trace/reports/device_reports.hpp"

namespace tagflow::trace {
namespace {

void add_copy_cells(const CommandSum& copies, std::vector<std::string>& row) {
  const bool has_any = copies.count > 0;
  row.push_back(has_any ? std::to_string(copies.count) : "-");
  row.push_back(has_any ? spell_bytes(copies.amount) : "-");
  row.push_back(has_any ? spell_time(copies.time) : "-");
}

std::vector<std::string> command_sums_row(const std::string& name, const CommandSums& sums) {
  const CommandSum& launches = sums.launches;
  std::vector<std::string> row{name, launches.count > 0 ? std::to_string(launches.count) : "-",
                               launches.count > 0 ? spell_time(launches.time) : "-",
                               spell_each(launches.time, launches.count)};
  add_copy_cells(sums.uploads, row);
  add_copy_cells(sums.downloads, row);
  return row;
}

std::string fills_text(const CommandSum& fills) {
  if (fills.count == 0) {
    return "";
  }
  return fmt::format("  fills: {}, of {} in {}\n", fills.count, spell_bytes(fills.amount),
                     spell_time(fills.time));
}

std::string one_device_text(const TracedRun& run, const Device& device, const DeviceLoad& load) {
  TableRows rows{{"node", "launches", "time", "each", "uploads", "bytes", "time", "downloads",
                  "bytes", "time"}};
  for (const auto& [node, sums] : load.nodes) {
    rows.push_back(command_sums_row(run.setup.nodes[node].name, sums));
  }
  if (load.nodes.size() != 1) {
    rows.push_back(command_sums_row("in all", load.all));
  }
  const auto use = [&](DeviceQueue queue) {
    return spell_share(share_of(busy_time(load, queue), run));
  };
  return fmt::format(
      "\nDevice of rank {}: {}\n  busy with launches and fills for {} of the run, uploads for {} "
      "and "
      "downloads for {}\n{}{}",
      device.rank, printable(device.name), use(DeviceQueue::launches), use(DeviceQueue::uploads),
      use(DeviceQueue::downloads), spell_table(rows), fills_text(load.all.fills));
}

Json command_sum_json(const CommandSum& sum, DeviceAction action) {
  return {{"count", sum.count}, {unit_of(action), sum.amount}, {"seconds", seconds(sum.time)}};
}

Json command_sums_json(const CommandSums& sums) {
  return {{"launches", command_sum_json(sums.launches, DeviceAction::launch)},
          {"uploads", command_sum_json(sums.uploads, DeviceAction::upload)},
          {"downloads", command_sum_json(sums.downloads, DeviceAction::download)},
          {"fills", command_sum_json(sums.fills, DeviceAction::fill)}};
}

Json one_device_json(const TracedRun& run, const Device& device, const DeviceLoad& load) {
  Json json{{"rank", device.rank}, {"name", device.name}};
  for (const DeviceQueue queue : device_queues) {
    json["use"][std::string(name_of(queue))] = share_of(busy_time(load, queue), run);
  }
  json.update(command_sums_json(load.all));
  Json nodes = Json::array();
  for (const auto& [node, sums] : load.nodes) {
    nodes.push_back({{"name", run.setup.nodes[node].name}});
    nodes.back().update(command_sums_json(sums));
  }
  json["nodes"] = nodes;
  return json;
}

}  // namespace

std::string devices_text(const TracedRun& run, const Load& load) {
  std::string text;
  for (std::size_t device = 0; device < run.devices.size(); ++device) {
    text += one_device_text(run, run.devices[device], load.devices[device]);
  }
  return text;
}

Json devices_json(const TracedRun& run, const Load& load) {
  Json devices = Json::array();
  for (std::size_t device = 0; device < run.devices.size(); ++device) {
    devices.push_back(one_device_json(run, run.devices[device], load.devices[device]));
  }
  return devices;
}

}  // namespace tagflow::trace
