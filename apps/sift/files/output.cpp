#include "sift/files/output.hpp"

#include <fmt/core.h>
#include <tagflow/media/picture.hpp>

#include <stdexcept>
#include <string_view>
#include <system_error>

#include "flags/remarks.hpp"
#include "flags/text_output.hpp"

namespace tagflow::sift {
namespace {

/// Whether a name can only be meant as a folder's.
bool names_folder(const std::filesystem::path& path) {
  std::error_code is_missing;
  return !path.has_filename() || std::filesystem::is_directory(path, is_missing);
}

bool names_video(const std::filesystem::path& drawing, InputKind kind) {
  return kind == InputKind::video && drawing.has_extension() && !names_folder(drawing);
}

void make_folder(const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) {
    throw std::system_error(failure, fmt::format(R"(cannot make the folder "{}")", path.string()));
  }
}

/// The destination itself for a lone picture. Otherwise a file in it, and the folder is made.
std::filesystem::path file_for(const Origin& origin, const std::filesystem::path& destination,
                               const char* extension) {
  if (origin.kind == InputKind::picture && !names_folder(destination)) {
    return destination;
  }
  make_folder(destination);
  return destination / (origin.name + extension);
}

void check_can_be_folder(const std::filesystem::path& path, std::string_view flag) {
  std::error_code is_missing;
  const bool looks_like_file = path == "-" || path.extension() == ".txt" ||
                               media::has_picture_name(path) ||
                               std::filesystem::exists(path, is_missing);
  if (looks_like_file && !names_folder(path)) {
    throw std::runtime_error(fmt::format(
        R"(a video or a folder gives a file for each picture, so {} must name a folder, )"
        R"(and "{}" names a file)",
        flag, path.string()));
  }
}

void check_drawing(const std::filesystem::path& drawing, InputKind kind) {
  if (names_video(drawing, kind) && !media::has_picture_name(drawing)) {
    media::check_writable_video_name(drawing, media::FrameKind::uncompressed);
  } else if (kind != InputKind::picture) {
    check_can_be_folder(drawing, "--draw");
  } else if (!names_folder(drawing)) {
    media::check_writable_picture_name(drawing);
  }
}

}  // namespace

void check_destinations(const Destinations& destinations, InputKind kind) {
  if (kind != InputKind::picture) {
    check_can_be_folder(destinations.text, "--output");
  }
  if (!destinations.drawing.empty()) {
    check_drawing(destinations.drawing, kind);
  }
}

void Output::operator()(const Findings& findings) {
  if (!findings.complaint.empty()) {
    tally_.complaints.push_back(findings.complaint);
    return;
  }
  flags::write_text(file_for(findings.origin, destinations_.text, ".txt"),
                    findings.text.view<char>());
  if (findings.drawing) {
    write_drawing(findings.origin, *findings.drawing);
  }
  ++tally_.pictures;
  tally_.features += findings.features;
}

void Output::finish(Firing& firing) {
  if (video_) {
    video_->finish();
  }
  // A video may have no pictures, and a folder only bad ones.
  if (tally_.pictures == 0 && !firing.stop_token().stop_requested()) {
    make_folder(destinations_.text);
  }
}

Output::Position Output::checkpoint() const {
  return {tally_, video_ ? std::optional(video_->checkpoint()) : std::nullopt};
}

void Output::resume(Position position) {
  if (position.video) {
    video_.emplace(destinations_.drawing).resume(*position.video);
  }
  tally_ = std::move(position.tally);
}

void Output::write_drawing(const Origin& origin, const media::Frame& drawing) {
  if (tally_.pictures == 0) {
    flags::print_remarks("tagflow-sift",
                         flags::remarks_on_output(destinations_.drawing, drawing.format()));
  }
  if (!names_video(destinations_.drawing, origin.kind)) {
    media::write_picture(file_for(origin, destinations_.drawing, ".png"), drawing);
    return;
  }
  if (!video_) {
    video_.emplace(destinations_.drawing);
  }
  video_->write(drawing);
}

}  // namespace tagflow::sift
