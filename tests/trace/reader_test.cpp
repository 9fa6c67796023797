#include <random>
#include <sstream>

#include "predict/planning/planner.hpp"
#include "predict/replay.hpp"
#include "trace/block.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;
using namespace std::chrono_literals;

namespace {

/// With every kind of event but incidents and device work.
std::string sample_trace() {
  const auto decode = [](int item, Firing& firing) {
    firing.label("photo");
    const auto span = firing.span("read");
    firing.sleep_for(40ms);
    return item;
  };
  SimulatedTraces traces;
  traces.run(pipeline(items(12), farm(stage("decode", decode)), farm(lopsided_tree()), in_parts(2),
                      ending()),
             {.workers = {1, 1}, .window = 2});
  return read_file(traces.path());
}

/// With ages that are in time, expire and are dropped at the source, and with fallbacks.
std::string live_trace() {
  const Live timing{.deadline = 30ms, .strictness = Strictness::firm, .period = 8ms};
  SimulatedTraces traces;
  traces.run(pipeline(in_group({"all", 1}, live(timing, items(60))), farm(taking("heavy", 17ms)),
                      deadline(4ms, in_parts(3), taking("cheap", 1ms)), ending()),
             {.workers = {1, 1}});
  return read_file(traces.path());
}

/// Adds one event to the own lane of the first rank.
std::string with_event(const std::string& bytes, const TracedRun& run, std::string_view event) {
  const detail::BlockHeader header{
      .kind = static_cast<std::uint32_t>(detail::BlockKind::events),
      .lane = static_cast<detail::LaneNumber>(run.setup.ranks.front().lanes - 1),
      .size = static_cast<std::uint32_t>(event.size()),
      .content_checksum = detail::block_checksum(std::as_bytes(std::span(event)))};
  std::string block(detail::block_header_size, '\0');
  std::ranges::copy(encode(header), std::as_writable_bytes(std::span(block)).begin());
  return bytes + block + std::string(event);
}

/// Where each block's header stands.
std::vector<std::size_t> block_offsets(const std::string& bytes) {
  std::vector<std::size_t> offsets;
  for (std::size_t offset = detail::file_header_size; offset < bytes.size();) {
    offsets.push_back(offset);
    const auto header =
        std::as_bytes(std::span(bytes)).subspan(offset).first<detail::block_header_size>();
    offset +=
        detail::block_header_size + detail::decode(header).value_or(detail::BlockHeader()).size;
  }
  return offsets;
}

/// Changes some bytes of a block's content, and makes its checksums fit.
void forge_block(std::string& bytes, std::size_t offset, std::mt19937& random) {
  const std::span<std::byte> block = std::as_writable_bytes(std::span(bytes)).subspan(offset);
  detail::BlockHeader header =
      detail::decode(block.first<detail::block_header_size>()).value_or(detail::BlockHeader());
  const std::span<std::byte> content = block.subspan(detail::block_header_size, header.size);
  for (auto changes = 1 + (random() % 3); changes > 0; --changes) {
    std::byte& victim = content[random() % content.size()];
    // A small step keeps more of them readable: a digit stays one.
    victim = random() % 2 == 0 ? static_cast<std::byte>(random())
                               : victim ^ static_cast<std::byte>(1 + (random() % 3));
  }
  header.content_checksum = detail::block_checksum(content);
  std::ranges::copy(encode(header), block.begin());
}

class Specimen {
 public:
  TracedRun read(const std::string& bytes) const {
    write_file(folder_ / "specimen", bytes);
    return read_run(TraceBlocks(folder_ / "specimen"), 0);
  }

  /// Empty if it can be read.
  std::string refusal_of(const std::string& bytes) const {
    try {
      read(bytes);
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  }

 private:
  TemporaryFolder folder_;
};

/// Returns the size of all that the readers say.
std::size_t use_in_every_way(const TracedRun& run) {
  const Summary summary = summarise(run);
  std::ostringstream said;
  said << summary_text(run, summary) << json_text(summary_json(run, summary));
  try {
    said << journey_text(run, follow_age(run, 3));
    said << predict::replay_seconds({predict::Script(run), {}, {.ranks = 2}});
  } catch (const Error& error) {
    said << error.what();
  }
  return said.view().size();
}

}  // namespace

TEST_CASE("a trace that is cut anywhere opens up to its last whole block") {
  const std::string whole = sample_trace();
  const std::vector<std::size_t> offsets = block_offsets(whole);
  const Specimen specimen;
  std::size_t firings = 0;
  for (std::size_t block = 1; block < offsets.size(); ++block) {
    const TracedRun run = specimen.read(whole.substr(0, offsets[block]));
    CHECK(state_of(run) == "unfinished");
    CHECK(std::exchange(firings, run.firings.size()) <= run.firings.size());
    CHECK(use_in_every_way(run) > 0);
    for (const std::size_t more : {1U, 31U, 32U, 33U}) {
      CHECK(specimen.read(whole.substr(0, offsets[block] + more)).firings.size() == firings);
    }
  }
  CHECK(offsets.size() > 10);
  CHECK(firings == specimen.read(whole).firings.size());
  CHECK(specimen.refusal_of(whole.substr(0, 40)).ends_with("ends before its first run"));
}

TEST_CASE("any changed byte gets a refusal") {
  const std::string whole = sample_trace();
  const Specimen specimen;
  std::mt19937 random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    std::string bytes = whole;
    const std::size_t place =
        trial < 100 ? static_cast<std::size_t>(trial) : random() % bytes.size();
    bytes[place] = static_cast<char>(bytes[place] ^ static_cast<char>(1 + (random() % 255)));
    INFO("byte ", place);
    const char* reason =
        place < detail::file_header_size ? "Tagflow" : "is damaged: the block at byte";
    CHECK(specimen.refusal_of(bytes).find(reason) != std::string::npos);
  }
}

