#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "trace/reports/text.hpp"
#include "trace/view/lanes.hpp"
#include "trace/view/still_parts.hpp"

namespace tagflow::trace {
namespace {

constexpr double lane_name_width = 170;
constexpr double lane_use_width = 60;

/// How much of one column of a lane each node has filled, from 0 to 1.
using ColumnShares = std::map<NodeId, double>;

/// Adds the time from `start` to `end` to the columns that it covers, or with -1 takes it away.
void spread_over(std::vector<ColumnShares>& columns, const TracedRun& run, NodeId node, Time start,
                 Time end, double sign) {
  const auto position_of = [&](Time time) {
    const double share = share_of(time - run.start, run);
    return std::clamp(share, 0.0, 1.0) * static_cast<double>(columns.size());
  };
  const double right = position_of(end);
  for (double left = position_of(start); left < right; left = std::floor(left) + 1) {
    const double covered = std::min(right, std::floor(left) + 1) - left;
    columns[static_cast<std::size_t>(left)][node] += sign * covered;
  }
}

std::vector<ColumnShares> columns_of(const TracedRun& run, const TimelineLane& lane, double width) {
  std::vector<ColumnShares> columns(static_cast<std::size_t>(width));
  for (FiringId firing = lane.first; firing < lane.end; ++firing) {
    const Call& call = run.firings[firing];
    spread_over(columns, run, call.node, call.start, call.end, 1);
    spread_over(columns, run, detail::no_node, call.end, call.end + call.dispatch, 1);
    for (const Note& note : notes_of(run, firing)) {
      if (note.kind == NoteKind::wait) {
        spread_over(columns, run, call.node, note.start, note.end, -1);
      }
    }
  }
  return columns;
}

std::vector<ColumnShares> columns_of(const TracedRun& run, std::size_t device, DeviceQueue queue,
                                     double width) {
  std::vector<ColumnShares> columns(static_cast<std::size_t>(width));
  for (const DeviceCommand& command : run.device_commands) {
    if (command.device == device && queue_of(command.action) == queue) {
      spread_over(columns, run, command.node, command.start, command.end, 1);
    }
  }
  return columns;
}

/// A thread, or a device's queue.
struct StillRow {
  std::string name;
  double use = 0;
  /// Made only when it is drawn, since those of a thousand threads would be large.
  std::function<std::vector<ColumnShares>()> columns;
};

/// By rank, with its threads first.
std::multimap<Rank, StillRow> still_rows(const TracedRun& run, const Load& load, double width) {
  std::multimap<Rank, StillRow> rows;
  for (const TimelineLane& lane : timeline_lanes(run, load)) {
    rows.emplace(lane.rank, StillRow{lane.name, lane.use,
                                     [&run, lane, width] { return columns_of(run, lane, width); }});
  }
  for (std::size_t device = 0; device < run.devices.size(); ++device) {
    for (const DeviceQueue queue : device_queues) {
      rows.emplace(
          run.devices[device].rank,
          StillRow{std::string(name_of(queue)),
                   share_of(busy_time(load.devices[device], queue), run),
                   [&run, device, queue, width] { return columns_of(run, device, queue, width); }});
    }
  }
  return rows;
}

struct ColumnLook {
  NodeId node = 0;
  double height = 0;

  bool operator==(const ColumnLook&) const = default;
};

ColumnLook look_of(const ColumnShares& shares, double lane_height) {
  double busy = 0;
  for (const auto& [node, share] : shares) {
    busy += share;
  }
  if (busy <= 0) {
    return {};
  }
  const auto longest = std::ranges::max_element(shares, {}, &ColumnShares::value_type::second);
  return {longest->first, std::min(std::ceil(busy * lane_height), lane_height)};
}

std::string still_bars(const std::vector<ColumnShares>& columns, const StillArea& area) {
  std::string elements = still_rectangle(area, "#f1f3f7");
  for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
    const ColumnLook look = look_of(columns[first], area.height);
    while (end < columns.size() && look_of(columns[end], area.height) == look) {
      ++end;
    }
    if (look.height > 0) {
      const StillArea bar{area.left + static_cast<double>(first),
                          area.top + area.height - look.height, static_cast<double>(end - first),
                          look.height};
      elements += still_rectangle(bar, colour_of_node(look.node));
    }
  }
  return "<g shape-rendering=\"crispEdges\">\n" + elements + "</g>\n";
}

/// One, two or five times a power of ten, of which at most ten fit into `length`.
Time round_step(Time length) {
  Time power = 1;
  while (length / power > 50) {
    power *= 10;
  }
  if (length / power > 20) {
    return 5 * power;
  }
  return length / power > 10 ? 2 * power : power;
}

std::string still_axis(const TracedRun& run, double left, double width, double y) {
  const Time step = round_step(run.end - run.start);
  std::string elements;
  for (Time tick = (run.start + step - 1) / step; tick <= run.end / step; ++tick) {
    const double x = left + (width * share_of((tick * step) - run.start, run));
    elements += still_rectangle({x, y, 1, 6}, "#7d879c");
    elements += still_text(x, y + 24, "faint centred", spell_time(tick * step));
  }
  return elements;
}

}  // namespace

std::string still_timeline(const TracedRun& run, const Summary& summary, const StillArea& area) {
  const double left = area.left + lane_name_width;
  const double width = area.width - lane_name_width - lane_use_width;
  const double bottom = area.top + area.height;
  const std::multimap<Rank, StillRow> lanes = still_rows(run, summary.load, width);
  const double pitch = std::min(area.height / static_cast<double>(lanes.size()), 130.0);

  std::string elements;
  double top = bottom - (pitch * static_cast<double>(lanes.size()));
  double last_named = 0;
  for (const auto& [rank, lane] : lanes) {
    elements += still_bars(lane.columns(), {left, top, width, pitch * 0.85});
    const double baseline = top + (pitch * 0.425) + 5;
    if (baseline - last_named >= 18) {
      elements +=
          still_text(area.left, baseline, "faint", fmt::format("rank {} {}", rank, lane.name));
      elements += still_text(area.left + area.width, baseline, "right", spell_share(lane.use));
      last_named = baseline;
    }
    top += pitch;
  }
  return elements + still_axis(run, left, width, bottom);
}

}  // namespace tagflow::trace
