#include "sift/matching/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>
#include <limits>
#include <numeric>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sift/matching/neighbours.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::sift::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

constexpr std::size_t block_size = Candidates::block_size;
constexpr std::size_t pairs_a_descriptor = Descriptor().size() / 2;

using SumTag = simd::CappedTag<std::int32_t, block_size / 4>;
using Sums = simd::Vec<SumTag>;

/// One feature's search. A distance here is the squared one, less the feature's own square.
struct Search {
  explicit Search(const Descriptor& descriptor)
      : square(std::inner_product(descriptor.begin(), descriptor.end(), descriptor.begin(), 0)) {
    std::ranges::copy(descriptor, values.begin());
  }

  void offer(std::size_t candidate, std::int32_t distance) {
    second_least = std::min(second_least, std::max(least, distance));
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }

  std::array<std::int16_t, 2 * pairs_a_descriptor> values{};
  std::int32_t square;
  std::int32_t least = std::numeric_limits<std::int32_t>::max();
  std::int32_t second_least = least;
  std::size_t nearest = 0;
};

/// Sums, in each lane, the products of a pair of our values and a pair of one candidate's.
class DotProducts {
 public:
  // An implicit constructor would not be compiled for the instruction set.
  HWY_INLINE DotProducts() : even_(simd::Zero(SumTag())), odd_(even_) {}

  HWY_INLINE void add(const std::int16_t* ours, const std::int16_t* theirs) {
#if HWY_TARGET == HWY_SCALAR
    even_ += simd::Set(SumTag(), ours[0] * theirs[0]);
    odd_ += simd::Set(SumTag(), ours[1] * theirs[1]);
#else
    const simd::Repartition<std::int16_t, SumTag> halves;
    std::int32_t pair = 0;
    std::memcpy(&pair, ours, sizeof pair);
    even_ =
        simd::ReorderWidenMulAccumulate(SumTag(), simd::BitCast(halves, simd::Set(SumTag(), pair)),
                                        simd::LoadU(halves, theirs), even_, odd_);
#endif
  }

  HWY_INLINE Sums total() const {
#if HWY_TARGET == HWY_SCALAR
    return even_ + odd_;
#else
    return simd::RearrangeToOddPlusEven(even_, odd_);
#endif
  }

 private:
  Sums even_;
  Sums odd_;
};

/// Offers the vector of candidates from `first` on, unless none of them is near enough to matter.
HWY_INLINE void offer_vector(Sums products, const Candidates& candidates, std::size_t first,
                             Search& search) {
  const Sums distances = simd::LoadU(SumTag(), &candidates.squares()[first]) - products - products;
  if (simd::AllFalse(SumTag(), distances < simd::Set(SumTag(), search.second_least))) {
    return;
  }
  std::array<std::int32_t, block_size> stored{};
  simd::StoreU(distances, SumTag(), stored.data());
  const std::size_t end = std::min(first + simd::Lanes(SumTag()), candidates.points().size());
  for (std::size_t candidate = first; candidate < end; ++candidate) {
    search.offer(candidate, stored[candidate - first]);
  }
}

void search_block(const Candidates& candidates, std::size_t block_start, Search& search) {
  const std::size_t lanes = simd::Lanes(SumTag());
  const std::int16_t* block = &candidates.pairs()[2 * pairs_a_descriptor * block_start];
  for (std::size_t start = block_start; start < block_start + block_size; start += 4 * lanes) {
    DotProducts first;
    DotProducts second;
    DotProducts third;
    DotProducts fourth;
    for (std::size_t pair = 0; pair < pairs_a_descriptor; ++pair) {
      const std::int16_t* ours = &search.values[2 * pair];
      const std::int16_t* theirs = &block[2 * ((pair * block_size) + start - block_start)];
      first.add(ours, theirs);
      second.add(ours, theirs + (2 * lanes));
      third.add(ours, theirs + (4 * lanes));
      fourth.add(ours, theirs + (6 * lanes));
    }
    offer_vector(first.total(), candidates, start, search);
    offer_vector(second.total(), candidates, start + lanes, search);
    offer_vector(third.total(), candidates, start + (2 * lanes), search);
    offer_vector(fourth.total(), candidates, start + (3 * lanes), search);
  }
}

std::vector<Match> match_all(std::span<const Feature> features, const Candidates& candidates,
                             double ratio) {
  std::vector<Search> searches;
  searches.reserve(features.size());
  for (const Feature& feature : features) {
    searches.emplace_back(feature.descriptor);
  }
  // A block stays in the nearest cache while all the searches pass it.
  for (std::size_t start = 0; start < candidates.points().size(); start += block_size) {
    for (Search& search : searches) {
      search_block(candidates, start, search);
    }
  }
  std::vector<Match> matches;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const Search& search = searches[i];
    if (std::sqrt(search.least + search.square) <
        ratio * std::sqrt(search.second_least + search.square)) {
      const Keypoint& keypoint = features[i].keypoint;
      matches.push_back({{keypoint.x, keypoint.y}, candidates.points()[search.nearest]});
    }
  }
  return matches;
}

}  // namespace
}  // namespace tagflow::sift::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::sift {

HWY_EXPORT(match_all);

Candidates::Candidates(const Features& features) : points_(features.size() * sizeof(Point)) {
  constexpr std::size_t length = Descriptor().size();
  const std::size_t in_whole_blocks = (features.size() + block_size - 1) / block_size * block_size;
  pairs_ = Buffer(in_whole_blocks * length * sizeof(std::int16_t));
  squares_ = Buffer(in_whole_blocks * sizeof(std::int32_t));
  const std::span points = points_.edit<Point>();
  const std::span pairs = pairs_.edit<std::int16_t>();
  const std::span squares = squares_.edit<std::int32_t>();
  std::ranges::fill(pairs, 0);
  std::ranges::fill(squares, 0);
  for (std::size_t number = 0; number < features.size(); ++number) {
    const auto& [keypoint, descriptor] = features[number];
    points[number] = {keypoint.x, keypoint.y};
    const std::size_t in_block = number % block_size;
    const std::span own = pairs.subspan(((number - in_block) * length) + (2 * in_block));
    for (std::size_t i = 0; i < length; ++i) {
      own[(i / 2 * 2 * block_size) + (i % 2)] = descriptor[i];
      squares[number] += descriptor[i] * descriptor[i];
    }
  }
}

std::vector<Query> make_queries(const Features& first, const Features& second) {
  // Their searches stay in the second cache.
  constexpr std::ptrdiff_t features_a_query = 256;
  const Candidates candidates(second);
  std::vector<Query> queries;
  for (auto start = first.begin(); start != first.end();) {
    const auto end = std::ranges::next(start, features_a_query, first.end());
    queries.push_back({Features(start, end), candidates});
    start = end;
  }
  return queries;
}

std::vector<Match> answer(const Query& query, double ratio) {
  if (query.candidates.points().size() < 2) {
    return {};
  }
  return HWY_DYNAMIC_DISPATCH(match_all)(query.features, query.candidates, ratio);
}

}  // namespace tagflow::sift
#endif
