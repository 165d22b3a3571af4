// The model files that a scene file names.
#pragma once

#include "base/text.h"
#include "import/context.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/placement.h"

namespace glint::scene_file {

/// The keys that `read_model` reads, and these.
Keys with_model_keys(Keys keys);

/// The file, options and model of an object that has the key "model". Each is read once, however often it is named.
Placement read_model(const JsonValue& json, const std::filesystem::path& folder, ImportContext& context);

/// Finds a model's materials or parts by name, or by number as "#3".
template <class Entry>
class EntryFinder {
public:
    EntryFinder(const std::vector<Entry>& entries, const char* what) : entries_(entries), what_(what) {
        for (size_t i = 0; i < entries.size(); ++i) by_name_.emplace(entries[i].name, i);
    }

    /// Warns if there is none.
    std::vector<size_t> find(const std::string& key, const std::string& place, Diagnostics& diagnostics) const {
        const int64_t index = key.starts_with('#') ? parse_integer(key.substr(1)).value_or(-1) : -1;
        if (index >= 0 && index < std::ssize(entries_)) return {size_t(index)};
        std::vector<size_t> found;
        const auto [first, last] = by_name_.equal_range(key);
        for (auto entry = first; entry != last; ++entry) found.push_back(entry->second);
        if (!found.empty()) return found;
        constexpr size_t kMostSuggested = 1000;
        Keys names;
        for (size_t i = 0; i < std::min(entries_.size(), kMostSuggested); ++i) names.push_back(entries_[i].name);
        diagnostics.warn(place, std::string("the model has no ") + what_ + " " + quote(key) + suggestion(key, names));
        return found;
    }

private:
    const std::vector<Entry>& entries_;
    const char* what_;
    std::multimap<std::string_view, size_t> by_name_;
};

}  // namespace glint::scene_file
