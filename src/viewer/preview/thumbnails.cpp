#include "viewer/preview/thumbnails.h"

#include <algorithm>
#include <utility>

#include "viewer/background.h"
#include "viewer/clock.h"
#include "viewer/preview/thumbnail_painting.h"

namespace glint::viewer {
namespace {

using Kind = ThumbnailSubject::Kind;

/// About 20 MB. More are kept only while all of them are being asked for.
constexpr size_t kMostPictures = 512;
/// Counted back from the last request and not from now, since an idle interface draws no frames.
constexpr double kWantedSeconds = 0.3, kInUseSeconds = 2;

size_t identity_of(Kind kind, size_t variety, size_t name) { return (name * 1'000'003 + variety) * 3 + size_t(kind); }

size_t address_of(const std::shared_ptr<const Bitmap>& bitmap) { return std::hash<const Bitmap*>()(bitmap.get()); }

Pixels paint(const ThumbnailSubject& subject, const std::atomic<bool>& abandon) {
    try {
        std::optional<Scene> scene = subject.as_scene();
        if (!scene) return {};
        if (subject.kind() == Kind::Material) return paint_material(std::move(*scene), abandon);
        return subject.kind() == Kind::Texture ? paint_texture(scene->textures.front(), abandon)
                                               : paint_sky(scene->sky);
    } catch (const std::exception&) {
        return {};  // The picture of the scene itself reports what is wrong with a material.
    }
}

}  // namespace

Thumbnails::Thumbnails(std::function<void()> changed, bool low_priority)
    : changed_(std::move(changed)), thread_([this, low_priority](const std::stop_token& stop) {
          if (low_priority) lower_thread_priority();
          work(stop);
      }) {}

Thumbnails::~Thumbnails() { abandon_ = true; }

GLuint Thumbnails::material(const Scene& scene, uint32_t material) {
    if (material >= scene.materials.size()) return 0;
    const size_t name = std::hash<std::string>()(scene.materials[material].name);
    return ask({scene, material}, identity_of(Kind::Material, material, name));
}

GLuint Thumbnails::texture(const Texture& texture) {
    return ask(ThumbnailSubject(texture), identity_of(Kind::Texture, size_t(texture.kind), address_of(texture.bitmap)));
}

GLuint Thumbnails::sky(const Sky& sky) {
    return ask(ThumbnailSubject(sky), identity_of(Kind::Sky, size_t(sky.kind), address_of(sky.map)));
}

bool Thumbnails::busy() const {
    const std::lock_guard lock(mutex_);
    return painting_ != nullptr || next() != nullptr;
}

GLuint Thumbnails::ask(ThumbnailSubject subject, Identity identity) {
    const std::lock_guard lock(mutex_);
    last_asked_ = now();
    const auto [first, last] = entries_.equal_range(subject.hash());
    const auto found = std::find_if(first, last, [&](const auto& pair) { return pair.second.subject == subject; });
    Entry& entry = found != last ? found->second : enqueue(std::move(subject), identity);
    entry.asked = last_asked_;
    if (entry.done) shown_[identity] = &entry;
    if (!entry.done && painting_ == nullptr) wanted_.notify_one();

    const auto shown = shown_.find(identity);
    if (shown == shown_.end()) return 0;
    Entry& ready = *shown->second;
    ready.asked = last_asked_;
    if (!ready.pixels.rgba.empty()) ready.texture.assign(std::exchange(ready.pixels, {}));
    return ready.texture.id();
}

Thumbnails::Entry& Thumbnails::enqueue(ThumbnailSubject&& subject, Identity identity) {
    std::erase_if(queue_, [&](const Entry* waiting) {
        const bool outdated = waiting->identity == identity || !is_wanted(*waiting);
        if (outdated) erase(waiting);
        return outdated;
    });
    make_room();
    const uint32_t hash = subject.hash();
    Entry& entry =
        entries_
            .emplace(std::piecewise_construct, std::tuple(hash), std::forward_as_tuple(std::move(subject), identity))
            ->second;
    // What is being edited goes first.
    queue_.insert(shown_.contains(identity) ? queue_.begin() : queue_.end(), &entry);
    return entry;
}

void Thumbnails::make_room() {
    while (entries_.size() - queue_.size() > kMostPictures) {
        const Entry* oldest = nullptr;
        for (const auto& [hash, entry] : entries_) {
            if (entry.done && (oldest == nullptr || entry.asked < oldest->asked)) oldest = &entry;
        }
        if (oldest->asked > last_asked_ - kInUseSeconds) return;
        std::erase_if(shown_, [&](const auto& pair) { return pair.second == oldest; });
        erase(oldest);
    }
}

void Thumbnails::erase(const Entry* entry) {
    const auto [first, last] = entries_.equal_range(entry->subject.hash());
    entries_.erase(std::find_if(first, last, [&](const auto& pair) { return &pair.second == entry; }));
}

bool Thumbnails::is_wanted(const Entry& entry) const { return entry.asked > last_asked_ - kWantedSeconds; }

Thumbnails::Entry* Thumbnails::next() const {
    const auto found = std::ranges::find_if(queue_, [&](const Entry* entry) { return is_wanted(*entry); });
    return found == queue_.end() ? nullptr : *found;
}

void Thumbnails::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wanted_.wait(lock, stop, [&] { return next() != nullptr; })) {
        Entry* entry = next();
        std::erase(queue_, entry);
        painting_ = entry;
        lock.unlock();
        Pixels pixels = paint(entry->subject, abandon_);
        if (abandon_) return;

        lock.lock();
        entry->pixels = std::move(pixels);
        entry->done = true;
        shown_[entry->identity] = entry;
        painting_ = nullptr;
        lock.unlock();
        changed_();
        lock.lock();
    }
}

}  // namespace glint::viewer
