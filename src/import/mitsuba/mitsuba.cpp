// Turns the plugins of a Mitsuba scene into a scene of ours.
#include <deque>

#include "import/mitsuba/emitters.h"
#include "import/mitsuba/meshes.h"
#include "import/mitsuba/sensors.h"
#include "import/mitsuba/surfaces.h"
#include "import/readers.h"
#include "scene/limits.h"

namespace glint::mitsuba {
namespace {

class SceneBuilder {
public:
    SceneBuilder(const std::filesystem::path& path, ImportContext& context)
        : document_(path, context), surfaces_(document_, scene_), geometry_(document_, scene_) {}

    Scene build() && {
        const Plugin& root = document_.scene();
        if (const Plugin* integrator = root.child("integrator"))
            renders_media_ = read_integrator(document_, *integrator, scene_.settings);
        const std::vector<const Plugin*> sensors = root.children("sensor");
        for (const Plugin* sensor : sensors) {
            const Plugin* medium = rendered(sensor->child("medium"));
            if (medium && sensor == sensors.front()) read_fog(*medium);
        }
        read_shapes(root.children("shape"));
        anchor_objects();
        for (const Plugin* sensor : sensors) read_sensor(document_, *sensor, scene_);
        for (const Plugin* emitter : root.children("emitter")) read_emitter(document_, *emitter, scene_);
        // Whatever else has an id stands there to be referred to.
        for (const Property& property : root.properties)
            property.used |= property.plugin() && !property.plugin()->id.empty();
        document_.report_unused();
        return std::move(scene_);
    }

private:
    /// Where an object came from.
    struct Source {
        const ShapeObject* member;
        const Plugin* shape;

        PreciseAffine to_world() const {
            return (shape->type == "instance" ? shape->transform("to_world") : PreciseAffine{}) * member->to_world;
        }
    };

    /// The medium, or null if the scene's integrator would not render it.
    const Plugin* rendered(const Plugin* medium) const {
        if (medium && !renders_media_)
            document_.note(medium->place, "left out a medium, as the scene's integrator does; \"volpath\" renders it");
        return renders_media_ ? medium : nullptr;
    }

    const Plugin* medium_of(const Plugin& shape, std::string_view side) const {
        const Property* property = shape.find(side);
        if (property && (!property->plugin() || property->plugin()->tag != "medium")) property->expected("a medium");
        return property ? rendered(property->plugin()) : nullptr;
    }

    void read_fog(const Plugin& medium) {
        fog_ = &medium;
        scene_.fog = read_medium(document_, medium);
        document_.note(medium.place, "the sensor's medium ends at the sphere around the scene");
    }

    void read_shapes(const std::vector<const Plugin*>& shapes) {
        uint64_t count = 0;
        for (const Plugin* shape : shapes) {
            if (shape->type == "shapegroup") continue;
            count += shape->type == "instance" ? group_of(*shape).size() : 1;
            if (count > kMaxObjects) check_limit(shape->place.text(), count, kMaxObjects, "objects");
        }
        if (!shapes.empty()) check_room_for_objects(shapes.back()->place.text(), count);
        for (size_t i = 0; i < shapes.size(); ++i) {
            const Plugin& shape = *shapes[i];
            document_.context.progress("Reading shapes", 0.2F + 0.7F * float(i) / float(shapes.size()));
            if (shape.type == "instance") {
                for (const ShapeObject& member : group_of(shape)) place({&member, &shape});
            } else if (shape.type == "merge") {
                for (const ShapeObject& member : members_of(shape)) place({&member, &shape});
            } else if (shape.type != "shapegroup") {
                if (std::optional<ShapeObject> object = read_shape(shape))
                    place({&loose_.emplace_back(std::move(*object)), &shape});
            }
        }
    }

    void place(const Source& source) {
        Object object = source.member->object;
        object.to_world = source.to_world().about({});
        if (!is_finite(inverse(object.to_world)))
            return document_.warn(source.shape->place, "left out a shape whose transform has no inverse");
        scene_.objects.push_back(std::move(object));
        sources_.push_back(source);
    }

    void anchor_objects() {
        scene_.anchor = choose_anchor(visible_bounds(scene_));
        if (scene_.anchor == Vec3d{}) return;
        for (size_t i = 0; i < sources_.size(); ++i)
            scene_.objects[i].to_world = sources_[i].to_world().about(scene_.anchor);
    }

    const std::vector<ShapeObject>& group_of(const Plugin& instance) {
        const Plugin* group = instance.child("shape");
        if (!group || group->type != "shapegroup") instance.place.fail("an instance needs a reference to a shapegroup");
        return members_of(*group);
    }

    const std::vector<ShapeObject>& members_of(const Plugin& group) {
        const auto [entry, is_new] = groups_.try_emplace(&group);
        if (!is_new) return entry->second;
        for (const Plugin* shape : group.children("shape")) {
            if (shape->type == "instance" || shape->type == "shapegroup")
                shape->place.fail("a shapegroup cannot hold an instance or another shapegroup");
            if (std::optional<ShapeObject> object = read_shape(*shape)) entry->second.push_back(std::move(*object));
        }
        return entry->second;
    }

    std::optional<ShapeObject> read_shape(const Plugin& shape) {
        if (const Plugin* exterior = medium_of(shape, "exterior"); exterior && exterior != fog_) {
            document_.warn(shape.place, "ignored an exterior medium: outside a shape is whatever encloses it");
        }
        const Surface surface = surfaces_.read(shape, medium_of(shape, "interior"));
        std::optional<ShapeObject> result = geometry_.read(shape, surface.needs);
        if (result) result->object.material = surface.material;
        return result;
    }

    Document document_;
    Scene scene_;
    SurfaceReader surfaces_;
    GeometryReader geometry_;
    std::map<const Plugin*, std::vector<ShapeObject>> groups_;
    std::deque<ShapeObject> loose_;
    std::vector<Source> sources_;  ///< One for each object.
    const Plugin* fog_ = nullptr;
    bool renders_media_ = true;
};

}  // namespace
}  // namespace glint::mitsuba

namespace glint {

Scene read_mitsuba(const std::filesystem::path& path, ImportContext& context) {
    return mitsuba::SceneBuilder(path, context).build();
}

}  // namespace glint
