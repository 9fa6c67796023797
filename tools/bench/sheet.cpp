#include "bench/sheet.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <istream>
#include <ostream>

namespace tagflow::bench {
namespace {

using Json = nlohmann::ordered_json;

bool is_met(const Figure& figure) {
  return figure.value >= figure.at_least.value_or(figure.value) &&
         figure.value <= figure.at_most.value_or(figure.value);
}

std::string spell(double value) {
  return std::abs(value) < 1000 ? fmt::format("{:.4g}", value) : fmt::format("{:.0f}", value);
}

void print(const Figure& figure) {
  std::string line =
      fmt::format("  {:<56} {:>9} {}", figure.name, spell(figure.value), figure.unit);
  if (figure.spread) {
    line +=
        fmt::format(", from {} to {}", spell(figure.spread->first), spell(figure.spread->second));
  }
  if (figure.at_least || figure.at_most) {
    line += fmt::format(", target{}{}: {}",
                        figure.at_least ? " at least " + spell(*figure.at_least) : "",
                        figure.at_most ? " at most " + spell(*figure.at_most) : "",
                        is_met(figure) ? "met" : "MISSED");
  }
  fmt::print("{}\n", line);
}

Json as_json(const Figure& figure) {
  Json json{{"name", figure.name}, {"value", figure.value}, {"unit", figure.unit}};
  if (figure.spread) {
    json["spread"] = *figure.spread;
  }
  if (figure.at_least) {
    json["at_least"] = *figure.at_least;
  }
  if (figure.at_most) {
    json["at_most"] = *figure.at_most;
  }
  if (figure.at_least || figure.at_most) {
    json["met"] = is_met(figure);
  }
  return json;
}

template <class T>
std::optional<T> optional_member(const Json& json, const char* name) {
  return json.contains(name) ? std::optional(json[name].get<T>()) : std::nullopt;
}

Figure as_figure(const Json& json) {
  return {.name = json.at("name"),
          .value = json.at("value"),
          .unit = json.at("unit"),
          .spread = optional_member<std::pair<double, double>>(json, "spread"),
          .at_least = optional_member<double>(json, "at_least"),
          .at_most = optional_member<double>(json, "at_most")};
}

}  // namespace

void Sheet::add(Section section) {
  if (shows_text_) {
    fmt::print("{}, {}\n", section.benchmark, section.title);
    for (const Figure& figure : section.figures) {
      print(figure);
    }
  }
  sections_.push_back(std::move(section));
}

void Sheet::read_json(std::istream& stream) {
  for (const Json& json : Json::parse(stream)) {
    Section section{.benchmark = json.at("benchmark"), .title = json.at("title")};
    for (const Json& figure : json.at("figures")) {
      section.figures.push_back(as_figure(figure));
    }
    add(std::move(section));
  }
}

void Sheet::write_json(std::ostream& stream) const {
  Json all = Json::array();
  for (const Section& section : sections_) {
    Json figures = Json::array();
    for (const Figure& figure : section.figures) {
      figures.push_back(as_json(figure));
    }
    all.push_back(
        {{"benchmark", section.benchmark}, {"title", section.title}, {"figures", figures}});
  }
  stream << all.dump(2) << '\n';
}

}  // namespace tagflow::bench
