// A filter graph that is stopped or killed, and resumed, gives what an unbroken one does.

#include <tagflow/filters.hpp>

#include <numeric>
#include <ranges>
#include <stdexcept>

#include "simulator/resuming.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tagflow::testing {

using namespace filters;

namespace {

using Filters = FilterGraph<int, int>;

constexpr Rates one_for_one{.pop = 1, .push = 1};

int take_a_while(int number) {
  simulate_work(std::chrono::milliseconds(10 * (1 + (number % 3))));
  return number;
}

/// Of all lengths from none to 12.
std::vector<int> chunk_number(int number) {
  std::vector<int> chunk(static_cast<std::size_t>(take_a_while(number) * 5 % 13));
  std::iota(chunk.begin(), chunk.end(), number * 17);
  return chunk;
}

LoggingProgram on_items(const Filters& filters) {
  return [filters](Log& log) {
    const auto spell = [](int number) { return std::to_string(number); };
    return build_graph(
        pipeline(from(std::views::iota(0, 40)), farm(take_a_while), filters, spell, collect(log)));
  };
}

LoggingProgram on_chunks(const Filters& filters) {
  return [filters](Log& log) {
    const auto spell = [](const Items<int>& numbers) {
      std::string text;
      for (const int number : numbers) {
        text += std::to_string(number) + ' ';
      }
      return text;
    };
    return build_graph(
        pipeline(from(std::views::iota(0, 20)), farm(chunk_number), filters, spell, collect(log)));
  };
}

void check_kills(const LoggingProgram& program, const Log& expected) {
  std::size_t kills = 0;
  for (std::size_t machine = 0; machine < 4; ++machine) {
    const Leg whole = run_leg(program, machine_number(machine));
    REQUIRE(message_of(whole.result) == "no failure");
    CHECK(whole.log == expected);
    for (const detail::Snapshots& checkpoint : whole.checkpoints) {
      REQUIRE(finish_from(program, checkpoint, ++kills) == expected);
    }
  }
  CHECK(kills >= 4);
}

void check_stops(const LoggingProgram& program, const Log& expected) {
  std::size_t events = 0;
  for (;; events += 5) {
    CAPTURE(events);
    const Leg stopped = run_leg(program, machine_number(events, events));
    REQUIRE(message_of(stopped.result) == "no failure");
    if (!stopped.result.report.cancelled) {
      break;
    }
    REQUIRE(finish_from(program, stopped.checkpoints.back(), events) == expected);
  }
  CHECK(events >= 30);
}

void check_resumes(const Filters& filters) {
  for (const LoggingProgram& program : {on_items(filters), on_chunks(filters)}) {
    Log expected;
    REQUIRE(message_of(simulated(detail::BuiltGraph{program(expected)}, {})) == "no failure");
    REQUIRE(expected.size() > 5);
    check_kills(program, expected);
    check_stops(program, expected);
  }
}

Filters weighted_window(std::size_t width, std::size_t step = 1) {
  const auto work = [width, step](auto& in, auto& out) {
    auto sum = in.peek(0);
    for (std::size_t index = 1; index < width; ++index) {
      sum += in.peek(index) * static_cast<int>(index);
    }
    out.push(sum);
    in.skip(step);
  };
  return simd_filter<int, int>("window", {.pop = step, .push = 1, .peek = width}, work);
}

/// Depends on all that it has seen and been told, and on the order.
struct Digest {
  int digest = 0;

  void stir(int number) { digest = ((digest * 31) + number) % 10007; }
  void hear(const std::string& word) { stir(std::stoi(word)); }

  void operator()(InputTape<int>& in, OutputTape<int>& out) {
    stir(in.pop());
    out.push(digest);
  }

  int checkpoint() const { return digest; }
  void resume(int saved) { digest = saved; }
};

Filters digest() {
  return stateful_filter<int, int>("digest", one_for_one, Digest());
}

/// Its first item tells how many more it takes.
struct Packets {
  int count = 0;

