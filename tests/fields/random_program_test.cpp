// Programs of random shape must give the same on any ranks, whatever the order of their events.

#include <doctest/doctest.h>
#include <tagflow/fields.hpp>

#include <chrono>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "simulator/resuming.hpp"

namespace tagflow::testing {
namespace {

using namespace fields;
using namespace fields::variables;

using Row = Array<unsigned, 1>;
using RowField = Field<unsigned, 1>;

constexpr int width = 7;
constexpr int last_age = 9;

unsigned digest_of(const Row& row) {
  auto digest = static_cast<unsigned>(row.size());
  for (std::int64_t place = 0; place < row.extent(0); ++place) {
    digest = (digest * 31) + row(place);
  }
  return digest;
}

/// Each field has one writer, which reads earlier fields, and any field at an earlier age.
class RandomProgram {
 public:
  RandomProgram(unsigned seed, Log& log, int slowdown = 1)
      : random_(seed), log_(log), slowdown_(slowdown) {}

  FieldProgram build() && {
    const int count = 2 + below(5);
    for (int number = 0; number < count; ++number) {
      add_field("f" + std::to_string(number), number > 0 && below(5) == 0);
    }
    add_source(fields_.front());
    for (std::size_t number = 1; number < fields_.size(); ++number) {
      add_writer(number);
    }
    for (const RowField& field : fields_) {
      add_reader(field);
    }
    return std::move(program_);
  }

 private:
  int below(std::size_t end) { return static_cast<int>(random_() % end); }

  static bool is_set(const RowField& field) { return field.written().access.array->is_set; }

  void add_field(const std::string& name, bool as_set) {
    const Ending ending = below(2) == 0 ? Ending::all : Ending::one;
    fields_.push_back(
        as_set ? program_.set<unsigned>(name, {.ending = ending})
               : program_.field<unsigned, 1>(
                     name, {.extents = {below(2) == 0 ? growing : width}, .ending = ending}));
  }

  void add_source(const RowField& field) {
    program_.kernel("Source").store_if(field(a)).body(
        [length = 1 + below(last_age)](Store<Row>& next, Instance self) {
          Row row(width);
          std::iota(row.edit().begin(), row.edit().end(), 5 * self.age());
          self.age() < length ? next.set(row) : next.set_final(row);
        });
  }

  RowField earlier_field(std::size_t number) {
    return fields_[static_cast<std::size_t>(below(number))];
  }

  void add_writer(std::size_t number) {
    const RowField& target = fields_[number];
    const bool recurs = below(3) == 0;
    const auto other = recurs ? target(a - 1) : earlier_field(number)(a + (below(3) - 1));
    const auto near = earlier_field(number)(a)[range(x - below(2), x + below(2))];
    const Edge edge = static_cast<Edge>(below(4));
    if (recurs) {
      program_.kernel("Init").store(target(0)).body([](Row& zeros) { zeros.resize(width); });
    }
    const unsigned rarity = below(4) == 0 ? 11 : UINT32_MAX;
    const auto decide = [rarity, slowdown = slowdown_]<class Value>(
                            unsigned digest, Store<Value>& store, const Value& value,
                            const Instance& self) {
      simulate_work(std::chrono::microseconds(digest % 300) * slowdown);
      if (digest % rarity != 3) {
        const bool is_final = self.age() >= last_age || digest % 41 == 0;
        is_final ? store.set_final(value) : store.set(value);
      }
    };
    auto kernel = program_.kernel("Write").fetch(near, edge);
    if (is_set(target)) {
      std::move(kernel).fetch(other).store_if(target(a)).body(
          [decide](const Row& some, const Row& all, Store<Row>& added, Instance self) {
            const unsigned digest = digest_of(some) + digest_of(all);
            Row row(digest % 3);
            std::ranges::fill(row.edit(), digest);
            decide(digest, added, row, self);
          });
    } else {
      std::move(kernel)
          .fetch(other[x])
          .fetch(fields_.front()(a)[x])
          .store_if(target(a)[x])
          .body([decide](const Row& some, unsigned one, unsigned /*bound*/, Store<unsigned>& out,
                         Instance self) {
            decide(digest_of(some) + one, out, digest_of(some) + one, self);
          });
    }
  }

  void add_reader(const RowField& field) {
    const auto spell = [name = field.written().access.array->name](unsigned digest, Instance self) {
      return std::to_string(self.age()) + " " + name + " " + std::to_string(self.index(x)) + " " +
             std::to_string(digest);
    };
    if (below(3) == 0) {
      program_.kernel("Whole").fetch(field(a)).body(logging(
          log_, [spell](const Row& all, Instance self) { return spell(digest_of(all), self); }));
    } else {
      program_.kernel("Each").fetch(field(a)[x]).body(logging(log_, spell));
    }
  }

  std::mt19937 random_;
  Log& log_;
  int slowdown_;
  FieldProgram program_;
  std::vector<RowField> fields_;
};

struct Finding {
  Log log;
  /// The message's first word.
  std::string verdict;
};

/// How far a failed run's sinks get is not promised, nor which of several stalls it names.
Finding run_random_program(unsigned seed, const Machine& machine) {
  Finding ending;
  const SimulationResult result = simulated(RandomProgram(seed, ending.log).build(), machine);
  const std::string message = message_of(result);
  ending.verdict = message.substr(0, message.find(' '));
  if (const std::optional<detail::Failure>& failure = result.outcomes.front().failure) {
    CHECK(failure->phase == detail::Failure::Phase::running);
    ending.log.clear();
  }
  return ending;
}

unsigned seeds_or(unsigned usual) {
  const char* given = std::getenv("TAGFLOW_TEST_SEEDS");
  return given != nullptr ? static_cast<unsigned>(std::stoul(given)) : usual;
}

TEST_CASE("a random program gives the same if it is stopped or killed, and resumed") {
  std::size_t resumptions = 0;
  for (unsigned seed = 0; seed < seeds_or(150); ++seed) {
    CAPTURE(seed);
    const Log expected = run_random_program(seed, {.window = 1}).log;
    if (expected.empty()) {
      continue;
    }
    const LoggingProgram program = [seed](Log& log) {
      return build_graph(RandomProgram(seed, log, 10).build());
    };
    const Leg first = run_leg(program, machine_number(seed, 20 + (seed * 13 % 500)));
    CHECK(message_of(first.result) == "no failure");
    for (const detail::Snapshots& checkpoint : first.checkpoints) {
      CHECK(finish_from(program, checkpoint, ++resumptions) == expected);
    }
  }
  CHECK(resumptions > 100);
}

TEST_CASE("a random program gives the same on one rank and on many, with any window") {
  const unsigned seeds = seeds_or(300);
  unsigned whole_runs = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const Finding expected = run_random_program(seed, {.window = 1});
    whole_runs += expected.log.empty() ? 0U : 1U;
    for (const std::vector<int>& workers : {std::vector{3}, {1, 1}, {2, 1, 1, 3}}) {
      const Finding ending = run_random_program(
          seed, {.workers = workers, .jitter = std::chrono::microseconds(400), .seed = seed});
      CHECK(ending.verdict == expected.verdict);
      CHECK(ending.log == expected.log);
    }
  }
  CHECK(whole_runs > seeds / 2);
}

}  // namespace
}  // namespace tagflow::testing
