#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/output_file.hpp>
#include <tagflow/skeletons/filters/items.hpp>

#include <filesystem>

#include "numbers/layout.hpp"
#include "numbers/pictures.hpp"
#include "numbers/remarks.hpp"
#include "numbers/sound_writer.hpp"

// Sinks for numbers, in all kinds of file but raw floats. Their `remarks` must outlive them.

namespace tagflow::numbers {

class TextSink {
 public:
  explicit TextSink(const std::filesystem::path& path) : output_(path) {}

  void operator()(const filters::Items<float>& numbers);

  /// A run that fails before its first numbers leaves the old contents.
  void finish(Firing& firing) { output_.finish(firing); }

  FilePosition checkpoint() const { return output_.checkpoint(); }
  void resume(const FilePosition& position) { output_.resume(position); }

 private:
  OutputFile output_;
};

class SoundSink {
 public:
  SoundSink(const std::filesystem::path& path, int rate, const Layout& layout, Remarks& remarks)
      : writer_(path, rate, layout.channels), remarks_(remarks) {}

  void operator()(const filters::Items<float>& numbers) { writer_.write(numbers); }
  void finish();

  SoundWriter::Position checkpoint() const { return writer_.checkpoint(); }
  void resume(const SoundWriter::Position& position) { writer_.resume(position); }

 private:
  SoundWriter writer_;
  Remarks& remarks_;
};

class PictureSink {
 public:
  PictureSink(std::filesystem::path path, const Dimensions& dimensions, const Layout& layout,
              Remarks& remarks);

  void operator()(const filters::Items<float>& numbers);

  /// A run that is cut short writes nothing.
  void finish(Firing& firing);

  template <class Archive>
  void serialize(Archive& archive) {
    assembly_.serialize(archive);
  }

 private:
  std::filesystem::path path_;
  PictureAssembly assembly_;
  Remarks& remarks_;
};

}  // namespace tagflow::numbers
