#include "vision/tracking/association.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <tuple>

namespace tagflow::vision {
namespace {

/// A difference of colour that counts as much as a miss by the object's own size.
constexpr double unlike_colour = 80;

bool lies_mostly_in(const Rectangle& part, const Rectangle& whole) {
  return 2 * part.within(whole).area() > part.area();
}

double distance_between(Point one, Point other) {
  return std::hypot(one.x - other.x, one.y - other.y);
}

/// It is 1 for colours that are just unlike.
double unlikeness_of(const Colour& one, const Colour& other) {
  double sum = 0;
  for (std::size_t plane = 0; plane < one.size(); ++plane) {
    sum += std::abs(one[plane] - other[plane]);
  }
  return sum / unlike_colour;
}

/// Nothing if the sighting is too far from where the track should be.
std::optional<double> cost_of(const Track& track, const Sighting& sighting) {
  const double size = std::max(track.width, track.height);
  // A track with one sighting has no velocity yet.
  const double reach =
      track.sightings == 1 ? size : (size / 4) + distance_between({}, track.velocity);
  if (track.box().grown(static_cast<int>(reach)).within(sighting.region.box).is_empty()) {
    return std::nullopt;
  }
  return (distance_between(track.centre, centre_of(sighting.region.box)) / size) +
         unlikeness_of(track.colour, sighting.colour);
}

/// Whether two tracks that have met are parts of one object, such as a car that came into view in
/// pieces.
bool is_part_of(const Track& track, const Track& other) {
  constexpr int sightings_of_a_piece = 12;
  const double speed = distance_between({}, other.velocity);
  return track.id == 0 ||
         (track.sightings < sightings_of_a_piece && unlikeness_of(track.colour, other.colour) < 1 &&
          distance_between(track.velocity, other.velocity) < 1 + (speed / 2));
}

class Association {
 public:
  Association(std::vector<Track>& tracks, const std::vector<Sighting>& sightings,
              const Rectangle& picture)
      : tracks_(tracks), picture_(picture), is_placed_(tracks.size()) {
    for (const Sighting& sighting : sightings) {
      claims_.push_back({sighting});
    }
  }

  /// The cheapest pairs first, and believed tracks before the others.
  void pair_off() {
    std::vector<std::tuple<bool, double, std::size_t, std::size_t>> pairs;
    for (std::size_t track = 0; track < tracks_.size(); ++track) {
      for (std::size_t claim = 0; claim < claims_.size(); ++claim) {
        if (const std::optional<double> cost = cost_of(tracks_[track], claims_[claim].sighting)) {
          pairs.emplace_back(tracks_[track].id == 0, *cost, track, claim);
        }
      }
    }
    std::ranges::sort(pairs);
    for (const auto& [is_doubtful, cost, track, claim] : pairs) {
      if (!is_placed_[track] && claims_[claim].tracks.empty()) {
        place(track, claims_[claim]);
      }
    }
  }

  void place_hidden_tracks() {
    for (std::size_t track = 0; track < tracks_.size(); ++track) {
      const Rectangle expected = tracks_[track].box().within(picture_);
      const auto cover = std::ranges::find_if(claims_, [&expected](const Claim& claim) {
        return lies_mostly_in(expected, claim.sighting.region.box);
      });
      if (!is_placed_[track] && cover != claims_.end()) {
        place(track, *cover);
      }
    }
  }

  /// A sighting that no track has, but that lies where one was expected, is a piece of that.
  void gather_pieces() {
    for (Claim& piece : claims_) {
      const auto whole = std::ranges::find_if(claims_, [&](const Claim& claim) {
        return claim.tracks.size() == 1 &&
               lies_mostly_in(piece.sighting.region.box, tracks_[claim.tracks.front()].box());
      });
      if (piece.tracks.empty() && whole != claims_.end()) {
        whole->sighting.region.add(piece.sighting.region);
        piece.is_gathered = true;
      }
    }
  }

  void update_tracks() {
    for (Claim& claim : claims_) {
      drop_parts(claim.tracks);
      if (claim.tracks.size() == 1) {
        tracks_[claim.tracks.front()].correct(claim.sighting);
      } else if (claim.tracks.empty() && !claim.is_gathered) {
        tracks_.push_back(Track::begun_by(claim.sighting));
      } else {
        for (const std::size_t track : claim.tracks) {
          tracks_[track].hide_in(claim.sighting.region.box);
        }
      }
    }
    std::ranges::sort(dropped_, std::greater());
    for (const std::size_t track : dropped_) {
      tracks_.erase(tracks_.begin() + static_cast<std::ptrdiff_t>(track));
    }
  }

 private:
  struct Claim {
    Sighting sighting;
    std::vector<std::size_t> tracks{};
    bool is_gathered = false;
  };

  void place(std::size_t track, Claim& claim) {
    claim.tracks.push_back(track);
    is_placed_[track] = true;
  }

  /// Tracks are in the order of their beginning, and the first stays.
  void drop_parts(std::vector<std::size_t>& sharers) {
    if (sharers.size() < 2) {
      return;
    }
    const std::size_t oldest = std::ranges::min(sharers);
    std::erase_if(sharers, [&](std::size_t track) {
      const bool is_dropped = track != oldest && is_part_of(tracks_[track], tracks_[oldest]);
      if (is_dropped) {
        dropped_.push_back(track);
      }
      return is_dropped;
    });
  }

  std::vector<Track>& tracks_;
  Rectangle picture_;
  std::vector<bool> is_placed_;
  std::vector<Claim> claims_;
  std::vector<std::size_t> dropped_;
};

}  // namespace

void associate(std::vector<Track>& tracks, const std::vector<Sighting>& sightings,
               const Rectangle& picture) {
  Association association(tracks, sightings, picture);
  association.pair_off();
  association.place_hidden_tracks();
  association.gather_pieces();
  association.update_tracks();
}

}  // namespace tagflow::vision
