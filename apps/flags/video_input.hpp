#pragma once

#include <tagflow/media/video_reader.hpp>
#include <tagflow/skeletons/stream/factory.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "flags/keep_going.hpp"

namespace tagflow::flags {

/// A video or a folder of pictures that the user has named. It must outlive the run.
class VideoInput {
 public:
  VideoInput(std::filesystem::path path, bool keep_going)
      : path_(std::move(path)),
        bad_pictures_(keep_going ? media::BadPictures::skip : media::BadPictures::fail) {}

  /// The source of its frames.
  Skeleton auto read() {
    return source("read", deferred([this](Firing& firing) {
                    return std::ref(reader_.emplace(path_, firing.stop_token(), bad_pictures_));
                  }));
  }

  /// Known on the source's rank, by the time that sinks are made.
  media::VideoFormat format() const { return reader_ ? reader_->format() : media::VideoFormat(); }

  /// See `report_bad_files`.
  void report_skipped(std::string_view program, const Report& report) const {
    if (reader_) {
      report_bad_files(program, reader_->skipped_pictures(), report);
    }
  }

 private:
  std::filesystem::path path_;
  media::BadPictures bad_pictures_;
  std::optional<media::VideoReader> reader_;
};

}  // namespace tagflow::flags
