#include "ossa/mocap/vision/network.h"

#include <cstdlib>

#include "ossa/base/error.h"
#include "ossa/base/shared_library.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"

namespace ossa::mocap {
namespace {

#if defined(_WIN32)
constexpr const char* library_name = "openvino_c.dll";
#elif defined(__APPLE__)
constexpr const char* library_name = "libopenvino_c.2530.dylib";
#else
constexpr const char* library_name = "libopenvino_c.so.2530";
#endif

/// One of OpenVINO's objects, all of which its C interface keeps opaque.
using Handle = std::unique_ptr<void, void (*)(void*)>;

/// The C interface is declared by its uses, so building needs none of OpenVINO's headers.
class Runtime {
 public:
  static const Runtime& get() {
    // Never destroyed: at exit, OpenVINO's own statics may already be gone.
    static const Runtime* runtime = new Runtime;
    return *runtime;
  }

  template <class... Args>
  void call(const char* name, Args... args) const {
    check(library_.function<int(Args...)>(name)(args...));
  }

  /// Calls a function whose last argument receives a new object.
  template <class... Args>
  Handle make(const char* name, const char* free, Args... args) const {
    void* made = nullptr;
    call(name, args..., &made);
    return own(made, free);
  }

  Handle read(const Path& file) const {
    return make("ov_core_read_model", "ov_model_free", core_, to_string(file).c_str(),
                static_cast<const char*>(nullptr));
  }

  Handle compile(const Handle& model) const {
    using Compile = int(void*, void*, const char*, std::size_t, void**, ...);
    void* compiled = nullptr;
    check(library_.function<Compile>("ov_core_compile_model")(core_, model.get(), "CPU", 0,
                                                              &compiled));
    return own(compiled, "ov_compiled_model_free");
  }

  Handle restore(std::string_view bytes) const {
    return make("ov_core_import_model", "ov_compiled_model_free", core_, bytes.data(), bytes.size(),
                "CPU");
  }

  std::string cpu_property(const char* name) const {
    const Handle text = make("ov_core_get_property", "ov_free", core_, "CPU", name);
    return static_cast<const char*>(text.get());
  }

  /// The floats of a request's input or output, which last as long as the request.
  std::span<float> tensor(const char* getter, const Handle& request, std::size_t index) const {
    const Handle tensor = make(getter, "ov_tensor_free", request.get(), index);
    void* data = nullptr;
    std::size_t size = 0;
    call("ov_tensor_data", tensor.get(), &data);
    call("ov_tensor_get_size", tensor.get(), &size);
    return {static_cast<float*>(data), size};
  }

  std::string version() const {
    std::array<const char*, 2> build_and_name{};
    call("ov_get_openvino_version", &build_and_name);
    const std::string build = build_and_name[0];
    library_.function<void(void*)>("ov_version_free")(&build_and_name);
    return "OpenVINO " + build.substr(0, build.find('-'));
  }

 private:
  static SharedLibrary load() {
    const char* chosen = std::getenv("OSSA_OPENVINO");
    try {
      return SharedLibrary(chosen != nullptr && *chosen != '\0' ? chosen : library_name);
    } catch (const Error& error) {
      fail(
          "OpenVINO does not load ({}); `./x build` installs it, or set OSSA_OPENVINO to its C "
          "library",
          error.what());
    }
  }

  Runtime() {
    call("ov_core_create", &core_);
    // Left alone, it would use bfloat16 where the CPU has it, and tie threads to cores.
    for (const auto& [key, value] : {std::pair{"INFERENCE_PRECISION_HINT", "f32"},
                                     {"NUM_STREAMS", "1"},
                                     {"INFERENCE_NUM_THREADS", "1"},
                                     {"ENABLE_CPU_PINNING", "NO"}}) {
      using Set = int(void*, const char*, ...);
      check(library_.function<Set>("ov_core_set_property")(core_, "CPU", key, value));
    }
  }

  Handle own(void* object, const char* free) const {
    return {object, library_.function<void(void*)>(free)};
  }

  void check(int status) const {
    if (status == 0) return;
    const char* message = library_.function<const char*()>("ov_get_last_err_msg")();
    std::string said(trim(message == nullptr ? "" : message));
    std::ranges::replace(said, '\n', ' ');
    fail("OpenVINO failed with status {}: {}", status, said);
  }

  SharedLibrary library_ = load();
  void* core_ = nullptr;
};

}  // namespace

struct CompiledModel {
  Handle handle;
};

std::string runtime_version() { return Runtime::get().version(); }

std::shared_ptr<const CompiledModel> compile_model(std::string_view tflite) {
  const Runtime& runtime = Runtime::get();
  const Handle model = [&] {
    const TemporaryFolder folder;  // OpenVINO knows TFLite only by a file's extension.
    write_file(folder / "model.tflite", std::string(tflite));
    return runtime.read(folder / "model.tflite");
  }();
  return std::make_shared<CompiledModel>(CompiledModel{runtime.compile(model)});
}

std::string export_model(const CompiledModel& model) {
  const TemporaryFolder folder;
  const std::string file = to_string(folder / "model.blob");
  Runtime::get().call("ov_compiled_model_export_model", model.handle.get(), file.c_str());
  return read_file(folder / "model.blob");
}

std::shared_ptr<const CompiledModel> import_model(std::string_view bytes) {
  return std::make_shared<CompiledModel>(CompiledModel{Runtime::get().restore(bytes)});
}

std::string compile_target() {
  const Runtime& runtime = Runtime::get();
  return fmt::format("{} on {} with {}", runtime.version(),
                     runtime.cpu_property("FULL_DEVICE_NAME"),
                     runtime.cpu_property("OPTIMIZATION_CAPABILITIES"));
}

Network::Network(const CompiledModel& model)
    : request_(Runtime::get().make("ov_compiled_model_create_infer_request",
                                   "ov_infer_request_free", model.handle.get())) {
  const Runtime& runtime = Runtime::get();
  input_ = runtime.tensor("ov_infer_request_get_input_tensor_by_index", request_, 0);
  std::size_t count = 0;
  runtime.call("ov_compiled_model_outputs_size", model.handle.get(), &count);
  for (std::size_t i = 0; i < count; ++i)
    outputs_.push_back(runtime.tensor("ov_infer_request_get_output_tensor_by_index", request_, i));
}

void Network::run() {
  Runtime::get().call("ov_infer_request_infer", request_.get());
  ++run_count_;
}

}  // namespace ossa::mocap
