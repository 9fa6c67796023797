// A filter graph with a feedback loop, and a teleport message that goes upstream: a signal with an
// echo, whose gain is halved whenever its output is too loud.

#include <tagflow/filters.hpp>

#include <cstdio>
#include <vector>

using namespace tagflow;
using namespace tagflow::filters;

namespace {

struct Amplifier {
  float gain = 1;

  void scale(float factor) { gain *= factor; }
  void operator()(InputTape<float>& in, OutputTape<float>& out) const { out.push(gain * in.pop()); }

  /// Lets a checkpoint save it.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(gain);
  }
};

FilterGraph<float, float> echo(const std::vector<float>& silence) {
  const auto mix = simd_filter<float, float>("mix", {.pop = 2, .push = 1}, [](auto& in, auto& out) {
    const auto direct = in.pop();
    out.push(direct + (in.pop() * 0.5F));
  });
  return feedback_loop("echo", round_robin(), mix, duplicate(), identity_filter<float>(), silence);
}

FilterGraph<float, float> with_gain_control(const FilterGraph<float, float>& effect, float limit) {
  const Portal<float> volume("volume");
  const auto watch = [volume, limit](InputTape<float>& in, OutputTape<float>& out) {
    if (in.peek(0) > limit) {
      out.send(volume, 0.5F);
    }
    out.push(in.pop());
  };
  const Rates one_for_one{.pop = 1, .push = 1};
  return pipeline(stateful_filter<float, float>("amplifier", one_for_one, Amplifier(),
                                                on_message(volume, &Amplifier::scale)),
                  effect,
                  stateless_filter<float, float>("meter", one_for_one, watch, sends(volume)));
}

}  // namespace

int main(int argc, char** argv) {
  return run_main(argc, argv, [](Runtime& runtime) {
    runtime.run(pipeline(from(std::vector(6, 8.0F)), with_gain_control(echo({0, 0}), 10),
                         sink("print", [](float sample) { std::printf("%g\n", sample); })));
  });
}
