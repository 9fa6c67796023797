#include "predict/machine_file.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "trace/reports/text.hpp"

namespace tagflow::predict {
namespace {

using trace::Json;

constexpr std::string_view machine_format = "tagflow-machine";
constexpr int machine_version = 1;

struct Limits {
  double least = 0;
  double most = 0;
};

constexpr Limits speed_limits{0.001, 1000};

/// The one list of the file's members, for reading and for writing.
template <class Profile, class Action>
void for_each_member(Profile& profile, Action action) {
  action("launch_seconds", profile.launch_seconds, Limits{0, 3600});
  action("rank_speeds", profile.rank_speeds, speed_limits);
  action("ranks_per_host", profile.ranks_per_host, Limits{0, 1e6});
  action("core_scaling", profile.core_scaling, speed_limits);
  action("latency_seconds", profile.latency_seconds, Limits{0, 10});
  action("bytes_per_second", profile.bytes_per_second, Limits{1e3, 1e15});
  action("processor_seconds_per_message", profile.processor_seconds_per_message, Limits{0, 1});
  action("processor_seconds_per_byte", profile.processor_seconds_per_byte, Limits{0, 1e-3});
}

double checked_number(const Json& json, const char* name, Limits limits) {
  if (!json.is_number() || json.get<double>() < limits.least || json.get<double>() > limits.most) {
    throw Error(fmt::format("{} takes numbers from {} to {}", name, limits.least, limits.most));
  }
  return json.get<double>();
}

void read_member(const Json& json, const char* name, double& member, Limits limits) {
  member = checked_number(json, name, limits);
}

void read_member(const Json& json, const char* name, int& member, Limits limits) {
  member = static_cast<int>(checked_number(json, name, limits));
  if (json != member) {
    throw Error(fmt::format("{} takes a whole number", name));
  }
}

void read_member(const Json& json, const char* name, std::vector<double>& member, Limits limits) {
  if (!json.is_array()) {
    throw Error(fmt::format("{} takes a list, as in [1, 0.9]", name));
  }
  for (const Json& number : json) {
    member.push_back(checked_number(number, name, limits));
  }
}

void clamp_member(double& member, Limits limits) {
  member = std::clamp(member, limits.least, limits.most);
}

void clamp_member(int& member, Limits limits) {
  member = std::clamp(member, static_cast<int>(limits.least), static_cast<int>(limits.most));
}

void clamp_member(std::vector<double>& member, Limits limits) {
  for (double& number : member) {
    clamp_member(number, limits);
  }
}

MachineProfile parse_machine(std::istream& stream) {
  const auto refuse_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*json*/) {
    return depth <= 2 ? true : throw Error("it nests deeper than a machine file does");
  };
  Json json = Json::parse(stream, refuse_depth, true, true);
  if (!json.is_object() || json.value("format", Json(machine_format)) != machine_format) {
    throw Error("it is some other JSON; `tagflow calibrate` writes one");
  }
  const Json version = json.value("version", Json(machine_version));
  if (!version.is_number()) {
    throw Error("version takes a number, with no quotes");
  }
  if (version != machine_version) {
    throw Error("its version needs a newer Tagflow");
  }
  json.erase("format");
  json.erase("version");
  MachineProfile profile;
  for_each_member(profile, [&json](const char* name, auto& member, Limits limits) {
    if (json.contains(name)) {
      read_member(json[name], name, member, limits);
      json.erase(name);
    }
  });
  if (!json.empty()) {
    throw Error(fmt::format("\"{}\" means nothing there", json.begin().key()));
  }
  return profile;
}

detail::Clock::duration duration_of(double seconds) {
  return std::chrono::round<detail::Clock::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace

MachineProfile within_limits(MachineProfile profile) {
  for_each_member(profile, [](const char* /*name*/, auto& member, Limits limits) {
    clamp_member(member, limits);
  });
  return profile;
}

MachineProfile read_machine_file(const std::filesystem::path& path) {
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
      throw Error(std::generic_category().message(errno));
    }
    return parse_machine(file);
  } catch (const Json::parse_error& error) {
    throw Error(fmt::format("the machine file \"{}\" is not JSON in UTF-8, from byte {} on",
                            path.string(), error.byte));
  } catch (const std::exception& error) {
    throw Error(fmt::format("cannot use the machine file \"{}\": {}", path.string(), error.what()));
  }
}

std::string to_machine_text(const MachineProfile& profile) {
  Json json{{"format", machine_format}, {"version", machine_version}};
  for_each_member(profile, [&json](const char* name, const auto& member, Limits /*limits*/) {
    json[name] = member;
  });
  return trace::json_text(json) + '\n';
}

detail::Machine machine_of(const MachineProfile& profile, Size size) {
  detail::Machine machine{
      .workers = std::vector(static_cast<std::size_t>(size.ranks), size.workers),
      .ranks_per_host = profile.ranks_per_host > 0 ? profile.ranks_per_host : size.ranks,
      .core_scaling = profile.core_scaling,
      .latency = duration_of(profile.latency_seconds),
      .bytes_per_second = profile.bytes_per_second,
      .message_overhead = duration_of(profile.processor_seconds_per_message),
      .processor_seconds_per_byte = profile.processor_seconds_per_byte};
  for (const double speed : profile.rank_speeds) {
    machine.slowdowns.push_back(1 / speed);
  }
  return machine;
}

}  // namespace tagflow::predict
