#include <fmt/core.h>

#include "predict/prediction.hpp"

namespace tagflow::predict {
namespace {

using trace::Json;

std::string spell_seconds(double seconds) {
  return trace::spell_time(static_cast<trace::Time>(seconds * 1e9));
}

std::string spell_size(Size size) {
  return fmt::format("{} rank{} of {} worker{}", size.ranks, size.ranks == 1 ? "" : "s",
                     size.workers, size.workers == 1 ? "" : "s");
}

std::string spell_estimate(const char* title, const Estimate& estimate) {
  return fmt::format("{} on {}: {} for the whole process, {} of it in runs\n", title,
                     spell_size(estimate.size), spell_seconds(estimate.seconds),
                     spell_seconds(estimate.run_seconds));
}

double speedup_of(const Estimate& estimate, const Prediction& prediction) {
  return prediction.curve.front().run_seconds / std::max(estimate.run_seconds, 1e-9);
}

Json size_json(Size size) {
  return {{"ranks", size.ranks}, {"workers", size.workers}};
}

Json estimate_json(const Estimate& estimate) {
  Json json = size_json(estimate.size);
  json["seconds"] = estimate.seconds;
  json["run_seconds"] = estimate.run_seconds;
  return json;
}

}  // namespace

std::string prediction_text(const Prediction& prediction) {
  std::string text =
      spell_estimate("Traced", prediction.traced) + spell_estimate("Predicted", prediction.asked);
  if (prediction.unchanged) {
    text += spell_estimate("With no node faster,", *prediction.unchanged);
  }
  trace::TableRows rows{{"ranks", "workers", "process", "runs", "speed-up"}};
  for (const Estimate& point : prediction.curve) {
    rows.push_back({std::to_string(point.size.ranks), std::to_string(point.size.workers),
                    spell_seconds(point.seconds), spell_seconds(point.run_seconds),
                    fmt::format("{:.2f}", speedup_of(point, prediction))});
  }
  const std::string verdict =
      prediction.flattens_at ? fmt::format("It flattens at {}: twice as many gain less than 10%.",
                                           spell_size(*prediction.flattens_at))
                             : "It has not flattened by then.";
  return fmt::format("{}\nScaling\n{}{}\n", text, trace::spell_table(rows, 0), verdict);
}

Json prediction_json(const Prediction& prediction) {
  Json json = estimate_json(prediction.asked);
  json["traced"] = estimate_json(prediction.traced);
  json["unchanged"] = prediction.unchanged ? estimate_json(*prediction.unchanged) : Json();
  json["curve"] = Json::array();
  for (const Estimate& point : prediction.curve) {
    json["curve"].push_back(estimate_json(point));
  }
  json["flattens_at"] = prediction.flattens_at ? size_json(*prediction.flattens_at) : Json();
  return json;
}

}  // namespace tagflow::predict
