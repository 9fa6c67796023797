#include "transport/envelope.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "protocol/header.hpp"

using namespace tagflow;
using namespace tagflow::detail;

namespace {

std::vector<std::byte> noise(std::mt19937& random) {
  std::vector<std::byte> bytes(random() % (2 * smallest_attachment));
  std::ranges::generate(bytes, [&random] { return static_cast<std::byte>(random()); });
  return bytes;
}

}  // namespace

TEST_CASE("any parcel is rebuilt from its envelope and its pieces") {
  std::mt19937 random(1);
  for (std::size_t round = 0; round < 200; ++round) {
    Parcel sent{.body = noise(random), .attachments = {}};
    for (std::size_t i = 0; i < round % 4; ++i) {
      sent.attachments.push_back(Buffer::copy_of(noise(random)));
    }
    Parcel received = open_envelope(make_envelope(sent));
    const auto sources = pieces_to_send(sent);
    const auto targets = pieces_to_receive(received);
    REQUIRE(sources.size() == targets.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      REQUIRE(sources[i].size() == targets[i].size());
      std::ranges::copy(sources[i], targets[i].begin());
    }
    CHECK(received.body == sent.body);
    CHECK(received.attachments == sent.attachments);
  }
}

TEST_CASE("any wrong byte in an envelope's sizes is found before memory is taken for them") {
  const std::vector<std::byte> whole =
      make_envelope({.body = std::vector<std::byte>(5000), .attachments = {Buffer(3000)}});
  for (std::size_t position = 0; position < whole.size(); ++position) {
    std::vector<std::byte> damaged = whole;
    damaged[position] ^= std::byte{0x41};
    CHECK_THROWS_AS(open_envelope(damaged), cereal::Exception);
  }
}

TEST_CASE("any wrong byte in a header is found") {
  const Parcel whole = pack_header({.run = 3, .message = Loan{.tag = {.age = 7, .path = {{1}}}}});
  for (std::size_t position = 0; position < whole.body.size(); ++position) {
    Parcel damaged = whole;
    damaged.body[position] ^= std::byte{0x41};
    ParcelReader reader(damaged);
    CHECK_THROWS(read_header(reader));
  }
}

TEST_CASE("no piece is too long for MPI to count") {
  // Its pages are never touched, so it takes no memory.
  const Parcel parcel{.body = {}, .attachments = {Buffer((2 * largest_piece) + 5)}};
  const auto pieces = pieces_to_send(parcel);
  REQUIRE(pieces.size() == 3);
  CHECK(pieces[1].size() == largest_piece);
  CHECK(pieces[2].size() == 5);
}
