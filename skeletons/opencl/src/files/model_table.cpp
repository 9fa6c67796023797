#include "files/model_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/source_text.hpp"

namespace tagflow::opencl::detail {
namespace {

ElementType type_from(const Entry& entry) {
  const std::optional<ElementType> type = element_type_named(entry.text());
  if (!type) {
    entry.refuse(
        fmt::format("\"{}\" is no type; use char, uchar, short, ushort, int, uint, long, ulong, "
                    "float or double",
                    entry.text()));
  }
  return *type;
}

InputPort input_from(const Entry& table) {
  table.allow_only({"name", "type"});
  return {table.at("name").text(), table.read_or("type", ElementType::float32, type_from)};
}

OutputPort output_from(const Entry& table) {
  table.allow_only({"name", "type", "shape", "initial"});
  return {.name = table.at("name").text(),
          .type = table.read_or("type", ElementType::float32, type_from),
          .shape = table.read_each("shape", &Entry::formula),
          .initial = table.read_or("initial", std::optional<double>(), &Entry::number)};
}

Launch launch_from(const Entry& table) {
  table.allow_only({"kernel", "work", "work_group"});
  return {.kernel = table.read_or("kernel", std::string(), &Entry::text),
          .work = table.read_each("work", &Entry::formula),
          .work_group = table.read_each("work_group", &Entry::formula)};
}

Swap swap_from(const Entry& table) {
  table.allow_only({"output", "input"});
  return {table.at("output").text(), table.at("input").text()};
}

DeviceKind kind_from(const Entry& entry) {
  const std::optional<DeviceKind> kind = device_kind_named(entry.text());
  if (!kind) {
    entry.refuse(
        fmt::format("\"{}\" is no kind of device; use gpu, accelerator or cpu", entry.text()));
  }
  return *kind;
}

DeviceNeeds needs_from(const Entry& table) {
  table.allow_only({"kind", "extensions", "memory_bytes"});
  const auto bytes_from = [](const Entry& entry) {
    return static_cast<std::uint64_t>(entry.whole_number(INT64_MAX));
  };
  return {.kind = table.read_or("kind", std::optional<DeviceKind>(), kind_from),
          .extensions = table.read_each("extensions", &Entry::text),
          .memory_bytes = table.read_or("memory_bytes", std::uint64_t{0}, bytes_from)};
}

std::vector<Constant> constants_from(const Entry& table) {
  std::vector<Constant> constants;
  for (const Entry& member : table.members()) {
    constants.push_back({member.key(), numbers_from(member)});
  }
  return constants;
}

std::string source_from(const Entry& table, const TextSource& texts) {
  if (const std::optional<Entry> name = table.find("source_file")) {
    if (table.find("source")) {
      name->refuse(R"(give "source" or "source_file", and not both)");
    }
    return located(texts(path_from(*name)), path_from(*name).string(), 1);
  }
  const Entry entry = table.at("source");
  const std::string source = entry.text();
  // A line break after the opening quotes is not part of the text, so count back from its end.
  const auto breaks = static_cast<std::size_t>(std::ranges::count(source, '\n'));
  const std::size_t lines = entry.region().end.line - entry.region().begin.line;
  return located(source, entry.file().string(), entry.region().end.line - std::min(breaks, lines));
}

}  // namespace

std::vector<double> numbers_from(const Entry& list) {
  std::vector<double> numbers;
  for (const Entry& element : list.elements()) {
    numbers.push_back(element.number());
  }
  return numbers;
}

std::filesystem::path path_from(const Entry& name) {
  return name.file().parent_path() / name.text();
}

FlowModel model_from(const Entry& table, const std::string& default_name, const TextSource& texts) {
  table.allow_only({"version", "name", "source", "source_file", "constants", "inputs", "outputs",
                    "scratch", "launches", "iterations", "swaps", "needs"});
  return {.name = table.read_or("name", default_name, &Entry::text),
          .source = source_from(table, texts),
          .constants = table.read_or("constants", std::vector<Constant>(), constants_from),
          .inputs = table.read_each("inputs", input_from),
          .outputs = table.read_each("outputs", output_from),
          .scratch = table.read_each("scratch", output_from),
          .launches = table.read_each("launches", launch_from),
          .iterations = table.read_or("iterations", Formula(1), &Entry::formula),
          .swaps = table.read_each("swaps", swap_from),
          .needs = table.read_or("needs", DeviceNeeds(), needs_from)};
}

}  // namespace tagflow::opencl::detail
