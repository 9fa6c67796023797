#include "flow/files/number_writers.hpp"

#include <fmt/format.h>

#include <iterator>
#include <stdexcept>
#include <utility>

#include "dsp/files/kinds.hpp"
#include "dsp/files/sinks.hpp"
#include "flags/text_output.hpp"

namespace tagflow::flow_app {
namespace {

constexpr int usual_rate = 48000;

class RawArrayWriter final : public ArrayWriter {
 public:
  explicit RawArrayWriter(const std::filesystem::path& path) : output_(path) {}

  void write(const AnyArray& array) override { output_.write(array.buffer().view<char>()); }
  void finish(Firing& /*firing*/) override { output_.close(); }

 private:
  flags::TextOutput output_;
};

char separator_for(const std::filesystem::path& path) {
  const std::string extension = dsp::extension_of(path);
  if (extension == "csv") {
    return ',';
  }
  return extension == "tsv" ? '\t' : ' ';
}

class TextArrayWriter final : public ArrayWriter {
 public:
  TextArrayWriter(const std::filesystem::path& path, bool has_rows, std::vector<std::string> titles)
      : output_(path),
        separator_(separator_for(path)),
        has_rows_(has_rows),
        titles_(std::move(titles)) {}

  void write(const AnyArray& array) override {
    // A stream's last item may be down to one row.
    has_rows_ = has_rows_ || array.shape().height > 1;
    std::string text;
    visit_element(array.type(), [&]<class T>(T /*element*/) {
      for (std::size_t index = 0; const T element : array.buffer().view<T>()) {
        append_title(text, index, array.shape());
        // Adding 0 makes a number of a char, and 0 of -0.
        fmt::format_to(std::back_inserter(text), "{}", element + 0);
        text += ++index % array.shape().width == 0 || !has_rows_ ? '\n' : separator_;
      }
    });
    output_.write(text);
  }

  void finish(Firing& /*firing*/) override { output_.close(); }

 private:
  void append_title(std::string& text, std::size_t index, const Shape& shape) const {
    const std::size_t plane = shape.width * shape.height;
    if (index / plane < titles_.size() && index % plane == 0) {
      text += titles_[index / plane] + '\n';
    }
  }

  flags::TextOutput output_;
  char separator_;
  bool has_rows_;
  std::vector<std::string> titles_;
};

class SoundArrayWriter final : public ArrayWriter {
 public:
  SoundArrayWriter(const std::filesystem::path& path, InputFacts& facts)
      : channels_(facts.channels),
        sound_(path, facts.rate != 0 ? facts.rate : usual_rate,
               {.channels = static_cast<int>(facts.channels)}, facts.output_remarks) {}

  void write(const AnyArray& array) override {
    if (array.size() % channels_ != 0) {
      throw std::runtime_error(fmt::format(
          "a result of {} numbers does not suit a sound of {} channels; write it as text",
          array.size(), channels_));
    }
    sound_(filters::Items<float>(converted(array, ElementType::float32).buffer()));
  }

  void finish(Firing& /*firing*/) override { sound_.finish(); }

 private:
  std::size_t channels_;
  dsp::SoundSink sound_;
};

}  // namespace

std::unique_ptr<ArrayWriter> number_writer(const NamedFile& file, InputFacts& facts,
                                           std::vector<std::string> titles) {
  if (file.kind == FileKind::text) {
    return std::make_unique<TextArrayWriter>(file.path, facts.channels > 1, std::move(titles));
  }
  if (file.kind == FileKind::sound) {
    return std::make_unique<SoundArrayWriter>(file.path, facts);
  }
  return std::make_unique<RawArrayWriter>(file.path);
}

}  // namespace tagflow::flow_app
