#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "viewer/gl/objects.h"
#include "viewer/preview/thumbnail_subject.h"

namespace glint::viewer {

/// Small pictures, made in the background and kept by their content. It is used and destroyed on the interface's
/// thread, with its GL context current.
class Thumbnails {
public:
    /// `changed` is called on another thread when a picture is ready.
    Thumbnails(std::function<void()> changed, bool low_priority);
    ~Thumbnails();

    /// Each returns an RGBA8 texture, top row first and good for this frame. Until it is ready they return the picture
    /// from before an edit, or 0. Ask in every frame that shows it: what is no longer asked for is not made.
    GLuint material(const Scene& scene, uint32_t material);
    GLuint texture(const Texture& texture);
    GLuint sky(const Sky& sky);

    bool busy() const;

private:
    /// What stays the same through an edit, such as a material's name.
    using Identity = size_t;

    struct Entry {
        Entry(ThumbnailSubject of, Identity by) : subject(std::move(of)), identity(by) {}

        const ThumbnailSubject subject;
        const Identity identity;
        double asked = 0;
        bool done = false;
        Pixels pixels;  ///< Until they are uploaded. Empty if they could not be made.
        gl::Texture texture{GL_RGBA8};
    };

    GLuint ask(ThumbnailSubject subject, Identity identity);
    Entry& enqueue(ThumbnailSubject&& subject, Identity identity);
    void make_room();
    void erase(const Entry* entry);
    bool is_wanted(const Entry& entry) const;
    Entry* next() const;
    void work(const std::stop_token& stop);

    std::function<void()> changed_;
    mutable std::mutex mutex_;
    std::condition_variable_any wanted_;
    std::unordered_multimap<uint32_t, Entry> entries_;  ///< By the subject's hash.
    std::unordered_map<Identity, Entry*> shown_;
    std::vector<Entry*> queue_;
    const Entry* painting_ = nullptr;
    double last_asked_ = 0;
    std::atomic<bool> abandon_ = false;
    std::jthread thread_;
};

}  // namespace glint::viewer
