#include <set>

#include "trace/journal.hpp"
#include "trace/soundness.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;
using namespace std::chrono_literals;

TEST_CASE("a trace's counts are the report's, on 1 to 4 ranks") {
  for (std::size_t ranks = 1; ranks <= 4; ++ranks) {
    SimulatedTraces traces;
    const Report report =
        traces
            .run(pipeline(items(40), farm(lopsided_tree()), in_parts(3), ending()),
                 ranks_of_one_worker(ranks))
            .report;
    const TracedRun run = traces.last();
    const Load load = measure_load(run);
    for (std::size_t node = 0; node < report.nodes.size(); ++node) {
      CHECK(load.nodes[node].counts == report.nodes[node].firings);
    }
    CHECK(load.nodes[node_named(run, "work")].count == 120);
    CHECK(seconds(load.nodes[node_named(run, "work")].kernel) == doctest::Approx(40 * 0.006));
    check_soundness(run);
  }
}

TEST_CASE("a firing has the tag that its kernel saw, also when it was lent on") {
  const auto solve = [](int size, Firing& firing) {
    firing.label(to_string(firing.tag()));
    simulate_work(1ms);
    return size;
  };
  const auto tree = task_farm([](int size) { return size == 1; }, solve,
                              [](int size) { return std::vector{size / 2, size - (size / 2)}; },
                              [](const std::vector<int>& sums) { return sums[0] + sums[1]; });
  const TracedRun run =
      traced(pipeline(from(std::vector{100, 30}), tree, ending()), ranks_of_one_worker(6));
  std::set<Rank> ranks;
  for (const FiringId firing : firings_of(run, "solve")) {
    CHECK(label_of(run, firing) == to_string(tag_of(run, firing)));
    CHECK(label_of(run, firing) == spell_tag(run, firing));
    ranks.insert(rank_of(run, firing));
  }
  CHECK(firings_of(run, "solve").size() == 130);
  CHECK(ranks.size() == 6);
  CHECK(std::ranges::count(run.transfers, TransferKind::loan, &Transfer::kind) >= 5);
  CHECK(std::ranges::count(run.transfers, TransferKind::repayment, &Transfer::kind) >= 5);
}

TEST_CASE("each input of a gather was made by the part of its index") {
  const TracedRun run = traced(pipeline(items(5), in_parts(4), ending()), ranks_of_one_worker(3));
  for (const FiringId merge : firings_of(run, "merge")) {
    REQUIRE(inputs_of(run, merge).size() == 4);
    for (std::int64_t index = 0; const Token& part : inputs_of(run, merge)) {
      CHECK(tag_of(run, part.maker) == Tag{run.firings[merge].age, {{index++}}});
      CHECK(bytes_of(part) == sizeof(int));
    }
  }
}

TEST_CASE("spans and waits lie where they were, and a wait is no kernel time") {
  const auto decode = [](int item, Firing& firing) {
    firing.label("first try");
    firing.label(std::string(5000, 'x'));
    simulate_work(1ms);
    const auto outer = firing.span("read");
    firing.sleep_for(20ms);
    const auto inner = firing.span("parse");
    simulate_work(2ms);
    return item;
  };
  const TracedRun run = traced(pipeline(items(1), farm(stage("decode", decode)), ending()), {});
  const FiringId firing = firings_of(run, "decode").at(0);
  std::vector<std::tuple<NoteKind, std::string, Time, Time>> notes;
  for (const Note& note : notes_of(run, firing)) {
    const Time start = run.firings[firing].start;
    notes.emplace_back(note.kind, note.text, (note.start - start) / 1000,
                       (note.end - start) / 1000);
  }
  CHECK(notes == decltype(notes){{NoteKind::label, std::string(1024, 'x'), 0, 0},
                                 {NoteKind::span, "read", 1000, 23000},
                                 {NoteKind::wait, "", 1000, 21000},
                                 {NoteKind::span, "parse", 21000, 23000}});
  const NodeLoad load = measure_load(run).nodes[node_named(run, "decode")];
  CHECK(load.kernel == 3'000'000);
  CHECK(load.waited == 20'000'000);
}

