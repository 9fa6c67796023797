#include "files/flow_file.hpp"

#include <climits>
#include <set>
#include <utility>

#include "files/model_table.hpp"
#include "model/names.hpp"

namespace tagflow::opencl::detail {
namespace {

constexpr std::int64_t newest_version = 1;
constexpr std::size_t most_stages = 1000;

toml::table open_table(const std::filesystem::path& file, const TextSource& texts) {
  toml::table table = parse_toml(texts(file), file);
  if (const std::optional<Entry> version = Entry(table, "").find("version");
      version && version->whole_number(INT64_MAX) != newest_version) {
    version->refuse(
        fmt::format("this Tagflow reads version {}, and the file needs another", newest_version));
  }
  return table;
}

void replace_constants(const Entry& table, FlowModel& model) {
  for (const Entry& member : table.members()) {
    const std::optional<std::size_t> constant = find_named(model.constants, member.key());
    if (!constant) {
      member.refuse(fmt::format(R"("{}" is no constant of "{}", which has {})", member.key(),
                                model.name, list_names(model.constants)));
    }
    model.constants[*constant].values = numbers_from(member);
  }
}

PipelineStage stage_from(const Entry& table, const TextSource& texts) {
  table.allow_only({"name", "model", "constants", "rank"});
  const Entry model = table.at("model");
  const auto rank_from = [](const Entry& rank) {
    return static_cast<Rank>(rank.whole_number(INT_MAX));
  };
  const std::string name = table.read_or("name", std::string(), &Entry::text);
  PipelineStage stage{.model = model.is_table() ? model_from(model, name, texts)
                                                : read_flow_model(path_from(model), texts),
                      .name = name,
                      .rank = table.read_or("rank", std::optional<Rank>(), rank_from)};
  if (const std::optional<Entry> constants = table.find("constants")) {
    replace_constants(*constants, stage.model);
  }
  return stage;
}

Intermediate intermediate_from(const Entry& table) {
  table.allow_only({"from", "to"});
  return {table.at("from").text(), table.at("to").text()};
}

InitOnce init_once_from(const Entry& table) {
  table.allow_only({"from", "to", "shape", "values"});
  return {.from = table.read_or("from", std::string(), &Entry::text),
          .to = table.at("to").text(),
          .shape = table.read_each("shape", &Entry::formula),
          .values = table.read_or("values", std::vector{0.0}, numbers_from)};
}

MetaPipeline pipeline_from(const Entry& table, const TextSource& texts) {
  table.allow_only(
      {"version", "name", "stages", "entrances", "intermediates", "init_once", "exits", "spread"});
  if (const Entry stages = table.at("stages"); stages.elements().size() > most_stages) {
    stages.refuse(fmt::format("a meta-pipeline may have {} stages", most_stages));
  }
  return {
      .name = table.read_or("name", table.file().stem().string(), &Entry::text),
      .stages = table.read_each("stages", [&](const Entry& one) { return stage_from(one, texts); }),
      .entrances = table.read_each("entrances", &Entry::text),
      .intermediates = table.read_each("intermediates", intermediate_from),
      .init_once = table.read_each("init_once", init_once_from),
      .exits = table.read_each("exits", &Entry::text),
      .spread = table.read_or("spread", true, &Entry::boolean)};
}

MetaPipeline pipeline_of_one(FlowModel model) {
  MetaPipeline pipeline{.name = model.name, .spread = false};
  for (const InputPort& input : model.inputs) {
    pipeline.entrances.push_back(model.name + '.' + input.name);
  }
  for (const OutputPort& output : model.outputs) {
    pipeline.exits.push_back(model.name + '.' + output.name);
  }
  pipeline.stages.push_back({.model = std::move(model)});
  return pipeline;
}

}  // namespace

FlowModel read_flow_model(const std::filesystem::path& file, const TextSource& texts) {
  const toml::table table = open_table(file, texts);
  const Entry whole(table, "");
  if (const std::optional<Entry> stages = whole.find("stages")) {
    stages->refuse("this is a meta-pipeline, where a flow-model is wanted");
  }
  return model_from(whole, file.stem().string(), texts);
}

MetaPipeline read_meta_pipeline(const std::filesystem::path& file, const TextSource& texts) {
  std::set<std::filesystem::path> files;
  const TextSource noting = [&](const std::filesystem::path& path) {
    files.insert(path);
    return texts(path);
  };
  const toml::table table = open_table(file, noting);
  const Entry whole(table, "");
  MetaPipeline pipeline = whole.find("stages") || whole.find("entrances")
                              ? pipeline_from(whole, noting)
                              : pipeline_of_one(model_from(whole, file.stem().string(), noting));
  pipeline.files.assign(files.begin(), files.end());
  return pipeline;
}

}  // namespace tagflow::opencl::detail
