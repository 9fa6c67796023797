// A long job: finds the brightest spot in each picture of a folder, and writes one CSV. A bad
// picture is listed, and the job goes on. With TAGFLOW_CHECKPOINT set, it resumes where it stopped.

#include <tagflow/media.hpp>
#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace {

namespace fs = std::filesystem;
using namespace tagflow;

/// A line of the table, or else of the list of bad pictures.
struct Finding {
  bool is_good = false;
  std::string line;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(is_good, line);
  }
};

std::string csv_field(const std::string& text) {
  std::string field = "\"";
  for (const char letter : text) {
    field.append(letter == '"' ? 2 : 1, letter);
  }
  return field + '"';
}

/// Stands for a model: it has scratch memory, so each worker needs one of its own.
class SpotDetector {
 public:
  Finding operator()(const std::string& path, Firing& firing) {
    firing.label(path);
    const media::Frame grey = media::to_grey(media::read_picture(path));
    add_up_cells(grey.plane(0));
    const auto brightest = std::ranges::max_element(sums_) - sums_.begin();
    return {true, csv_field(fs::path(path).filename()) + "," +
                      std::to_string(brightest % columns_ * cell_size) + "," +
                      std::to_string(brightest / columns_ * cell_size) + "\n"};
  }

 private:
  static constexpr int cell_size = 8;

  void add_up_cells(media::PlaneView<const std::uint8_t> picture) {
    columns_ = (picture.width() + cell_size - 1) / cell_size;
    const int rows = (picture.height() + cell_size - 1) / cell_size;
    sums_.assign(static_cast<std::size_t>(columns_) * static_cast<std::size_t>(rows), 0);
    for (int y = 0; y < picture.height(); ++y) {
      for (int x = 0; x < picture.width(); ++x) {
        const int cell = (y / cell_size * columns_) + (x / cell_size);
        sums_[static_cast<std::size_t>(cell)] += picture(x, y);
      }
    }
  }

  std::vector<int> sums_;
  int columns_ = 0;
};

/// A sink that can be resumed says how far it has got, and goes back there.
class Results {
 public:
  Results(const fs::path& table, const fs::path& bad_list) : table_(table), bad_list_(bad_list) {}

  void operator()(const Finding& finding) {
    if (!table_.has_begun()) {
      table_.write("file,x,y\n");
    }
    (finding.is_good ? table_ : bad_list_).write(finding.line);
  }

  void finish(Firing& firing) {
    table_.finish(firing);
    bad_list_.finish(firing);
  }

  std::pair<FilePosition, FilePosition> checkpoint() const {
    return {table_.checkpoint(), bad_list_.checkpoint()};
  }

  void resume(const std::pair<FilePosition, FilePosition>& positions) {
    table_.resume(positions.first);
    bad_list_.resume(positions.second);
  }

 private:
  OutputFile table_;
  OutputFile bad_list_;
};

std::vector<std::string> pictures_in(const fs::path& folder) {
  const std::vector<fs::path> paths = media::list_pictures(folder);
  if (paths.empty()) {
    throw Error("there are no pictures in " + folder.string());
  }
  return {paths.begin(), paths.end()};
}

Finding list_as_bad(const std::string& /*path*/, const Error& error) {
  return {false, error.reason() + "\n"};
}

}  // namespace

int main(int argc, char** argv) {
  return run_main(argc, argv, [argc, argv](Runtime& runtime) {
    if (argc != 4) {
      throw UsageError(
          "give a folder of pictures, a file for the CSV, and one for the bad pictures");
    }
    const Report report = runtime.run(
        pipeline(source("list", deferred([argv] { return from(pictures_in(argv[1])); })),
                 recover(stage("detect", per_worker([] { return SpotDetector(); })), list_as_bad),
                 sink("write", deferred([argv] { return Results(argv[2], argv[3]); }))));
    if (runtime.rank() == 0 && report.recovered > 0) {
      std::fprintf(stderr, "bad pictures are listed in %s\n", argv[3]);
    }
  });
}
