#include "flags/keep_going.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <utility>

namespace tagflow::flags {
namespace {

class FilesSkipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace

void report_bad_files(std::string_view program, std::span<const std::string> complaints,
                      const Report& report) {
  if (complaints.empty()) {
    return;
  }
  const std::string count = fmt::format("{} bad file{} skipped", complaints.size(),
                                        complaints.size() == 1 ? " was" : "s were");
  if (report.cancelled) {
    std::cerr << fmt::format("{}: {} so far\n", program, count);
    return;
  }
  for (const std::string& complaint : complaints) {
    std::cerr << fmt::format("{}: {}\n", program, complaint);
  }
  throw FilesSkipped(count);
}

int run_app_over_files(int argc, char** argv, Application application) {
  bool has_skipped = false;
  application.run = [&, run = std::move(application.run)](Runtime& runtime) {
    try {
      run(runtime);
    } catch (const FilesSkipped& skipped) {
      std::cerr << fmt::format("{}: {}\n", application.name, skipped.what());
      has_skipped = true;
    }
  };
  const int status = run_app(argc, argv, application);
  return status == 0 && has_skipped ? EXIT_FAILURE : status;
}

}  // namespace tagflow::flags
