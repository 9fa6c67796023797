// copy_video IN OUT: the smallest user of tagflow::media.

#include <tagflow/media.hpp>
#include <tagflow/tagflow.hpp>

int main(int argc, char** argv) {
  using namespace tagflow;
  if (argc != 3) {
    return 2;
  }
  return run_main(argc, argv, [&](Runtime& runtime) {
    runtime.run(pipeline(media::read_frames(argv[1]), media::write_video(argv[2])));
  });
}
