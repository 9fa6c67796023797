#include "trace/records.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "json_text.hpp"

namespace tagflow::detail {
namespace {

using cereal::make_nvp;
using namespace std::string_view_literals;

constexpr std::array kind_names{"apply"sv,  "serial"sv, "scatter"sv, "gather"sv,
                                "choice"sv, "merge"sv,  "retag"sv,   "recursion"sv};
constexpr std::array numbering_names{"kept"sv, "zipped"sv, "expanded"sv, "by_arrival"sv};
constexpr std::array accepts_names{"values"sv, "absence"sv, "absence_and_bypass"sv};

/// By name, so that the enumeration is free to change.
template <class Archive, class Enum>
void archive_name(Archive& archive, const char* key, Enum& value,
                  std::span<const std::string_view> names) {
  std::string name(names[static_cast<std::size_t>(value)]);
  archive(make_nvp(key, name));
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw std::runtime_error(std::string("an unknown ") + key);
  }
  value = static_cast<Enum>(found - names.begin());
}

}  // namespace

template <class Archive>
void serialize(Archive& archive, InputRecord& input) {
  archive(make_nvp("node", input.producer.node), make_nvp("output", input.producer.output),
          make_nvp("lags", input.lags));
  archive_name(archive, "accepts", input.accepts, accepts_names);
}

template <class Archive>
void serialize(Archive& archive, OutputRecord& output) {
  archive(make_nvp("type", output.type), make_nvp("sendable", output.sendable));
}

template <class Archive>
void serialize(Archive& archive, NodeRecord& node) {
  archive(make_nvp("name", node.name));
  archive_name(archive, "kind", node.kind, kind_names);
  archive_name(archive, "numbering", node.numbering, numbering_names);
  archive(make_nvp("inputs", node.inputs), make_nvp("outputs", node.outputs),
          make_nvp("exclusive", node.exclusive), make_nvp("light", node.light),
          make_nvp("lazy", node.lazy), make_nvp("folds", node.folds), make_nvp("rank", node.rank),
          make_nvp("pinned", node.pinned));
}

template <class Archive>
void serialize(Archive& archive, RankRecord& rank) {
  archive(make_nvp("host", rank.host), make_nvp("cores", rank.cores),
          make_nvp("host_cores", rank.host_cores), make_nvp("workers", rank.workers),
          make_nvp("lanes", rank.lanes));
}

template <class Archive>
void serialize(Archive& archive, RunRecord& run) {
  archive(make_nvp("program", run.program), make_nvp("start", run.start),
          make_nvp("process_seconds", run.process_seconds), make_nvp("launched", run.launched),
          make_nvp("sequential", run.sequential), make_nvp("planned", run.planned),
          make_nvp("fusion", run.fusion), make_nvp("batch", run.batch),
          make_nvp("window", run.window), make_nvp("window_bytes", run.window_bytes),
          make_nvp("ranks", run.ranks), make_nvp("nodes", run.nodes));
}

template <class Archive>
void serialize(Archive& archive, StatusRecord& status) {
  archive(make_nvp("rank", status.rank), make_nvp("peak_memory_bytes", status.peak_memory_bytes),
          make_nvp("lost_events", status.lost_events));
}

template <class Archive>
void serialize(Archive& archive, StallRecord& stall) {
  archive(make_nvp("node", stall.node), make_nvp("age", stall.age), make_nvp("input", stall.input));
}

template <class Archive>
void serialize(Archive& archive, EndRecord& end) {
  archive(make_nvp("end", end.end), make_nvp("ages", end.ages),
          make_nvp("cancelled", end.cancelled), make_nvp("error", end.error),
          make_nvp("stalls", end.stalls), make_nvp("counts", end.counts));
}

template <class Archive>
void serialize(Archive& archive, ExitRecord& exit) {
  archive(make_nvp("process_seconds", exit.process_seconds));
}

template <class Record>
std::string to_json_text(const Record& record) {
  return write_json_object(record, cereal::JSONOutputArchive::Options::NoIndent());
}

template <class Record>
Record from_json_text(std::string_view text) {
  return read_json_object<Record>(text);
}

template std::string to_json_text(const RunRecord&);
template std::string to_json_text(const StatusRecord&);
template std::string to_json_text(const EndRecord&);
template std::string to_json_text(const ExitRecord&);
template RunRecord from_json_text(std::string_view);
template StatusRecord from_json_text(std::string_view);
template EndRecord from_json_text(std::string_view);
template ExitRecord from_json_text(std::string_view);

}  // namespace tagflow::detail
