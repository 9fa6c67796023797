#pragma once

#include <nlohmann/json.hpp>

#include <fstream>
#include <string>

#include "bench/clips.hpp"
#include "bench/process.hpp"
#include "bench/setting.hpp"

namespace tagflow::bench {

inline Command tagflow_command() {
  return {own_program().replace_filename("tagflow")};
}

inline Command subject(const std::string& name, std::uint64_t size) {
  return {own_program(), "--peer", "subject", name, std::to_string(size)};
}

/// What to put before a command to give it an environment variable.
inline Command with_variable(const std::string& name, const std::string& value) {
  return {"env", name + "=" + value};
}

/// What the `tagflow` command prints for these arguments and `--json`.
inline nlohmann::json ask_tagflow(const Command& arguments, const Setting& setting) {
  run_timed(tagflow_command() + arguments + Command{"--json"}, setting.scratch / "answer");
  return nlohmann::json::parse(std::ifstream(setting.scratch / "answer"));
}

/// Encodes the street scene, looped to about `seconds` of work for two cores.
inline Command prepare_mjpeg(const Setting& setting) {
  const std::filesystem::path input = setting.scratch / "input.y4m";
  write_looped(make_clip("1080p", "video/street_1080p.264", setting), scaled(700, setting), input);
  return tagflow_mjpeg(input, setting.scratch / "output.avi");
}

/// Runs `command`, and removes any video that it has written, so that the next does not pay for it.
inline double run_afresh(const Command& command, const Setting& setting) {
  const double seconds = run_timed(command, setting.scratch / "log");
  std::filesystem::remove(setting.scratch / "output.avi");
  return seconds;
}

}  // namespace tagflow::bench
