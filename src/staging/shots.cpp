#include "staging/shots.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "import/scene_file/origin.h"
#include "staging/first_picture.h"
#include "staging/framing.h"
#include "staging/load.h"
#include "staging/named_nodes.h"
#include "staging/pilot.h"

namespace glint {
namespace {

constexpr float kDefaultFps = 24;

/// Each camera's name as part of a file's, with its index if the name alone would not tell it from the others.
std::vector<std::string> labels_of(const std::vector<Camera>& cameras) {
    std::vector<std::string> labels;
    std::map<std::string, size_t> uses;
    for (const Camera& camera : cameras) {
        std::string& name = labels.emplace_back(camera.name.substr(0, 100));
        std::ranges::replace_if(name, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; }, '_');
        ++uses[name];
    }
    for (size_t i = 0; i < labels.size(); ++i) {
        std::string& name = labels[i];
        if (name.empty() || uses[name] > 1) name = fmt::format("{}-{}", name.empty() ? "camera" : name, i);
    }
    return labels;
}

/// Rings around the axis that hold the points however they turn about it.
std::vector<Vec3> swept_points(const std::vector<Vec3>& points, Vec3 pivot, Vec3 up) {
    constexpr int kLevels = 64, kSpokes = 64;
    float low = kInfinity, high = -kInfinity;
    for (const Vec3& point : points) {
        low = min(low, dot(point - pivot, up));
        high = max(high, dot(point - pivot, up));
    }
    std::array<float, kLevels + 1> radii{};
    for (const Vec3& point : points) {
        const float height = dot(point - pivot, up);
        float& radius = radii[high > low ? std::lround((height - low) / (high - low) * kLevels) : 0];
        radius = max(radius, length(point - pivot - up * height));
    }
    const Affine level = look_at({0, 0, 0}, up);
    std::vector<Vec3> rings;
    for (int i = 0; i <= kLevels && !points.empty(); ++i) {
        for (int spoke = 0; spoke < kSpokes; ++spoke) {
            const float angle = 2 * kPi * float(spoke) / kSpokes;
            const Vec3 outward = level.x * std::cos(angle) + level.y * std::sin(angle);
            rings.push_back(pivot + up * mix(low, high, float(i) / kLevels) + outward * radii[i]);
        }
    }
    return rings;
}

/// The model seems to turn under a still sky. It is the camera and the sky that move, which needs no new BVH.
void turn(Scene& scene, Camera& camera, Vec3 pivot, Vec3 up, float angle) {
    const Affine spin = rotation(up, -angle);
    camera.to_world = translation(pivot) * spin * translation(-pivot) * camera.to_world;
    Sky& sky = scene.sky;
    sky.orientation = spin * rotation({0, 1, 0}, radians(std::exchange(sky.rotation_degrees, 0.0F))) * sky.orientation;
}

void turn_contents(Scene& scene, const NodeContents& contents, Vec3 pivot, Vec3 up, float angle) {
    if (angle == 0) return;  // The first step is the still picture, to the bit.
    const Affine spin = translation(pivot) * rotation(up, angle) * translation(-pivot);
    for (const uint32_t i : contents.objects) scene.objects[i].to_world = spin * scene.objects[i].to_world;
    for (const uint32_t i : contents.lights) {
        Light& light = scene.lights[i];
        light.position = spin.point(light.position);
        light.direction = spin.vector(light.direction);
    }
    if (!scene.origin) return;
    SceneOrigin origin = *scene.origin;
    origin.turn = spin;
    for (const uint32_t i : contents.objects) origin.turned.push_back((*scene.tree)[scene.tree->of_object(i)].id.entry);
    scene.origin = std::make_shared<const SceneOrigin>(std::move(origin));
}

}  // namespace

Shots::Shots(const std::filesystem::path& file, const RenderOptions& options, Diagnostics& diagnostics,
             ImportCache& cache, bool tone_mapped)
    : Shots(load_without_camera(file, options, diagnostics, cache), file, options, diagnostics, cache, tone_mapped) {}

Shots::Shots(Scene prepared, const std::filesystem::path& name, RenderOptions options, Diagnostics& diagnostics,
             ImportCache& cache, bool tone_mapped)
    : options_(std::move(options)), scene_(std::move(prepared)) {
    list_shots(name);
    if (options_.aovs.contains(Aov::Flow)) stage_next(name, diagnostics, cache);
    if (!options_.all_cameras) fix_camera(diagnostics);
    const auto take = [&] { return take_readings(cache.compiled()); };
    light_and_meter(scene_, options_, {is_model(scene_), tone_mapped}, take, diagnostics);
    if (options_.all_cameras) cameras_ = std::exchange(scene_.cameras, {});
}

void Shots::stage_next(const std::filesystem::path& name, Diagnostics& diagnostics, ImportCache& cache) {
    RenderOptions options = options_;
    options.aovs.clear();
    options.next.reset();
    const std::shared_ptr<const Scene> given = std::exchange(scene_.next, nullptr);
    if (options_.next) {
        ImportCache own;
        next_ = std::make_shared<const Shots>(*options_.next, options, diagnostics, own, false);
        scene_.files.insert(scene_.files.end(), next_->scene_.files.begin(), next_->scene_.files.end());
    } else if (given) {
        Diagnostics already_said;
        next_ = std::make_shared<const Shots>(*given, name, options, already_said, cache, false);
    } else if (!options.frame_range && !options.turntable) {
        throw InputError("the layer flow needs another frame: give --next, --frame-range or --turntable");
    }
    if (next_ && next_->size() != size()) throw InputError("--next: the scene has another number of cameras");
}

