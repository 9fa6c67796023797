// Lets another library's type cross ranks, without changing that library.

#include <opencv2/core.hpp>
#include <tagflow/tagflow.hpp>

#include <cstdio>
#include <memory>
#include <ranges>
#include <span>
#include <stdexcept>

// cereal finds these in the type's own namespace. They serve matrices of two dimensions.
// NOLINTBEGIN(misc-use-internal-linkage): in a larger program, they belong in a header.
namespace cv {

template <class Archive>
void save(Archive& archive, const Mat& matrix) {
  // The Buffer keeps the pixels alive, and is sent from where they lie.
  const auto whole = std::make_shared<Mat>(matrix.isContinuous() ? matrix : matrix.clone());
  const std::span pixels(whole->data, whole->total() * whole->elemSize());
  archive(whole->rows, whole->cols, whole->type(),
          tagflow::Buffer::adopt(std::as_bytes(pixels), whole));
}

template <class Archive>
void load(Archive& archive, Mat& matrix) {
  int rows = 0;
  int columns = 0;
  int type = 0;
  tagflow::Buffer pixels;
  archive(rows, columns, type, pixels);
  const Mat view(rows, columns, type, const_cast<std::byte*>(pixels.view().data()));
  if (view.total() * view.elemSize() != pixels.size()) {
    throw std::runtime_error("a matrix does not have the size that it claims");
  }
  matrix = view.clone();
}

}  // namespace cv
// NOLINTEND(misc-use-internal-linkage)

// This lets the window count the pixels.
template <>
struct tagflow::ByteSize<cv::Mat> {
  static std::size_t of(const cv::Mat& matrix) { return matrix.total() * matrix.elemSize(); }
};

int main(int argc, char** argv) {
  using namespace tagflow;
  static_assert(sendable<cv::Mat>);
  const auto draw = [](int level) { return cv::Mat(480, 640, CV_8UC1, cv::Scalar(level)); };
  const auto crop = [](const cv::Mat& picture) { return picture(cv::Rect(10, 10, 100, 100)); };
  const auto print = [](const cv::Mat& picture) { std::printf("%.0f\n", cv::sum(picture)[0]); };
  return run_main(argc, argv, [&](Runtime& runtime) {
    runtime.run(
        pipeline(from(std::views::iota(1, 5) | std::views::transform(draw)), farm(crop), print));
  });
}
