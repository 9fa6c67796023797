#include "flow/job.hpp"

#include <tagflow/opencl.hpp>

#include <algorithm>
#include <iterator>
#include <list>
#include <memory>
#include <tuple>

#include "flags/remarks.hpp"
#include "flags/staged_file.hpp"
#include "flow/files/number_writers.hpp"
#include "flow/files/picture_writer.hpp"
#include "flow/summary.hpp"

namespace tagflow::flow_app {
namespace {

std::vector<NamedFile> named_outputs(const Job& job) {
  std::vector<NamedFile> files;
  for (const Output& output : job.outputs) {
    if (!output.file.path.empty()) {
      files.push_back(output.file);
    }
  }
  return files;
}

/// The sink that gives each output its part of the results.
class OutputWriters {
 public:
  OutputWriters(const Job& job, InputFacts& facts, std::list<flags::StagedFile>& staged) {
    for (const Output& output : job.outputs) {
      if (!output.file.path.empty()) {
        if (facts.video && holds_pixels(output.file)) {
          std::ranges::copy(flags::remarks_on_output(output.file.path, *facts.video),
                            std::back_inserter(facts.output_remarks));
        }
        const NamedFile file{staged.emplace_back(output.file.path).path(), output.file.kind};
        writers_.emplace_back(&output, holds_pixels(file)
                                           ? picture_writer(file, facts)
                                           : number_writer(file, facts, output.titles));
      }
    }
  }

  void operator()(const Arrays& results) {
    flags::under_final_names([&] {
      for (const auto& [output, writer] : writers_) {
        writer->write(output->content(results));
      }
    });
  }

  void finish(Firing& firing) {
    flags::under_final_names([&] {
      for (const auto& [output, writer] : writers_) {
        writer->finish(firing);
      }
    });
  }

 private:
  std::vector<std::pair<const Output*, std::unique_ptr<ArrayWriter>>> writers_;
};

void keep_outputs(const Report& report, std::list<flags::StagedFile>& staged,
                  numbers::Remarks& remarks) {
  for (flags::StagedFile& file : staged) {
    if (!report.cancelled) {
      file.commit();
    } else if (report.ages > 0 && !file.commit_unless_older()) {
      remarks.push_back("the older file was kept; what was finished is in \"" +
                        file.path().string() + '"');
    }
  }
}

}  // namespace

std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

void run_job(Runtime& runtime, const Arguments& arguments, const Job& job) {
  if (runtime.rank() == 0) {
    check_names(job.inputs, named_outputs(job));
  }
  InputFacts facts{.rate = arguments.rate, .reading = arguments.reading};
  std::list<flags::StagedFile> staged;
  std::optional<Deviation> worst;
  const auto open_input = [&](Firing& firing) { return job.open(facts, firing.stop_token()); };
  const auto open_outputs = [&] { return OutputWriters(job, facts, staged); };
  const auto judge = [&job](const Arrays& results) {
    job.judge(results);
    return results;
  };
  const auto check = [&](const std::tuple<Arrays, Arrays>& item) {
    const Deviation deviation = std::apply(job.compare, item);
    require_tolerable(deviation);
    worst = worst && worst->error > deviation.error ? worst : deviation;
  };

  GraphBuilder graph;
  const auto items = graph.add(source("read", deferred(open_input)));
  const auto results = std::visit([&](auto& work) { return items | opencl::flow(work); }, job.work);
  results | on_rank(0, stage("judge", judge)) | sink("write", deferred(open_outputs));
  if (arguments.checks) {
    zip(items, results) | sink("check", check);
  }
  const Report report = runtime.run(graph);

  keep_outputs(report, staged, facts.output_remarks);
  const Summary summary{report, facts, worst, named_outputs(job)};
  print_summary(runtime, arguments, job, summary);
}

std::vector<double> read_for_all(Runtime& runtime,
                                 const std::function<std::vector<double>()>& read) {
  return call(runtime, stage("coefficients", [](std::vector<double> numbers) { return numbers; }),
              runtime.rank() == 0 ? read() : std::vector<double>());
}

}  // namespace tagflow::flow_app
