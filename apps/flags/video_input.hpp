#pragma once

#include <tagflow/media/video_reader.hpp>
#include <tagflow/skeletons/stream/factory.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "flags/input_flags.hpp"
#include "flags/keep_going.hpp"
#include "flags/remarks.hpp"

namespace tagflow::flags {

/// A video or a folder of pictures that the user has named. It must outlive the run.
class VideoInput {
 public:
  /// Throws UsageError if the `options` do not suit the name.
  VideoInput(std::string_view program, std::filesystem::path path, media::ReadOptions options)
      : program_(program), path_(std::move(path)), options_(std::move(options)) {
    check_input_flags(options_, path_);
  }

  /// The source of its frames. On opening, it tells the user what it does not keep.
  Skeleton auto read() {
    return source("read", deferred([this](Firing& firing) {
                    media::VideoReader& reader =
                        reader_.emplace(path_, options_, firing.stop_token());
                    print_remarks(program_, remarks_on_input(path_, reader));
                    return std::ref(reader);
                  }));
  }

  /// Known on the source's rank, by the time that sinks are made.
  media::VideoFormat format() const { return reader_ ? reader_->format() : media::VideoFormat(); }

  /// See `report_bad_files`.
  void report_skipped(const Report& report) const {
    if (reader_) {
      report_bad_files(program_, reader_->skipped_pictures(), report);
    }
  }

 private:
  std::string program_;
  std::filesystem::path path_;
  media::ReadOptions options_;
  std::optional<media::VideoReader> reader_;
};

}  // namespace tagflow::flags
