// Edits of lights of every type, and of cameras.
#pragma once

#include "edit/posing.h"

namespace glint {

using scene_file::Lamp;
using scene_file::LampType;

Lamp lamp_of(const Scene& scene, NodeId light);
/// A model's light keeps its type.
void set_lamp(SceneDraft& draft, NodeId light, const Lamp& lamp);
/// The sight is in the coordinates of the parent.
NodeId add_lamp(SceneDraft& draft, const std::string& name, const Lamp& lamp, const Sight& sight, NodeId parent = {});
/// The power at which a lamp of this type gives this irradiance at this distance, straight ahead.
float power_for(LampType type, float irradiance, float distance);

/// All but where it is and what it is called.
void set_lens(SceneDraft& draft, NodeId camera, Camera lens);
void set_camera(SceneDraft& draft, NodeId camera, const Camera& lens, const Sight& sight);
NodeId add_camera(SceneDraft& draft, const Camera& lens, const Sight& sight);

/// These two add it bit for bit, from a scene with this anchor.
NodeId add_light(SceneDraft& draft, const Light& light, const Vec3d& anchor);
NodeId add_camera(SceneDraft& draft, const Camera& camera, const Vec3d& anchor);
/// Replaces a camera's "intrinsics" by the keys that it stands for, so that one of those can be changed.
void spell_out_intrinsics(JsonDraft& json, const Camera& camera);

}  // namespace glint