  void operator()(InputTape<int>& in, OutputTape<int>& out) {
    int sum = ++count;
    for (int left = in.pop() % 5; left > 0; --left) {
      sum += in.pop();
    }
    out.push(sum);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(count);
  }
};

Filters gossip(const Portal<std::string>& portal, std::int64_t latency) {
  const auto work = [portal](InputTape<int>& in, OutputTape<int>& out) {
    if (in.peek(0) % 3 != 0) {
      out.send(portal, std::to_string(in.peek(0) % 100));
    }
    out.push(in.pop());
  };
  return stateless_filter<int, int>("gossip", one_for_one, work, sends(portal, latency));
}

Filters listener(const Portal<std::string>& portal) {
  return stateful_filter<int, int>("listener", one_for_one, Digest(),
                                   on_message(portal, &Digest::hear));
}

Filters throw_on(int fatal) {
  return stateless_filter<int, int>("picky", one_for_one, [fatal](auto& in, auto& out) {
    if (in.peek(0) == fatal) {
      throw std::runtime_error("bad item");
    }
    out.push(in.pop());
  });
}

void check_says(const Leg& leg, const char* words) {
  CHECK(doctest::String(message_of(leg.result).c_str()) == doctest::Contains(words));
}

/// Also with no checkpoint of it as yet, nothing may come out.
void check_refused(const Filters& filters, const char* words) {
  for (const LoggingProgram& program : {on_items(filters), on_chunks(filters)}) {
    const Leg leg = run_leg(program, ranks_of_one_worker(2));
    check_says(leg, words);
    CHECK(leg.log.empty());
  }
}

}  // namespace

TEST_CASE("filters that peek, delay and decimate resume with their windows") {
  check_resumes(pipeline(delay_filter<int>({7, 8, 9}), weighted_window(5), weighted_window(4, 2)));
}

TEST_CASE("a split-join resumes with what its branches hold, and with their state") {
  const Filters uneven =
      split_join("uneven", round_robin(2, 3),
                 {weighted_window(3), pipeline(digest(), weighted_window(2))}, round_robin(2, 3));
  check_resumes(split_join("both", duplicate(), {uneven, identity_filter<int>()}, round_robin()));
}

TEST_CASE("a feedback loop resumes with the items on their way back") {
  const Filters mix = stateless_filter<int, int>("mix", {.pop = 2, .push = 1},
                                                 [](InputTape<int>& in, OutputTape<int>& out) {
                                                   const int fresh = in.pop();
                                                   out.push((fresh + (3 * in.pop())) % 1009);
                                                 });
  check_resumes(
      feedback_loop("echo", round_robin(), mix, duplicate(), weighted_window(2), {1, 2, 3, 4}));
}

TEST_CASE("messages that are on their way, up or down, arrive at the same firing") {
  const Portal<std::string> upwards("upwards");
  const Portal<std::string> downwards("downwards");
  check_resumes(pipeline(listener(upwards), weighted_window(3), gossip(upwards, 4),
                         gossip(downwards, 6), weighted_window(2), listener(downwards)));
}

TEST_CASE("a firing with a dynamic rate that has run out of input is made again") {
  check_resumes(stateful_filter<int, int>("packets", {.pop = dynamic, .push = 1}, Packets()));
}

TEST_CASE("items that are no numbers wait in a checkpoint too") {
  const auto spell = [](InputTape<int>& in, OutputTape<std::string>& out) {
    out.push(std::to_string(in.pop()));
  };
  const auto join = [](InputTape<std::string>& in, OutputTape<int>& out) {
    const std::string later = in.peek(2);
    out.push(std::stoi(later + in.pop()));
  };
  check_resumes(
      pipeline(stateless_filter<int, std::string>("spell", one_for_one, spell),
               stateful_filter<std::string, int>("join", {.pop = 1, .push = 1, .peek = 3}, join)));
}

TEST_CASE("once a filter that has failed is mended, the run goes on from before the failure") {
  for (const int fatal : {30, 257}) {
    const auto program = [takes_chunks = fatal > 100](int number) {
      const Filters filters = pipeline(throw_on(number), digest());
      return takes_chunks ? on_chunks(filters) : on_items(filters);
    };
    const Log expected = run_leg(program(-1), machine_number(0)).log;
    for (std::size_t machine = 0; machine < 8; ++machine) {
      const Leg failed = run_leg(program(fatal), machine_number(machine));
      check_says(failed, "\"picky\"");
      REQUIRE(!failed.checkpoints.empty());
      check_says(run_leg(program(fatal), machine_number(1), failed.checkpoints.back()), "bad item");
      CHECK(finish_from(program(-1), failed.checkpoints.back(), machine) == expected);
    }
  }
}

