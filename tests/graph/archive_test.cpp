#include <doctest/doctest.h>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <tagflow/graph/archive.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

using tagflow::Buffer;
using namespace tagflow::detail;

namespace {

struct Picture {
  std::string name;
  Buffer pixels;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(CEREAL_NVP(name), pixels);
  }
};

struct Marker {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

Picture make_picture(std::size_t size) {
  Picture picture{"grey", Buffer(size)};
  std::ranges::fill(picture.pixels.edit(), std::byte{128});
  return picture;
}

}  // namespace

TEST_CASE("a large buffer inside a struct travels beside the body, uncopied") {
  const Picture picture = make_picture(100'000);
  const Parcel parcel = pack(picture);
  CHECK(parcel.body.size() < 100);

  const auto copy = unpack<Picture>(parcel);
  CHECK(copy.name == "grey");
  CHECK(copy.pixels.view().data() == picture.pixels.view().data());
}

TEST_CASE("a buffer of any size survives the round trip") {
  for (const std::size_t size : {0UL, 1UL, smallest_attachment - 1, smallest_attachment}) {
    const Picture picture = make_picture(size);
    CHECK(unpack<Picture>(pack(picture)).pixels == picture.pixels);
  }
}

TEST_CASE("elements that write no bytes keep their count") {
  CHECK(unpack<std::vector<Marker>>(pack(std::vector<Marker>(50))).size() == 50);
}

TEST_CASE("a count that the parcel cannot hold is refused before it is allocated") {
  const Parcel parcel = pack(std::uint64_t{1} << 40U);
  CHECK_THROWS_AS(unpack<std::vector<double>>(parcel), cereal::Exception);
  CHECK_THROWS_AS(unpack<Buffer>(parcel), cereal::Exception);
}

TEST_CASE("a count that the writer does not live up to is refused before it is padded out") {
  CHECK_THROWS_AS(pack(cereal::make_size_tag(cereal::size_type{1} << 32U)), cereal::Exception);
}

TEST_CASE("a parcel cut at any byte is refused") {
  Parcel parcel = pack(make_picture(20));
  while (!parcel.body.empty()) {
    parcel.body.pop_back();
    CHECK_THROWS_AS(unpack<Picture>(parcel), cereal::Exception);
  }
}

TEST_CASE("a count with any one bit wrong is refused, even one that the parcel could hold") {
  const Parcel whole = pack(std::vector<char>(5), std::vector<char>(5000));
  for (std::size_t bit = 0; bit < 64; ++bit) {
    Parcel damaged = whole;
    damaged.body[bit / 8] ^= std::byte{1} << (bit % 8);
    CHECK_THROWS_AS(unpack<std::vector<char>>(damaged), cereal::Exception);
  }
}
