#include "ossa/geometry/embree_scene.h"

#include <new>

#include <embree4/rtcore.h>

#include "ossa/base/error.h"

namespace ossa {
namespace {

RTCDevice device() {
  static RTCDevice shared = rtcNewDevice(nullptr);
  if (shared == nullptr) fail("Embree, the ray-casting library, cannot run on this processor");
  return shared;
}

template <class T>
void fill_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                 std::span<const T> items) {
  void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), items.size());
  if (buffer == nullptr) throw std::bad_alloc();
  std::ranges::copy(items, static_cast<T*>(buffer));
}

}  // namespace

std::shared_ptr<RTCSceneTy> embree_scene(std::span<const Vec3> positions,
                                         std::span<const Triangle> triangles) {
  if (triangles.empty()) return nullptr;
  std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device()), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(),
                   RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
  // A posed body is traced for a frame and thrown away, so a quick build beats a good tree.
  rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_LOW);
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcAttachGeometry(scene.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
  fill_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, positions);
  fill_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, triangles);
  rtcCommitGeometry(geometry);
  rtcCommitScene(scene.get());
  const RTCError error = rtcGetDeviceError(device());
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  // A scene that failed to build must not be traced.
  if (error != RTC_ERROR_NONE) fail("Embree failed with error {}", static_cast<int>(error));
  return scene;
}

}  // namespace ossa