TEST_CASE("a failure that has yet to reach the output is saved, and comes at the same item") {
  const Filters late = pipeline(throw_on(5), digest(), delay_filter(std::vector(25, 1)));
  const Filters after = split_join("after", duplicate(), {late, digest()}, round_robin());
  const LoggingProgram program = on_items(pipeline(after, weighted_window(2)));
  for (std::size_t machine = 0; machine < 4; ++machine) {
    const Leg whole = run_leg(program, machine_number(machine));
    CHECK(whole.log.size() == 59);
    CHECK(whole.checkpoints.size() >= 2);
    for (const detail::Snapshots& checkpoint : whole.checkpoints) {
      const Leg resumed = run_leg(program, machine_number(machine + 1), checkpoint);
      check_says(resumed, R"(node "picky" failed at age 5)");
      CHECK(resumed.log == whole.log);
    }
  }
}

TEST_CASE("a filter whose state, items or messages cannot be saved is named") {
  const auto count = [total = 0](InputTape<int>& in, OutputTape<int>& out) mutable {
    out.push(total += in.pop());
  };
  check_refused(
      pipeline(digest(), stateful_filter<int, int>("total", one_for_one, count), digest()),
      R"(the state of the filter "total" cannot be saved)");

  struct Local {
    int number = 0;
  };
  const auto wrap = [](InputTape<int>& in, OutputTape<Local>& out) { out.push({in.pop()}); };
  const auto unwrap = [](InputTape<Local>& in, OutputTape<int>& out) { out.push(in.pop().number); };
  check_refused(pipeline(stateless_filter<int, Local>("wrap", one_for_one, wrap),
                         stateful_filter<Local, int>("unwrap", one_for_one, unwrap)),
                R"(the items that wait for "unwrap" cannot be saved)");

  const Portal<Local> portal("local");
  const auto ignore = [](Digest& /*digest*/, const Local& /*message*/) {};
  check_refused(pipeline(stateful_filter<int, int>("teller", one_for_one, Digest(), sends(portal)),
                         stateful_filter<int, int>("hearer", one_for_one, Digest(),
                                                   on_message(portal, ignore))),
                R"(the messages to "local" that wait for "hearer" cannot be saved)");
}

TEST_CASE("a checkpoint of filters with other rates is refused") {
  const Leg stopped = run_leg(on_chunks(weighted_window(5)), machine_number(1, 60));
  check_says(run_leg(on_chunks(weighted_window(6)), machine_number(1), stopped.checkpoints.back()),
             "made with other filters or rates");
}

TEST_CASE("raw files resume, whatever was written after the checkpoint") {
  const TemporaryFolder folder;
  std::vector<int> numbers(400'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::string input(reinterpret_cast<const char*>(numbers.data()), numbers.size() * 4);
  write_file(folder / "in", input);
  const LoggingProgram program = [&folder](Log& /*log*/) {
    const auto slowly = [](const Items<int>& items) {
      take_a_while(2);
      return items;
    };
    return build_graph(pipeline(file_reader<int>(folder / "in"), farm(slowly),
                                delay_filter<int>({0}), file_writer<int>(folder / "out")));
  };
  const std::string expected = std::string(4, '\0') + input;

  std::size_t seed = 0;
  const Leg whole = run_leg(program, machine_number(4));
  CHECK(whole.checkpoints.size() > 1);
  for (const detail::Snapshots& checkpoint : whole.checkpoints) {
    write_file(folder / "out", expected + "and more");
    finish_from(program, checkpoint, ++seed);
    REQUIRE((read_file(folder / "out") == expected));
  }
  for (std::size_t events = 0; events < 100; events += 7) {
    const Leg stopped = run_leg(program, machine_number(events, events));
    if (stopped.result.report.cancelled) {
      finish_from(program, stopped.checkpoints.back(), events);
    }
    REQUIRE((read_file(folder / "out") == expected));
  }

  write_file(folder / "in", input + "four");
  check_says(run_leg(program, machine_number(1), whole.checkpoints.back()), "other input");
  CHECK((read_file(folder / "out") == expected));
}

}  // namespace tagflow::testing
