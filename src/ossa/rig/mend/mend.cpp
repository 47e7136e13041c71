#include "ossa/rig/mend/mend.h"

#include "ossa/rig/mend/half_angle.h"
#include "ossa/rig/mend/ramp.h"
#include "ossa/rig/mend/twist_joints.h"

namespace ossa {

MendReport mend(Scene& scene, const Humanoid& body, const MendOptions& options, Warnings&) {
  MendReport report;
  const std::size_t nodes = scene.nodes.size();
  scene.declared_roles = body.roles;
  if (options.twist == TwistMethod::ramp) ramp_forearms(scene, body);
  if (options.twist == TwistMethod::joints) add_twist_joints(scene, body);
  if (options.twist != TwistMethod::ramp && options.half_angles) add_half_angle_joints(scene, body);
  for (std::size_t n = nodes; n < scene.nodes.size(); ++n) {
    report.added_joints.push_back(scene.nodes[n].name);
  }
  return report;
}

}  // namespace ossa
