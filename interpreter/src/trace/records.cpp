#include "trace/records.hpp"

#include <nlohmann/json.hpp>

#include <stdexcept>

// A member's name is its key in stored traces, and an enumerator's name here is its value there.

namespace tagflow {

// NOLINTBEGIN(misc-use-internal-linkage,modernize-avoid-c-arrays): the macro's own code.
NLOHMANN_JSON_SERIALIZE_ENUM(Strictness, {{Strictness::soft, "soft"},
                                          {Strictness::firm, "firm"},
                                          {Strictness::hard, "hard"}})
// NOLINTEND(misc-use-internal-linkage,modernize-avoid-c-arrays)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupReport, name, required, feasible, obtained)

}  // namespace tagflow

namespace tagflow::detail {

// NOLINTBEGIN(misc-use-internal-linkage,modernize-avoid-c-arrays): the macros' own code.
NLOHMANN_JSON_SERIALIZE_ENUM(NodeKind, {{NodeKind::apply, "apply"},
                                        {NodeKind::serial, "serial"},
                                        {NodeKind::scatter, "scatter"},
                                        {NodeKind::gather, "gather"},
                                        {NodeKind::choice, "choice"},
                                        {NodeKind::merge, "merge"},
                                        {NodeKind::retag, "retag"},
                                        {NodeKind::recursion, "recursion"},
                                        {NodeKind::array, "array"},
                                        {NodeKind::sweep, "sweep"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Numbering, {{Numbering::kept, "kept"},
                                         {Numbering::zipped, "zipped"},
                                         {Numbering::expanded, "expanded"},
                                         {Numbering::by_arrival, "by_arrival"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Accepts, {{Accepts::values, "values"},
                                       {Accepts::absence, "absence"},
                                       {Accepts::absence_and_bypass, "absence_and_bypass"},
                                       {Accepts::failure, "failure"}})
// NOLINTEND(misc-use-internal-linkage,modernize-avoid-c-arrays)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outlet, node, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputRecord, producer, accepts, lags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutputRecord, type, sendable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NodeRecord, name, kind, inputs, outputs, numbering,
                                                exclusive, light, lazy, folds, rank, pinned, system,
                                                ordered, counts_ages, takes_items, gives_items,
                                                deadline, strictness, budget, group)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankRecord, host, cores, host_cores, workers, lanes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, program, start, process_seconds, launched, sequential,
                                   planned, fusion, batch, window, window_bytes, ranks, nodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StatusRecord, rank, peak_memory_bytes, lost_events)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StallRecord, node, age, input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(EndRecord, end, ages, cancelled, error, stalls,
                                                counts, groups, resumed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExitRecord, process_seconds)

template <class Record>
std::string to_json_text(const Record& record) {
  return nlohmann::json(record).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Record>
Record from_json_text(std::string_view text) {
  try {
    return nlohmann::json::parse(text).get<Record>();
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(error.what());
  }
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