TEST_CASE("a journal goes on after an event that has taken its whole budget") {
  const auto budget = std::make_shared<std::atomic<std::int64_t>>(100'000);
  detail::Journal journal(0, budget);
  REQUIRE(journal.make_room(1'000'000));
  detail::VarintWriter writer = journal.writer();
  writer.byte(1);
  journal.commit(writer);
  CHECK(!journal.make_room(1'000'000));
  std::vector<detail::TraceBlock> blocks;
  journal.collect(blocks);
  CHECK(blocks.size() == 1);
  blocks.clear();
  CHECK(journal.make_room(1'000'000));
  CHECK(journal.lost() == 1);
}

TEST_CASE("a fold's total is not measured, and surplus spans are no lost events") {
  const auto keep = [](std::vector<std::string> all, int item, Firing& firing) {
    for (int count = 0; count < 5000; ++count) {
      const auto span = firing.span("step");
    }
    all.push_back(std::to_string(item));
    return all;
  };
  const TracedRun run =
      traced(pipeline(from(std::vector(1, std::vector{1, 2, 3})),
                      data_farm(taking("work", 1ms), std::vector<std::string>(), keep),
                      sink([](const std::vector<std::string>& /*all*/) {})),
             {});
  const FiringId last = firings_of(run, "accumulate").at(2);
  CHECK(bytes_of(inputs_of(run, last)[0]) == 0);
  CHECK(bytes_of(inputs_of(run, last)[1]) == sizeof(int));
  CHECK(notes_of(run, last).size() == 4096);
  CHECK(lost_events(run) == 0);
}

TEST_CASE("labels and spans do nothing in a run that is not traced") {
  bool was_traced = true;
  const auto look = [&was_traced](int /*item*/, Firing& firing) {
    firing.label("unseen");
    const auto span = firing.span("unseen");
    was_traced = firing.is_traced();
  };
  simulated(pipeline(items(1), sink(look)), {});
  CHECK(!was_traced);
  traced(pipeline(items(1), sink(look)), {});
  CHECK(was_traced);
}

TEST_CASE("filtered items are skipped, and a failure's later ages too") {
  const auto picky = [](int item) { return item == 8 ? throw std::runtime_error("no") : item; };
  const TracedRun run = traced(pipeline(items(9), filter([](int item) { return item % 4 == 0; }),
                                        stage("picky", picky), ending()),
                               {});
  std::multiset<CallOutcome> outcomes;
  for (const FiringId firing : firings_of(run, "end")) {
    outcomes.insert(run.firings[firing].outcome);
  }
  CHECK(outcomes.count(CallOutcome::returned) == 2);
  CHECK(outcomes.count(CallOutcome::absent) == 6);
  CHECK(outcomes.count(CallOutcome::discarded) == 1);
  CHECK(run.firings[firings_of(run, "picky").back()].outcome == CallOutcome::threw);
  CHECK(state_of(run) == "failed");
}

TEST_CASE("a stall's missing token is in its trace") {
  GraphBuilder graph;
  const auto numbers = graph.add(items(1'000'000));
  const auto first_three = [](int item) { return std::vector<int>(item < 3 ? 1 : 0, item); };
  const auto many = numbers | flat_map(stage("many", [](int item) { return std::vector{item}; }));
  zip_with(stage("add", std::plus()), many, numbers | flat_map(stage("few", first_three))) |
      ending();
  const TracedRun run = traced(std::move(graph), ranks_of_one_worker(2));
  CHECK(state_of(run) == "stalled");
  const auto is_missing_token = [&run](const detail::StallRecord& stall) {
    return stall.age == 3 && stall.input == 1 &&
           run.setup.nodes[stall.node].inputs[1].producer.node == node_named(run, "few");
  };
  CHECK(std::ranges::count_if(run.ending.value_or(detail::EndRecord()).stalls, is_missing_token) ==
        1);
}

TEST_CASE("clocks that are hours apart and drift leave no token arriving before it left") {
  const auto skewed = [](Rank rank, detail::Clock::time_point time) {
    const auto offset = rank == 0 ? 5h : rank * -3h;
    return time + offset + (time.time_since_epoch() * (rank - 1) / 500);
  };
  SimulatedTraces traces;
  traces.run(pipeline(items(200), farm(in_parts(2)), taking("track", 100us), ending()),
             ranks_of_one_worker(4), {.destination = {}, .clock = skewed});
  const TracedRun run = traces.last();
  check_soundness(run);
  REQUIRE(run.transfers.size() > 200);
  for (const Transfer& transfer : run.transfers) {
    CHECK(run.firings[transfer.makers.front()].end <= transfer.left);
    CHECK(transfer.arrived - transfer.left < 10'000'000);
  }
  CHECK(summarise(run).passages.size() == 200);
  CHECK(summarise(run).latency.max < 100'000'000);
}

TEST_CASE("a file holds every run of its process") {
  SimulatedTraces traces;
  for (const int count : {3, 0, 5}) {
    traces.run(pipeline(items(count), ending()), {});
  }
  const TraceBlocks file(traces.path());
  REQUIRE(file.runs() == 3);
  CHECK(firings_of(read_run(file, 0), "end").size() == 3);
  CHECK(firings_of(read_run(file, 1), "end").empty());
  CHECK(firings_of(read_run(file, 2), "end").size() == 5);
  CHECK_THROWS_AS(read_run(file, 3), UsageError);
}

TEST_CASE("a trace marks the failures that were recovered from") {
  const auto check = [](int item) {
    return item % 10 != 3 ? item : throw std::runtime_error("bad");
  };
  const auto drop = [](int /*item*/, const Error& /*error*/) {};
  const TracedRun run =
      traced(pipeline(items(30), recover(stage("check", check), drop), ending()), {});
  const std::string message = "node \"check\" failed at age 13 on rank 0: bad";
  CHECK(label_of(run, firings_of(run, "recover")[13]) == message);
  CHECK(summary_text(run, summarise(run)).find("recovered from: 3\n") != std::string::npos);
}
