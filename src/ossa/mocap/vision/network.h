#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ossa::mocap {

/// Loads OpenVINO, from `OSSA_OPENVINO` if that is set, and gives its name and version. The Error
/// for a missing runtime says how to get it.
std::string runtime_version();

/// A TFLite model, made ready for this CPU.
struct CompiledModel;
std::shared_ptr<const CompiledModel> compile_model(std::string_view tflite);

/// A compiled model as bytes, which load several times quicker than it compiles. They are only for
/// the runtime and the kind of CPU that `compile_target` names.
std::string export_model(const CompiledModel& model);
std::shared_ptr<const CompiledModel> import_model(std::string_view bytes);
std::string compile_target();

/// The working memory for running a model of one input. It runs in float32 on the calling thread
/// alone, so the same input always gives the same output.
class Network {
 public:
  explicit Network(const CompiledModel& model);

  std::span<float> input() { return input_; }
  void run();
  int run_count() const { return run_count_; }
  std::span<const float> output(int index) const { return outputs_[index]; }

 private:
  std::unique_ptr<void, void (*)(void*)> request_;
  std::span<float> input_;
  std::vector<std::span<float>> outputs_;
  int run_count_ = 0;
};

}  // namespace ossa::mocap
