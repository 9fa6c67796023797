#include <tagflow/graph/output_file.hpp>

#include <utility>

namespace tagflow {

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)),
      file_(detail::while_writing(path_, [this] { return detail::open_output(path_); })) {}

void OutputFile::write(std::span<const std::byte> bytes) {
  detail::while_writing(path_, [&] {
    begin();
    file_.write(bytes);
  });
}

void OutputFile::finish() {
  if (file_.is_open()) {
    detail::while_writing(path_, [this] {
      begin();
      file_.close();
    });
  }
}

void OutputFile::finish(Firing& firing) {
  if (has_begun_ || !firing.stop_token().stop_requested()) {
    finish();
  }
}

FilePosition OutputFile::checkpoint() const {
  FilePosition position =
      detail::while_writing(path_, [this] { return detail::mark_output(file_); });
  position.is_untouched = !has_begun_;
  return position;
}

void OutputFile::resume(const FilePosition& position) {
  // Any other file is emptied by the first write.
  if (position.bytes > 0 || detail::is_standard_stream(path_)) {
    detail::while_writing(path_, [&] { detail::rewind_output(file_, position); });
  }
  has_begun_ = position.bytes > 0 && !position.is_untouched;
}

void OutputFile::begin() {
  // The shell has decided what becomes of a file behind standard output.
  if (!std::exchange(has_begun_, true) && !detail::is_standard_stream(path_)) {
    file_.clear();
  }
}

}  // namespace tagflow
