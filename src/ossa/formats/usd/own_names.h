#pragma once

// Where a stage keeps what UsdSkel has no attribute for.

namespace ossa::usd {

/// In the `customData` of an Xform, Mesh or BlendShape; see rig_notes.h.
inline constexpr const char* note_key = "ossa:note";
/// On a Skeleton: one note for each of its joints.
inline constexpr const char* joint_notes_property = "ossa:jointNotes";
/// On a Mesh under the blended rule: one share for each point.
inline constexpr const char* dual_shares_property = "ossa:dualShares";

}  // namespace ossa::usd