void Shots::list_shots(const std::filesystem::path& file) {
    const RenderOptions& options = options_;
    const auto require = [&](bool present, const char* what) {
        if (!present) throw InputError(fmt::format("{}: the scene has no {}", file.string(), what));
    };
    if (options.all_cameras) {
        require(!scene_.cameras.empty(), "cameras for --all-cameras");
        camera_labels_ = labels_of(scene_.cameras);
    }
    if (!options.turntable_of.empty()) turned_ = named_contents(scene_, "turntable-of", options.turntable_of);
    FrameRange range{0, options.turntable.value_or(1) - 1};
    if (options.frame_range) {
        require(scene_.animation != nullptr, "animation for --frame-range");
        const double end = double(scene_.animation->duration_seconds()) * options.fps.value_or(kDefaultFps) + 1e-3;
        range = *options.frame_range;
        range.last = range.last.value_or(uint32_t(std::clamp(end, 0.0, double(kLastFrame))));
    }
    frames_.clear();
    for (uint32_t frame = range.first; frame <= *range.last; frame += range.step) frames_.push_back(frame);
}

void Shots::fix_camera(Diagnostics& diagnostics) {
    const RenderOptions& options = options_;
    Camera camera = choose_camera(scene_, options, diagnostics);
    const bool framed = frames_the_model(scene_, options) && !options.look_at && !(options.orthographic > 0.0F);
    if (options.frame_range && !frames_the_model(scene_, options)) return;
    if (options.frame_range || options.turntable) {
        std::vector<Vec3> points = options.frame_range ? points_in_motion(scene_) : outline_points(scene_);
        if (turned_) points = outline_points(only_objects(scene_, turned_->objects));
        Bounds bounds;
        for (const Vec3& point : points) bounds.add(point);
        pivot_ = bounds.empty() ? Vec3{} : bounds.center();
        if (options.look_at && !turned_) pivot_ = from_anchor(*options.look_at, scene_.anchor);
        if (options.turntable) points = swept_points(points, pivot_, up_axis(options));
        if (framed) camera = frame_points(camera, points, scene_, options);
        camera.focus_distance = options.focus_distance.value_or(camera.focus_distance);
    }
    fixed_camera_ = camera;
}

Camera Shots::place_camera(Scene& scene, float angle) const {
    Diagnostics already_said;
    Camera camera = fixed_camera_ ? *fixed_camera_ : choose_camera(scene, options_, already_said);
    if (turned_) turn_contents(scene, *turned_, pivot_, up_axis(options_), angle);
    if (options_.turntable && !turned_) turn(scene, camera, pivot_, up_axis(options_), angle);
    return camera;
}

/// From views spread over the whole sequence, whichever frames are asked for, so that all are lit and exposed alike.
std::vector<Reading> Shots::take_readings(CompiledScene& compiled) const {
    constexpr size_t kViews = 4;
    const bool moves = options_.frame_range || options_.turntable;
    const size_t views = moves ? kViews : std::min(camera_count(), kViews);
    std::vector<Reading> readings;
    for (size_t view = 0; view < views; ++view) {
        Scene scene = scene_;
        const float along = (float(view) + 0.5F) / float(views);
        if (options_.frame_range) scene.animation->pose(scene, along * scene.animation->duration_seconds());
        if (options_.all_cameras) scene.active_camera = uint32_t(view * camera_count() / views);
        const Camera camera = place_camera(scene, 2 * kPi * along);
        const std::vector<Reading> more = read_pilot(scene, camera, compiled, options_.threads.value_or(0));
        readings.insert(readings.end(), more.begin(), more.end());
    }
    return readings;
}

StagedShot Shots::operator[](size_t index) const {
    const size_t camera = index % camera_count();
    StagedShot shot = at_frame(frame(index), camera);
    if (options_.aovs.contains(Aov::Flow)) {
        const uint32_t later = frame(index) + options_.frame_range.value_or(FrameRange{}).step;
        shot.scene.next =
            std::make_shared<const Scene>((next_ ? next_->at_frame(0, camera) : at_frame(later, camera)).scene);
    }
    return shot;
}

StagedShot Shots::at_frame(uint32_t frame, size_t camera_index) const {
    StagedShot shot{scene_, options_};
    auto& [scene, options] = shot;
    if (options.frame_range) {
        if (options.all_cameras) scene.cameras = cameras_;
        options.animation_time = float(frame) / options.fps.value_or(kDefaultFps);
        scene.animation->pose(scene, *options.animation_time);
    }
    if (options.all_cameras) {
        scene.cameras = {(options.frame_range ? scene.cameras : cameras_)[camera_index]};
        scene.active_camera = 0;
    }
    Camera camera = place_camera(scene, 2 * kPi * float(frame) / float(options.turntable.value_or(1)));
    take_size(scene.settings, camera, options);
    scene.active_camera = uint32_t(scene.cameras.size());
    scene.cameras.push_back(std::move(camera));
    return shot;
}

}  // namespace glint
