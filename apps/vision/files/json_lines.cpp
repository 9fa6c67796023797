#include "vision/files/json_lines.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstddef>
#include <utility>

namespace tagflow::vision {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Rectangle& box) {
  return {box.left, box.top, box.width(), box.height()};
}

/// An estimate has no more digits worth reading. Adding zero takes the sign off -0.
double in_thousandths(double number) {
  return (std::round(number * 1000) / 1000) + 0.0;
}

Json json_of_estimate(Point point) {
  return {in_thousandths(point.x), in_thousandths(point.y)};
}

Json json_of(const Region& region) {
  const Point centroid = region.centroid();
  return {{"area", region.area},
          {"perimeter", region.perimeter},
          {"box", json_of(region.box)},
          {"centroid", {centroid.x, centroid.y}}};
}

Json json_of(const TrackedObject& object) {
  const Point centre = centre_of(object.box);
  return {{"id", object.id},
          {"box", json_of(object.box)},
          {"centre", {centre.x - 0.5, centre.y - 0.5}},
          {"velocity", json_of_estimate(object.velocity)},
          {"hidden", object.is_hidden}};
}

/// Null if there are no points.
Json json_of(const std::vector<Point>& line) {
  Json points;
  for (const Point point : line) {
    points.push_back(json_of_estimate(point));
  }
  return points;
}

template <class Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back(json_of(item));
  }
  return list;
}

std::string line_of(Age frame, const char* name, Json list) {
  Json line{{"frame", frame}};
  line[name] = std::move(list);
  return line.dump() + '\n';
}

}  // namespace

std::string json_line(Age frame, const Regions& regions) {
  return line_of(frame, "regions", list_of(regions));
}

std::string json_line(Age frame, const Segments& segments) {
  Json regions = list_of(segments.regions);
  for (std::size_t place = 0; place < regions.size(); ++place) {
    regions[place]["level"] = segments.levels[place];
  }
  return line_of(frame, "regions", std::move(regions));
}

std::string json_line(Age frame, const TrackedObjects& objects) {
  return line_of(frame, "tracks", list_of(objects));
}

std::string json_line(Age frame, const Lane& lane) {
  const Json line{{"frame", frame},
                  {"left", json_of(lane.lines[0])},
                  {"right", json_of(lane.lines[1])},
                  {"offset", lane.offset ? Json(in_thousandths(*lane.offset)) : Json()}};
  return line.dump() + '\n';
}

}  // namespace tagflow::vision