TEST_CASE("nonsense with fitting checksums is refused, or else is safe to use") {
  std::string whole = sample_trace();
  SUBCASE("in a plain run") {
    CHECK(Specimen().read(whole).incidents.empty());
  }
  SUBCASE("in a live run") {
    whole = live_trace();
  }
  SUBCASE("in a run with devices") {
    whole = read_file(std::filesystem::path(TAGFLOW_STORED) / "device-1.trace");
  }
  const std::vector<std::size_t> offsets = block_offsets(whole);
  const Specimen specimen;
  std::mt19937 random(2);
  int refused = 0;
  int used = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    INFO("trial ", trial);
    std::string bytes = whole;
    forge_block(bytes, offsets[trial % 3 == 0 ? 0 : random() % offsets.size()], random);
    if (const std::string refusal = specimen.refusal_of(bytes); !refusal.empty()) {
      CHECK(refusal.find("is damaged: ") != std::string::npos);
      ++refused;
    } else {
      used += use_in_every_way(specimen.read(bytes)) > 0 ? 1 : 0;
    }
  }
  CHECK(refused > 300);
  CHECK(used > 50);
}

TEST_CASE("a live run that is killed has the incidents up to then") {
  const std::string whole = live_trace();
  const Specimen specimen;
  std::vector<std::uint64_t> produced;
  for (const std::size_t offset : block_offsets(whole) | std::views::drop(1)) {
    const TracedRun run = specimen.read(whole.substr(0, offset));
    const Timing timing = summarise(run).timing;
    produced.push_back(timing.streams.at(0).report.produced);
    CHECK(timing.groups.empty());
    CHECK(use_in_every_way(run) > 0);
  }
  CHECK(std::ranges::is_sorted(produced));
  CHECK(std::ranges::any_of(produced, [](auto count) { return 0 < count && count < 60; }));
  CHECK(produced.back() == 60);
}

TEST_CASE("an incident of an unknown kind, or at a node that cannot have it, is damage") {
  const std::string whole = live_trace();
  const Specimen specimen;
  const TracedRun run = specimen.read(whole);
  const auto refusal_of = [&](IncidentKind kind, NodeId node) {
    const std::string event{static_cast<char>(detail::EventKind::incident),
                            static_cast<char>(kind),
                            static_cast<char>(node),
                            0,
                            0,
                            0};
    return specimen.refusal_of(with_event(whole, run, event));
  };
  const NodeId source = node_named(run, "items");
  CHECK(refusal_of(IncidentKind::late, source).empty());
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the damage.
  CHECK(refusal_of(IncidentKind{12}, source).ends_with("damaged: an event is of an unknown kind"));
  CHECK(refusal_of(IncidentKind::late, 100).ends_with("a node or a rank that the run lacks"));
  CHECK(refusal_of(IncidentKind::late, node_named(run, "end")).ends_with("has a deadline"));
  CHECK(refusal_of(IncidentKind::best, source).ends_with("is no race has decided one"));
}

TEST_CASE("device work that is cut short, of an unknown kind or at no kernel is damage") {
  const std::string whole = sample_trace();
  const Specimen specimen;
  const TracedRun run = specimen.read(whole);
  const auto event_of = [](char action, std::ptrdiff_t node) {
    constexpr auto kind = static_cast<char>(detail::EventKind::device_work);
    return std::string{kind, action, static_cast<char>(node), 0, 0, 5, 9, 1, 'd', 1, 'k'};
  };
  const auto refusal_of = [&](const std::string& event) {
    return specimen.refusal_of(with_event(whole, run, event));
  };
  const std::string sound = event_of(1, node_named(run, "decode"));
  CHECK(specimen.read(with_event(whole, run, sound)).device_commands.at(0).amount == 9);
  for (std::size_t size = 1; size < sound.size(); ++size) {
    CHECK(refusal_of(sound.substr(0, size)).ends_with("damaged: an event is cut short"));
  }
  CHECK(refusal_of(event_of(4, 0)).ends_with("an event is of an unknown kind"));
  CHECK(refusal_of(event_of(1, 100)).ends_with("a node or a rank that the run lacks"));
  const auto steering =
      std::ranges::find_if(run.setup.nodes, only_steers) - run.setup.nodes.begin();
  CHECK(refusal_of(event_of(1, steering)).ends_with("without a kernel has used a device"));
}

TEST_CASE("a foreign file is refused by its first bytes") {
  const Specimen specimen;
  CHECK(specimen.refusal_of("").c_str() == doctest::Contains("is empty"));
  CHECK(specimen.refusal_of(R"({"traceEvents": []})").c_str() ==
        doctest::Contains("is not a Tagflow trace"));
  CHECK_THROWS_WITH_AS(TraceBlocks("/dev/zero"), doctest::Contains("not a Tagflow trace"), Error);
  CHECK_THROWS_WITH_AS(TraceBlocks("/"), doctest::Contains("Is a directory"), Error);
  CHECK_THROWS_WITH_AS(TraceBlocks("/no/such"), doctest::Contains("No such file"), Error);
  std::string newer = sample_trace();
  newer[detail::trace_magic.size()] = 99;
  CHECK(specimen.refusal_of(newer).c_str() == doctest::Contains("has version 99"));
}
